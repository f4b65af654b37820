/* One thread's part in scoring a file: turns batches of rows into lines of the `rows` table. */
#pragma once

#include "cli/rows/filling.h"
#include "cli/rows/memo.h"
#include "cli/rows/unit_scores.h"
#include "model/score.h"
#include "model/tail.h"
#include "read/stream.h"

/* What the workers of one file share. */
typedef struct {
    const ScoredFile *file;
    const UnitScores *units; /* or NULL */
    const RowsShape *shape;
    const size_t *place; /* in the table, of each of the file's columns; NULL if they are its own */
} ScoringJob;

/* Starts as {0}. The first three hold what has been made since they were last emptied. */
typedef struct {
    _Alignas(64) Buffer lines;
    Buffer groups; /* size_t: of each line */
    Unscored unscored;
    char *not_utf8; /* quotes the first row that JSON cannot carry */

    double *posterior;    /* [STREAM_MAX_ROWS][shape->k] */
    double *expectations; /* one row's weights and fitted means */
    Span *cells;          /* a row's cells in the table's order */
    uint8_t *types;       /* and theirs */
    size_t n_scorers;
    Scorer *scorers; /* one for each group, prepared when it is first met */
    Tails tails;
    Memo memo;
    Filling filling;
} ScoringWorker;

void scoring_worker_add(ScoringWorker *worker, const ScoringJob *job, const StreamRows *rows);
void scoring_worker_free(ScoringWorker *worker);
