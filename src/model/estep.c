#include "model/estep.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/kernel.h"
#include "model/family.h"

/* Below any count times LOG_ZERO, and above any frequency times it. */
static const double EXCLUDED = 1e30 * LOG_ZERO;
static const double IMPOSSIBLE = 1e-50 * LOG_ZERO;

Estep estep_new(const Encoded *encoded, size_t k) {
    double *numbers = NEW(double, k *(1 + encoded->n_constants));
    return (Estep){.encoded = encoded, .log_weights = numbers, .constants = numbers + k};
}

void estep_free(Estep *estep) {
    free(estep->log_weights);
}

Workspace workspace_new(const Encoded *encoded, size_t k) {
    double *cells = memory_aligned((k + 1) * BLOCK_ROWS + encoded->n_scratch, sizeof(double));
    return (Workspace){cells, cells + k * BLOCK_ROWS, cells + (k + 1) * BLOCK_ROWS};
}

void workspace_free(Workspace *workspace) {
    free(workspace->cells);
}

static void prepare_component(void *context, size_t k, size_t worker) {
    (void)worker;
    const Estep *estep = context;
    const Encoded *encoded = estep->encoded;
    estep->log_weights[k] = log_or_zero(mixture_weight(estep->mixture, k));
    encoded->model->family->prepare(encoded, mixture_params(estep->mixture, k),
                                    estep->constants + k * encoded->n_constants);
}

void estep_prepare(Estep *estep, const Mixture *mixture, int threads) {
    estep->mixture = mixture;
    parallel_for(mixture->k, threads, prepare_component, estep);
}

Tile estep_tile(const Estep *estep, const Workspace *workspace) {
    return (Tile){estep->mixture->k, workspace->cells, estep->encoded->n_constants,
                  estep->constants, workspace->scratch};
}

static void redo_huge_rows(const Estep *estep, size_t index, size_t rows, double *cells) {
    const Encoded *encoded = estep->encoded;
    for (size_t i = 0; i < rows; i++) {
        const double *row = dataset_row(encoded->data, encoded_row(encoded, index, i));
        for (size_t k = 0; encoded->huge[index * BLOCK_ROWS + i] && k < estep->mixture->k; k++) {
            const double *params = mixture_params(estep->mixture, k);
            double density = encoded->model->family->exact_log_density(encoded, params, row);
            cells[k * BLOCK_ROWS + i] = fmax(density, LOG_ZERO);
        }
    }
}

/* The other components go far below LOG_ZERO, so that the label wins even if it is impossible. */
static void apply_labels(const Estep *estep, size_t index, size_t rows, double *cells) {
    for (size_t i = 0; i < rows; i++) {
        int32_t label = estep->encoded->data->label[encoded_row(estep->encoded, index, i)];
        for (size_t k = 0; label != LABEL_UNKNOWN && k < estep->mixture->k; k++)
            if (k != (size_t)label)
                cells[k * BLOCK_ROWS + i] = EXCLUDED;
    }
}

void estep_log_densities(const Estep *estep, size_t index, const Workspace *workspace) {
    const Encoded *encoded = estep->encoded;
    Block block = encoded_block(encoded, index);
    Tile tile = estep_tile(estep, workspace);
    encoded->model->family->log_densities(encoded, &block, &tile);
    if (encoded->huge)
        redo_huge_rows(estep, index, block.rows, tile.cells);
    if (encoded->data->label)
        apply_labels(estep, index, block.rows, tile.cells);
}

double estep_posteriors(const Estep *estep, size_t index, const Workspace *workspace,
                        double *rows) {
    estep_log_densities(estep, index, workspace);
    Block block = encoded_block(estep->encoded, index);
    Tile tile = estep_tile(estep, workspace);
    return kernel->posteriors(&block, &tile, estep->log_weights, rows, workspace->loglik);
}

double log_or_zero(double x) {
    return x > 0 ? log(x) : LOG_ZERO;
}

double loglik_reported(double loglik) {
    return loglik < IMPOSSIBLE ? -INFINITY : loglik;
}
