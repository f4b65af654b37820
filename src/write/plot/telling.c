#include "write/plot/telling.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { MOST_COMPARED = 16, PAIRS = MOST_COMPARED * (MOST_COMPARED - 1) / 2 };

/* A value is an outlier if so few data sets would have one as far out. */
static const double OUTLIER_CHANCE = 1e-4;

/* What one column shows. */
typedef struct {
    double distances[PAIRS]; /* between each two components */
    bool outlier, kept;
} Contrast;

/* Bhattacharyya's distance, from the values one standard deviation either side of the middle. It
 * adds over independent columns, and sees a difference in spread as well as in place. */
static double distance(Range a, Range b, double least_spread) {
    double s = (a.high - a.low) / 2 + least_spread, t = (b.high - b.low) / 2 + least_spread;
    double both = hypot(s, t), shift = (a.low + a.high - b.low - b.high) / 2 / both;
    return shift * shift / 4 + log(both / s * both / t / 2) / 2;
}

static bool is_outlier(const Margin *margin, const double *row, bool high) {
    double x = margin_bounds(margin, row).low, tail = 0;
    double hair = margin_is_count(margin) && high ? 1e-9 * x + 1e-300 : 0;
    for (size_t k = 0; k < margin->mixture->k; k++) {
        double below = margin_below(margin, k, row, x - hair);
        tail += mixture_weight(margin->mixture, k) * (high ? 1 - below : below);
    }
    return tail * dataset_total(margin->data) < OUTLIER_CHANCE;
}

static Contrast contrast_of(const Margin *margin) {
    Contrast contrast = {0};
    Range range = RANGE_EMPTY, middles[MOST_COMPARED];
    const double *lowest = NULL, *highest = NULL, *usual = margin_usual_row(margin);
    for (size_t i = 0; i < margin->data->rows; i++) {
        const double *row = dataset_row(margin->data, i);
        double x = margin_bounds(margin, row).low;
        lowest = x < range.low ? row : lowest;
        highest = x > range.high ? row : highest;
        range = range_with(range, x);
    }
    if (!lowest || !highest || !(range.low < range.high))
        return contrast;
    contrast.outlier = !margin_is_angle(margin) &&
                       (is_outlier(margin, lowest, false) || is_outlier(margin, highest, true));
    double step = 1 / (margin_is_rate(margin) ? measure_of(margin->size, usual) : 1);
    double least = margin_is_count(margin) ? step / 4 : 1e-9 * (range.high - range.low);
    for (size_t k = 0, pair = 0; k < margin->mixture->k && k < MOST_COMPARED; k++) {
        middles[k] = (Range){margin_quantile(margin, k, usual, 0.16, range),
                             margin_quantile(margin, k, usual, 0.84, range)};
        for (size_t other = 0; other < k; other++)
            contrast.distances[pair++] = distance(middles[k], middles[other], least);
    }
    return contrast;
}

/* A pair that the kept columns already tell apart has little more to gain. */
static double gain(const Contrast *contrast, const double *apart) {
    double sum = 0;
    for (size_t pair = 0; pair < PAIRS; pair++)
        sum += 1 / (1 + apart[pair]) - 1 / (1 + apart[pair] + contrast->distances[pair]);
    return sum;
}

size_t telling_keep(const Mixture *mixture, const Dataset *data, Variable *variables, size_t count,
                    size_t most) {
    if (count <= most)
        return count;
    Contrast *contrasts = NEW(Contrast, count);
    for (size_t j = 0; j < count; j++) {
        Margin margin = margin_of(mixture, data, variables[j]);
        contrasts[j] = contrast_of(&margin);
    }
    double apart[PAIRS] = {0};
    for (size_t round = 0; round < most; round++) {
        Contrast *best = contrasts;
        double highest = -1;
        for (Contrast *contrast = contrasts; contrast < contrasts + count; contrast++) {
            double score = gain(contrast, apart) + (round > 0 && contrast->outlier ? PAIRS : 0);
            if (!contrast->kept && fmax(score, 0) > highest) {
                best = contrast;
                highest = fmax(score, 0);
            }
        }
        best->kept = true;
        for (size_t pair = 0; pair < PAIRS; pair++)
            apart[pair] += best->distances[pair];
    }
    for (size_t j = 0, kept = 0; j < count; j++)
        if (contrasts[j].kept)
            variables[kept++] = variables[j];
    free(contrasts);
    return most;
}
