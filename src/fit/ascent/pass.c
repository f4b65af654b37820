#include "fit/ascent/pass.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "model/logit_steps.h"
#include "model/truncation.h"

enum { MAX_SLICES = 64, DOUBLES_PER_LINE = 8 };

static const double POSTERIOR_COST = 25; /* of one row and component */
static const double ITERATION_COST = 20000;
static const double SUM_COST = 100;
static const double SLICE_COST = 1e6; /* less is not worth a thread */

static double sweep_cost(const Encoded *encoded, size_t k) {
    return (double)(encoded->data->rows * k) * (encoded->row_cost + POSTERIOR_COST);
}

double pass_cost(const Encoded *encoded, size_t k) {
    return sweep_cost(encoded, k) + (double)k * encoded->component_cost + ITERATION_COST;
}

/* A power of two, which shares out evenly. Each slice's sums must be cleared, and added on one
 * thread, so the best number grows only as the root of the work for each sum. */
static size_t count_slices(const Encoded *encoded, size_t k) {
    double work = sweep_cost(encoded, k);
    double most = fmin(fmin(work / SLICE_COST, (double)encoded->n_blocks),
                       sqrt(work / (SUM_COST * (double)estep_n_stats(encoded, k))));
    size_t count = 1;
    while (count < MAX_SLICES && 2 * (double)count <= most)
        count *= 2;
    return count;
}

Pass pass_new(const Encoded *encoded, size_t k, int threads) {
    Pass pass = {.encoded = encoded, .k = k, .estep = estep_new(encoded, k)};
    pass.n_slices = count_slices(encoded, k);
    size_t dear_components = encoded->component_cost > SLICE_COST ? k : 1;
    size_t tasks = dear_components > pass.n_slices ? dear_components : pass.n_slices;
    pass.threads = (size_t)threads < tasks ? threads : (int)tasks;
    pass.component_threads = dear_components > 1 ? pass.threads : 1;
    /* Two spare cache lines keep neighbouring slices from slowing each other's threads. */
    pass.slice_size =
        ((1 + k + estep_n_stats(encoded, k)) / DOUBLES_PER_LINE + 3) * DOUBLES_PER_LINE;
    pass.slices = memory_resize(NULL, pass.n_slices * pass.slice_size, sizeof(double));
    pass.workspaces = NEW(Workspace, (size_t)pass.threads);
    for (int i = 0; i < pass.threads; i++)
        pass.workspaces[i] = workspace_new(encoded, k);
    pass.rows = pass.slices + 1;
    return pass;
}

void pass_free(Pass *pass) {
    for (int i = 0; i < pass->threads; i++)
        workspace_free(&pass->workspaces[i]);
    free(pass->workspaces);
    free(pass->slices);
    estep_free(&pass->estep);
}

typedef struct {
    const Pass *pass;
    const double *shares; /* with `spill`, replaces the posteriors */
    const double *spill;
    BlockVisitor *visit; /* replaces the statistics */
    void *context;
} Sweep;

static void assign_block(const Sweep *sweep, size_t index, const Block *block, double *cells,
                         double *rows) {
    size_t stride = sweep->pass->encoded->n_blocks * BLOCK_ROWS;
    for (size_t k = 0; k < sweep->pass->k; k++, cells += BLOCK_ROWS) {
        memset(cells, 0, block->rows * sizeof(double));
        vector_add(cells, sweep->spill[k], block->freq, block->rows);
        if (sweep->shares)
            vector_add(cells, 1, sweep->shares + k * stride + index * BLOCK_ROWS, block->rows);
        for (size_t i = 0; i < block->rows; i++)
            rows[k] += cells[i];
    }
}

/* Returns the log chances of being seen. `rows` is followed by the statistics. */
static double sweep_truncation(const Pass *pass, size_t slice, const Workspace *workspace,
                               double *rows) {
    const Truncation *truncation = pass->encoded->truncation;
    size_t blocks = truncation_range(truncation)->n_blocks;
    long double total = 0;
    for (size_t index = slice * blocks / pass->n_slices;
         index < (slice + 1) * blocks / pass->n_slices; index++) {
        total += truncation_log_chances(truncation, &pass->estep, index, workspace);
        truncation_add_unseen(truncation, &pass->estep, index, workspace, rows, rows + pass->k);
    }
    return (double)total;
}

static void sweep_slice(void *context, size_t slice, size_t worker) {
    const Sweep *sweep = context;
    const Pass *pass = sweep->pass;
    const Encoded *encoded = pass->encoded;
    const Workspace *workspace = &pass->workspaces[worker];
    Tile tile = estep_tile(&pass->estep, workspace);
    double *sums = pass->slices + slice * pass->slice_size;
    memset(sums, 0, pass->slice_size * sizeof(double));
    long double total = 0;
    size_t end = (slice + 1) * encoded->n_blocks / pass->n_slices;
    for (size_t index = slice * encoded->n_blocks / pass->n_slices; index < end; index++) {
        double loglik = 0;
        if (sweep->spill) {
            Block block = encoded_block(encoded, index);
            estep_weights(&pass->estep, index, workspace);
            assign_block(sweep, index, &block, tile.cells, sums + 1);
        } else {
            loglik = estep_posteriors(&pass->estep, index, workspace, sums + 1);
        }
        if (!sweep->visit)
            estep_accumulate(&pass->estep, index, workspace, sums + 1 + pass->k);
        total += sweep->visit ? sweep->visit(sweep->context, index, workspace) : loglik;
    }
    if (encoded->truncation && !sweep->spill && !sweep->visit)
        total -= sweep_truncation(pass, slice, workspace, sums + 1);
    sums[0] = (double)total;
}

static double run_sweep(Pass *pass, const Mixture *mixture, Sweep sweep) {
    sweep.pass = pass;
    estep_prepare(&pass->estep, mixture, pass->component_threads);
    parallel_for(pass->n_slices, pass->threads, sweep_slice, &sweep);
    for (size_t slice = 1; slice < pass->n_slices; slice++)
        vector_add(pass->slices, 1, pass->slices + slice * pass->slice_size, pass->slice_size);
    return pass->slices[0];
}

double pass_expect(Pass *pass, const Mixture *mixture) {
    pass->count++;
    return run_sweep(pass, mixture, (Sweep){0});
}

void pass_assign(Pass *pass, const Mixture *mixture, const double *shares, const double *spill) {
    run_sweep(pass, mixture, (Sweep){.shares = shares, .spill = spill});
}

Statistics pass_statistics(const Pass *pass, const EncodedTerm *term, size_t k, size_t worker) {
    return estep_statistics(&pass->estep, term, k, pass->rows, pass->rows + pass->k,
                            pass->workspaces[worker].scratch);
}

static const double *logit_stats(const Pass *pass) {
    return pass->rows + pass->k + pass->k * pass->encoded->n_stats;
}

void pass_mean_weights(const Pass *pass, Mixture *mixture) {
    for (size_t k = 0; mixture->model->weight_coef && k < pass->k; k++)
        mixture_set_weight(mixture, k, logit_stats(pass)[k]);
    if (mixture->model->weight_coef)
        mixture_normalise_weights(mixture);
}

void pass_logit_gradient(const Pass *pass, const Mixture *mixture, bool moved, double *slopes) {
    if (mixture->model->weight_coef)
        logit_gradient(mixture, pass->estep.logits, logit_stats(pass), moved, slopes);
}

double pass_visit(Pass *pass, const Mixture *mixture, BlockVisitor *visit, void *context) {
    return run_sweep(pass, mixture, (Sweep){.visit = visit, .context = context});
}
