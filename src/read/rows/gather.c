#include "read/rows/gather.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/model.h"
#include "read/limits.h"
#include "read/plan/regressors.h"
#include "read/rows/pipeline.h"
#include "read/rows/row_error.h"
#include "read/rows/sort.h"
#include "read/rows/tally.h"

/* The buffer is merged whenever it has grown by this factor, so memory follows the distinct rows.
 */
enum {
    FIRST_MERGE_VALUES = 1 << 18,
    MERGE_GROWTH = 4,
    MOST_INFERRED_LEVELS = 20,
    LEAST_WEIGHT = 5
};

/* The first bad row of a group that a thread meets. */
typedef struct {
    const char *at;
    size_t record;
    int32_t group;
    char *message;
} GroupError;

/* What one thread keeps. Until its turn, it knows only its own codes. */
typedef struct {
    bool started, met_bound;
    bool small_freq; /* some row has one that no survey weight would be */
    Tally tally;
    RowBuffer untallied;                  /* of the current chunk */
    Recoding shared;                      /* the file's code for each of the thread's */
    size_t *n_levels, n_labels, n_groups; /* how far those maps reach */
    size_t *skipped, *outside;            /* [group_capacity] */
    bool *failed;                         /* [group_capacity] */
    size_t group_capacity;
    GroupError *errors;
    size_t n_errors;
} Partial;

typedef struct {
    const ColumnPlan *plan;
    Loaded *loaded;
    RowBuffer *buffer;
    bool tallying;
    size_t next_merge, records;
    Partial partials[STREAM_MAX_THREADS];
} Gathering;

static RowBuffer batch_of(Converter *converter) {
    return (RowBuffer){converter->data, converter->plan->by.count ? converter->group : NULL, 0};
}

/* Makes an array of `count` items, whose size is a power of 2, hold `needed`. Zeroes new ones. */
static void *extend(void *array, size_t count, size_t needed, size_t size) {
    size_t capacity = 1;
    while (capacity < count)
        capacity *= 2;
    if (needed > capacity || !array) {
        while (capacity < needed)
            capacity *= 2;
        array = memory_resize(array, capacity, size);
    }
    if (needed > count)
        memset((char *)array + count * size, 0, (needed - count) * size);
    return array;
}

static Partial *partial_of(Gathering *gathering, const PipelineWorker *worker) {
    Partial *partial = &gathering->partials[worker->thread];
    const Converter *converter = worker->converter;
    if (!partial->started) {
        RowBuffer batch = batch_of(worker->converter);
        *partial =
            (Partial){.started = true,
                      .tally = tally_new(batch.data.width),
                      .untallied = row_buffer_new(batch.data.width, batch.data.label, batch.group),
                      .shared.levels = converter->levels || gathering->plan->n_regressors
                                           ? NEW(int32_t *, batch.data.width)
                                           : NULL,
                      .n_levels = NEW(size_t, batch.data.width)};
    }
    size_t groups = gathering->plan->by.count ? converter->groups.met.count : 1;
    partial->skipped = extend(partial->skipped, partial->group_capacity, groups, sizeof(size_t));
    partial->outside = extend(partial->outside, partial->group_capacity, groups, sizeof(size_t));
    partial->failed = extend(partial->failed, partial->group_capacity, groups, sizeof(bool));
    partial->group_capacity = groups;
    return partial;
}

static void partial_free(Partial *partial) {
    for (size_t i = 0; partial->shared.levels && i < partial->untallied.data.width; i++)
        free(partial->shared.levels[i]);
    for (size_t i = 0; i < partial->n_errors; i++)
        free(partial->errors[i].message);
    tally_free(&partial->tally);
    row_buffer_free(&partial->untallied);
    free(partial->shared.levels);
    free(partial->shared.labels);
    free(partial->shared.groups);
    free(partial->n_levels);
    free(partial->skipped);
    free(partial->outside);
    free(partial->failed);
    free(partial->errors);
}

static void set_aside(Partial *partial, PipelineWorker *worker, size_t row) {
    int32_t group = worker->converter->group[row];
    partial->skipped[group] += worker->converter->state[row] == ROW_SKIPPED;
    partial->outside[group] += worker->converter->state[row] == ROW_OUTSIDE;
    if (worker->converter->state[row] != ROW_BAD || partial->failed[group])
        return;
    Fault fault;
    row_error_explain(worker->converter, &worker->records, row, &fault);
    size_t count = partial->n_errors++;
    partial->failed[group] = true;
    partial->errors = extend(partial->errors, count, count + 1, sizeof(GroupError));
    partial->errors[count] =
        (GroupError){fault.at, fault.record, group, memory_string(fault.error.message)};
}

