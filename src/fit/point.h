/* A mixture, with all that one pass over the data tells of it. */
#pragma once

#include "fit/pass.h"

typedef struct {
    Mixture at;
    double loglik;
    double objective; /* loglik plus the log prior */
    Mixture em;       /* where one EM step leads */
    double *slopes;   /* of the objective, laid out as at.values */
} Point;

Point point_new(const Model *model, size_t k);
void point_free(Point *point);

/* The E-step at point->at, which sets `loglik` and `objective`. */
void point_expect(Point *point, Pass *pass);

/* These two read what point_expect() left in `pass`, and set `em` and `slopes`. The slope of a
 * shared parameter is summed into the first component. */
void point_maximise(Point *point, const Pass *pass);
void point_differentiate(Point *point, const Pass *pass);

/* The M-step, in place, on what `pass` last gathered at `mixture`. */
void mixture_maximise(Mixture *mixture, const Pass *pass);

/* Raises any component that is below its family's floor. */
void mixture_constrain(Mixture *mixture, const Pass *pass);

bool mixture_collapsed(const Mixture *mixture, const Pass *pass);

/* How much the objective can differ by rounding alone. */
double point_noise(const Point *point, const Pass *pass);
