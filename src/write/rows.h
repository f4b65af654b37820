/* The `rows` table: each row of the input, and what a mixture says of it. It is never held whole,
 * so it is written a line at a time. JSON gets an object a line, and text gets single spaces
 * between its cells, for an Aligner to widen. */
#pragma once

#include "model/mixture.h"
#include "write/cell.h"

/* What every line shares. Threads may use it at the same time. */
typedef struct {
    Format format;
    size_t n_inputs;
    size_t k; /* the most components of any mixture */
    bool estimate, tail;
    size_t n_columns;
    Buffer *titles; /* [n_columns], each written as a cell */
    size_t n_fitted;
} RowsShape;

RowsShape rows_shape_new(Format format, const Names *inputs, size_t k, const Model *model,
                         bool tail);
void rows_shape_free(RowsShape *shape);

/* A line of titles. JSON has none. */
void rows_header(Buffer *out, const RowsShape *shape);

typedef struct {
    const Mixture *mixture; /* NULL if the row has no results */
    const Names *labels;
    const double *row;       /* as in a Dataset */
    const double *posterior; /* NULL if the row holds no evidence, which leaves the weights */
    double loglik;           /* -INFINITY if the row is impossible */
    double tail;             /* read only if the shape has it */
    const double *weights;   /* [k], at this row. Needed only without posteriors */
    const double *fitted;    /* [shape->n_fitted], or NULL */
} RowScore;

/* Opens a line with the input's cells, of which there are shape->n_inputs. JSON needs the ValueType
 * of each. */
void rows_write_inputs(Buffer *out, const RowsShape *shape, const Span *cells,
                       const uint8_t *types);

/* Ends the line with the results. */
void rows_write_score(Buffer *out, const RowsShape *shape, const RowScore *score);
