#include "write/plot/shares.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "write/plot/subject.h"

/* Every outcome in the order of the parameter, with nothing observed yet. */
static Outcome *list_outcomes(const Model *model) {
    const Param *param = subject_centre(model);
    const Schema *schema = model->schema;
    bool levels = param->extent == EXTENT_LEVELS;
    Outcome *outcomes = NEW(Outcome, param->size);
    for (size_t span = 0, i = 0; span < param_spans(param); span++)
        for (size_t j = 0; j < param_span_size(param, span); j++, i++)
            outcomes[i] = (Outcome){.column = schema->columns[levels ? span : j],
                                    .level = levels ? schema->levels[span].text[j] : NULL,
                                    .index = param->offset + i};
    return outcomes;
}

static void observe(Outcome *outcomes, const Model *model, const Dataset *data) {
    const Param *param = subject_centre(model);
    for (size_t row = 0; row < data->rows; row++) {
        const double *values = dataset_row(data, row);
        Outcome *span = outcomes;
        for (size_t j = 0; j < data->width; j++) {
            if (param->extent != EXTENT_LEVELS) {
                outcomes[j].observed += dataset_freq(data, row) * values[j];
                continue;
            }
            if (values[j] != LEVEL_MISSING)
                span[(size_t)values[j]].observed += dataset_freq(data, row);
            span += param_span_size(param, j);
        }
    }
}

static void to_shares(Outcome *span, size_t size) {
    double total = 0;
    for (size_t i = 0; i < size; i++)
        total += span[i].observed;
    for (size_t i = 0; i < size && total > 0; i++)
        span[i].observed /= total;
}

/* Turns counts into shares, and closes the list up over the levels that say nothing new. */
static size_t condense(Outcome *outcomes, const Model *model) {
    const Param *param = subject_centre(model);
    size_t count = 0;
    bool after_pair = false;
    Outcome *span = outcomes;
    for (size_t s = 0; s < param_spans(param); s++) {
        size_t size = param_span_size(param, s);
        bool pair = size == 2 && span->level;
        to_shares(span, size);
        if (pair) {
            outcomes[count] = span[strcmp(span[0].level, span[1].level) < 0];
            outcomes[count++].follows = after_pair;
        }
        for (size_t i = 0; i < size && !pair; i++) {
            outcomes[count] = span[i];
            outcomes[count++].follows = i > 0;
        }
        after_pair = pair;
        span += size;
    }
    return count;
}

/* How far the components are from the data's share. Among equals, common outcomes come first. */
static double interest(const Outcome *outcome, const Mixture *mixture) {
    double score = 1e-6 * outcome->observed;
    for (size_t k = 0; k < mixture->k; k++)
        score += mixture_weight(mixture, k) *
                 fabs(mixture_component(mixture, k)[outcome->index] - outcome->observed);
    return score;
}

static void keep_most_telling(Shares *shares, const Mixture *mixture, size_t most) {
    double *scores = NEW(double, shares->count);
    for (size_t i = 0; i < shares->count; i++)
        scores[i] = interest(&shares->outcomes[i], mixture);
    bool *kept = subject_highest(scores, shares->count, most), unbroken = false;
    size_t count = 0;
    for (size_t i = 0; i < shares->count; i++) {
        unbroken = unbroken && shares->outcomes[i].follows;
        if (kept[i]) {
            shares->outcomes[count] = shares->outcomes[i];
            shares->outcomes[count++].follows = unbroken;
            unbroken = true;
        }
    }
    shares->left_out = shares->count - count;
    shares->count = count;
    free(kept);
    free(scores);
}

Shares shares_new(const Mixture *mixture, const Dataset *data, size_t most) {
    Shares shares = {.outcomes = list_outcomes(mixture->model)};
    observe(shares.outcomes, mixture->model, data);
    shares.count = condense(shares.outcomes, mixture->model);
    keep_most_telling(&shares, mixture, most);
    return shares;
}

void shares_free(Shares *shares) {
    free(shares->outcomes);
}
