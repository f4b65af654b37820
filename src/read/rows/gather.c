#include "read/rows/gather.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/model.h"
#include "read/limits.h"
#include "read/rows/complaint.h"
#include "read/rows/pipeline.h"
#include "read/rows/sort.h"
#include "read/rows/tally.h"

/* The pile is merged whenever it has grown by this factor, so memory follows the distinct rows. */
enum { FIRST_MERGE_VALUES = 1 << 18, MERGE_GROWTH = 4, MOST_INFERRED_LEVELS = 20 };

/* The first bad row of a group that a thread meets. */
typedef struct {
    const char *at;
    size_t record;
    int32_t group;
    char *message;
} Grievance;

/* What one thread keeps. Until its turn, it knows only its own codes. */
typedef struct {
    bool started;
    Tally tally;
    Pile untallied;                       /* of the current chunk */
    Recoding shared;                      /* the file's code for each of the thread's */
    size_t *n_levels, n_labels, n_groups; /* how far those maps reach */
    size_t *skipped;                      /* [group_capacity] */
    bool *aggrieved;                      /* [group_capacity] */
    size_t group_capacity;
    Grievance *grievances;
    size_t n_grievances;
} Share;

typedef struct {
    const Plan *plan;
    Loaded *loaded;
    Pile *pile;
    bool tallying;
    size_t next_merge, records;
    Share shares[STREAM_MAX_THREADS];
} Gathering;

