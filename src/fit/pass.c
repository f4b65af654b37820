#include "fit/pass.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "model/family.h"

enum { MAX_SLICES = 64, DOUBLES_PER_LINE = 8 };

static const double POSTERIOR_COST = 25; /* of one row and component */
static const double ITERATION_COST = 20000;
static const double SLICE_COST = 1e6; /* less is not worth a thread */

static double sweep_cost(const Binding *binding, size_t k) {
    return (double)(binding->data->rows * k) * (binding->row_cost + POSTERIOR_COST);
}

double pass_cost(const Binding *binding, size_t k) {
    return sweep_cost(binding, k) + (double)k * binding->component_cost + ITERATION_COST;
}

/* A power of two, which shares out evenly. Each slice must outweigh clearing and adding its sums.
 */
static size_t count_slices(const Binding *binding, size_t k) {
    double overhead = SLICE_COST + 400 * (double)(k * binding->n_stats);
    double most = fmin(sweep_cost(binding, k) / overhead, (double)binding->n_blocks);
    size_t count = 1;
    while (count < MAX_SLICES && 2 * (double)count <= most)
        count *= 2;
    return count;
}

Pass pass_new(const Binding *binding, size_t k, int threads) {
    Pass pass = {.binding = binding, .k = k, .estep = estep_new(binding, k)};
    pass.n_slices = count_slices(binding, k);
    size_t dear_components = binding->component_cost > SLICE_COST ? k : 1;
    size_t tasks = dear_components > pass.n_slices ? dear_components : pass.n_slices;
    pass.threads = (size_t)threads < tasks ? threads : (int)tasks;
    pass.component_threads = dear_components > 1 ? pass.threads : 1;
    /* Two spare cache lines keep neighbouring slices from slowing each other's threads. */
    pass.slice_size = ((1 + k + k * binding->n_stats) / DOUBLES_PER_LINE + 3) * DOUBLES_PER_LINE;
    pass.slices = memory_aligned(pass.n_slices * pass.slice_size, sizeof(double));
    pass.workspaces = NEW(Workspace, (size_t)pass.threads);
    for (int i = 0; i < pass.threads; i++)
        pass.workspaces[i] = workspace_new(binding, k);
    pass.expected = (Expected){pass.slices + 1, pass.slices + 1 + k, pass.estep.constants,
                               pass.workspaces[0].scratch};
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
    const int32_t *owner; /* with `spill`, replaces the posteriors */
    const double *spill;
    BlockVisitor *visit; /* replaces the statistics */
    void *context;
} Sweep;

static void assign_block(const Sweep *sweep, size_t index, const Block *block, double *cells,
                         double *rows) {
    for (size_t i = 0; i < block->rows; i++) {
        int32_t owner = sweep->owner ? sweep->owner[binding_row(sweep->pass->binding, index, i)]
                                     : LABEL_UNKNOWN;
        for (size_t k = 0; k < sweep->pass->k; k++)
            rows[k] += cells[k * BLOCK_ROWS + i] =
                block->freq[i] * (sweep->spill[k] + (owner == (int32_t)k));
    }
}

static void sweep_slice(void *context, size_t slice, size_t worker) {
    const Sweep *sweep = context;
    const Pass *pass = sweep->pass;
    const Binding *binding = pass->binding;
    const Workspace *workspace = &pass->workspaces[worker];
    Tile tile = estep_tile(&pass->estep, workspace);
    double *sums = pass->slices + slice * pass->slice_size;
    memset(sums, 0, pass->slice_size * sizeof(double));
    long double total = 0;
    size_t end = (slice + 1) * binding->n_blocks / pass->n_slices;
    for (size_t index = slice * binding->n_blocks / pass->n_slices; index < end; index++) {
        Block block = binding_block(binding, index);
        double loglik = 0;
        if (sweep->spill)
            assign_block(sweep, index, &block, tile.cells, sums + 1);
        else
            loglik = estep_posteriors(&pass->estep, index, workspace, sums + 1);
        if (!sweep->visit)
            binding->model->family->accumulate(binding, &block, &tile, sums + 1 + pass->k);
        total += sweep->visit ? sweep->visit(sweep->context, index, workspace) : loglik;
    }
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

void pass_assign(Pass *pass, const Mixture *mixture, const int32_t *owner, const double *spill) {
    run_sweep(pass, mixture, (Sweep){.owner = owner, .spill = spill});
}

double pass_visit(Pass *pass, const Mixture *mixture, BlockVisitor *visit, void *context) {
    return run_sweep(pass, mixture, (Sweep){.visit = visit, .context = context});
}
