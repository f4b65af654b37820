/* The rows of one fit, as numbers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    LEVEL_MISSING = -1, /* in `values`: an unanswered item */
    LABEL_UNKNOWN = -1, /* in `label` */
};

/* A row holds `width` values: part after part, as each one's InputShape describes, with NAN for a
 * missing number. Equal rows may be merged into
 * one with their summed frequency. To be fitted, a row needs a frequency above 0 and some evidence:
 * a trial, some exposure, or an answer. Scoring takes any row. */
typedef struct {
    size_t rows;
    size_t width;
    double *values; /* [rows][width] */
    double *freq;   /* [rows], or NULL if every row counts once */
    int32_t *label; /* [rows], each a known component from 0 or LABEL_UNKNOWN; or NULL */
} Dataset;

static inline const double *dataset_row(const Dataset *data, size_t row) {
    return data->values + row * data->width;
}

static inline double dataset_freq(const Dataset *data, size_t row) {
    return data->freq ? data->freq[row] : 1;
}

/* How many of them are NAN. */
size_t values_missing(const double *values, size_t count);

/* n: the sum of the frequencies. */
double dataset_total(const Dataset *data);

/* Has no rows, but room for so many like those of `data`. */
Dataset dataset_like(const Dataset *data, size_t rows);

/* Copies a row to the end of such a data set, and returns the copy's values. */
double *dataset_append(Dataset *to, const Dataset *from, size_t row, double freq);

/* A copy with all equal rows merged. The reader merges them only where that pays. */
Dataset dataset_distinct(const Dataset *data);

void dataset_free(Dataset *data);
