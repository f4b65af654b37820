#include "cli/rows/drawing.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/process/message.h"
#include "cli/process/output.h"
#include "cli/rows/adapted.h"
#include "cli/rows/unscored.h"
#include "model/redraw.h"
#include "write/drawn.h"

enum { FLUSH_BYTES = 1 << 16 };

/* The file is read by one thread, so that one stream of random numbers serves. */
typedef struct {
    const Options *options;
    AdaptedFile adapted;
    Sampler *samplers; /* by group */
    bool *kept;        /* the columns that are passed on */
    Random *random, *unit_random;
    double *row; /* as it was given, and then as it is drawn */
    Buffer text;
    Unscored unscored;
} Drawing;

static void pass_on(Drawing *drawing, const Span *cells, size_t count) {
    Format format = drawing->options->output.format;
    for (size_t i = 0; i < count; i++) {
        if (drawing->kept[i] && cells[i].length > 0)
            cell_text(&drawing->text, format, cells[i]);
        buffer_repeat(&drawing->text, cell_separator(format), drawing->kept[i]);
    }
}

/* The rows of a unit choose alike, as its key seeds their choice. */
static size_t choose(Drawing *drawing, const Sampler *sampler, const Dataset *data, size_t row) {
    if (data->label && data->label[row] != LABEL_UNKNOWN &&
        (size_t)data->label[row] < sampler->prepared.k)
        return (size_t)data->label[row];
    if (!drawing->adapted.schema.roles[ROLE_UNIT])
        return ANY_COMPONENT;
    uint64_t key = 0;
    memcpy(&key, drawing->row + data->width - SURVEY_WIDTH + SURVEY_UNIT, sizeof key);
    random_seed(drawing->unit_random,
                drawing->options->fit.seed + (uint64_t)(sampler - drawing->samplers), key);
    return sampler_choose(sampler, drawing->row, drawing->unit_random);
}

/* The group's sampler, or NULL if the row can have no response. */
static const Sampler *sampler_for(Drawing *drawing, const StreamRows *rows, size_t row) {
    const ScoredFile *file = &drawing->adapted.file;
    size_t group = rows->group ? rows->group[row] : 0;
    if (rows->state[row] >= ROW_UNSEEN)
        return NULL;
    if (group >= file->n_groups || file->mixtures[group].k == 0) {
        unscored_add(&drawing->unscored, UNSCORED_NO_MODEL, 1, NULL);
        return NULL;
    }
    Sampler *sampler = &drawing->samplers[group];
    if (sampler->prepared.k == 0)
        *sampler = sampler_new(&file->mixtures[group]);
    if (redraw_fill_gaps(sampler->prepared.model, drawing->options->read.size, drawing->row))
        return sampler;
    unscored_add(&drawing->unscored, UNSCORED_SKIPPED, 1, NULL);
    return NULL;
}

static bool deliver(void *context, int thread, Error *error) {
    (void)thread;
    Drawing *drawing = context;
    output_write(buffer_span(&drawing->text));
    drawing->text.length = 0;
    return output_ok() || error_set(error, "the output failed");
}

/* A row with a frequency stands for so many, each with a draw of its own. */
static void draw_row(Drawing *drawing, const StreamRows *rows, size_t row) {
    const Options *options = drawing->options;
    double *drawn = drawing->row + rows->data.width;
    Error unused;
    memcpy(drawing->row, rows->given + row * rows->data.width, rows->data.width * sizeof(double));
    const Sampler *sampler = sampler_for(drawing, rows, row);
    double freq = sampler ? dataset_freq(&rows->data, row) : 1;
    for (uint64_t copy = 0; (double)copy < freq && output_ok(); copy++) {
        pass_on(drawing, rows->cells + row * rows->n_cells, rows->n_cells);
        size_t k = sampler ? redraw_row(sampler, choose(drawing, sampler, &rows->data, row),
                                        drawing->row, drawing->random, drawn)
                           : NO_DRAW;
        unscored_add(&drawing->unscored, UNSCORED_IMPOSSIBLE, sampler && k == NO_DRAW, NULL);
        if (k == NO_DRAW)
            drawn_nothing(&drawing->text, options->output.format, options->saved->models[0]);
        else
            drawn_row(&drawing->text, options->output.format, sampler->prepared.model, drawn, k);
        if (drawing->text.length > FLUSH_BYTES)
            deliver(drawing, 0, &unused);
    }
}

static size_t format(void *context, int thread, const StreamRows *rows) {
    (void)thread;
    Drawing *drawing = context;
    drawing->row = memory_resize(drawing->row, 2 * rows->data.width, sizeof(double));
    for (size_t row = 0; row < rows->data.rows; row++)
        draw_row(drawing, rows, row);
    return drawing->text.length;
}

static void begin(Drawing *drawing, const Stream *stream) {
    const Options *options = drawing->options;
    size_t count = 0;
    const char *const *names = stream_names(stream, &count);
    Span *titles = NEW(Span, count);
    drawing->kept = NEW(bool, count);
    for (size_t i = 0; i < count; i++) {
        titles[i] = span_of(names[i]);
        drawing->kept[i] = !drawn_replaces(&options->saved->schema, names[i]);
    }
    if (options->output.header) {
        pass_on(drawing, titles, count);
        drawn_header(&drawing->text, options->output.format, options->saved->models[0]);
    }
    free(titles);
}

static bool draw_file(Drawing *drawing, const ScoredFile *file, Error *error) {
    StreamReport report = {0};
    Source *source = input_open(file->input, false, error);
    Stream *stream =
        source ? stream_open(source, &file->read, &drawing->options->input, error) : NULL;
    bool sound = stream && adapted_init(&drawing->adapted, file, stream, error);
    if (sound && stream_lacks_trials(stream))
        sound = error_set(error, "%s does not say how many trials a row has; give --size N",
                          input_name(file->input));
    if (sound)
        begin(drawing, stream);
    sound =
        sound &&
        stream_run(stream, &(StreamSink){drawing, format, .deliver = deliver}, &report, error) &&
        deliver(drawing, 0, error);
    unscored_add(&drawing->unscored, UNSCORED_UNSEEN, report.rows[ROW_UNSEEN],
                 report.first[ROW_UNSEEN].message);
    unscored_add(&drawing->unscored, UNSCORED_BAD, report.rows[ROW_BAD],
                 report.first[ROW_BAD].message);
    stream_close(stream);
    input_close(file->input);
    return sound || !output_ok();
}

ExitStatus drawing_print_table(const Options *options) {
    const Saved *saved = options->saved;
    Input input = {.path = *options->arguments->files};
    ScoredFile file = {.input = &input,
                       .read = options->read,
                       .n_groups = saved->groups.keys.count,
                       .mixtures = saved->mixtures};
    Drawing drawing = {options, .samplers = NEW(Sampler, file.n_groups), .random = random_new(),
                       .unit_random = random_new()};
    Error error;
    file.read.threads = 1;
    random_seed(drawing.random, options->fit.seed, 0);
    ExitStatus status = draw_file(&drawing, &file, &error)
                            ? unscored_report(&drawing.unscored, options)
                            : message_failure(&error);
    for (size_t group = 0; group < file.n_groups; group++)
        sampler_free(&drawing.samplers[group]);
    free(drawing.samplers);
    free(drawing.kept);
    free(drawing.row);
    random_free(drawing.random);
    random_free(drawing.unit_random);
    buffer_free(&drawing.text);
    unscored_free(&drawing.unscored);
    adapted_free(&drawing.adapted);
    input_free(&input);
    return status;
}
