/* A data set bound to a model: its rows encoded by the family, in blocks for the vector loops. */
#pragma once

#include "kernel/block.h"
#include "model/dataset.h"
#include "model/model.h"

typedef struct Encoded Encoded;
struct Encoded {
    const Model *model;
    const Dataset *data;
    double total;        /* the sum of the frequencies */
    double observations; /* or the rows, if more: frequencies can be weights and not counts */

    /* Set by the family's bind(). */
    size_t n_features, n_codes;  /* of an encoded row */
    size_t n_constants, n_stats; /* of a component */
    size_t n_scratch;            /* doubles that any one hook needs */
    size_t n_coordinates;
    bool has_base;         /* encode() returns anything but 0 */
    double largest_size;   /* the most trials or exposure in a row, if rows have any */
    double row_cost;       /* roughly, the multiplications for one row and one component */
    double component_cost; /* likewise, for the work on one component between passes */
    void *own;             /* anything else that the family precomputes, in one allocation */

    size_t n_blocks;
    double *features; /* [n_blocks][n_features][BLOCK_ROWS] */
    uint32_t *codes;  /* [n_blocks][n_codes][BLOCK_ROWS] */
    double *freq;     /* [n_blocks][BLOCK_ROWS], or a whole block and the last if all count once */
    double *base;     /* [n_blocks][BLOCK_ROWS], or NULL */
    bool *huge;       /* [n_blocks][BLOCK_ROWS]: rows that take exact_log_density(); or NULL */
    double base_magnitude; /* the sum of |freq * base|, which sets the rounding error of a pass */
};

/* Where one row goes. Its j-th feature or code is at [j * BLOCK_ROWS]. */
typedef struct {
    double *features;
    uint32_t *codes;
} EncodedRow;

/* What the E-step gathers. It starts at zero and adds, so threads need no help from a family. */
typedef struct {
    double *rows;      /* [k]: the expected number of rows in each component */
    double *stats;     /* [k][n_stats] */
    double *constants; /* [k][n_constants], as prepare() made them */
    double *scratch;   /* [n_scratch] */
} Statistics;

/* `model` and `data`, which has at least one row, must outlive the binding. */
Encoded encoded_new(const Model *model, const Dataset *data, int threads);
void encoded_free(Encoded *encoded);

Block encoded_block(const Encoded *encoded, size_t index);

/* The rows of a block that are not padding. */
size_t encoded_block_rows(const Encoded *encoded, size_t index);

/* The row of the data set at a place in a block. Padding repeats the last row. */
size_t encoded_row(const Encoded *encoded, size_t index, size_t place);
