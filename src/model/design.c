#include "model/design.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/text.h"

const char *const DESIGN_NAMES[N_DESIGNS] = {
    [DESIGN_CENTRE] = "covariates", [DESIGN_WEIGHTS] = "weight_covariates"};

const char *const COEFFICIENT_NAMES[N_DESIGNS] = {
    [DESIGN_CENTRE] = "coef", [DESIGN_WEIGHTS] = "weight_coef"};

char *regressor_level_name(const Regressor *factor, size_t level) {
    return memory_format("%s=%s", factor->name, factor->levels.text[level]);
}

Regressor *design_add(Design *design, const char *name, bool factor) {
    design->regressors =
        memory_resize(design->regressors, design->n_regressors + 1, sizeof(Regressor));
    Regressor *added = &design->regressors[design->n_regressors++];
    *added = (Regressor){memory_string(name), .factor = factor};
    return added;
}

const Regressor *design_find(const Design *design, const char *name) {
    const Regressor *found = NULL;
    for (size_t i = 0; i < design->n_regressors; i++)
        if ((found ? strcmp : strcasecmp)(design->regressors[i].name, name) == 0)
            found = &design->regressors[i];
    return found;
}

static bool check_regressor(const Regressor *regressor, Error *error) {
    Excerpt name = text_excerpt(span_of(regressor->name));
    if (regressor_width(regressor) == 0)
        return error_set(error, "the covariate %s does not have two levels; leave it out",
                         name.text);
    return regressor->first + regressor_width(regressor) <= MAX_COVARIATES ||
           error_set(error,
                     "with %s, the covariates are past the limit of %d, in which each level of a "
                     "factor counts",
                     name.text, MAX_COVARIATES);
}

static bool check_names(const Design *design, Error *error) {
    Names seen = {0};
    size_t j = 0;
    names_add(&seen, "intercept", strlen("intercept"));
    while (j < design->count && names_add(&seen, design->names[j], strlen(design->names[j])) > j)
        j++;
    names_free(&seen);
    return j == design->count ||
           error_set(error, "two coefficients would be called %s; leave one out, or rename it",
                     text_excerpt(span_of(design->names[j])).text);
}

bool design_complete(Design *design, Error *error) {
    for (size_t i = 0; i < design->n_regressors; i++) {
        Regressor *regressor = &design->regressors[i];
        regressor->first = design->count;
        if (!check_regressor(regressor, error))
            return false;
        design->names = memory_resize(design->names, design->count + regressor_width(regressor),
                                      sizeof(char *));
        for (size_t level = 1; level <= regressor_width(regressor); level++)
            design->names[design->count++] = regressor->factor
                                                 ? regressor_level_name(regressor, level)
                                                 : memory_string(regressor->name);
    }
    design->means = NEW(double, design->count);
    design->deviations = NEW(double, design->count);
    for (size_t j = 0; j < design->count; j++)
        design->deviations[j] = 1;
    return check_names(design, error);
}

void design_expand(const Design *design, const double *cells, double *covariates) {
    for (size_t i = 0; i < design->n_regressors; i++) {
        const Regressor *regressor = &design->regressors[i];
        if (!regressor->factor)
            *covariates++ = cells[i];
        for (size_t level = 1; level < regressor->levels.count; level++)
            *covariates++ = cells[i] >= 0 ? (double)(cells[i] == (double)level) : NAN;
    }
}

/* Sums are taken about the first row, so that a constant has exactly its own mean. */
void design_measure(Design *design, const Dataset *data, size_t place) {
    if (data->rows == 0 || design->count == 0)
        return;
    double *sums = memset(design->means, 0, design->count * sizeof(double));
    double *squares = memset(design->deviations, 0, design->count * sizeof(double));
    const double *first = data->values + place;
    double total = dataset_total(data);
    for (size_t row = 0; row < data->rows; row++)
        for (size_t j = 0; j < design->count; j++)
            sums[j] += dataset_freq(data, row) * (dataset_row(data, row)[place + j] - first[j]);
    for (size_t j = 0; j < design->count; j++)
        design->means[j] = first[j] + sums[j] / total;
    for (size_t row = 0; row < data->rows; row++)
        for (size_t j = 0; j < design->count; j++) {
            double centred = dataset_row(data, row)[place + j] - design->means[j];
            squares[j] += dataset_freq(data, row) * centred * centred;
        }
    for (size_t j = 0; j < design->count; j++)
        design->deviations[j] = squares[j] > 0 ? sqrt(squares[j] / total) : 1;
}

double *design_cross_products(const Design *design, const Dataset *data, size_t place) {
    size_t n = design->count;
    double *products = NEW(double, (n + 1) * n);
    double *x = products + n * n;
    for (size_t row = 0; row < data->rows; row++)
        for (size_t i = 0; i < n; i++) {
            x[i] = (dataset_row(data, row)[place + i] - design->means[i]) / design->deviations[i];
            vector_add(products + i * n, dataset_freq(data, row) * x[i], x, i + 1);
        }
    matrix_mirror(products, n);
    return products;
}

bool regressor_has_level(const Regressor *factor, size_t level, const Dataset *data, size_t place) {
    for (size_t row = 0; row < data->rows; row++) {
        const double *indicators = dataset_row(data, row) + place + factor->first;
        size_t own = regressor_width(factor);
        while (level == 0 && own > 0 && indicators[own - 1] == 0)
            own--;
        if (level == 0 ? own == 0 : indicators[level - 1] != 0)
            return true;
    }
    return false;
}

void design_free(Design *design) {
    for (size_t j = 0; j < design->count; j++)
        free(design->names[j]);
    for (size_t i = 0; i < design->n_regressors; i++) {
        free(design->regressors[i].name);
        names_free(&design->regressors[i].levels);
    }
    free(design->regressors);
    free(design->names);
    free(design->means);
    free(design->deviations);
}
