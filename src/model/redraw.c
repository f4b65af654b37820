#include "model/redraw.h"

#include <math.h>
#include <string.h>

#include "model/family.h"

enum { MOST_ATTEMPTS = 100000 };

/* The trials or exposure among a term's values. */
static double size_of(const Term *term, const double *values) {
    if (input_is_one_number(&term->input))
        return input_width(&term->input, 1) > 1 ? values[1] : 1;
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
    const double *old = like + term->place;
    double *values = row + term->place;
    if (input_is_missing(&term->input, old, term->width) ||
        input_is_empty(&term->input, old, term->width))
        return;
    sampler_draw_term(sampler, term, k, size_of(term, old), random, row);
    for (size_t j = 0; j < term->width; j++)
        values[j] = is_gap(term, old[j]) ? old[j] : values[j];
    if (term->censored)
        row[term->extra_place] = values[0];
}

size_t redraw_row(const Sampler *sampler, size_t k, const double *like, Random *random,
                  double *row) {
    const Model *model = sampler->prepared.model;
    const Schema *schema = model->schema;
    memcpy(row, like, model->width * sizeof *row);
    for (size_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        size_t source = k == ANY_COMPONENT ? sampler_choose(sampler, like, random) : k;
        for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
            if (term_covers(term, source))
                redraw_term(sampler, term, source, like, random, row);
        if (!schema->truncated || (row[0] >= schema->seen.low && row[0] <= schema->seen.high))
            return source;
    }
    return NO_DRAW;
}

/* Where some part has trials, the size is theirs and no exposure. */
void redraw_blank_row(const Model *model, double size, double *row) {
    bool trials = formula_is_sized(&model->formula);
    memset(row, 0, model->width * sizeof *row);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (term->input.sized || term->input.exposure)
            row[term->place + input_is_one_number(&term->input)] =
                trials && !term->input.sized ? 1 : size;
}

bool redraw_fill_gaps(const Model *model, double size, double *row) {
    const double *covariates = row + model_design_place(model, DESIGN_CENTRE);
    bool known = true;
    for (size_t j = 0; j < schema_covariate_count(model->schema); j++)
        known &= !isnan(covariates[j]);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        double *values = row + term->place;
        bool one_number = input_is_one_number(&term->input);
        double own = term->input.sized && !one_number && size > 0 ? size : size_of(term, values);
        known &= !isnan(own);
        memset(values, 0, (one_number ? 1 : term->width) * sizeof *values);
        values[0] = term->input.sized && !one_number ? own : 0;
    }
    return known;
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
