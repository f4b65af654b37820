#include "read/stream.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/model.h"
#include "read/plan/conditions.h"
#include "read/rows/covariates.h"
#include "read/rows/pipeline.h"
#include "read/rows/row_error.h"
#include "read/table/json.h"

/* A thread whose output has grown this large waits for its turn, and writes as it goes. */
enum { MOST_HELD_BYTES = 1 << 21 };

/* What one thread has met in its chunk. */
typedef struct {
    size_t rows[N_ROW_STATES];
    Fault first[N_ROW_STATES];
    size_t group[STREAM_MAX_ROWS];
    uint8_t *types; /* of the batch's cells */
    double *values; /* with covariates: the batch as it was read, and then as it is scored */
    double *gapped;
} Notes;

struct Stream {
    ReadOptions options;
    Schema schema; /* that of the options, but perhaps with `numbers` as its labels */
    Names numbers;
    Parser parser;
    ColumnPlan plan;
    size_t *sources;
    const StreamSink *sink;
    StreamReport *report;
    Notes notes[STREAM_MAX_THREADS];
};

/* A row that cannot be used is still scored with its batch. Level 0 would not do for it, as a
 * column that nobody answered has no levels. */
static void blank_row(const ColumnPlan *plan, Dataset *data, size_t row) {
    double *values = memset(data->values + row * data->width, 0, data->width * sizeof(double));
    for (size_t i = 0; i < plan->data.count; i++)
        if (plan_shape(plan, i)->kind == INPUT_LEVELS)
            values[plan->place[i]] = LEVEL_MISSING;
    for (size_t j = 0; plan->conditions && j < plan->first_regressor; j++)
        values[j] = fmin(plan->conditions[j].otherwise, 0);
    if (data->freq && isnan(data->freq[row]))
        data->freq[row] = 0;
    if (data->label)
        data->label[row] = LABEL_UNKNOWN;
}

static Dataset expand(const Stream *stream, Notes *notes, const PipelineWorker *worker) {
    Dataset data = worker->converter->data;
    data.width = covariates_expanded_width(&stream->plan, &stream->schema);
    size_t count = data.rows * data.width;
    if (!notes->values)
        notes->values = NEW(double, 2 * worker->records.capacity * data.width);
    covariates_expand(&stream->plan, &stream->schema, &worker->converter->data, notes->values);
    data.values = memcpy(notes->values + count, notes->values, count * sizeof(double));
    return data;
}

static void note_states(Notes *notes, PipelineWorker *worker, Dataset *data) {
    const Converter *converter = worker->converter;
    if (converter->all_usable) {
        notes->rows[ROW_USABLE] += data->rows;
        return;
    }
    for (size_t row = 0; row < data->rows; row++) {
        uint8_t state = converter->state[row];
        if (notes->rows[state]++ == 0 && state >= ROW_UNSEEN)
            row_error_explain(converter, &worker->records, row, &notes->first[state]);
        if (state != ROW_USABLE)
            blank_row(converter->plan, data, row);
    }
}

/* Before rows are blanked. Those that cannot be used get values that show no gap. */
static void note_gaps(Notes *notes, const PipelineWorker *worker, const Dataset *data) {
    const Converter *converter = worker->converter;
    if (!notes->gapped)
        notes->gapped = NEW(double, worker->records.capacity * data->width);
    memcpy(notes->gapped, data->values, data->rows * data->width * sizeof(double));
    for (size_t row = 0; row < data->rows; row++)
        if (converter->state[row] != ROW_USABLE && !(converter->lacks[row] & LACKS_ALL))
            memset(notes->gapped + row * data->width, 0, data->width * sizeof(double));
}

/* Beside a column of failures, missing successes leave the trials unknown too. */
static size_t *find_sources(const ColumnPlan *plan) {
    size_t *sources = NEW(size_t, plan->width);
    for (size_t i = 0; i < plan->width; i++)
        sources[i] = NO_COLUMN;
    for (size_t i = 0; i < plan->data.count; i++)
        sources[plan->place[i]] = plan->data.at[i];
    for (const Field *field = plan->fields; field < plan->fields + plan->n_fields; field++)
        if (field->shape->kind == INPUT_TRIALS)
            sources[field->place] = plan_pair(plan, field)[ROLE_FAILURES] == NO_COLUMN
                                        ? plan_pair(plan, field)[ROLE_SUCCESSES]
                                        : NO_COLUMN;
    return sources;
}

