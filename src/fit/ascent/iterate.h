/* A mixture, with all that one pass over the data tells of it. */
#pragma once

#include "fit/ascent/mstep.h"

typedef struct {
    Mixture at;
    double loglik;
    double objective; /* loglik plus the log prior */
    Mixture em;       /* where one EM step leads */
    bool closed_form; /* that step is exact */
    double *slopes;   /* of the objective, laid out as at.values */
} Iterate;

Iterate iterate_new(const Model *model, size_t k);
void iterate_free(Iterate *iterate);

/* The E-step at iterate->at, which sets `loglik` and `objective`. */
void iterate_expect(Iterate *iterate, Pass *pass);

/* These two read what iterate_expect() left in `pass`, and set `em` and `slopes`. */
void iterate_maximise(Iterate *iterate, const Pass *pass);
void iterate_differentiate(Iterate *iterate, const Pass *pass);

/* Sets `slopes` to those of Q, from statistics that were gathered at another mixture. */
void iterate_differentiate_q(Iterate *iterate, const Pass *pass);

/* How much the objective can differ by rounding alone. */
double iterate_noise(const Iterate *iterate, const Pass *pass);
