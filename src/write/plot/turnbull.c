#include "write/plot/turnbull.h"

#include <gsl/gsl_interp.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { MOST_ROUNDS = 3000 };

static const double SETTLED = 1e-7;

/* Rows whose values lie in these cells. Cell i ends at cut i, and the last has no end. */
typedef struct {
    size_t first, last;
    double freq;
} Reach;

static size_t cell_of(const double *cuts, size_t count, double value) {
    if (value > cuts[count - 1])
        return count;
    size_t before = gsl_interp_bsearch(cuts, value, 0, count - 1);
    return before + (value > cuts[before]);
}

/* A row that is censored within a cell outlasts the values in it, as is the custom with ties. */
static Reach *gather(const Margin *margin, const double *cuts, size_t count, size_t *n_reaches) {
    size_t cells = count + 1;
    Reach *reaches = NEW(Reach, cells * cells);
    for (size_t row = 0; row < margin->data->rows; row++) {
        Range bounds = margin_bounds(margin, dataset_row(margin->data, row));
        size_t first = cell_of(cuts, count, bounds.low), last = cell_of(cuts, count, bounds.high);
        first += first < last && bounds.low >= cuts[0] && !margin_is_count(margin);
        if (!isnan(bounds.low))
            reaches[first * cells + last].freq += dataset_freq(margin->data, row);
    }
    *n_reaches = 0;
    for (size_t i = 0; i < cells * cells; i++)
        if (reaches[i].freq > 0)
            reaches[(*n_reaches)++] = (Reach){i / cells, i % cells, reaches[i].freq};
    return reaches;
}

/* Shares each row out over its cells as `before`, the mass before each cell, now says, and puts the
 * result there. Returns the largest change. */
static double share_out(const Reach *reaches, size_t n_reaches, double *before, size_t cells) {
    double *steps = NEW(double, cells + 1), total = 0, gain = 0, old = 0, change = 0;
    for (const Reach *reach = reaches; reach < reaches + n_reaches; reach++) {
        double rate = reach->freq / fmax(before[reach->last + 1] - before[reach->first], 1e-15);
        steps[reach->first] += rate;
        steps[reach->last + 1] -= rate;
        total += reach->freq;
    }
    for (size_t cell = 0; cell < cells && total > 0; cell++) {
        double mass = before[cell + 1] - old;
        gain += steps[cell];
        old = before[cell + 1];
        before[cell + 1] = before[cell] + mass * fmax(gain, 0) / total;
        change = fmax(change, fabs(before[cell + 1] - old));
    }
    free(steps);
    return change;
}

void turnbull_above(const Margin *margin, const double *cuts, size_t count, double *above) {
    size_t cells = count + 1, n_reaches = 0;
    Reach *reaches = gather(margin, cuts, count, &n_reaches);
    double *before = NEW(double, cells + 1);
    for (size_t cell = 0; cell <= cells; cell++)
        before[cell] = (double)cell / (double)cells;
    for (int round = 0; round < MOST_ROUNDS; round++)
        if (share_out(reaches, n_reaches, before, cells) < SETTLED)
            break;
    for (size_t i = 0; i < count; i++)
        above[i] = before[cells] - before[i + 1];
    free(before);
    free(reaches);
}
