#include "model/score.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/estep.h"

void score_rows(const Mixture *mixture, const Dataset *data, double *posterior, double *loglik) {
    if (data->rows == 0)
        return;
    Dataset once_each = *data;
    once_each.freq = NULL;
    Encoded encoded = encoded_new(mixture->model, &once_each, 1);
    Estep estep = estep_new(&encoded, mixture->k);
    Workspace workspace = workspace_new(&encoded, mixture->k);
    double *totals = NEW(double, mixture->k);
    estep_prepare(&estep, mixture, 1);
    for (size_t index = 0; index < encoded.n_blocks; index++) {
        estep_posteriors(&estep, index, &workspace, totals);
        size_t rows = encoded_block_rows(&encoded, index);
        for (size_t i = 0; i < rows; i++, loglik++) {
            *loglik = loglik_reported(workspace.loglik[i]);
            for (size_t k = 0; k < mixture->k; k++)
                *posterior++ = isinf(*loglik) ? 0 : workspace.cells[k * BLOCK_ROWS + i];
        }
    }
    free(totals);
    workspace_free(&workspace);
    estep_free(&estep);
    encoded_free(&encoded);
}
