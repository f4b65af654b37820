#include "model/param.h"

#include <math.h>

#include "model/family.h"

const char *domain_demand(Domain domain, double value) {
    if (domain == DOMAIN_WEIGHT || domain == DOMAIN_UNIT || domain == DOMAIN_SIMPLEX)
        return value >= 0 && value <= 1 ? NULL : "from 0 to 1";
    if (domain == DOMAIN_NONNEGATIVE)
        return value >= 0 ? NULL : "0 or more";
    return domain != DOMAIN_POSITIVE || value > 0 ? NULL : "above 0";
}

/* A whole number comes back as it was given. */
double param_shown(const Param *param, double value) {
    if (!param->reciprocal)
        return value;
    return 1 / round(1 / value) == value ? round(1 / value) : 1 / value;
}

size_t param_count(const Param *param) {
    if (param->extent == EXTENT_SCALAR || param->extent == EXTENT_IDENTITY)
        return 1;
    if (param->extent == EXTENT_DESIGN)
        return 1 + param->design->count;
    size_t count = 0;
    for (size_t span = 0; span < param_spans(param); span++)
        count += param_span_size(param, span);
    return param->extent == EXTENT_MATRIX ? count * count : count;
}

size_t param_matrix_slot(const Param *param, size_t i, size_t j) {
    if (param->extent == EXTENT_MATRIX)
        return param->offset + i * param->term->n_columns + j;
    if (i != j)
        return NO_SLOT;
    return param->offset + (param->extent == EXTENT_DIAGONAL ? i : 0);
}

size_t param_mirror(const Param *param, size_t slot) {
    if (param->domain != DOMAIN_DEFINITE)
        return slot;
    size_t d = param->term->n_columns;
    return param_matrix_slot(param, (slot - param->offset) % d, (slot - param->offset) / d);
}

size_t param_spans(const Param *param) {
    return param->extent == EXTENT_LEVELS ? param->term->n_columns : 1;
}

size_t param_span_size(const Param *param, size_t span) {
    const Term *term = param->term;
    return param->extent == EXTENT_LEVELS ? term->levels[span].count : term->n_columns;
}

const char *param_coefficient_name(const Param *param, size_t i) {
    return i == 0 ? "intercept" : param->design->names[i - 1];
}

/* Only under the identity link has a predictor units. */
static double coefficient_scale(const Param *param, const double *component, size_t i) {
    const Term *term = param->term;
    double scale =
        term && term->family->spread ? term->family->spread(term, component + term->offset, 0) : 1;
    return i == 0 ? scale : scale / param->design->deviations[i - 1];
}

double param_scale(const Param *param, const double *component, size_t slot) {
    const Term *term = param->term;
    size_t i = slot - param->offset;
    if (param->extent == EXTENT_DESIGN)
        return coefficient_scale(param, component, i);
    if (param->domain == DOMAIN_REAL)
        return term->family->spread(term, component + term->offset, i);
    if (param->domain != DOMAIN_DEFINITE)
        return fabs(component[slot]);
    size_t d = term->n_columns;
    const double *matrix = component + param->offset;
    return sqrt(matrix[i / d * (d + 1)]) * sqrt(matrix[i % d * (d + 1)]);
}

double param_period(const Param *param) {
    return param->centre && param->term->family->input.angle ? param->term->period : 0;
}