static Pile batch_of(Converter *converter) {
    return (Pile){converter->data, converter->plan->by.count ? converter->group : NULL, 0};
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

static Share *share_of(Gathering *gathering, const Worker *worker) {
    Share *share = &gathering->shares[worker->thread];
    const Converter *converter = worker->converter;
    if (!share->started) {
        Pile batch = batch_of(worker->converter);
        *share =
            (Share){.started = true,
                    .tally = tally_new(batch.data.width),
                    .untallied = pile_new(batch.data.width, batch.data.label, batch.group),
                    .shared.levels = converter->levels ? NEW(int32_t *, batch.data.width) : NULL,
                    .n_levels = NEW(size_t, batch.data.width)};
    }
    size_t groups = gathering->plan->by.count ? converter->groups.met.count : 1;
    share->skipped = extend(share->skipped, share->group_capacity, groups, sizeof(size_t));
    share->aggrieved = extend(share->aggrieved, share->group_capacity, groups, sizeof(bool));
    share->group_capacity = groups;
    return share;
}

static void share_free(Share *share) {
    for (size_t i = 0; share->shared.levels && i < share->untallied.data.width; i++)
        free(share->shared.levels[i]);
    for (size_t i = 0; i < share->n_grievances; i++)
        free(share->grievances[i].message);
    tally_free(&share->tally);
    pile_free(&share->untallied);
    free(share->shared.levels);
    free(share->shared.labels);
    free(share->shared.groups);
    free(share->n_levels);
    free(share->skipped);
    free(share->aggrieved);
    free(share->grievances);
}

static void set_aside(Share *share, Worker *worker, size_t row) {
    int32_t group = worker->converter->group[row];
    share->skipped[group] += worker->converter->state[row] == ROW_SKIPPED;
    if (worker->converter->state[row] != ROW_BAD || share->aggrieved[group])
        return;
    Fault fault;
    complaint_about_row(worker->converter, &worker->records, row, &fault);
    size_t count = share->n_grievances++;
    share->aggrieved[group] = true;
    share->grievances = extend(share->grievances, count, count + 1, sizeof(Grievance));
    share->grievances[count] =
        (Grievance){fault.at, fault.record, group, memory_string(fault.error.message)};
}

static bool take(void *context, Worker *worker, Error *error) {
    (void)error;
    Gathering *gathering = context;
    Share *share = share_of(gathering, worker);
    const Converter *converter = worker->converter;
    Pile batch = batch_of(worker->converter);
    for (size_t first = 0, end = 0; first < batch.data.rows; first = end + 1) {
        end = converter->all_usable ? batch.data.rows : first;
        while (end < batch.data.rows && converter->state[end] == ROW_USABLE)
            end++;
        if (gathering->tallying)
            tally_add(&share->tally, &batch, first, end - first, &share->untallied);
        else
            pile_append(&share->untallied, &batch, first, end - first);
        if (end < batch.data.rows)
            set_aside(share, worker, end);
    }
    return true;
}

/* Adds to the file's names those that a thread has met since it last did. */
static void share_names(const Names *met, Names *all, int32_t **map, size_t *mapped) {
    *map = extend(*map, *mapped, met->count, sizeof **map);
    for (; *mapped < met->count; ++*mapped)
        (*map)[*mapped] = (int32_t)names_add(all, met->text[*mapped], met->length[*mapped]);
}

static bool share_levels(const Gathering *gathering, Share *share, const Coder *coders,
                         Error *error) {
    const Plan *plan = gathering->plan;
    const Schema *schema = &gathering->loaded->schema;
    ColumnList doubted = {0};
    for (size_t i = 0; i < schema->n_columns; i++) {
        if (coders[i].met.count == share->n_levels[i])
            continue;
        share_names(&coders[i].met, &schema->levels[i], &share->shared.levels[i],
                    &share->n_levels[i]);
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

static bool share_codes(const Gathering *gathering, Share *share, const Converter *converter,
                        Error *error) {
    Loaded *loaded = gathering->loaded;
    const Columns *columns = &gathering->plan->columns;
    size_t known = loaded->groups.keys.count;
    share_names(&converter->labels.met, &loaded->schema.labels, &share->shared.labels,
                &share->n_labels);
    share_names(&converter->groups.met, &loaded->groups.keys, &share->shared.groups,
                &share->n_groups);
    loaded->group = extend(loaded->group, known, loaded->groups.keys.count, sizeof(LoadedGroup));
    if (loaded->schema.labels.count > MAX_COMPONENTS)
        return columns_fail(columns, error,
                            "--label: the labels are past the limit of %d components",
                            MAX_COMPONENTS);
    if (loaded->groups.keys.count > MAX_GROUPS)
        return columns_fail(columns, error, "--by: the groups are past the limit of %d",
                            MAX_GROUPS);
    return !converter->levels || share_levels(gathering, share, converter->levels, error);
}

static void recode_column(int32_t *codes, size_t rows, const int32_t *map) {
    for (size_t row = 0; codes && map && row < rows; row++)
        if (codes[row] >= 0)
            codes[row] = map[codes[row]];
}

void gather_recode(Pile *pile, const Recoding *recoding) {
    Dataset *data = &pile->data;
    recode_column(data->label, data->rows, recoding->labels);
    recode_column(pile->group, data->rows, recoding->groups);
    double *value = data->values;
    for (size_t row = 0; recoding->levels && row < data->rows; row++)
        for (size_t i = 0; i < data->width; i++, value++)
            if (*value != LEVEL_MISSING)
                *value = recoding->levels[i][(int32_t)*value];
}

static void hand_over(Share *share, Pile *pile) {
    gather_recode(&share->untallied, &share->shared);
    pile_append(pile, &share->untallied, 0, share->untallied.data.rows);
    share->untallied.data.rows = 0;
}

static void file_grievances(Share *share, Worker *worker, LoadedGroup *groups) {
    for (size_t i = 0; i < share->n_grievances; i++) {
        const Grievance *grievance = &share->grievances[i];
        LoadedGroup *group = &groups[share->shared.groups[grievance->group]];
        if (!group->error) {
            Fault fault;
            Error error;
            fault_set(&fault, grievance->at, grievance->record, "%s", grievance->message);
            pipeline_report(worker, &fault, &error);
            group->error = memory_string(error.message);
        }
        free(grievance->message);
    }
    share->n_grievances = 0;
}

/* A merge that finds few repeats puts the next one off for longer. */
static void merge(Gathering *gathering) {
    Dataset *data = &gathering->pile->data;
    size_t before = data->rows;
    sort_and_merge(gathering->pile, 1);
    bool paid = data->rows < before - before / 16;
    size_t next = data->rows * (paid ? MERGE_GROWTH : MERGE_GROWTH * MERGE_GROWTH);
    if (next > gathering->next_merge)
        gathering->next_merge = next;
}

static bool commit(void *context, Worker *worker, Error *error) {
    Gathering *gathering = context;
    Share *share = share_of(gathering, worker);
    Pile *pile = gathering->pile;
    if (!share_codes(gathering, share, worker->converter, error))
        return false;
    file_grievances(share, worker, gathering->loaded->group);
    hand_over(share, pile);
    gathering->records += worker->records.earlier;
    if (pile->data.rows >= gathering->next_merge && !worker->chunk.last)
        merge(gathering);
    return true;
}

static void pour(Gathering *gathering, Share *share) {
    tally_pour(&share->tally, &share->untallied);
    hand_over(share, gathering->pile);
    for (size_t group = 0; group < share->group_capacity; group++)
        gathering->loaded->group[gathering->plan->by.count ? share->shared.groups[group] : 0]
            .rows_skipped += share->skipped[group];
}

bool gather_rows(Table *table, const Plan *plan, Loaded *loaded, Pile *pile, Error *error) {
    bool discrete = gather_is_discrete(&plan->shape);
    *pile = pile_new(plan_width(plan), plan->role[ROLE_LABEL] != NO_COLUMN, plan->by.count > 0);
    Gathering gathering = {.plan = plan,
                           .loaded = loaded,
                           .pile = pile,
                           .tallying = discrete && plan->role[ROLE_FREQ] == NO_COLUMN,
                           .next_merge =
                               discrete ? FIRST_MERGE_VALUES / pile->data.width : SIZE_MAX};
    if (plan->by.count == 0) {
        names_add(&loaded->groups.keys, "", 0);
        loaded->group = NEW(LoadedGroup, 1);
    }
    bool gathered = pipeline_run(table, plan, &(Consumer){&gathering, false, take, commit}, error);
    if (gathered && gathering.records == 0)
        gathered = columns_fail(&plan->columns, error, "there is no data below the header");
    for (size_t thread = 0; thread < STREAM_MAX_THREADS; thread++) {
        if (gathered && gathering.shares[thread].started)
            pour(&gathering, &gathering.shares[thread]);
        share_free(&gathering.shares[thread]);
    }
    return gathered;
}
