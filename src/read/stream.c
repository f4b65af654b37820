#include "read/stream.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/model.h"
#include "read/load.h"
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
} Notes;

typedef struct {
    const StreamSink *sink;
    StreamReport *report;
    bool grouped;
    Notes *notes; /* [STREAM_MAX_THREADS] */
} Stream;

/* A row that cannot be used is still scored with its batch. Level 0 would not do for it, as a
 * column that nobody answered has no levels. */
static void blank_row(Converter *converter, size_t row) {
    Dataset *data = &converter->data;
    for (size_t i = 0; i < data->width; i++)
        data->values[row * data->width + i] = converter->levels ? LEVEL_MISSING : 0;
    if (data->freq)
        data->freq[row] = 0;
    if (data->label)
        data->label[row] = LABEL_UNKNOWN;
}

static void note_states(Notes *notes, PipelineWorker *worker) {
    Converter *converter = worker->converter;
    const Dataset *data = &converter->data;
    if (converter->all_usable) {
        notes->rows[ROW_USABLE] += data->rows;
        return;
    }
    for (size_t row = 0; row < data->rows; row++) {
        uint8_t state = converter->state[row];
        if (notes->rows[state]++ == 0 && state >= ROW_UNSEEN)
            row_error_explain(converter, &worker->records, row, &notes->first[state]);
        if (state != ROW_USABLE)
            blank_row(converter, row);
    }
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

static bool take(void *context, PipelineWorker *worker, Error *error) {
    const Stream *stream = context;
    const StreamSink *sink = stream->sink;
    const Converter *converter = worker->converter;
    const Records *records = &worker->records;
    Notes *notes = &stream->notes[worker->thread];
    note_states(notes, worker);
    if (sink->typed)
        note_types(notes, &converter->plan->columns, records);
    for (size_t row = 0; stream->grouped && row < records->rows; row++)
        notes->group[row] =
            converter->group[row] < 0 ? NAMES_ABSENT : (size_t)converter->group[row];
    StreamRows rows = {.n_cells = records->width,
                       .cells = records->cells,
                       .types = notes->types,
                       .data = converter->data,
                       .state = converter->state,
                       .group = stream->grouped ? notes->group : NULL};
    if (sink->format(sink->context, worker->thread, &rows) < MOST_HELD_BYTES)
        return true;
    return pipeline_await_turn(worker) && sink->deliver(sink->context, worker->thread, error);
}

static bool commit(void *context, PipelineWorker *worker, Error *error) {
    const Stream *stream = context;
    Notes *notes = &stream->notes[worker->thread];
    StreamReport *report = stream->report;
    for (RowState state = 0; state < N_ROW_STATES; state++) {
        if (state >= ROW_UNSEEN && notes->rows[state] > 0 && report->rows[state] == 0)
            pipeline_report(worker, &notes->first[state], &report->first[state]);
        report->rows[state] += notes->rows[state];
        notes->rows[state] = 0;
    }
    return stream->sink->deliver(stream->sink->context, worker->thread, error);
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
    bool *unmatched = NEW(bool, plan->columns.width);
    size_t *order = NEW(size_t, data->count);
    for (size_t i = 0; i < data->count; i++)
        unmatched[data->at[i]] = true;
    size_t matched = 0;
    for (; matched < data->count && !schema->unnamed; matched++) {
        order[matched] = columns_named(&plan->columns, span_of(schema->columns[matched]));
        if (order[matched] == NO_COLUMN || !unmatched[order[matched]])
            break;
        unmatched[order[matched]] = false;
    }
    if (matched > 0 && matched == data->count)
        memcpy(data->at, order, data->count * sizeof *order);
    free(unmatched);
    free(order);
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

/* Every column is passed on, so a key of JSON needs its own however late it first comes. */
static bool open_and_plan(Source *source, const ReadOptions *options, const InputShape *shape,
                          Parser *parser, ColumnPlan *plan, Error *error) {
    return parser_open(parser, source, options, shape, error) &&
           (!parser_may_widen(parser) || parser_widen(parser, error)) &&
           plan_make(parser, shape, plan, error);
}

/* Two columns that only the whole file explains take a pass of their own. */
static bool settle_pair(Parser *parser, ColumnPlan *plan, Error *error) {
    Loaded loaded;
    Source *source = parser->source;
    const ReadOptions *options = parser->options;
    const InputShape *shape = parser->shape;
    if (!parser_keep(parser, error) || !load_table(source, options, shape, &loaded, error))
        return false;
    bool trials = loaded.schema.roles[ROLE_TRIALS] != NULL;
    load_free(&loaded);
    plan_free(plan);
    parser_close(parser);
    if (!open_and_plan(source, options, shape, parser, plan, error))
        return false;
    if (trials) {
        plan->role[ROLE_TRIALS] = plan->role[ROLE_FAILURES];
        plan->role[ROLE_FAILURES] = NO_COLUMN;
    }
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

static bool run(Source *source, const ReadOptions *options, const InputShape *shape,
                const StreamSink *sink, StreamReport *report, Error *error) {
    Parser parser;
    ColumnPlan plan = {0};
    *report = (StreamReport){0};
    bool done = open_and_plan(source, options, shape, &parser, &plan, error) &&
                (!plan.pair || settle_pair(&parser, &plan, error)) &&
                match_schema(&plan, options->schema, error) &&
                match_groups(&plan, options->groups, error);
    if (done) {
        Stream stream = {sink, report, plan.by.count > 0, NEW(Notes, STREAM_MAX_THREADS)};
        sink->begin(sink->context, (const char *const *)parser.dialect.names, parser.dialect.width);
        done = pipeline_run(&parser, &plan, &(Consumer){&stream, true, take, commit}, error);
        for (size_t thread = 0; thread < STREAM_MAX_THREADS; thread++)
            free(stream.notes[thread].types);
        free(stream.notes);
    }
    plan_free(&plan);
    parser_close(&parser);
    return done;
}

bool stream_table(Source *source, const ReadOptions *options, const InputShape *shape,
                  const StreamSink *sink, StreamReport *report, Error *error) {
    if (!options->roles[ROLE_LABEL] || options->schema->labels.count > 0)
        return run(source, options, shape, sink, report, error);
    Schema schema = *options->schema;
    ReadOptions numbered = *options;
    schema.labels = number_components();
    numbered.schema = &schema;
    bool done = run(source, &numbered, shape, sink, report, error);
    names_free(&schema.labels);
    return done;
}
