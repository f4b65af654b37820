#include "read/load.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/decimal.h"
#include "read/lookalike.h"
#include "read/rows/bounds.h"
#include "read/rows/covariates.h"
#include "read/rows/gather.h"
#include "read/rows/level_checks.h"
#include "read/rows/sort.h"

/* Real numbers seldom repeat, so only a few of them are worth sorting to find out. Intervals
 * often do, and each costs more in one pass than sorting it. */
enum { MOST_MERGED_REALS = 1 << 15 };

enum { FEWEST_SURVEYED = 30 };

typedef struct {
    Span text;
    double number;
    size_t code;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left;
    const Ranked *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    size_t shared = a->text.length < b->text.length ? a->text.length : b->text.length;
    int order = memcmp(a->text.text, b->text.text, shared);
    return order ? order : (a->text.length > shared) - (b->text.length > shared);
}

/* Sorts by number if all are numbers, else by bytes. Where both occur, 1.0 joins 1. Returns the new
 * code of each old one. */
static int32_t *sort_names(Names *names) {
    Ranked *ranked = NEW(Ranked, names->count);
    bool numbers = true;
    for (size_t i = 0; i < names->count; i++) {
        ranked[i] = (Ranked){{names->text[i], names->length[i]}, 0, i};
        numbers = numbers && (decimal_parse(ranked[i].text, '.', &ranked[i].number) ||
                              decimal_parse(ranked[i].text, ',', &ranked[i].number));
    }
    for (size_t i = 0; i < names->count && !numbers; i++)
        ranked[i].number = 0;
    qsort(ranked, names->count, sizeof *ranked, compare_ranked);
    Names sorted = {0};
    int32_t *map = NEW(int32_t, names->count);
    for (size_t i = 0; i < names->count; i++) {
        Span whole = text_without_zero_fraction(ranked[i].text);
        Span text =
            names_find(names, whole.text, whole.length) == NAMES_ABSENT ? ranked[i].text : whole;
        map[ranked[i].code] = (int32_t)names_add(&sorted, text.text, text.length);
    }
    free(ranked);
    names_free(names);
    *names = sorted;
    return map;
}

static void sort_codes(const ColumnPlan *plan, Schema *schema, RowBuffer *buffer) {
    Recoding recoding = {.labels = sort_names(&schema->labels)};
    size_t count = schema->levels ? schema->n_columns : 0;
    recoding.levels = count > 0 || plan->n_regressors > 0 ? NEW(int32_t *, plan->width) : NULL;
    for (size_t i = 0; i < count; i++)
        if (schema->levels[i].count > 0)
            recoding.levels[plan->place[i]] = sort_names(&schema->levels[i]);
    for (size_t i = 0; i < plan->n_regressors; i++)
        if (plan->regressors[i].factor)
            recoding.levels[plan_regressor_place(plan, i)] =
                sort_names(&plan_regressor(plan, i, schema)->levels);
    gather_recode(buffer, &recoding);
    for (size_t i = 0; recoding.levels && i < plan->width; i++)
        free(recoding.levels[i]);
    free(recoding.levels);
    free(recoding.labels);
}

static void share_out(RowBuffer *buffer, Loaded *loaded) {
    const Dataset *all = &buffer->data;
    size_t end = 0;
    for (size_t g = 0; g < loaded->groups.keys.count; g++) {
        size_t first = end;
        while (end < all->rows && (!buffer->group || (size_t)buffer->group[end] == g))
            end++;
        loaded->group[g].data = (Dataset){.rows = loaded->group[g].error ? 0 : end - first,
                                          .width = all->width,
                                          .values = all->values + first * all->width,
                                          .freq = all->freq ? all->freq + first : NULL,
                                          .label = all->label ? all->label + first : NULL};
    }
    loaded->all = *all;
    buffer->data = (Dataset){0};
}

/* A table of frequencies has rare rows, and lists each row once, or at least has only one
 * measurement. */
