#include "model/fitted.h"

#include "model/univariate.h"

size_t fitted_count(const Model *model) {
    size_t count = 0;
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        if (!term_univariate(term) || term->input.angle ||
            schema_covariate_count(model->schema) == 0)
            return 0;
        count += term->onward;
    }
    return count;
}

const Term *fitted_term(const Model *model, size_t i) {
    const Term *term = model->terms;
    while (!term->onward || i-- > 0)
        term++;
    return term;
}

double fitted_mean(const Mixture *mixture, size_t i, const double *weights, const double *row) {
    const Model *model = mixture->model;
    size_t place = fitted_term(model, i)->place;
    const double *covariates = row + model_design_place(model, DESIGN_CENTRE);
    double mean = 0;
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        for (size_t k = term->first; term->place == place && k < term_end(term, mixture->k); k++) {
            double local[MAX_UNIVARIATE_PARAMS] = {0};
            univariate_at(term, mixture_params(mixture, k, term), covariates, local);
            if (weights[k] != 0)
                mean += weights[k] * univariate_mean(term, local, term_size_of(term, row + place));
        }
    return mean;
}
