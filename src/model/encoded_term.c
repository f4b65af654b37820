#include "model/encoded_term.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "model/family.h"

enum { BLOCKS_PER_TASK = 256 };

_Alignas(64) const double NO_BASE[BLOCK_ROWS];

/* ---- The term's own values */

typedef enum { VALUES_USABLE, VALUES_MISSING, VALUES_IMPOSSIBLE } Usability;

static Usability usability(const Term *term, const double *values) {
    const InputShape *input = &term->family->input;
    if (input_is_missing(input, values, term->width) || input_is_empty(input, values, term->width))
        return VALUES_MISSING;
    return term_is_interval(term, values) || support_holds(input->support, values[0])
               ? VALUES_USABLE
               : VALUES_IMPOSSIBLE;
}

/* Values that any family takes, for where no row at all is usable. */
static void make_up_values(const Term *term, double *values) {
    const InputShape *input = &term->family->input;
    for (size_t j = 0; j < term->width + term->extra_width; j++)
        values[j] = input->kind == INPUT_LEVELS ? LEVEL_MISSING : input->whole ? 1 : 0.5;
}

static void mark_all_present(EncodedTerm *encoded) {
    size_t length = blocks_for(encoded->data->rows) * BLOCK_ROWS;
    encoded->present = memory_aligned(length, sizeof(double));
    encoded->base = memset(memory_aligned(length, sizeof(double)), 0, length * sizeof(double));
    for (size_t i = 0; i < length; i++)
        encoded->present[i] = 1;
}

static void mark_unusable(EncodedTerm *encoded, size_t row, Usability state) {
    if (!encoded->present)
        mark_all_present(encoded);
    encoded->present[row] = 0;
    encoded->base[row] = state == VALUES_IMPOSSIBLE ? LOG_ZERO : 0;
}

/* The last usable row stands in for one that is not. */
static void project(EncodedTerm *encoded) {
    const Term *term = encoded->term;
    const Dataset *whole = encoded->data;
    size_t width = term->width + term->extra_width;
    Dataset *own = encoded->copy = NEW(Dataset, 1);
    *own = (Dataset){.rows = whole->rows,
                     .width = width,
                     .values = memory_resize(NULL, (whole->rows + 1) * width, sizeof(double)),
                     .freq = memory_resize(NULL, whole->rows, sizeof(double))};
    double *usable = own->values + whole->rows * width;
    make_up_values(term, usable);
    for (size_t row = whole->rows; row-- > 0;) {
        double *values = own->values + row * width;
        memcpy(values, dataset_row(whole, row) + term->place, term->width * sizeof(double));
        memcpy(values + term->width, dataset_row(whole, row) + term->extra_place,
               term->extra_width * sizeof(double));
        Usability state = usability(term, values);
        own->freq[row] = state == VALUES_USABLE ? dataset_freq(whole, row) : 0;
        if (state == VALUES_USABLE)
            usable = values;
        else
            mark_unusable(encoded, row, state);
    }
    for (size_t row = 0; encoded->present && row < whole->rows; row++) {
        if (encoded->present[row] > 0)
            usable = own->values + row * width;
        else
            memcpy(own->values + row * width, usable, width * sizeof(double));
    }
    encoded->data = own;
    encoded->total = dataset_total(own);
}

/* ---- Blocks */

static void repeat_last(void *column, size_t size, size_t real, size_t rows) {
    for (size_t i = real; i < rows; i++)
        memcpy((char *)column + i * size, (char *)column + (real - 1) * size, size);
}

static void encode_block(const EncodedTerm *encoded, size_t index) {
    size_t first = index * BLOCK_ROWS;
    size_t real = block_real_rows(encoded->data, index);
    double *features = encoded->features + first * encoded->n_features;
    uint32_t *codes = encoded->codes + first * encoded->n_codes;
    for (size_t i = 0; i < real; i++) {
        const double *row = dataset_row(encoded->data, first + i);
        double base =
            encoded->term->steps->encode(encoded, row, (EncodedRow){features + i, codes + i});
        if (encoded->base && (!encoded->present || encoded->present[first + i] > 0))
            encoded->base[first + i] = base;
    }
    size_t rows = encoded_term_block(encoded, index).rows;
    for (size_t j = 0; j < encoded->n_features; j++)
        repeat_last(features + j * BLOCK_ROWS, sizeof *features, real, rows);
    for (size_t j = 0; j < encoded->n_codes; j++)
        repeat_last(codes + j * BLOCK_ROWS, sizeof *codes, real, rows);
    if (encoded->base)
        repeat_last(encoded->base + first, sizeof(double), real, rows);
}

static void encode_task(void *context, size_t task, size_t worker) {
    (void)worker;
    const EncodedTerm *encoded = context;
    size_t end = (task + 1) * BLOCKS_PER_TASK;
    for (size_t i = task * BLOCKS_PER_TASK; i < end && i < blocks_for(encoded->data->rows); i++)
        encode_block(encoded, i);
}

static void mark_huge_rows(EncodedTerm *encoded) {
    size_t last = blocks_for(encoded->data->rows) - 1;
    size_t rows = last * BLOCK_ROWS + encoded_term_block(encoded, last).rows;
    for (size_t row = 0; row < rows; row++) {
        if (encoded->base[row] == HUGE_ROW) {
            if (!encoded->huge)
                encoded->huge = NEW(bool, rows);
            encoded->huge[row] = true;
            encoded->base[row] = 0;
        } else if (row < encoded->data->rows) {
            encoded->base_magnitude += dataset_freq(encoded->data, row) * fabs(encoded->base[row]);
        }
    }
}

void encoded_term_init(EncodedTerm *encoded, bool members, int threads) {
    const Term *term = encoded->term;
    size_t n_blocks = blocks_for(encoded->data->rows);
    size_t rows = n_blocks * BLOCK_ROWS;
    /* Among rows to be scored, zeros stand in for one that cannot be used. */
    bool may_be_impossible = encoded->scoring && !support_holds(term->family->input.support, 0);
    if (term->width + term->extra_width != encoded->data->width || !term->onward ||
        term->first > 0 || may_be_impossible)
        project(encoded);
    if (members && !encoded->present)
        mark_all_present(encoded);
    term->steps->bind(encoded);
    encoded->features = memory_aligned(rows * encoded->n_features, sizeof(double));
    encoded->codes = memory_aligned(rows * encoded->n_codes, sizeof(uint32_t));
    if (encoded->has_base && !encoded->base)
        encoded->base = memory_aligned(rows, sizeof(double));
    parallel_for((n_blocks + BLOCKS_PER_TASK - 1) / BLOCKS_PER_TASK, threads, encode_task, encoded);
    if (encoded->has_base)
        mark_huge_rows(encoded);
}

void encoded_term_free(EncodedTerm *encoded) {
    if (encoded->copy)
        dataset_free(encoded->copy);
    free(encoded->copy);
    if (encoded->term->steps->release)
        encoded->term->steps->release(encoded);
    free(encoded->own);
    free(encoded->features);
    free(encoded->codes);
    free(encoded->base);
    free(encoded->present);
    free(encoded->huge);
}
