#include "write/plot/covariate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_SORTED = 2000, MOST_TURNS = 2 /* as a cubic has */, FEWEST_VALUES = 4 };

static const double *sorted_row(const Covariate *covariate, size_t i) {
    return dataset_row(covariate->data, covariate->sorted.rows[i]);
}

static void sort_rows(Covariate *covariate) {
    Subset *sorted = &covariate->sorted;
    *sorted = subset_new(covariate->data, MOST_SORTED);
    size_t *order = subset_order(sorted, covariate->data, (Measure){covariate->place, NO_SIZE});
    for (size_t i = 0; i < sorted->count; i++)
        order[i] = sorted->rows[order[i]];
    free(sorted->rows);
    sorted->rows = order;
}

/* The value at `place` is a function of this covariate if it is equal where that is, and otherwise
 * rises and falls only a few times. */
static bool follows(const Covariate *covariate, size_t place) {
    size_t turns = 0, changes = 0;
    double last_rise = 0;
    for (size_t i = 1; i < covariate->sorted.count; i++) {
        const double *row = sorted_row(covariate, i), *before = sorted_row(covariate, i - 1);
        double rise = row[place] - before[place];
        if (rise == 0)
            continue;
        turns += rise * last_rise < 0;
        if (row[covariate->place] == before[covariate->place] || turns > MOST_TURNS)
            return false;
        last_rise = rise;
        changes++;
    }
    return changes + 1 >= FEWEST_VALUES || (changes > 1 && turns == 0);
}

Covariate covariate_new(const Model *model, const Dataset *data, DesignId id, size_t regressor,
                        Spacing spacing) {
    const Design *design = schema_design(model->schema, id);
    Covariate covariate = {data, design, design->regressors + regressor,
                           model_design_place(model, id), .follows = NEW(bool, design->count)};
    const Regressor *own = covariate.regressor;
    covariate.place = covariate.design_place + own->first;
    sort_rows(&covariate);
    covariate.range = own->factor
                          ? (Range){0, (double)own->levels.count - 1}
                          : subset_range(data, (Measure){covariate.place, NO_SIZE}, spacing);
    if (!(covariate.range.low <= covariate.range.high))
        covariate.range = (Range){1, 10};
    covariate.binary = !own->factor;
    for (size_t i = 0; i < covariate.sorted.count; i++) {
        double value = sorted_row(&covariate, i)[covariate.place];
        covariate.binary &= value == covariate.range.low || value == covariate.range.high;
    }
    for (size_t j = 0; j < design->count; j++) {
        if (j >= own->first && j < own->first + regressor_width(own))
            continue;
        covariate.follows[j] = !own->factor && follows(&covariate, covariate.design_place + j);
        covariate.holds_others |= !covariate.follows[j];
    }
    return covariate;
}

void covariate_free(Covariate *covariate) {
    subset_free(&covariate->sorted);
    free(covariate->follows);
}

bool covariate_is_derived(const Model *model, const Dataset *data, DesignId id, size_t regressor) {
    bool derived = false;
    for (size_t earlier = 0; earlier < regressor && !derived; earlier++) {
        Covariate covariate = covariate_new(model, data, id, earlier, SPACING_EVEN);
        derived = covariate.follows[covariate.design->regressors[regressor].first];
        covariate_free(&covariate);
    }
    return derived;
}

double covariate_of(const Covariate *covariate, const double *row) {
    if (!covariate->regressor->factor)
        return row[covariate->place];
    size_t level = regressor_width(covariate->regressor);
    while (level > 0 && row[covariate->place + level - 1] == 0)
        level--;
    return (double)level;
}

/* What follows it is interpolated between the rows on either side. */
void covariate_put(const Covariate *covariate, double value, double *row) {
    size_t next = covariate->sorted.count > 1, place = covariate->place;
    while (next + 1 < covariate->sorted.count && sorted_row(covariate, next)[place] < value)
        next++;
    const double *after = sorted_row(covariate, next),
                 *before = sorted_row(covariate, next - !!next);
    double gap = after[place] - before[place], part = gap > 0 ? (value - before[place]) / gap : 0;
    for (size_t j = 0, at = covariate->design_place; j < covariate->design->count; j++, at++)
        row[at] = covariate->follows[j] ? before[at] + part * (after[at] - before[at])
                                        : covariate->design->means[j];
    for (size_t j = 0; j < regressor_width(covariate->regressor); j++)
        row[place + j] = covariate->regressor->factor ? value == (double)(j + 1) : value;
}

Axis covariate_axis(const Covariate *covariate, Spacing spacing) {
    const Regressor *regressor = covariate->regressor;
    Range range = range_divisible(covariate->range);
    if (regressor->factor)
        return (Axis){regressor->name, {-0.5, range.high + 0.5}, .levels = &regressor->levels};
    if (covariate->binary)
        range = (Range){range_at(range, spacing, -0.2), range_at(range, spacing, 1.2)};
    return (Axis){regressor->name, range_padded(range, spacing),
                  measure_is_whole(covariate->data, (Measure){covariate->place, NO_SIZE}),
                  .spacing = spacing};
}