static ValueType type_of(const Columns *columns, size_t column, Span cell) {
    const Parser *parser = columns->parser;
    if (parser->dialect.form != FORM_CSV)
        return json_was_string(cell) ? VALUE_STRING : cell.length > 0 ? VALUE_JSON : VALUE_NULL;
    const size_t *kinds = columns->profile.columns[column].kinds;
    if (kinds[KIND_TEXT] + kinds[KIND_TOSSES] > 0)
        return VALUE_UNKNOWN;
    return token_is_missing(text_trim(cell), &parser->notation) ? VALUE_NULL : VALUE_NUMBER;
}

static void note_types(Notes *notes, const Columns *columns, const Records *records) {
    if (!notes->types)
        notes->types = NEW(uint8_t, records->capacity * records->width);
    for (size_t i = 0; i < records->rows * records->width; i++)
        notes->types[i] = (uint8_t)type_of(columns, i % records->width, records->cells[i]);
}

static bool take(Stream *stream, PipelineWorker *worker) {
    bool grouped = stream->plan.by.count > 0;
    const StreamSink *sink = stream->sink;
    const Converter *converter = worker->converter;
    const Records *records = &worker->records;
    Notes *notes = &stream->notes[worker->thread];
    Dataset data = stream->plan.n_regressors ? expand(stream, notes, worker) : converter->data;
    if (sink->imputing)
        note_gaps(notes, worker, &data);
    note_states(notes, worker, &data);
    if (sink->typed)
        note_types(notes, &converter->plan->columns, records);
    for (size_t row = 0; grouped && row < records->rows; row++)
        notes->group[row] =
            converter->group[row] < 0 ? NAMES_ABSENT : (size_t)converter->group[row];
    StreamRows rows = {.n_cells = records->width,
                       .cells = records->cells,
                       .types = notes->types,
                       .data = data,
                       .given = notes->values ? notes->values : data.values,
                       .state = converter->state,
                       .group = grouped ? notes->group : NULL,
                       .gapped = notes->gapped,
                       .sources = stream->sources};
    if (sink->format(sink->context, worker->thread, &rows) < MOST_HELD_BYTES)
        return true;
    return pipeline_await_turn(worker) &&
           sink->deliver(sink->context, worker->thread, worker->error);
}

static bool commit(Stream *stream, PipelineWorker *worker) {
    Notes *notes = &stream->notes[worker->thread];
    StreamReport *report = stream->report;
    for (RowState state = 0; state < N_ROW_STATES; state++) {
        if (state >= ROW_UNSEEN && notes->rows[state] > 0 && report->rows[state] == 0)
            pipeline_report(worker, &notes->first[state], &report->first[state]);
        report->rows[state] += notes->rows[state];
        notes->rows[state] = 0;
    }
    return stream->sink->deliver(stream->sink->context, worker->thread, worker->error);
}

static void stream_chunks(void *stream, PipelineWorker *worker) {
    while (pipeline_next_chunk(worker)) {
        bool sound = true;
        while (sound && pipeline_next_batch(worker))
            sound = take(stream, worker);
        pipeline_end_turn(worker, sound && pipeline_check_chunk(worker) && commit(stream, worker));
    }
}

/* Puts the data columns in the schema's order if they have its names, else leaves them be. */
static bool match_schema(ColumnPlan *plan, const Schema *schema, Error *error) {
    ColumnList *data = &plan->data;
    if (data->count != schema->n_columns)
        return columns_fail(&plan->columns, error,
                            "the model has %zu column%s, but there are %zu here (%s); name them "
                            "with --columns",
                            schema->n_columns, schema->n_columns == 1 ? "" : "s", data->count,
                            columns_describe(&plan->columns, data).text);
    if (schema->parts && memcmp(schema->parts, plan->part, data->count) != 0)
        return columns_fail(&plan->columns, error,
                            "the model's parts have other numbers of columns");
    uint8_t *unmatched = NEW(uint8_t, plan->columns.width); /* its part, from 1 */
    size_t *order = NEW(size_t, data->count);
    for (size_t i = 0; i < data->count; i++)
        unmatched[data->at[i]] = plan->part[i] + 1;
    size_t matched = 0;
    for (; matched < data->count && !schema->unnamed; matched++) {
        order[matched] = columns_named(&plan->columns, span_of(schema->columns[matched]));
        if (order[matched] == NO_COLUMN || unmatched[order[matched]] != plan->part[matched] + 1)
            break;
        unmatched[order[matched]] = 0;
    }
    if (matched > 0 && matched == data->count)
        memcpy(data->at, order, data->count * sizeof *order);
    free(unmatched);
    free(order);
    return true;
}

