#include "model/correlation.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "base/memory.h"

/* An element below a diagonal. Its places are among all of a mixture's values. */
typedef struct {
    size_t lower, upper; /* itself, and its mirror image */
    size_t row, column;  /* the diagonal elements of its row and of its column */
    double scale;        /* what it is divided by to give the correlation */
} Element;

typedef void Visitor(void *context, const Mixture *mixture, Element element);

static void visit_matrix(const Mixture *mixture, size_t first, size_t d, Visitor *visit,
                         void *context) {
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < i; j++) {
            size_t row = first + i * (d + 1);
            size_t column = first + j * (d + 1);
            visit(context, mixture,
                  (Element){first + i * d + j, first + j * d + i, row, column,
                            sqrt(mixture->values[row]) * sqrt(mixture->values[column])});
        }
}

static void visit_elements(const Mixture *mixture, Visitor *visit, void *context) {
    const Model *model = mixture->model;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        for (size_t k = 0; param->domain == DOMAIN_DEFINITE && k < mixture->k; k++)
            if (term_covers(param->term, k))
                visit_matrix(mixture, k * model->size + param->offset, param->term->n_columns,
                             visit, context);
}

static void put_rate(void *context, const Mixture *mixture, Element at) {
    double *rates = context;
    const double *values = mixture->values;
    double stretch = rates[at.row] / values[at.row] + rates[at.column] / values[at.column];
    rates[at.lower] = (rates[at.upper] - values[at.upper] * stretch / 2) / at.scale;
}

void correlations_put_rates(const Mixture *mixture, double *rates) {
    visit_elements(mixture, put_rate, rates);
}

static void put_value(void *context, const Mixture *mixture, Element at) {
    double *values = context;
    (void)mixture;
    values[at.lower] = values[at.upper] / at.scale;
}

void correlations_put_values(const Mixture *mixture, double *values) {
    visit_elements(mixture, put_value, values);
}

static void take(void *context, const Mixture *mixture, Element at) {
    Result *result = context;
    double *const from[] = {result->se, result->lower, result->upper};
    double *const to[] = {result->correlations.se, result->correlations.lower,
                          result->correlations.upper};
    (void)mixture;
    for (size_t i = 0; i < LENGTH(from); i++) {
        to[i][at.upper] = from[i][at.lower];
        from[i][at.lower] = from[i][at.upper];
    }
}

void correlations_take_intervals(Result *result) {
    size_t count = result->mixture.k * result->mixture.model->size;
    result->correlations.se = NEW(double, count);
    result->correlations.lower = NEW(double, count);
    result->correlations.upper = NEW(double, count);
    visit_elements(&result->mixture, take, result);
}

static void put_interval(void *context, const Mixture *mixture, Element at) {
    Result *result = context;
    double r = mixture->values[at.upper] / at.scale;
    double reach = gsl_cdf_ugaussian_Pinv(0.975) * result->se[at.lower] / (1 - r * r);
    result->lower[at.lower] = tanh(atanh(r) - reach);
    result->upper[at.lower] = tanh(atanh(r) + reach);
}

void correlations_take_errors(Result *result) {
    visit_elements(&result->mixture, put_interval, result);
    correlations_take_intervals(result);
}