static void take(Gathering *gathering, PipelineWorker *worker) {
    Partial *partial = partial_of(gathering, worker);
    const Converter *converter = worker->converter;
    RowBuffer batch = batch_of(worker->converter);
    for (size_t row = 0; batch.data.freq && !partial->small_freq && row < batch.data.rows; row++)
        partial->small_freq =
            converter->state[row] == ROW_USABLE && batch.data.freq[row] < LEAST_WEIGHT;
    for (size_t first = 0, end = 0; first < batch.data.rows; first = end + 1) {
        end = converter->all_usable ? batch.data.rows : first;
        while (end < batch.data.rows && converter->state[end] == ROW_USABLE)
            end++;
        if (gathering->tallying)
            tally_add(&partial->tally, &batch, first, end - first, &partial->untallied);
        else
            row_buffer_append(&partial->untallied, &batch, first, end - first);
        if (end < batch.data.rows)
            set_aside(partial, worker, end);
    }
}

/* Adds to the file's names those that a thread has met since it last did. */
static void share_names(const Names *met, Names *all, int32_t **map, size_t *mapped) {
    *map = extend(*map, *mapped, met->count, sizeof **map);
    for (; *mapped < met->count; ++*mapped)
        (*map)[*mapped] = (int32_t)names_add(all, met->text[*mapped], met->length[*mapped]);
}

static bool share_levels(const Gathering *gathering, Partial *partial,
                         const Dictionary *dictionaries, Error *error) {
    const ColumnPlan *plan = gathering->plan;
    const Schema *schema = &gathering->loaded->schema;
    ColumnList doubted = {0};
    for (size_t i = 0; i < schema->n_columns; i++) {
        if (dictionaries[i].met.count == partial->n_levels[i])
            continue;
        share_names(&dictionaries[i].met, &schema->levels[i],
                    &partial->shared.levels[plan->place[i]], &partial->n_levels[i]);
        if (plan->inferred && schema->levels[i].count > MOST_INFERRED_LEVELS)
            columns_append(&doubted, plan->data.at[i]);
        if (!plan->inferred && schema->levels[i].count > MAX_LEVELS)
            return columns_fail(&plan->columns, error,
                                "column \"%s\" is past the limit of %d levels",
                                text_excerpt(span_of(schema->columns[i])).text, MAX_LEVELS);
    }
    return columns_doubt(&plan->columns, &doubted, "a column with more than 20 levels " NO_ANSWER,
                         error);
}

static bool share_factors(const Gathering *gathering, Partial *partial,
                          const Dictionary *dictionaries, Error *error) {
    const ColumnPlan *plan = gathering->plan;
    for (size_t i = 0; i < plan->n_regressors; i++) {
        Regressor *factor = plan_regressor(plan, i, &gathering->loaded->schema);
        size_t place = plan_regressor_place(plan, i);
        if (factor->factor)
            share_names(&dictionaries[i].met, &factor->levels, &partial->shared.levels[place],
                        &partial->n_levels[place]);
        if (factor->levels.count > MAX_COVARIATES + 1)
            return columns_fail(&plan->columns, error,
                                "as a factor, column \"%s\" is past the limit of %d covariates",
                                text_excerpt(span_of(factor->name)).text, MAX_COVARIATES);
    }
    return true;
}

static bool share_codes(const Gathering *gathering, Partial *partial, const Converter *converter,
                        Error *error) {
    Loaded *loaded = gathering->loaded;
    const Columns *columns = &gathering->plan->columns;
    size_t known = loaded->groups.keys.count;
    share_names(&converter->labels.met, &loaded->schema.labels, &partial->shared.labels,
                &partial->n_labels);
    share_names(&converter->groups.met, &loaded->groups.keys, &partial->shared.groups,
                &partial->n_groups);
    loaded->group = extend(loaded->group, known, loaded->groups.keys.count, sizeof(LoadedGroup));
    if (loaded->schema.labels.count > MAX_COMPONENTS)
        return columns_fail(columns, error,
                            "--label: the labels are past the limit of %d components",
                            MAX_COMPONENTS);
    if (loaded->groups.keys.count > MAX_GROUPS)
        return columns_fail(columns, error, "--by: the groups are past the limit of %d",
                            MAX_GROUPS);
    return share_factors(gathering, partial, converter->factors, error) &&
           (!converter->levels || share_levels(gathering, partial, converter->levels, error));
}

static void recode_column(int32_t *codes, size_t rows, const int32_t *map) {
    for (size_t row = 0; codes && map && row < rows; row++)
        if (codes[row] >= 0)
            codes[row] = map[codes[row]];
}

void gather_recode(RowBuffer *buffer, const Recoding *recoding) {
    Dataset *data = &buffer->data;
    recode_column(data->label, data->rows, recoding->labels);
    recode_column(buffer->group, data->rows, recoding->groups);
    double *value = data->values;
    for (size_t row = 0; recoding->levels && row < data->rows; row++)
        for (size_t i = 0; i < data->width; i++, value++)
            if (recoding->levels[i] && *value != LEVEL_MISSING)
                *value = recoding->levels[i][(int32_t)*value];
}

