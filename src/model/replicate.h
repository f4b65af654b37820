/* Data sets that could have been seen in place of the real one. */
#pragma once

#include "model/coarsening.h"
#include "model/redraw.h"

/* Why the rows cannot be replicated, or NULL. `redrawn` is for replicate_from_model(). */
const char *replicate_obstacle(const Model *model, const Dataset *data, bool redrawn);

/* As many rows, or else units or clusters, drawn with replacement. */
Dataset replicate_from_rows(const Model *model, const Dataset *data, Random *random);

/* What it takes to draw rows like those of a data set. Threads may share one. */
typedef struct {
    const Dataset *data;
    Sampler sampler;
    Coarsening *coarsening; /* or NULL if all values are exact */
    size_t n_units;
    size_t *unit;    /* [data->rows], or NULL if there are none */
    int32_t *labels; /* [n_units] */
} Imitator;

Imitator imitator_new(const Mixture *mixture, const Dataset *data);
void imitator_free(Imitator *imitator);

/* The data's own rows, each with new responses. It has no rows if some could not be drawn. */
Dataset replicate_from_model(const Imitator *imitator, Random *random);
