#include "fit/ascent/bound.h"

#include <float.h>

#include "base/matrix.h"
#include "kernel/kernel.h"

static double block_q(void *context, size_t index, const Workspace *posteriors) {
    const Estep *after = context;
    Block block = encoded_block(after->encoded, index);
    Workspace densities = workspace_new(after->encoded, after->mixture->k);
    estep_log_densities(after, index, &densities);
    double q = 0;
    for (size_t k = 0; k < after->mixture->k; k++)
        for (size_t i = 0; i < block.rows; i++)
            q += posteriors->cells[k * BLOCK_ROWS + i] *
                 (after->log_weights[k] + densities.cells[k * BLOCK_ROWS + i] + block.base[i]);
    workspace_free(&densities);
    return q;
}

double bound_q(Pass *pass, const Mixture *before, const Mixture *after) {
    Estep estep = estep_new(pass->encoded, after->k);
    estep_prepare(&estep, after, 1);
    double q = pass_visit(pass, before, block_q, &estep);
    estep_free(&estep);
    return q;
}

/* The cells hold frequency times posterior, so the logarithm of the frequency is taken off. */
static double block_entropy(void *context, size_t index, const Workspace *posteriors) {
    const Pass *pass = context;
    Block block = encoded_block(pass->encoded, index);
    double log_freq[BLOCK_ROWS];
    double logs[BLOCK_ROWS];
    kernel->logs(&(Factors){DBL_MIN, 1, block.rows, block.freq}, log_freq);
    double entropy = 0;
    for (size_t k = 0; k < pass->k; k++) {
        const double *shares = posteriors->cells + k * BLOCK_ROWS;
        kernel->logs(&(Factors){DBL_MIN, 1, block.rows, shares}, logs);
        vector_add(logs, -1, log_freq, block.rows);
        entropy -= vector_dot(shares, logs, block.rows);
    }
    return entropy;
}

double bound_entropy(Pass *pass, const Mixture *mixture) {
    return pass_visit(pass, mixture, block_entropy, pass);
}