static void hand_over(Partial *partial, RowBuffer *buffer) {
    gather_recode(&partial->untallied, &partial->shared);
    row_buffer_append(buffer, &partial->untallied, 0, partial->untallied.data.rows);
    partial->untallied.data.rows = 0;
}

static void file_errors(Partial *partial, PipelineWorker *worker, LoadedGroup *groups) {
    for (size_t i = 0; i < partial->n_errors; i++) {
        const GroupError *found = &partial->errors[i];
        LoadedGroup *group = &groups[partial->shared.groups[found->group]];
        if (!group->error) {
            Fault fault;
            Error error;
            fault_set(&fault, found->at, found->record, "%s", found->message);
            pipeline_report(worker, &fault, &error);
            group->error = memory_string(error.message);
        }
        free(found->message);
    }
    partial->n_errors = 0;
}

/* A merge that finds few repeats puts the next one off for longer. */
static void merge(Gathering *gathering) {
    Dataset *data = &gathering->buffer->data;
    size_t before = data->rows;
    sort_and_merge(gathering->buffer, 1);
    bool paid = data->rows < before - before / 16;
    size_t next = data->rows * (paid ? MERGE_GROWTH : MERGE_GROWTH * MERGE_GROWTH);
    if (next > gathering->next_merge)
        gathering->next_merge = next;
}

static bool commit(Gathering *gathering, PipelineWorker *worker) {
    Partial *partial = partial_of(gathering, worker);
    RowBuffer *buffer = gathering->buffer;
    if (!share_codes(gathering, partial, worker->converter, worker->error))
        return false;
    file_errors(partial, worker, gathering->loaded->group);
    hand_over(partial, buffer);
    gathering->records += worker->records.earlier;
    if (buffer->data.rows >= gathering->next_merge && !worker->chunk.last)
        merge(gathering);
    return true;
}

static void gather_chunks(void *gathering, PipelineWorker *worker) {
    while (pipeline_next_chunk(worker)) {
        while (pipeline_next_batch(worker))
            take(gathering, worker);
        pipeline_end_turn(worker, pipeline_check_chunk(worker) && commit(gathering, worker));
    }
    ((Gathering *)gathering)->partials[worker->thread].met_bound =
        worker->converter && worker->converter->met_bound;
}

static void pour(Gathering *gathering, Partial *partial) {
    tally_pour(&partial->tally, &partial->untallied);
    hand_over(partial, gathering->buffer);
    for (size_t group = 0; group < partial->group_capacity; group++) {
        LoadedGroup *own =
            &gathering->loaded
                 ->group[gathering->plan->by.count ? partial->shared.groups[group] : 0];
        own->rows_skipped += partial->skipped[group];
        own->rows_outside += partial->outside[group];
    }
}

bool gather_is_discrete(const ColumnPlan *plan) {
    for (size_t part = 0; part < plan->row->n_parts; part++) {
        const InputShape *shape = &plan->row->parts[part].input;
        if (!shape->whole && shape->kind != INPUT_TRIALS && shape->kind != INPUT_LEVELS)
            return false;
    }
    return regressors_are_discrete(plan);
}

bool gather_rows(Parser *parser, const ColumnPlan *plan, Loaded *loaded, RowBuffer *buffer,
                 Error *error) {
    bool discrete = gather_is_discrete(plan);
    *buffer = row_buffer_new(plan->width, plan->role[ROLE_LABEL] != NO_COLUMN, plan->by.count > 0);
    Gathering gathering = {.plan = plan,
                           .loaded = loaded,
                           .buffer = buffer,
                           .tallying = discrete && plan->role[ROLE_FREQ] == NO_COLUMN,
                           .next_merge =
                               discrete ? FIRST_MERGE_VALUES / buffer->data.width : SIZE_MAX};
    if (plan->by.count == 0) {
        names_add(&loaded->groups.keys, "", 0);
        loaded->group = NEW(LoadedGroup, 1);
    }
    bool gathered = pipeline_run(parser, plan, false, gather_chunks, &gathering, error);
    if (gathered && gathering.records == 0)
        gathered = columns_fail(&plan->columns, error, "there is no data below the header");
    loaded->records = gathering.records;
    for (size_t thread = 0; thread < STREAM_MAX_THREADS; thread++) {
        loaded->small_freq |= gathering.partials[thread].small_freq;
        if (gathered && gathering.partials[thread].started)
            pour(&gathering, &gathering.partials[thread]);
        loaded->late_bound |=
            gathering.partials[thread].met_bound && plan->may_censor && !plan->censored;
        partial_free(&gathering.partials[thread]);
    }
    return gathered;
}
