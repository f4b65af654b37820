/* Counts x_j over the columns, n in all:  f = n! prod_j p_j^x_j / x_j!.
 * M-step:  p_j = column j's share of the expected counts. A Dirichlet(A) prior adds A - 1 to each.
 */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/special.h"
#include "family/shared/hooks.h"
#include "kernel/kernel.h"
#include "model/estep.h"
#include "model/prior.h"

enum { NONZERO_COST = 10 }; /* of a count in a list, over that of one in a vector */

/* The counts that are not 0, where those are few, as words are in a document. */
typedef struct {
    Nonzero *nonzeros;
    size_t starts[]; /* for whole blocks of rows, and the end */
} Sparse;

/* NULL if lists would not pay. */
static Sparse *sparse_new(const Dataset *data) {
    if (data->width < NONZERO_COST)
        return NULL;
    size_t rows = blocks_for(data->rows) * BLOCK_ROWS;
    size_t most = data->rows * data->width / NONZERO_COST;
    size_t bytes = (rows + 1) * sizeof(size_t) + (most + data->width) * sizeof(Nonzero);
    Sparse *sparse = memory_resize(NULL, 1, sizeof(Sparse) + bytes);
    Nonzero *nonzeros = sparse->nonzeros = (Nonzero *)(sparse->starts + rows + 1);
    size_t count = 0;
    for (size_t row = 0; row <= rows && count <= most; row++) {
        sparse->starts[row] = count;
        for (size_t j = 0; row < data->rows && j < data->width; j++) {
            nonzeros[count] = (Nonzero){j, dataset_row(data, row)[j]};
            count += nonzeros[count].value > 0;
        }
    }
    if (count <= most)
        return sparse;
    free(sparse);
    return NULL;
}

static double sparse_size(const Sparse *sparse, size_t row) {
    double size = 0;
    for (size_t i = sparse->starts[row]; i < sparse->starts[row + 1]; i++)
        size += sparse->nonzeros[i].value;
    return size;
}

static double size_of(const EncodedTerm *encoded, size_t row) {
    return encoded->own ? sparse_size(encoded->own, row)
                        : shares_size(dataset_row(encoded->data, row), encoded->data->width);
}

static void bind(EncodedTerm *encoded) {
    const Dataset *data = encoded->data;
    const Sparse *sparse = encoded->own = sparse_new(data);
    linear_bind(encoded, data->width);
    encoded->n_coordinates = data->width;
    encoded->component_cost = 400 * (double)data->width;
    if (sparse) {
        encoded->n_features = 0;
        encoded->row_cost *=
            NONZERO_COST * (double)sparse->starts[data->rows] / (double)(data->rows * data->width);
    }
    for (size_t row = 0; row < data->rows; row++)
        encoded->largest_size = fmax(encoded->largest_size, size_of(encoded, row));
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    const Sparse *sparse = encoded->own;
    size_t index = sparse ? (size_t)(row - encoded->data->values) / encoded->data->width : 0;
    double size = sparse ? sparse_size(sparse, index) : shares_size(row, encoded->data->width);
    double base = log_factorial(size);
    for (size_t j = 0; j < encoded->n_features; j++) {
        out.features[j * BLOCK_ROWS] = row[j];
        base -= log_factorial(row[j]);
    }
    for (size_t i = sparse ? sparse->starts[index] : 0; sparse && i < sparse->starts[index + 1];
         i++)
        base -= log_factorial(sparse->nonzeros[i].value);
    return size > HUGE_TERM / 10 ? HUGE_ROW : base;
}

/* The vector logarithm takes normal numbers only. */
static void prepare(const EncodedTerm *encoded, const double *probs, double *constants) {
    kernel->logs(&(Factors){0, 1, encoded->n_constants, probs}, constants);
    for (size_t j = 0; j < encoded->n_constants; j++)
        if (!(probs[j] >= DBL_MIN))
            constants[j] = log_or_zero(probs[j]);
}

static SparseBlock sparse_block(const Sparse *sparse, const Block *block) {
    return (SparseBlock){block->rows, sparse->starts + block->index * BLOCK_ROWS, sparse->nonzeros};
}

static void log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile) {
    if (encoded->own) {
        SparseBlock rows = sparse_block(encoded->own, block);
        kernel->sparse_linear(&rows, tile);
    } else {
        kernel->linear(block, tile);
    }
}

static void accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    if (encoded->own) {
        SparseBlock rows = sparse_block(encoded->own, block);
        kernel->sparse_sums(&rows, tile, stats, encoded->n_stats);
    } else {
        kernel->sums(block, tile, stats, encoded->n_stats);
    }
}

/* Independent Poisson counts, given their sum, are multinomial. */
static double exact_log_density(const EncodedTerm *encoded, const double *probs,
                                const double *row) {
    double size = shares_size(row, encoded->data->width);
    double density = -log_poisson(size, size);
    for (size_t j = 0; j < encoded->data->width; j++)
        density += log_poisson(row[j], size * probs[j]);
    return density;
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    shares_from_counts(update->statistics.stats, encoded->data->width,
                       prior_pseudo_count(encoded->term, 0), update->params);
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    for (size_t j = 0; j < encoded->data->width; j++)
        slopes[j] = ratio_or_zero(statistics->stats[j], params[j]);
}

/* The outcomes of the largest row, less one. Pairs of trials show only a symmetric matrix of rank
 * k, which any rotation of the components leaves the same. */
static double capacity(const EncodedTerm *encoded, size_t k) {
    double columns = (double)encoded->data->width;
    double rank = fmin((double)k, columns);
    if (encoded->largest_size == 2)
        return rank * columns - rank * (rank - 1) / 2 - 1;
    return shares_outcomes(encoded) - 1;
}

static void draw(const Term *term, const double *probs, double size, Random *random, double *row) {
    for (size_t j = 0; j < term->n_columns; j++)
        size -= row[j] = random_binomial(random, size, probs[j]);
}

const Family MULTINOMIAL = {
    .name = "multinomial",
    .summary = "counts over the columns (dice)",
    .input = {.kind = INPUT_NUMBERS, .whole = true, .support = SUPPORT_NONNEGATIVE, .sized = true},
    .params =
        {{.name = "probs", .domain = DOMAIN_SIMPLEX, .extent = EXTENT_COLUMNS, .centre = true}},
    .prior = PRIOR_DIRICHLET_ON("probs", 0),
    .in_format_1 = true,
    .steps = {.bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = log_densities,
              .accumulate = accumulate,
              .exact_log_density = exact_log_density,
              .maximise = maximise,
              .gradient = gradient,
              .locate = shares_locate,
              .capacity = capacity},
    .prepare_draws = shares_prepare_draws,
    .draw = draw,
};
