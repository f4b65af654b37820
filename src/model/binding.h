/* A data set bound to a model: its rows encoded by the family, in blocks for the vector loops. */
#pragma once

#include "kernel/block.h"
#include "model/dataset.h"
#include "model/model.h"

typedef struct Binding Binding;
struct Binding {
    const Model *model;
    const Dataset *data;
    double total; /* the sum of the frequencies */

    /* Set by the family's bind(). */
    size_t n_features, n_codes;  /* of an encoded row */
    size_t n_constants, n_stats; /* of a component */
    size_t n_scratch;            /* doubles that any one hook needs */
    size_t n_coordinates;
    double largest_count; /* the most trials or events in a row, if the family counts */
    double row_cost;      /* roughly, the multiplications for one row and one component */
    void *own;            /* anything else that the family precomputes, in one allocation */

    size_t n_blocks;
    double *features; /* [n_blocks][n_features][BLOCK_ROWS] */
    uint32_t *codes;  /* [n_blocks][n_codes][BLOCK_ROWS] */
    double *freq;     /* [n_blocks][BLOCK_ROWS], or only the last block's if all rows count once */
    double *base;     /* [n_blocks][BLOCK_ROWS], or NULL if the family has no constant part */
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
} Expected;

/* `model` and `data`, which has at least one row, must outlive the binding. */
Binding binding_new(const Model *model, const Dataset *data, int threads);
void binding_free(Binding *binding);

Block binding_block(const Binding *binding, size_t index);

/* The rows of a block that are not padding. */
size_t binding_block_rows(const Binding *binding, size_t index);
