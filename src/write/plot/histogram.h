/* One number of each row, counted in bins, beside the counts that each component expects. A count
 * out of varying trials or exposures is taken as a rate. */
#pragma once

#include "model/mixture.h"
#include "write/plot/subset.h"

typedef struct {
    char *name; /* of the number */
    Measure measure;
    bool whole; /* the numbers are whole, and so are the bins' edges */
    size_t bins;
    double low, width; /* bin i starts at low + i * width; the last also holds its upper edge */
    double *observed;  /* [bins] */
    double outside;    /* the rows that are too far out to be in any bin */
    size_t k;
    size_t steps;     /* odd; above 1 for a smooth curve */
    double *expected; /* [k][bins * steps]: rows in a window as wide as a bin, at even steps */
} Histogram;

/* `column` matters only for INPUT_NUMBERS. There are about `most_bins` bins, or fewer. */
Histogram histogram_new(const Mixture *mixture, const Dataset *data, size_t column,
                        size_t most_bins);
void histogram_free(Histogram *histogram);

static inline double histogram_edge(const Histogram *histogram, size_t bin) {
    return histogram->low + (double)bin * histogram->width;
}

/* histogram->bins if the value is in none. */
size_t histogram_bin(const Histogram *histogram, double value);

static inline double *histogram_curve(const Histogram *histogram, size_t k) {
    return histogram->expected + k * histogram->bins * histogram->steps;
}

/* All components together, at one of the bins * steps points. */
double histogram_total(const Histogram *histogram, size_t point);

/* The highest count, observed or expected. */
double histogram_peak(const Histogram *histogram);
