#include "model/score.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static void prepare(Scorer *scorer, const Encoded *encoded) {
    scorer->estep.encoded = encoded;
    if (scorer->reusable && !encoded->prepares_by_data)
        return;
    estep_free(&scorer->estep);
    scorer->estep = estep_new(encoded, scorer->mixture->k);
    estep_prepare(&scorer->estep, scorer->mixture, 1);
    scorer->reusable = !encoded->prepares_by_data;
}

void scorer_score(Scorer *scorer, const Dataset *data, double *posterior, double *loglik) {
    const Mixture *mixture = scorer->mixture;
    if (data->rows == 0)
        return;
    Dataset once_each = *data;
    once_each.freq = NULL;
    Encoded encoded = encoded_for_scoring(mixture->model, &once_each);
    Workspace workspace = workspace_new(&encoded, mixture->k);
    double *totals = NEW(double, mixture->k);
    prepare(scorer, &encoded);
    for (size_t index = 0; index < encoded.n_blocks; index++) {
        estep_posteriors(&scorer->estep, index, &workspace, totals);
        size_t rows = encoded_block_rows(&encoded, index);
        for (size_t i = 0; i < rows; i++, loglik++) {
            *loglik = loglik_reported(workspace.loglik[i]);
            for (size_t k = 0; k < mixture->k; k++)
                *posterior++ = isinf(*loglik) ? 0 : workspace.cells[k * BLOCK_ROWS + i];
        }
    }
    scorer->estep.encoded = NULL;
    free(totals);
    workspace_free(&workspace);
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
