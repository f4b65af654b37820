#include "read/plan/bare_pair.h"

#include "base/text.h"
#include "read/table/role_names.h"

typedef struct {
    const ColumnPlan *plan;
    Records records;
    bool same_sum, fixed_trials; /* hold so far */
    double sum, second;          /* of the first row; the sum is 0 until there is one */
    bool broken;                 /* reading is sure to fail, and will give a better cause */
} PairEvidence;

static bool read_count(PairEvidence *evidence, size_t row, Role role, double *count) {
    const ColumnPlan *plan = evidence->plan;
    Span cell = records_row(&evidence->records, row)[plan->role[role]];
    Verdict verdict = token_read_number(cell, &plan->notation, RANGE_COUNT, count);
    evidence->broken |= verdict != TOKEN_GOOD && verdict != TOKEN_MISSING && plan->by.count == 0;
    return verdict == TOKEN_GOOD;
}

static void weigh_row(PairEvidence *evidence, size_t row) {
    double first = 0;
    double second = 0;
    if (!read_count(evidence, row, ROLE_SUCCESSES, &first) ||
        !read_count(evidence, row, ROLE_FAILURES, &second) || first + second == 0)
        return;
    if (evidence->sum == 0) {
        evidence->sum = first + second;
        evidence->second = second;
    }
    evidence->same_sum &= first + second == evidence->sum;
    evidence->fixed_trials &= second == evidence->second && first <= second;
}

static bool is_open(const PairEvidence *evidence) {
    return !evidence->broken &&
           (evidence->sum == 0 || (evidence->same_sum && evidence->fixed_trials));
}

static bool weigh_chunk(void *context, const Chunk *chunk) {
    PairEvidence *evidence = context;
    const Parser *parser = evidence->plan->columns.parser;
    parser_start_records(parser, &evidence->records, buffer_span(&chunk->text));
    while (is_open(evidence) && parser_next_records(parser, &evidence->records))
        for (size_t row = 0; row < evidence->records.rows && is_open(evidence); row++)
            weigh_row(evidence, row);
    evidence->broken |= evidence->records.fault.at || chunk->failed || chunk->problem;
    return is_open(evidence);
}

bool bare_pair_settle(ColumnPlan *plan, Parser *parser, Error *error) {
    const char *first = plan->columns.names[plan->role[ROLE_SUCCESSES]];
    const char *second = plan->columns.names[plan->role[ROLE_FAILURES]];
    PairEvidence evidence = {.plan = plan,
                             .records = records_new(plan->columns.width),
                             .same_sum = role_names_find(span_of(second)) != ROLE_TRIALS,
                             .fixed_trials = true};
    Chunk head = {0};
    parser_peek(parser, &head);
    bool read =
        !weigh_chunk(&evidence, &head) || parser_read_ahead(parser, weigh_chunk, &evidence, error);
    buffer_free(&head.text);
    records_free(&evidence.records);
    if (read && evidence.same_sum == evidence.fixed_trials && evidence.sum > 0 && !evidence.broken)
        return columns_fail(
            &plan->columns, error,
            "cannot tell what the columns \"%s\" and \"%s\" count; " BARE_PAIR_ADVICE,
            text_excerpt(span_of(first)).text, text_excerpt(span_of(second)).text);
    plan->pair_trials = evidence.same_sum ? evidence.sum : evidence.second;
    if (!evidence.same_sum) {
        plan->role[ROLE_TRIALS] = plan->role[ROLE_FAILURES];
        plan->role[ROLE_FAILURES] = NO_COLUMN;
    }
    return read;
}
