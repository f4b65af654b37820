#include "model/score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/special.h"
#include "model/observations.h"
#include "model/truncation.h"

static void prepare(Scorer *scorer, const Encoded *encoded) {
    scorer->estep.encoded = encoded;
    if (scorer->reusable && !encoded->prepares_by_data)
        return;
    estep_free(&scorer->estep);
    scorer->estep = estep_new(encoded, scorer->mixture->k);
    estep_prepare(&scorer->estep, scorer->mixture, 1);
    scorer->reusable = !encoded->prepares_by_data;
}

/* Fills posterior[][k] and loglik[] for each observation. */
static void score_observations(const Estep *estep, double *posterior, double *loglik) {
    const Encoded *encoded = estep->encoded;
    size_t count = estep->mixture->k;
    Workspace workspace = workspace_new(encoded, count);
    double *totals = NEW(double, count);
    for (size_t index = 0; index < encoded->n_blocks; index++, loglik += BLOCK_ROWS) {
        estep_posteriors(estep, index, &workspace, totals);
        size_t rows = encoded_block_rows(encoded, index);
        for (size_t i = 0; i < rows; i++) {
            loglik[i] = loglik_reported(workspace.loglik[i]);
            for (size_t k = 0; k < count; k++)
                *posterior++ = isinf(loglik[i]) ? 0 : workspace.cells[k * BLOCK_ROWS + i];
        }
        if (encoded->truncation) {
            truncation_log_chances(encoded->truncation, estep, index, &workspace);
            vector_add(loglik, -1, workspace.loglik, rows);
        }
    }
    free(totals);
    workspace_free(&workspace);
}

/* A unit's log-likelihood is shared equally among its rows, so that theirs add up to it. */
static void score_members(const Estep *estep, double *posterior, double *loglik) {
    const Observations *observed = estep->encoded->observed;
    size_t k = estep->mixture->k;
    double *unit_loglik = NEW(double, (k + 1) * observed->data.rows);
    double *unit_posterior = unit_loglik + observed->data.rows;
    score_observations(estep, unit_posterior, unit_loglik);
    for (size_t unit = 0; unit < observed->data.rows; unit++) {
        double rows = 0;
        for (size_t i = observed->first[unit]; i < observed->first[unit + 1]; i++)
            rows += observed->repeats[i];
        for (size_t i = observed->first[unit]; i < observed->first[unit + 1]; i++) {
            loglik[observed->source[i]] = ratio_or_zero(unit_loglik[unit], rows);
            memcpy(posterior + observed->source[i] * k, unit_posterior + unit * k,
                   k * sizeof(double));
        }
    }
    free(unit_loglik);
}

void scorer_score(Scorer *scorer, const Dataset *data, double *posterior, double *loglik) {
    const Model *model = scorer->mixture->model;
    if (data->rows == 0)
        return;
    Dataset once_each = *data;
    once_each.freq = model->schema->roles[ROLE_UNIT] ? data->freq : NULL;
    Encoded encoded = encoded_for_scoring(model, &once_each);
    prepare(scorer, &encoded);
    (encoded.has_units ? score_members : score_observations)(&scorer->estep, posterior, loglik);
    scorer->estep.encoded = NULL;
    encoded_free(&encoded);
}

void scorer_free(Scorer *scorer) {
    estep_free(&scorer->estep);
}

void score_rows(const Mixture *mixture, const Dataset *data, double *posterior, double *loglik) {
    Scorer scorer = {.mixture = mixture};
    scorer_score(&scorer, data, posterior, loglik);
    scorer_free(&scorer);
}
