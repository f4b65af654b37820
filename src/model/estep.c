#include "model/estep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/kernel.h"
#include "model/logit_steps.h"
#include "model/units.h"

/* Below any count times LOG_ZERO, and above any frequency times it. */
static const double EXCLUDED = 1e30 * LOG_ZERO;
static const double IMPOSSIBLE = 1e-50 * LOG_ZERO;

Estep estep_new(const Encoded *encoded, size_t k) {
    const Param *logit = encoded->model->weight_coef;
    size_t before = k * (1 + encoded->n_constants);
    double *numbers = NEW(double, before + (logit ? k * logit->size : 0));
    return (Estep){.encoded = encoded,
                   .log_weights = numbers,
                   .constants = numbers + k,
                   .logits = numbers + before};
}

void estep_free(Estep *estep) {
    free(estep->log_weights);
}

Workspace workspace_new(const Encoded *encoded, size_t k) {
    size_t columns = k + 1 + (encoded->direct ? 0 : k) + (encoded->has_units ? k : 0);
    size_t before = columns * BLOCK_ROWS + logit_n_scratch(encoded->model, k);
    double *cells = memory_aligned(before + encoded->n_scratch, sizeof(double));
    return (Workspace){cells,
                       cells + k * BLOCK_ROWS,
                       cells + (k + 1) * BLOCK_ROWS,
                       cells + (columns - k) * BLOCK_ROWS,
                       cells + columns * BLOCK_ROWS,
                       cells + before};
}

void workspace_free(Workspace *workspace) {
    free(workspace->cells);
}

static const EncodedTerm *terms_end(const Estep *estep) {
    return estep->encoded->terms + estep->encoded->model->n_terms;
}

static double *constants_of(const Estep *estep, const EncodedTerm *term, size_t k) {
    return estep->constants + estep->mixture->k * term->constants_before + k * term->n_constants;
}

/* Where component k's statistics are. Component K's would be where the term's expected rows are. */
static size_t stats_at(const Estep *estep, const EncodedTerm *term, size_t k) {
    return estep->mixture->k * term->stats_before + k * term->n_stats;
}

static void prepare_component(void *context, size_t k, size_t worker) {
    (void)worker;
    const Estep *estep = context;
    const Param *logit = estep->encoded->model->weight_coef;
    if (logit)
        logit_prepare(estep->mixture, k, estep->logits + k * logit->size);
    else
        estep->log_weights[k] = log_or_zero(mixture_weight(estep->mixture, k));
    for (const EncodedTerm *term = estep->encoded->terms; term < terms_end(estep); term++)
        if (term_covers(term->term, k))
            term->term->steps->prepare(term, mixture_params(estep->mixture, k, term->term),
                                       constants_of(estep, term, k));
}

void estep_prepare(Estep *estep, const Mixture *mixture, int threads) {
    estep->mixture = mixture;
    parallel_for(mixture->k, threads, prepare_component, estep);
}

Tile estep_tile(const Estep *estep, const Workspace *workspace) {
    return (Tile){.k = estep->mixture->k, .cells = workspace->cells};
}

/* The components that the term covers, on `cells`, which has a column for every component. */
static Tile term_tile(const Estep *estep, const EncodedTerm *term, double *cells,
                      const Workspace *workspace) {
    size_t first = term->term->first;
    return (Tile){term_end(term->term, estep->mixture->k) - first, cells + first * BLOCK_ROWS,
                  term->n_constants, constants_of(estep, term, first), workspace->scratch};
}

static void redo_huge_rows(const Estep *estep, const EncodedTerm *term, const Block *block,
                           const Tile *tile) {
    for (size_t i = 0; i < block->rows; i++) {
        const double *row = dataset_row(term->data, block_row(term->data, block->index, i));
        for (size_t k = 0; term->huge[block->index * BLOCK_ROWS + i] && k < tile->k; k++) {
            const double *params =
                mixture_params(estep->mixture, term->term->first + k, term->term);
            double density = term->term->steps->exact_log_density(term, params, row);
            tile->cells[k * BLOCK_ROWS + i] = fmax(density, LOG_ZERO);
        }
    }
}

static const double *present_in(const EncodedTerm *term, size_t index) {
    return term->present ? term->present + index * BLOCK_ROWS : NULL;
}

static void add_log_densities(const Estep *estep, const EncodedTerm *term, size_t index,
                              const Workspace *workspace) {
    bool direct = estep->encoded->direct;
    Block block = encoded_term_block(term, index);
    Tile tile =
        term_tile(estep, term, direct ? workspace->cells : workspace->term_cells, workspace);
    term->term->steps->log_densities(term, &block, &tile);
    if (term->huge)
        redo_huge_rows(estep, term, &block, &tile);
    if (!direct)
        kernel->add_term(&block, &tile, present_in(term, index),
                         workspace->cells + term->term->first * BLOCK_ROWS);
}

