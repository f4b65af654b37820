/* One number of each row, counted in bins, beside the counts that each component expects. */
#pragma once

#include "write/plot/bins.h"

typedef struct {
    Bins bins;
    double *observed; /* [bins]: the rows that are known to lie in each */
    double *imputed;  /* [bins]: censored rows, shared out as the mixture expects */
    double outside;   /* the rows that are too far out to be in any bin */
    double beyond;    /* the share of the censored rows that the mixture puts there */
    size_t k;
    size_t steps;  /* the cells in a bin: above 1 for a smooth curve */
    double *cuts;  /* [bins * steps + 2]: the cells' edges, and then infinity */
    double *below; /* [k][bins * steps + 2]: the rows expected up to each */
} Histogram;

Histogram histogram_new(const Margin *margin, Spacing spacing, size_t most_bins);
void histogram_free(Histogram *histogram);

/* The rows that component k expects in a cell, and in a bin. */
double histogram_cell(const Histogram *histogram, size_t k, size_t cell);
double histogram_expected(const Histogram *histogram, size_t k, size_t bin);

/* The rows that all components together expect in a bin. */
double histogram_fitted(const Histogram *histogram, size_t bin);

static inline double histogram_rows(const Histogram *histogram, size_t bin) {
    return histogram->observed[bin] + histogram->imputed[bin];
}
