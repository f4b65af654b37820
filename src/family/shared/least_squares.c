/* At the variance v of the pass, the coefficients' score is X'Wr / v and their information X'WX /
 * v. The variance's score is (r'Wr / v - n) / 2v. */
#include "family/shared/least_squares.h"

#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "family/shared/working.h"

enum { COEF, VARIANCE };

/* Writes the centred coefficients' score at `params`, and returns the sum of squares there. Both
 * are over the variance of the pass. */
static double move_to(const EncodedTerm *encoded, const Statistics *statistics,
                      const double *params, double *score) {
    size_t q = encoded->term->size;
    size_t p = q - 1;
    const double *gathered = statistics->stats;
    double *move = statistics->scratch;
    encoded->term->steps->prepare(encoded, params, move);
    vector_add(move, -1, statistics->constants, p);
    memcpy(score, gathered, p * sizeof(double));
    for (size_t i = 0; i < p; i++) {
        const double *row = gathered + q + i * q;
        score[i] -= vector_dot(row, move, i + 1);
        vector_add(score, -move[i], row, i);
    }
    return statistics->rows + 2 * statistics->constants[p] * gathered[p] -
           vector_dot(move, gathered, p) - vector_dot(move, score, p);
}

void least_squares_gradient(const EncodedTerm *encoded, const Statistics *statistics,
                            const double *params, double *slopes) {
    const Design *design = encoded->term->design;
    size_t p = 1 + design->count;
    double ratio = statistics->constants[p] / params[p];
    double squares = move_to(encoded, statistics, params, slopes);
    for (size_t i = 0; i < p; i++)
        slopes[i] *= ratio;
    vector_add(slopes + 1, slopes[0], design->means, design->count);
    slopes[p] = (squares * ratio - statistics->rows) / (2 * params[p]);
}

/* A coefficient that the component's rows do not determine stays as it is. */
static void solve(const Design *design, const Statistics *statistics, double *coefficients) {
    size_t p = 1 + design->count;
    size_t q = p + 1;
    double *products = memory_copy(statistics->stats + q, q * q, sizeof(double));
    double *step = memcpy(products + p * q, statistics->stats, p * sizeof(double));
    matrix_mirror(products, q);
    matrix_sweep(products, q, p);
    vector_add(coefficients, 1, step, p);
    coefficients[0] -= vector_dot(step + 1, design->means, design->count);
    free(products);
}

void least_squares_maximise(const EncodedTerm *encoded, const Update *update) {
    const Statistics *statistics = &update->statistics;
    size_t p = encoded->term->size - 1;
    if (!(statistics->rows > 1e-200))
        return;
    if (!update_holds(update, COEF))
        solve(encoded->term->design, statistics, update->params);
    if (update_holds(update, VARIANCE))
        return;
    double squares =
        move_to(encoded, statistics, update->params, statistics->scratch + encoded->n_constants);
    update->params[p] = statistics->constants[p] * squares / statistics->rows;
    working_constrain(encoded, update->params, statistics->scratch);
}