/* The other components go far below LOG_ZERO, so that the label wins even if it is impossible. */
static void apply_labels(const Estep *estep, size_t index, double *cells) {
    size_t rows = encoded_block(estep->encoded, index).rows;
    for (size_t i = 0; i < rows; i++) {
        int32_t label = estep->encoded->data->label[encoded_row(estep->encoded, index, i)];
        for (size_t k = 0; label != LABEL_UNKNOWN && k < estep->mixture->k; k++)
            if (k != (size_t)label)
                cells[k * BLOCK_ROWS + i] = EXCLUDED;
    }
}

static void clear_cells(const Estep *estep, const Workspace *workspace) {
    memset(workspace->cells, 0, estep->mixture->k * BLOCK_ROWS * sizeof(double));
}

static void row_log_densities(const Estep *estep, size_t index, const Workspace *workspace) {
    if (!estep->encoded->direct)
        clear_cells(estep, workspace);
    for (const EncodedTerm *term = estep->encoded->terms; term < terms_end(estep); term++)
        add_log_densities(estep, term, index, workspace);
}

static Workspace on_members(const Workspace *workspace) {
    Workspace members = *workspace;
    members.cells = workspace->member_cells;
    return members;
}

static void unit_log_densities(const Estep *estep, size_t index, const Workspace *workspace) {
    BlockRange blocks = units_member_blocks(estep->encoded, index);
    Workspace members = on_members(workspace);
    clear_cells(estep, workspace);
    for (size_t rows = blocks.first; rows < blocks.end; rows++) {
        row_log_densities(estep, rows, &members);
        units_sum(estep, index, rows, workspace);
    }
}

static Tile weight_tile(const Estep *estep, const Workspace *workspace) {
    return (Tile){estep->mixture->k, workspace->cells, estep->encoded->model->weight_coef->size,
                  estep->logits, workspace->weights};
}

void estep_weights(const Estep *estep, size_t index, const Workspace *workspace) {
    if (!estep->encoded->weight_features)
        return;
    Block block = encoded_weight_block(estep->encoded, index);
    Tile tile = weight_tile(estep, workspace);
    logit_add_log_weights(&block, &tile);
}

void estep_log_densities(const Estep *estep, size_t index, const Workspace *workspace) {
    (estep->encoded->has_units ? unit_log_densities : row_log_densities)(estep, index, workspace);
    estep_weights(estep, index, workspace);
    if (estep->encoded->data->label)
        apply_labels(estep, index, workspace->cells);
}

double estep_posteriors(const Estep *estep, size_t index, const Workspace *workspace,
                        double *rows) {
    estep_log_densities(estep, index, workspace);
    Block block = encoded_block(estep->encoded, index);
    Tile tile = estep_tile(estep, workspace);
    return kernel->posteriors(&block, &tile, estep->log_weights, rows, workspace->loglik);
}

static void accumulate_rows(const Estep *estep, size_t index, const Workspace *workspace,
                            double *stats) {
    for (const EncodedTerm *term = estep->encoded->terms; term < terms_end(estep); term++) {
        size_t first = term->term->first;
        Block block = encoded_term_block(term, index);
        Tile tile = term_tile(estep, term, term->present ? workspace->term_cells : workspace->cells,
                              workspace);
        if (term->present)
            kernel->weigh_term(&block, &tile, present_in(term, index),
                               workspace->cells + first * BLOCK_ROWS,
                               stats + stats_at(estep, term, estep->mixture->k) + first);
        term->term->steps->accumulate(term, &block, &tile, stats + stats_at(estep, term, first));
    }
}

size_t estep_n_stats(const Encoded *encoded, size_t k) {
    return k * encoded->n_stats + logit_n_stats(encoded->model, k);
}

void estep_accumulate(const Estep *estep, size_t index, const Workspace *workspace, double *stats) {
    if (estep->encoded->weight_features) {
        Block block = encoded_weight_block(estep->encoded, index);
        Tile tile = weight_tile(estep, workspace);
        logit_accumulate(&block, &tile, stats + tile.k * estep->encoded->n_stats);
    }
    if (!estep->encoded->has_units) {
        accumulate_rows(estep, index, workspace, stats);
        return;
    }
    BlockRange blocks = units_member_blocks(estep->encoded, index);
    Workspace members = on_members(workspace);
    for (size_t rows = blocks.first; rows < blocks.end; rows++) {
        units_spread(estep, index, rows, workspace);
        accumulate_rows(estep, rows, &members, stats);
    }
}

Statistics estep_statistics(const Estep *estep, const EncodedTerm *term, size_t k,
                            const double *rows, const double *stats, double *scratch) {
    return (Statistics){.rows = term->present ? stats[stats_at(estep, term, estep->mixture->k) + k]
                                              : rows[k],
                        .stats = stats + stats_at(estep, term, k),
                        .constants = constants_of(estep, term, k),
                        .scratch = scratch};
}

double log_or_zero(double x) {
    return x > 0 ? log(x) : LOG_ZERO;
}

double loglik_reported(double loglik) {
    return loglik < IMPOSSIBLE ? -INFINITY : loglik;
}
