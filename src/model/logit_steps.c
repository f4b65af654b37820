/* With w a row's weights, r its posteriors and x its features, component k's score is the sum of
 * (r[k] - w[k]) x. The information is the sum over pairs a < b of w[a] w[b] x x' on the difference
 * of their coefficients, a form in which nothing cancels.
 *
 * The statistics are the sums of w [k], the negated scores [k][p], and a lower triangle for each
 * pair. */
#include "model/logit_steps.h"

#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "kernel/kernel.h"
#include "model/encoded_term.h"

static size_t triangle(size_t n) {
    return n * (n + 1) / 2;
}

double *logit_encode(const Model *model, const Dataset *data) {
    size_t p = model->weight_coef->size;
    const double *means = model->weight_coef->design->means;
    size_t place = model_design_place(model, DESIGN_WEIGHTS);
    double *features = memory_aligned(blocks_for(data->rows) * p * BLOCK_ROWS, sizeof(double));
    for (size_t index = 0; index < blocks_for(data->rows); index++)
        for (size_t i = 0; i < BLOCK_ROWS; i++) {
            const double *covariates = dataset_row(data, block_row(data, index, i)) + place;
            for (size_t j = 0; j < p; j++)
                features[(index * p + j) * BLOCK_ROWS + i] =
                    j ? covariates[j - 1] - means[j - 1] : 1;
        }
    return features;
}

void logit_prepare(const Mixture *mixture, size_t k, double *constants) {
    const Param *param = mixture->model->weight_coef;
    memcpy(constants, mixture_component(mixture, k) + param->offset, param->size * sizeof(double));
    constants[0] += vector_dot(constants + 1, param->design->means, param->size - 1);
    if (mixture_weight(mixture, k) == 0)
        constants[0] = LOG_ZERO;
}

size_t logit_n_stats(const Model *model, size_t k) {
    size_t p = model->weight_coef ? model->weight_coef->size : 0;
    return p ? k + k * p + triangle(k - 1) * triangle(p) : 0;
}

size_t logit_n_scratch(const Model *model, size_t k) {
    return model->weight_coef
               ? (2 * k + 1 + triangle(k - 1) + model->weight_coef->size) * BLOCK_ROWS
               : 0;
}

void logit_add_log_weights(const Block *block, const Tile *tile) {
    Tile logits = {tile->k, tile->scratch, tile->n_constants, .constants = tile->constants};
    kernel->linear(block, &logits);
    kernel->softmax(block, &logits, tile->cells);
}

/* `pairs` has a column for each, and is followed by room for p more. */
static void add_information(const Block *block, const Tile *pairs, double *stats) {
    double *products = pairs->cells + pairs->k * BLOCK_ROWS;
    Block row = {.rows = block->rows, .features = products};
    for (size_t i = 0; i < block->n_features; i++) {
        for (row.n_features = 0; row.n_features <= i; row.n_features++)
            kernel->multiply(block->rows, block->features + i * BLOCK_ROWS,
                             block->features + row.n_features * BLOCK_ROWS,
                             products + row.n_features * BLOCK_ROWS);
        kernel->sums(&row, pairs, stats + triangle(i), triangle(block->n_features));
    }
}

/* A row counts for the sum of its cells, which in a start or under truncation is not its frequency.
 */
void logit_accumulate(const Block *block, const Tile *tile, double *stats) {
    size_t count = tile->k;
    const double *weights = tile->scratch;
    Tile expected = {.k = count, .cells = tile->scratch + count * BLOCK_ROWS};
    double *freq = memset(expected.cells + count * BLOCK_ROWS, 0, block->rows * sizeof(double));
    Tile pairs = {.k = 0, .cells = freq + BLOCK_ROWS};
    Block ones = {.rows = block->rows, .n_features = 1, .features = block->features};
    for (size_t k = 0; k < count; k++)
        kernel->add(freq, 1, tile->cells + k * BLOCK_ROWS, block->rows);
    for (size_t b = 0; b < count; b++) {
        double *own = expected.cells + b * BLOCK_ROWS;
        kernel->multiply(block->rows, freq, weights + b * BLOCK_ROWS, own);
        for (size_t a = 0; a < b; a++)
            kernel->multiply(block->rows, own, weights + a * BLOCK_ROWS,
                             pairs.cells + pairs.k++ * BLOCK_ROWS);
    }
    kernel->sums(&ones, &expected, stats, 1);
    for (size_t k = 0; k < count; k++)
        kernel->add(expected.cells + k * BLOCK_ROWS, -1, tile->cells + k * BLOCK_ROWS, block->rows);
    kernel->sums(block, &expected, stats + count, block->n_features);
    add_information(block, &pairs, stats + count + count * block->n_features);
}

/* As components a and b have moved apart, the pair's information pulls them back. */
static void pull_together(const double *information, size_t p, const double *move_a,
                          const double *move_b, double *slopes_a, double *slopes_b) {
    for (size_t i = 0; i < p; i++) {
        double pull = 0;
        for (size_t j = 0; j < p; j++)
            pull +=
                information[i < j ? triangle(j) + i : triangle(i) + j] * (move_a[j] - move_b[j]);
        slopes_a[i] -= pull;
        slopes_b[i] += pull;
    }
}

static void continue_scores(const Mixture *mixture, const double *constants,
                            const double *information, double *slopes) {
    size_t size = mixture->model->size;
    size_t p = mixture->model->weight_coef->size;
    double *moves = NEW(double, mixture->k *p);
    for (size_t b = 0; b < mixture->k; b++) {
        logit_prepare(mixture, b, moves + b * p);
        vector_add(moves + b * p, -1, constants + b * p, p);
        if (mixture_weight(mixture, b) == 0 || constants[b * p] == LOG_ZERO)
            moves[b * p] = 0;
        for (size_t a = 0; a < b; a++, information += triangle(p))
            pull_together(information, p, moves + a * p, moves + b * p, slopes + a * size,
                          slopes + b * size);
    }
    free(moves);
}

void logit_gradient(const Mixture *mixture, const double *constants, const double *stats,
                    bool moved, double *slopes) {
    const Param *param = mixture->model->weight_coef;
    size_t size = mixture->model->size;
    size_t p = param->size;
    const double *negated_scores = stats + mixture->k;
    slopes += param->offset;
    for (size_t k = 0; k < mixture->k; k++)
        for (size_t j = 0; j < p; j++)
            slopes[k * size + j] = -negated_scores[k * p + j];
    if (moved)
        continue_scores(mixture, constants, negated_scores + mixture->k * p, slopes);
    for (size_t k = 0; k < mixture->k; k++)
        vector_add(slopes + k * size + 1, slopes[k * size], param->design->means, p - 1);
}
