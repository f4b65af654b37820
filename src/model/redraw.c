#include "model/redraw.h"

#include <math.h>
#include <string.h>

#include "model/family.h"
#include "model/logit.h"
#include "model/univariate.h"

enum { MOST_ATTEMPTS = 100000 };

/* The trials or exposure among a term's values. */
static double size_of(const Term *term, const double *values) {
    if (input_is_one_number(&term->input))
        return term_size_of(term, values);
    double total = 0;
    for (size_t j = 0; j < term->width; j++)
        total += values[j];
    return term->input.sized ? total : 1;
}

static bool is_gap(const Term *term, double value) {
    return isnan(value) || (term->levels && value == LEVEL_MISSING);
}

static void redraw_term(const Sampler *sampler, const Term *term, size_t k, const double *like,
                        Random *random, double *row) {
    const double *params = mixture_params(&sampler->prepared, k, term);
    const double *old = like + term->place;
    double *values = row + term->place;
    double local[MAX_UNIVARIATE_PARAMS];
    if (input_is_missing(&term->input, old, term->width) ||
        input_is_empty(&term->input, old, term->width))
        return;
    if (term->design)
        univariate_at(term, params, like + term->extra_place + term->censored, local);
    term->family->draw(term, term->design ? local : params, size_of(term, old), random, values);
    for (size_t j = 0; j < term->width; j++)
        values[j] = is_gap(term, old[j]) ? old[j] : values[j];
    if (term->censored)
        row[term->extra_place] = values[0];
}

size_t redraw_component(const Sampler *sampler, const double *like, Random *random) {
    const Mixture *mixture = &sampler->prepared;
    double weights[MAX_COMPONENTS];
    logit_weights_at(mixture, like, weights);
    return random_choice(random, weights, mixture->k, 1);
}

bool redraw_row(const Sampler *sampler, size_t k, const double *like, Random *random, double *row) {
    const Model *model = sampler->prepared.model;
    const Schema *schema = model->schema;
    memcpy(row, like, model->width * sizeof *row);
    for (size_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        size_t source = k == ANY_COMPONENT ? redraw_component(sampler, like, random) : k;
        for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
            if (term_covers(term, source))
                redraw_term(sampler, term, source, like, random, row);
        if (!schema->truncated || (row[0] >= schema->seen.low && row[0] <= schema->seen.high))
            return true;
    }
    return false;
}

/* Counts over several columns keep their total, in the first. */
void redraw_forget_responses(const Model *model, double *row) {
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        double *values = row + term->place;
        bool one_number = input_is_one_number(&term->input);
        if (!term->onward)
            continue;
        double total = term->input.sized && !one_number ? size_of(term, values) : 0;
        for (size_t j = 0; j < (one_number ? 1 : term->width); j++)
            values[j] = is_gap(term, values[j]) ? values[j] : j == 0 ? total : 0;
        if (term->censored)
            row[term->extra_place] = 0;
    }
    if (schema_has_survey(model->schema))
        memset(row + model->width - SURVEY_WIDTH, 0, SURVEY_WIDTH * sizeof *row);
}
