#include "read/rows/footer.h"

#include "base/text.h"
#include "read/bytes/words.h"
#include "read/stream.h"

/* Statistics come in a block, in which some have labels that no list could hold. */
enum { BLOCK_ROWS = 6, LAST_ROWS = 16, LAST_BYTES = 1 << 10, MOST_TEXTS = 3 };

typedef struct {
    SummaryLabel kind;
    size_t column;
} RowLabel;

static Span cell_at(const Records *records, size_t row, size_t column) {
    return text_trim(records_row(records, row)[column]);
}

/* A total is one whatever stands beside it. A statistic has only numbers there. */
static RowLabel label_of(const ColumnPlan *plan, const Records *records, size_t row) {
    RowLabel label = {SUMMARY_NONE, NO_COLUMN};
    size_t texts = 0;
    for (size_t column = 0; column < records->width && texts < MOST_TEXTS; column++) {
        Span cell = cell_at(records, row, column);
        if (cell.length == 0 || text_is_digit(*cell.text))
            continue;
        if (plan->has_levels && profile_recurs(&plan->columns.profile.columns[column], cell)) {
            texts++; /* an answer, which need not be looked up */
            continue;
        }
        if (token_kind(cell, &plan->notation) <= KIND_NUMBER)
            continue;
        label = (RowLabel){words_label_summary(cell), column};
        if (label.kind >= SUMMARY_TOTAL)
            return label;
        texts++;
    }
    return texts == 1 ? label : (RowLabel){SUMMARY_NONE, NO_COLUMN};
}

/* "Total" may also be a group, a label or an answer, and "Average" a grade, but then it recurs. */
static bool is_category(const ColumnPlan *plan, const Records *records, size_t row,
                        RowLabel label) {
    const Columns *columns = &plan->columns;
    bool answer = false;
    for (size_t i = 0; i < plan->data.count; i++)
        answer |= plan->data.at[i] == label.column &&
                  columns->profile.columns[label.column].kind != KIND_NUMBER;
    bool recurs = profile_recurs(&columns->profile.columns[label.column],
                                 cell_at(records, row, label.column));
    for (size_t other = 0; other < row && !recurs; other++)
        recurs =
            span_equal(cell_at(records, other, label.column), cell_at(records, row, label.column));
    if (label.kind == SUMMARY_TOTAL)
        return recurs && (answer || columns->taken_by[label.column]);
    return label.kind != SUMMARY_RESERVED && (recurs || answer);
}

/* Half a unit in the last place. */
static double rounding_of(Span number) {
    double slack = 0.5;
    for (const char *at = span_end(number); at > number.text && text_is_digit(at[-1]); at--)
        slack /= 10;
    return text_has(number, '.') || text_has(number, ',') ? slack : 0.5;
}

/* Whether this is the last row of a short table, and has the figure that its label begins with. */
static bool adds_up(const ColumnPlan *plan, const Records *records, size_t row, size_t label) {
    const Profile *profile = &plan->columns.profile;
    if (!profile->complete || records->earlier + row + 1 != profile->rows)
        return false;
    Words words = words_of(cell_at(records, row, label));
    size_t matches = 0;
    size_t numbers = 0;
    for (size_t column = 0; column < records->width && words.count > 0; column++) {
        Span cell = cell_at(records, row, column);
        if (column == label || cell.length == 0)
            continue;
        numbers++;
        matches +=
            progression_ends_in(&profile->columns[column].numbers, *words.word, rounding_of(cell));
    }
    return numbers > 0 && matches == numbers;
}

static bool follows_blank_row(const ColumnPlan *plan, const Records *records, size_t row) {
    return plan->columns.parser->dialect.form == FORM_CSV && row > 1 &&
           text_count_lines(span_between(records->starts[row - 1], records->starts[row])) >
               text_count_lines(span_between(records->starts[row - 2], records->starts[row - 1]));
}

/* Whether another label follows this doubtful one. */
static bool opens_block(const ColumnPlan *plan, const Records *records, size_t row, size_t label) {
    return row + 1 < records->rows && label_of(plan, records, row + 1).kind != SUMMARY_NONE &&
           !span_equal(cell_at(records, row, label), cell_at(records, row + 1, label));
}

static RowLabel summary_at(const ColumnPlan *plan, const Records *records, size_t row) {
    RowLabel label = label_of(plan, records, row);
    if (label.kind <= SUMMARY_PERHAPS) {
        bool sure = label.column != NO_COLUMN && adds_up(plan, records, row, label.column);
        sure |= label.kind == SUMMARY_PERHAPS && (follows_blank_row(plan, records, row) ||
                                                  opens_block(plan, records, row, label.column));
        label.kind = sure ? SUMMARY_STATISTIC : SUMMARY_NONE;
    }
    if (label.kind != SUMMARY_NONE && is_category(plan, records, row, label))
        label.kind = SUMMARY_NONE;
    return label;
}

static void blame(const ColumnPlan *plan, const Records *records, size_t row, size_t column,
                  Fault *fault) {
    fault_set(fault, records->starts[row], records->earlier + row,
              ", column %s: \"%s\" labels a total or other summary, which is not data; %s, or give "
              "--footer-rows 0 if it is data",
              text_excerpt(span_of(plan->columns.names[column])).text,
              text_excerpt(cell_at(records, row, column)).text,
              plan->columns.parser->dialect.form == FORM_CSV
                  ? "leave out the last N rows with --footer-rows N"
                  : "remove it");
}

bool footer_blame_row(const ColumnPlan *plan, const Records *records, size_t row, Fault *fault) {
    RowLabel label = summary_at(plan, records, row);
    if (label.kind == SUMMARY_NONE || plan->columns.parser->options->footer_known)
        return false;
    blame(plan, records, row, label.column, fault);
    return true;
}

/* Notes below a table have no numbers, so a summary above them is still at the foot. */
static bool is_data(uint8_t state) {
    return state != ROW_SKIPPED && state != ROW_EMPTY;
}

static void note_row(Footer *footer, const ColumnPlan *plan, const Records *records, size_t row,
                     bool data) {
    RowLabel label = summary_at(plan, records, row);
    if (label.kind != SUMMARY_NONE) {
        if (!footer->first.at) {
            blame(plan, records, row, label.column, &footer->first);
            footer->reach = 0;
        }
        if (label.kind != SUMMARY_TOTAL)
            footer->reach = BLOCK_ROWS;
    } else if (data && footer->first.at && footer->reach > 0) {
        footer->reach--;
    } else if (data && footer->first.at && label_of(plan, records, row).kind != SUMMARY_PERHAPS) {
        footer->first.at = NULL;
    }
    footer->rows += data;
}

void footer_note_batch(Footer *footer, const ColumnPlan *plan, const Records *records,
                       const uint8_t *state) {
    ptrdiff_t left = span_end(records->chunk) - records->at;
    bool near_end = left <= LAST_BYTES || left <= (records->at - records->starts[0]) /
                                                      (ptrdiff_t)records->rows * LAST_ROWS;
    size_t first = records->rows;
    for (size_t data = 0; near_end && first > 0 && data < LAST_ROWS;)
        data += is_data(state[--first]);
    if (first > 0)
        footer->first.at = NULL;
    footer->rows += first;
    for (size_t row = first; row < records->rows && !plan->columns.parser->options->footer_known;
         row++)
        note_row(footer, plan, records, row, is_data(state[row]));
}
