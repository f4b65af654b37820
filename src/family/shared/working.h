/* A row-wise term's data on the scale of its predictor, where a family is roughly normal. Least
 * squares there gives the first guess and the coordinates of the search, and a free spread gets its
 * floor, its prior and its evidence there. All but working_new() are hooks of Steps, which find the
 * result in encoded->own. */
#pragma once

#include "family/shared/scale.h"
#include "model/family.h"

typedef struct {
    Scale scale;
    double origin;  /* angles are taken within half a turn of this, their mean direction */
    double highest; /* of the finite values. An infinite one is taken as a little higher */
    double average; /* of the rows' own numbers */
    double residual_variance;

    double line[]; /* the value at the covariates' means, then the slopes */
} Working;

/* One allocation, for free(). */
Working *working_new(const EncodedTerm *encoded);

/* Writes {x, size} for a row, with a typical value in place of an interval. */
void working_typical_row(const Term *term, const double *row, double typical[2]);

void working_locate(const EncodedTerm *encoded, const double *row, double *coordinates);
void working_guess(const EncodedTerm *encoded, double *params);
bool working_check(const EncodedTerm *encoded, Error *error);
void working_constrain(const EncodedTerm *encoded, double *params, double *scratch);
bool working_collapsed(const EncodedTerm *encoded, const double *params, double rows,
                       double *scratch);
double working_occam(const EncodedTerm *encoded, const Mixture *mixture, const double *rows);
double working_log_prior(const EncodedTerm *encoded, const double *params, const uint8_t *freedom,
                         double *slopes, double *scratch);

/* The variance of the prior's rows. */
double working_prior_variance(const EncodedTerm *encoded);
