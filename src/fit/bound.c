#include "fit/bound.h"

#include <math.h>

static double block_q(void *context, size_t index, const Workspace *posteriors) {
    const Estep *after = context;
    Block block = binding_block(after->binding, index);
    Workspace densities = workspace_new(after->binding, after->mixture->k);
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
    Estep estep = estep_new(pass->binding, after->k);
    estep_prepare(&estep, after);
    double q = pass_visit(pass, before, block_q, &estep);
    estep_free(&estep);
    return q;
}

static double block_entropy(void *context, size_t index, const Workspace *posteriors) {
    const Pass *pass = context;
    const double *freq = binding_block(pass->binding, index).freq;
    size_t rows = binding_block_rows(pass->binding, index);
    double entropy = 0;
    for (size_t k = 0; k < pass->k; k++)
        for (size_t i = 0; i < rows; i++) {
            double share = posteriors->cells[k * BLOCK_ROWS + i];
            if (share > 1e-18 * freq[i] && share < freq[i])
                entropy -= share * log(share / freq[i]);
        }
    return entropy;
}

double bound_entropy(Pass *pass, const Mixture *mixture) {
    return pass_visit(pass, mixture, block_entropy, pass);
}