static bool freq_is_like_weights(const ColumnPlan *plan, const Loaded *loaded,
                                 const Dataset *merged) {
    static const char *const WORDS[] = {"weight", "wt", "wgt", "pw"};
    const char *name = loaded->schema.roles[ROLE_FREQ];
    for (const char *at = name; at && *at; at++)
        for (size_t i = 0; i < LENGTH(WORDS); i++)
            if (strncasecmp(at, WORDS[i], strlen(WORDS[i])) == 0)
                return true;
    bool measured = !gather_is_discrete(plan) && plan->first_regressor > 1 + (size_t)plan->censored;
    return name && !loaded->small_freq && loaded->records >= FEWEST_SURVEYED &&
           (loaded->records > 2 * merged->rows || measured);
}

/* Such a family does much of its work once for a run of rows with the same gaps. */
static bool takes_gaps(const ColumnPlan *plan) {
    bool gaps = false;
    for (size_t i = 0; i < plan->n_fields; i++)
        gaps |= plan->fields[i].shape->gaps && plan->fields[i].width > 1;
    return gaps;
}

static bool finish(const ColumnPlan *plan, RowBuffer *buffer, Loaded *loaded, Error *error) {
    Dataset *data = &buffer->data;
    sort_codes(plan, &loaded->schema, buffer);
    bool grouped = gather_is_discrete(plan) || loaded->schema.censored ||
                   data->rows * data->width <= MOST_MERGED_REALS;
    if (grouped)
        sort_and_merge(buffer, plan->columns.parser->options->threads);
    if (takes_gaps(plan) && sort_by_gaps(buffer))
        grouped = false;
    if (buffer->group && !grouped)
        sort_by_group(buffer, loaded->groups.keys.count);
    row_buffer_shrink(buffer);
    if (!isfinite(dataset_total(data)))
        return columns_fail(&plan->columns, error, "the frequencies add up to infinity");
    if (!level_checks_pass(plan, &loaded->schema, data, error) ||
        !covariates_complete(plan, &loaded->schema, data, error))
        return false;
    loaded->lookalikes = lookalike_message(&loaded->schema);
    loaded->freq_like_weights = freq_is_like_weights(plan, loaded, data);
    share_out(buffer, loaded);
    for (size_t g = 0; g < loaded->groups.keys.count; g++)
        bounds_widen_zeros(plan, &loaded->group[g].data);
    return true;
}

static bool load_planned(Parser *parser, const ColumnPlan *plan, Loaded *loaded, Error *error) {
    RowBuffer buffer;
    loaded->schema = plan_schema(plan);
    loaded->groups = plan_groups(plan);
    loaded->unused_freq = plan->unused_freq ? memory_string(plan->unused_freq) : NULL;
    bool done =
        gather_rows(parser, plan, loaded, &buffer, error) && finish(plan, &buffer, loaded, error);
    row_buffer_free(&buffer);
    return done;
}

bool load_table(Source *source, const ReadOptions *options, const RowShape *shape, Loaded *loaded,
                Error *error) {
    Parser parser;
    ColumnPlan plan = {0};
    *loaded = (Loaded){0};
    bool done = parser_open(&parser, source, options, shape, error) &&
                plan_make(&parser, &plan, error) && load_planned(&parser, &plan, loaded, error);
    plan_free(&plan);
    parser_close(&parser);
    bool late_bound = loaded->late_bound;
    if (!done)
        load_free(loaded);
    loaded->late_bound = late_bound;
    return done;
}

void load_free(Loaded *loaded) {
    for (size_t group = 0; group < loaded->groups.keys.count; group++)
        free(loaded->group[group].error);
    free(loaded->group);
    free(loaded->unused_freq);
    free(loaded->lookalikes);
    schema_free(&loaded->schema);
    groups_free(&loaded->groups);
    dataset_free(&loaded->all);
    *loaded = (Loaded){0};
}