/* Covariates that the options name stand for the model's, in order. */
static bool match_regressors(ColumnPlan *plan, const Schema *schema, Error *error) {
    size_t counts[N_DESIGNS] = {0};
    for (size_t i = 0; i < plan->n_regressors; i++)
        counts[plan->regressors[i].design]++;
    for (DesignId id = 0; id < N_DESIGNS; id++)
        if (counts[id] != schema_design(schema, id)->n_regressors)
            return columns_fail(
                &plan->columns, error, "the model has %zu under %s, but the option names %zu",
                schema_design(schema, id)->n_regressors, DESIGN_NAMES[id], counts[id]);
    for (size_t i = 0; i < plan->n_regressors; i++)
        plan->regressors[i].factor = plan_regressor(plan, i, schema)->factor;
    return true;
}

/* Rows are matched on the model's own group columns, whatever else --by names. */
static bool match_groups(ColumnPlan *plan, const Groups *groups, Error *error) {
    ColumnList named = {0};
    for (size_t i = 0; groups && i < groups->n_columns; i++) {
        size_t column = columns_named(&plan->columns, span_of(groups->columns[i]));
        if (column == NO_COLUMN && plan->by.count == groups->n_columns)
            column = plan->by.at[i];
        if (column == NO_COLUMN) {
            free(named.at);
            return columns_fail(&plan->columns, error, "the model's group column \"%s\" is absent",
                                text_excerpt(span_of(groups->columns[i])).text);
        }
        columns_append(&named, column);
    }
    free(plan->by.at);
    plan->by = named;
    return true;
}

/* Components with no labels go by their numbers, as in the `source` of a sample. */
static Names number_components(void) {
    Names numbers = {0};
    for (int k = 1; k <= MAX_COMPONENTS; k++) {
        char text[16];
        names_add(&numbers, text, (size_t)snprintf(text, sizeof text, "%d", k));
    }
    return numbers;
}

/* Every column is passed on, so a key of JSON needs its own however late it first comes. */
Stream *stream_open(Source *source, const ReadOptions *options, const RowShape *shape,
                    Error *error) {
    Stream *stream = NEW(Stream, 1);
    Parser *parser = &stream->parser;
    stream->options = *options;
    stream->options.response_optional = true;
    stream->options.schema = &stream->schema;
    stream->schema = *options->schema;
    if (options->roles[ROLE_LABEL] && stream->schema.labels.count == 0)
        stream->schema.labels = stream->numbers = number_components();
    if (parser_open(parser, source, &stream->options, shape, error) &&
        (!parser_may_widen(parser) || parser_widen(parser, error)) &&
        plan_make(parser, &stream->plan, error) &&
        (stream->plan.conditions || match_schema(&stream->plan, options->schema, error)) &&
        match_regressors(&stream->plan, options->schema, error) &&
        match_groups(&stream->plan, options->groups, error))
        return stream;
    stream_close(stream);
    return NULL;
}

void stream_close(Stream *stream) {
    if (!stream)
        return;
    for (size_t thread = 0; thread < STREAM_MAX_THREADS; thread++) {
        free(stream->notes[thread].types);
        free(stream->notes[thread].values);
        free(stream->notes[thread].gapped);
    }
    free(stream->sources);
    plan_free(&stream->plan);
    parser_close(&stream->parser);
    names_free(&stream->numbers);
    free(stream);
}

bool stream_lacks_trials(const Stream *stream) {
    return conditions_lack_trials(&stream->plan);
}

const char *const *stream_names(const Stream *stream, size_t *count) {
    *count = stream->parser.dialect.width;
    return (const char *const *)stream->parser.dialect.names;
}

void stream_describe_rows(const Stream *stream, Schema *schema) {
    const ColumnPlan *plan = &stream->plan;
    schema->censored = plan->censored;
    for (Role role = ROLE_UNIT; role <= ROLE_CLUSTER; role++)
        schema->roles[role] =
            plan->role[role] == NO_COLUMN ? NULL : (char *)plan->columns.names[plan->role[role]];
}

bool stream_run(Stream *stream, const StreamSink *sink, StreamReport *report, Error *error) {
    *report = (StreamReport){0};
    stream->sink = sink;
    stream->report = report;
    stream->sources = find_sources(&stream->plan);
    return pipeline_run(&stream->parser, &stream->plan, true, stream_chunks, stream, error);
}
