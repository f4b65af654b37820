/* Hooks that several families use as they are. */
#pragma once

#include "model/family.h"

/* For a log density that is the sum of constants[j] * feature[j]. Statistic j sums feature j. */
void linear_bind(EncodedTerm *encoded, size_t n_features);
void linear_log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile);
void linear_accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats);

/* For a log density that is the sum of constants[code[j]]. The statistics count each code. */
void lookup_bind(EncodedTerm *encoded, size_t n_codes, size_t table_size);
void lookup_log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile);
void lookup_accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats);

/* For rows of {successes, trials}. */
void trials_locate(const EncodedTerm *encoded, const double *row, double *coordinates);
double trials_capacity(const EncodedTerm *encoded, size_t k);
double trials_encode(const double *row, double *features); /* successes and failures */
double trials_working(const double *row);
void trials_count(const double *row, double counts[2]);

/* For rows of {events, exposure}. */
double events_encode(const double *row, double *features);
double events_working(const double *row);

/* For rows of counts over the columns. */
double shares_size(const double *row, size_t columns);
void shares_locate(const EncodedTerm *encoded, const double *row, double *coordinates);
double shares_outcomes(const EncodedTerm *encoded); /* that the largest row can have */
void shares_prepare_draws(const Term *term, double *probs);

/* For rows of one number, which is the one feature as it is, or as its logarithm. */
double plain_encode(const double *row, double *features);
double logged_encode(const double *row, double *features);
double logged_working(const double *row);

/* A draw that has underflowed or overflowed would be outside the support. */
double keep_positive(double x);

double column_largest(const Dataset *data, size_t column);
