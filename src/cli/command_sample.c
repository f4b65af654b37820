#include <stdlib.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "model/sampler.h"
#include "write/drawn.h"

/* Each chunk of rows has a random stream of its own, so the threads change nothing. */
enum { CHUNK_VALUES = 32768, LEAST_CHUNK_ROWS = 64, ROUND_CHUNKS = 128 };

typedef struct {
    size_t group;
    uint64_t rows;
    uint64_t stream;
} Chunk;

static size_t row_width(const Options *options) {
    return schema_width(&options->saved->schema, &options->model.family->input);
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

static void draw_chunk(Buffer *out, const Options *options, const Chunk *chunk) {
    const Saved *saved = options->saved;
    Sampler sampler = sampler_new(&saved->mixtures[chunk->group]);
    Random *random = random_new();
    double *row = NEW(double, row_width(options));
    Buffer group = {0};
    add_group(&group, options->output.format, &saved->groups, chunk->group);
    random_seed(random, options->fit.seed, chunk->stream);
    for (uint64_t i = 0; i < chunk->rows; i++) {
        size_t source = sampler_draw(&sampler, options->read.size, random, row);
        buffer_add(out, buffer_span(&group));
        drawn_row(out, options->output.format, &saved->model, row, source);
    }
    buffer_free(&group);
    free(row);
    random_free(random);
    sampler_free(&sampler);
}

static void print_chunks(const Options *options, const Chunk *chunks, size_t count) {
#pragma omp parallel num_threads(count > 1 ? options->fit.threads : 1)
    {
        Buffer text = {0};
#pragma omp for ordered schedule(dynamic)
        for (size_t i = 0; i < count; i++) {
            text.length = 0;
            draw_chunk(&text, options, &chunks[i]);
#pragma omp ordered
            output_write(buffer_span(&text));
        }
        buffer_free(&text);
    }
}

static void print_header(const Options *options) {
    Buffer line = {0};
    add_group(&line, options->output.format, &options->saved->groups, NAMES_ABSENT);
    drawn_header(&line, options->output.format, &options->saved->model);
    output_write(buffer_span(&line));
    buffer_free(&line);
}

ExitStatus command_sample(const Options *options) {
    const Saved *saved = options->saved;
    uint64_t chunk_rows = LEAST_CHUNK_ROWS + CHUNK_VALUES / (row_width(options) + 1);
    Chunk chunks[ROUND_CHUNKS];
    uint64_t stream = 0;
    if (options->output.header)
        print_header(options);
    for (size_t group = 0; group < saved->groups.keys.count; group++) {
        uint64_t left = saved->mixtures[group].k > 0 ? options->sample_rows : 0;
        while (left > 0 && output_ok()) {
            uint64_t rows = left < chunk_rows ? left : chunk_rows;
            chunks[stream % ROUND_CHUNKS] = (Chunk){group, rows, stream};
            left -= rows;
            if (++stream % ROUND_CHUNKS == 0) {
                print_chunks(options, chunks, ROUND_CHUNKS);
                progress_note("sampling, %.0f rows to go", (double)left);
            }
        }
    }
    print_chunks(options, chunks, stream % ROUND_CHUNKS);
    return EXIT_OK;
}
