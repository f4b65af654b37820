/* predict --impute: writes what a mixture expects into the missing cells of a batch of rows. */
#pragma once

#include "read/stream.h"
#include "write/rows.h"

/* One thread uses it. It starts as {0}. */
typedef struct {
    Dataset data; /* the batch, with its gaps filled */
    double *shares;
    Span *cells; /* those of the row at hand */
    uint8_t *types;
    char *texts; /* [data.width][NUMBER_ROOM] */
} Filling;

/* scores[rows->data.rows] are as the scorer left them. No mixture has more than k components. */
void filling_impute(Filling *filling, const StreamRows *rows, const RowScore *scores, size_t k);

/* Sets `cells` and `types` to those of one row of that batch. */
void filling_write_row(Filling *filling, const StreamRows *rows, size_t row, const RowScore *score,
                       Format format);

void filling_free(Filling *filling);
