#include "fit/ascent/assignment.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    const Pass *pass;
    Assignment assignment;
    double *shares;
} Visit;

static double note_block(void *context, size_t index, const Workspace *workspace) {
    const Visit *visit = context;
    const Encoded *encoded = visit->pass->encoded;
    size_t rows = encoded_block_rows(encoded, index);
    int32_t *home = visit->assignment.home + index * BLOCK_ROWS;
    double most[BLOCK_ROWS] = {0};
    for (size_t k = 0; k < visit->pass->k; k++) {
        const double *cells = workspace->cells + k * BLOCK_ROWS;
        for (size_t i = 0; i < rows; i++) {
            home[i] += (cells[i] > most[i]) * ((int32_t)k - home[i]);
            most[i] = cells[i] > most[i] ? cells[i] : most[i];
        }
        if (visit->shares)
            memcpy(visit->shares + (k * encoded->n_blocks + index) * BLOCK_ROWS, cells,
                   rows * sizeof(double));
    }
    memcpy(visit->assignment.loglik + index * BLOCK_ROWS, workspace->loglik, rows * sizeof(double));
    return 0;
}

Assignment assignment_new(Pass *pass, const Mixture *fit, double *shares) {
    size_t rows = pass->encoded->data->rows;
    Visit visit = {pass, {NEW(int32_t, rows), NEW(double, rows)}, shares};
    pass_visit(pass, fit, note_block, &visit);
    return visit.assignment;
}

void assignment_free(Assignment *assignment) {
    free(assignment->home);
    free(assignment->loglik);
    *assignment = (Assignment){0};
}
