/* One term's view of a data set: its own values, encoded in blocks for the vector loops. */
#pragma once

#include "kernel/block.h"
#include "model/dataset.h"
#include "model/model.h"

typedef struct {
    const Term *term;
    /* Only the term's own values. In place of a row that lacks them, or that the family cannot
     * explain, stands another with a frequency of 0, so families never meet either. */
    const Dataset *data;
    double total; /* the sum of its frequencies */
    bool scoring; /* only log densities will be asked for */

    /* Set by bind(). */
    size_t n_features, n_codes;  /* of an encoded row */
    size_t n_constants, n_stats; /* of a component */
    size_t n_scratch;            /* doubles that any one hook needs */
    size_t n_coordinates;
    bool has_base;         /* encode() returns anything but 0 */
    bool prepares_by_data; /* the constants would not serve other rows */
    double largest_size;   /* the most trials or exposure in a row, if rows have any */
    double row_cost;       /* roughly, the multiplications for one row and one component */
    double component_cost; /* likewise, for the work on one component between passes */
    void *own;             /* anything else that the family precomputes, in one allocation */

    double *features;      /* [n_blocks][n_features][BLOCK_ROWS] */
    uint32_t *codes;       /* [n_blocks][n_codes][BLOCK_ROWS] */
    double *base;          /* [n_blocks][BLOCK_ROWS], or NULL. LOG_ZERO outside the support */
    double *present;       /* [n_blocks][BLOCK_ROWS]: 0 where a row stands in, else 1; or NULL */
    bool *huge;            /* [n_blocks][BLOCK_ROWS]: rows that take exact_log_density(); or NULL */
    double base_magnitude; /* the sum of |freq * base|, which sets the rounding error of a pass */
    Dataset *copy;         /* `data`, if that had to be made */

    /* The constants and statistics of all the terms before it, in one component. */
    size_t constants_before, stats_before;
} EncodedTerm;

/* Where one row goes. Its j-th feature or code is at [j * BLOCK_ROWS]. */
typedef struct {
    double *features;
    uint32_t *codes;
} EncodedRow;

/* `encoded` comes with its term, the whole data set and its total, and `scoring`. If the rows are
 * `members` of units, it always has `present`, and so counts its own expected rows. */
void encoded_term_init(EncodedTerm *encoded, bool members, int threads);
void encoded_term_free(EncodedTerm *encoded);

static inline size_t blocks_for(size_t rows) {
    return (rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
}

/* The rows of a block that are not padding. */
static inline size_t block_real_rows(const Dataset *data, size_t index) {
    size_t remaining = data->rows - index * BLOCK_ROWS;
    return remaining < BLOCK_ROWS ? remaining : BLOCK_ROWS;
}

/* The same with padding, as the vector loops take them. */
static inline size_t block_rows(const Dataset *data, size_t index) {
    return (block_real_rows(data, index) + BLOCK_STEP - 1) / BLOCK_STEP * BLOCK_STEP;
}

/* The row of the data set at a place in a block. Padding repeats the last row. */
static inline size_t block_row(const Dataset *data, size_t index, size_t place) {
    size_t row = index * BLOCK_ROWS + place;
    return row < data->rows ? row : data->rows - 1;
}

extern _Alignas(64) const double NO_BASE[BLOCK_ROWS]; /* zeros */

/* It has no frequencies, which belong to the whole row. */
static inline Block encoded_term_block(const EncodedTerm *encoded, size_t index) {
    size_t first = index * BLOCK_ROWS;
    return (Block){
        .index = index,
        .rows = block_rows(encoded->data, index),
        .base = encoded->base ? encoded->base + first : NO_BASE,
        .n_features = encoded->n_features,
        .features = encoded->features + first * encoded->n_features,
        .n_codes = encoded->n_codes,
        .next = index + 3 < blocks_for(encoded->data->rows)
                    ? encoded->features + (first + BLOCK_ROWS) * encoded->n_features
                    : NULL,
        .codes = encoded->codes + first * encoded->n_codes,
    };
}
