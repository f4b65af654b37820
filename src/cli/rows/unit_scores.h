/* Under --unit a row's posteriors depend on all the rows of its unit, wherever they are in the
 * file. So a first reading gathers the rows, and they are scored before any is printed. */
#pragma once

#include "cli/rows/scoring.h"
#include "read/stream.h"

typedef struct UnitScores UnitScores;

/* Runs the stream. Returns NULL on failure. */
MUST_USE UnitScores *unit_scores_new(Stream *stream, const ScoredFile *file, Error *error);

/* Accepts NULL. */
void unit_scores_free(UnitScores *scores);

/* Does what scorer_score() does, for rows of one group that the first reading met. */
void unit_scores_recall(const UnitScores *scores, size_t group, const Dataset *rows,
                        double *posterior, double *loglik);
