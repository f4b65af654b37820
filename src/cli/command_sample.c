#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "cli/commands.h"
#include "cli/process/message.h"
#include "cli/process/output.h"
#include "cli/process/progress.h"
#include "cli/rows/drawing.h"
#include "model/redraw.h"
#include "write/drawn.h"

/* Each chunk of rows has a random stream of its own, so the threads change nothing. */
enum { CHUNK_VALUES = 8192, LEAST_CHUNK_ROWS = 8, ROUND_CHUNKS = 64 };

typedef struct {
    size_t group;
    uint64_t rows;
    uint64_t stream;
    Buffer text;
    bool stuck; /* next to no value lies within the range of a truncated model */
} DrawnChunk;

typedef struct {
    const Options *options;
    bool stuck;
    DrawnChunk chunks[ROUND_CHUNKS];
    Sampler samplers[ROUND_CHUNKS]; /* each worker's last */
    size_t sampled[ROUND_CHUNKS];   /* the group that it is for */
} Round;

static size_t row_width(const Options *options) {
    return options->saved->models[0]->width;
}

/* The group's text in each column, or with NAMES_ABSENT the columns' names. */
static void add_group(Buffer *out, Format format, const Groups *groups, size_t group) {
    for (size_t i = 0; i < groups->n_columns; i++) {
        cell_text(
            out, format,
            span_of(group == NAMES_ABSENT ? groups->columns[i] : groups_text(groups, group, i)));
        buffer_add_byte(out, cell_separator(format));
    }
}

/* Making a sampler can cost more than a chunk does, as it factors each covariance. */
static const Sampler *sampler_for(Round *round, size_t worker, size_t group) {
    Sampler *sampler = &round->samplers[worker];
    if (sampler->prepared.k == 0 || round->sampled[worker] != group) {
        sampler_free(sampler);
        *sampler = sampler_new(&round->options->saved->mixtures[group]);
        round->sampled[worker] = group;
    }
    return sampler;
}

static void draw_chunk(void *context, size_t task, size_t worker) {
    Round *round = context;
    const Options *options = round->options;
    const Saved *saved = options->saved;
    DrawnChunk chunk = round->chunks[task]; /* a copy, as neighbours share a cache line */
    const Sampler *sampler = sampler_for(round, worker, chunk.group);
    Random *random = random_new();
    double *row = NEW(double, 2 * row_width(options));
    double *blank = row + row_width(options);
    redraw_blank_row(sampler->prepared.model, options->read.size, blank);
    random_seed(random, options->fit.seed, chunk.stream);
    for (uint64_t i = 0; i < chunk.rows; i++) {
        size_t source = redraw_row(sampler, ANY_COMPONENT, blank, random, row);
        chunk.stuck = source == NO_DRAW;
        if (chunk.stuck)
            break;
        add_group(&chunk.text, options->output.format, &saved->groups, chunk.group);
        drawn_row(&chunk.text, options->output.format, saved->mixtures[chunk.group].model, row,
                  source);
    }
    round->chunks[task] = chunk;
    free(row);
    random_free(random);
}

static void print_round(Round *round, size_t count) {
    parallel_for(count, round->options->fit.threads, draw_chunk, round);
    for (DrawnChunk *chunk = round->chunks; chunk < round->chunks + count; chunk++) {
        output_write(buffer_span(&chunk->text));
        chunk->text.length = 0;
        round->stuck |= chunk->stuck;
    }
}

static void print_header(const Options *options) {
    Buffer line = {0};
    add_group(&line, options->output.format, &options->saved->groups, NAMES_ABSENT);
    drawn_header(&line, options->output.format, options->saved->models[0]);
    output_write(buffer_span(&line));
    buffer_free(&line);
}

ExitStatus command_sample(const Options *options) {
    if (options->arguments->files_named)
        return drawing_print_table(options);
    const Saved *saved = options->saved;
    uint64_t chunk_rows = LEAST_CHUNK_ROWS + CHUNK_VALUES / (row_width(options) + 1);
    Round round = {.options = options};
    uint64_t stream = 0;
    if (options->output.header)
        print_header(options);
    for (size_t group = 0; group < saved->groups.keys.count; group++) {
        uint64_t left = saved->mixtures[group].k > 0 ? options->sample_rows : 0;
        while (left > 0 && output_ok() && !round.stuck) {
            uint64_t rows = left < chunk_rows ? left : chunk_rows;
            DrawnChunk *chunk = &round.chunks[stream % ROUND_CHUNKS];
            *chunk = (DrawnChunk){group, rows, stream, chunk->text, false};
            left -= rows;
            if (++stream % ROUND_CHUNKS == 0) {
                print_round(&round, ROUND_CHUNKS);
                progress_note("sampling, %.0f rows to go", (double)left);
            }
        }
    }
    print_round(&round, stream % ROUND_CHUNKS);
    for (size_t i = 0; i < ROUND_CHUNKS; i++) {
        buffer_free(&round.chunks[i].text);
        sampler_free(&round.samplers[i]);
    }
    if (round.stuck)
        message_error(
            "the model puts next to no values within its \"truncate\" range, so none can be drawn");
    return round.stuck ? EXIT_FAILED : EXIT_OK;
}
