/* A file's rows need not be laid out as those that a model was fitted to: they may have bounds that
 * those lacked, or lack their units. The parameters are the same either way. */
#pragma once

#include "cli/rows/scoring.h"
#include "read/stream.h"

/* Holds pointers into itself, so it is never copied. */
typedef struct {
    ScoredFile file; /* with mixtures that suit the stream's rows */
    Schema schema;
    Model *models; /* [file.n_groups], or NULL if the mixtures suited as they were */
    Mixture *mixtures;
} AdaptedFile;

MUST_USE bool adapted_init(AdaptedFile *adapted, const ScoredFile *file, const Stream *stream,
                           Error *error);

/* Accepts {0}. */
void adapted_free(AdaptedFile *adapted);
