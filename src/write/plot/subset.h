/* A few rows that stand for a whole data set. */
#pragma once

#include "model/dataset.h"
#include "write/plot/axis.h"

/* Row numbers in ascending order, and how many rows each stands for. */
typedef struct {
    size_t count;
    size_t *rows;
    double *freq;
} Subset;

/* One number of a row: a value, over the row's size unless `size_place` is NO_SIZE. */
typedef struct {
    size_t place, size_place;
} Measure;

#define NO_SIZE SIZE_MAX

/* Not finite if the row lacks it. */
static inline double measure_of(Measure measure, const double *row) {
    return row[measure.place] / (measure.size_place == NO_SIZE ? 1 : row[measure.size_place]);
}

/* Every row if there are at most `most`; else that many, each about as often as its frequency. */
Subset subset_new(const Dataset *data, size_t most);
void subset_free(Subset *subset);

/* The positions in `subset`, by ascending measure. Rows that lack it come last. */
size_t *subset_order(const Subset *subset, const Dataset *data, Measure measure);

/* The measure's range, less the few values so far out that they would squeeze the rest. It is
 * RANGE_EMPTY if no value has a place under that spacing. */
Range subset_range(const Dataset *data, Measure measure, Spacing spacing);

/* Whether every value that is there is a whole number. */
bool measure_is_whole(const Dataset *data, Measure measure);
