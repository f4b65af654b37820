#include "family/shared/working.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "family/shared/spread.h"
#include "model/univariate.h"

static const double NARROW = 1e-4;  /* too narrow to believe of a component with few rows */
static const double FARTHEST = 330; /* a logarithm whose number can still be squared */
static const double PRIOR_SHARE = 0.1;
static const double DIFFERENCE = 1e-5;

static size_t count_slopes(const Term *term) {
    return term->design ? term->design->count : 0;
}

static const Working *working_of(const EncodedTerm *encoded) {
    return encoded->own;
}

void working_typical_row(const Term *term, const double *row, double typical[2]) {
    const InputShape *input = &term->family->input;
    typical[0] = row[0];
    typical[1] = input->angle ? term->period : term_size_of(term, row);
    if (!term_is_interval(term, row))
        return;
    double lower = fmax(row[0], input->support == SUPPORT_REAL ? -INFINITY : 0);
    double upper = fmin(term_upper(term, row), input->kind == INPUT_TRIALS      ? typical[1]
                                               : input->support == SUPPORT_UNIT ? 1
                                                                                : INFINITY);
    double middle = isinf(upper) ? lower : isinf(lower) ? upper : lower / 2 + upper / 2;
    typical[0] = input->whole ? floor(middle) : middle;
    if (!isfinite(typical[0]) || !support_holds(input->support, typical[0]))
        typical[0] = input->whole ? 0 : 0.5;
}

static double working_value(const Term *term, const double *typical) {
    return term->family->univariate->working ? term->family->univariate->working(typical) : 0;
}

static double mended(const Working *working, const Term *term, double value) {
    if (term->family->input.angle)
        return working->origin + remainder(value - working->origin, 2 * M_PI);
    return value < INFINITY ? value : working->highest + M_LN2;
}

/* Fills `values`, and finds what mended() needs. */
static void survey(const EncodedTerm *encoded, Working *working, double *values) {
    const Term *term = encoded->term;
    double sines = 0, cosines = 0, highest = -INFINITY;
    for (size_t row = 0; row < encoded->data->rows; row++) {
        double freq = dataset_freq(encoded->data, row);
        double typical[2];
        working_typical_row(term, dataset_row(encoded->data, row), typical);
        double value = values[row] = working_value(term, typical);
        working->average += freq / encoded->total * typical[0];
        highest = value > highest && value < INFINITY ? value : highest;
        if (term->family->input.angle) {
            sines += freq * sin(value);
            cosines += freq * cos(value);
        }
    }
    working->origin = atan2(sines, cosines);
    working->highest = isfinite(highest) ? highest : 0;
    for (size_t row = 0; row < encoded->data->rows; row++)
        values[row] = mended(working, term, values[row]);
}

static double residual_of(const EncodedTerm *encoded, const double *row) {
    const Term *term = encoded->term;
    const double *line = working_of(encoded)->line;
    double typical[2];
    working_typical_row(term, row, typical);
    double residual = mended(working_of(encoded), term, working_value(term, typical)) - line[0];
    for (size_t j = 0; j < count_slopes(term); j++)
        residual -= line[1 + j] * (term_covariates(term, row)[j] - term->design->means[j]);
    return residual;
}

/* The weighted cross products of 1, the centred covariates and the centred working value. */
static double *cross_products(const EncodedTerm *encoded, const Dataset *values, double mean) {
    const Term *term = encoded->term;
    size_t n = count_slopes(term) + 2;
    double *products = NEW(double, (n + 1) * n);
    double *x = products + n * n;
    x[0] = 1;
    for (size_t row = 0; row < values->rows; row++) {
        for (size_t j = 0; j + 2 < n; j++)
            x[1 + j] =
                term_covariates(term, dataset_row(encoded->data, row))[j] - term->design->means[j];
        x[n - 1] = values->values[row] - mean;
        for (size_t i = 0; i < n; i++)
            vector_add(products + i * n, dataset_freq(values, row) * x[i], x, i + 1);
    }
    matrix_mirror(products, n);
    return products;
}

/* A link rounds the centre, and the floor on a spread must stay well above that. */
static double least_unit(const Term *term, double predictor) {
    Link link = term->family->univariate->link;
    double size = 1 + fabs(predictor) + (link == LINK_LOGIT ? exp(predictor) : 0);
    return link == LINK_IDENTITY ? 0 : 64 * DBL_EPSILON * size / sqrt(SPREAD_FLOOR);
}

Working *working_new(const EncodedTerm *encoded) {
    const Dataset *data = encoded->data;
    size_t p = 1 + count_slopes(encoded->term);
    Working *working = memory_zeroed(1, sizeof(Working) + p * sizeof(double));
    Dataset values = {
        .rows = data->rows, .width = 1, .values = NEW(double, data->rows), .freq = data->freq};
    survey(encoded, working, values.values);
    Scale *scale = scales_new(&values, encoded->total);
    double *products = cross_products(encoded, &values, scale->mean);
    working->scale = *scale;
    working->scale.unit = fmax(scale->unit, least_unit(encoded->term, scale->mean));
    matrix_sweep(products, p + 1, p);
    memcpy(working->line, products + p * (p + 1), p * sizeof(double));
    working->line[0] += scale->mean;
    working->residual_variance = products[p * (p + 1) + p] / encoded->total;
    free(products);
    free(scale);
    free(values.values);
    return working;
}

/* How the row pulls on the line: rows of one component pull alike, even where the lines cross. */
void working_locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    const Term *term = encoded->term;
    coordinates[0] = residual_of(encoded, row);
    for (size_t j = 0; j < count_slopes(term); j++)
        coordinates[1 + j] = coordinates[0] *
                             (term_covariates(term, row)[j] - term->design->means[j]) /
                             term->design->deviations[j] / sqrt((double)count_slopes(term));
}

static double floor_at(const EncodedTerm *encoded, double level) {
    double unit = working_of(encoded)->scale.unit;
    return fmax(level * unit * unit, 1e-307);
}

/* The mean logarithm or logit of very skewed values lies far from that of their mean. */
static double typical_centre(const Term *term, const Working *working) {
    const Univariate *univariate = term->family->univariate;
    if (term->family->input.angle)
        return working->line[0] / (2 * M_PI) * term->period;
    bool is_mean = !univariate->mean && !term->family->input.whole && !term->design;
    return is_mean ? working->average : link_invert(univariate->link, working->line[0]);
}

void working_guess(const EncodedTerm *encoded, double *params) {
    const Term *term = encoded->term;
    const Univariate *univariate = term->family->univariate;
    const Working *working = working_of(encoded);
    size_t slopes = count_slopes(term);
    double centre = typical_centre(term, working);
    if (!family_has_centre(term->family))
        return;
    memcpy(params + 1, working->line + 1, slopes * sizeof(double));
    params[0] = term->design
                    ? working->line[0] - vector_dot(params + 1, term->design->means, slopes)
                    : centre;
    if (univariate->guess)
        univariate->guess(centre, fmax(working->residual_variance, floor_at(encoded, SPREAD_FLOOR)),
                          params + 1 + slopes);
}

bool working_check(const EncodedTerm *encoded, Error *error) {
    const Working *working = working_of(encoded);
    const Univariate *univariate = encoded->term->family->univariate;
    if (univariate->check && !univariate->check(encoded, error))
        return false;
    if (univariate->link != LINK_IDENTITY && fabs(working->scale.mean) > FARTHEST)
        return error_set(error, "the values are too %s to compute with; rescale them",
                         working->average < 1 ? "small" : "large");
    return (working->scale.variance < 1e150 && working->scale.unit > 1e-70) ||
           error_set(error, "the variance of the data is too %s to compute; rescale it",
                     working->scale.variance < 1 ? "small" : "large");
}

/* INFINITY unless the spread is free. */
static double variance_of(const Term *term, const double *params) {
    double local[MAX_UNIVARIATE_PARAMS];
    if (!term->family->univariate->variance)
        return INFINITY;
    univariate_at(term, params, NULL, local);
    return term->family->univariate->variance(local[0], local + 1);
}

/* A family whose centre is also its spread has a guard of its own, which serves here too. */
static const Steps *own_guard(const Term *term) {
    return !term->family->univariate->variance && term->family->steps.constrain
               ? &term->family->steps
               : NULL;
}

/* The parameter that follows the centre is the spread. Any other, such as a tail's weight, stays.
 */
void working_constrain(const EncodedTerm *encoded, double *params, double *scratch) {
    const Term *term = encoded->term;
    double local[MAX_UNIVARIATE_PARAMS];
    if (own_guard(term))
        own_guard(term)->constrain(encoded, params, scratch);
    if (variance_of(term, params) >= floor_at(encoded, SPREAD_FLOOR))
        return;
    univariate_at(term, params, NULL, local);
    term->family->univariate->guess(local[0], floor_at(encoded, SPREAD_FLOOR), local + 1);
    params[1 + count_slopes(term)] = local[1];
}

bool working_collapsed(const EncodedTerm *encoded, const double *params, double rows,
                       double *scratch) {
    if (own_guard(encoded->term))
        return own_guard(encoded->term)->collapsed(encoded, params, rows, scratch);
    bool few = rows < 2 * ((double)count_slopes(encoded->term) + 2);
    return variance_of(encoded->term, params) < floor_at(encoded, few ? NARROW : 2 * SPREAD_FLOOR);
}

static double residual_variance(const EncodedTerm *encoded) {
    return fmax(working_of(encoded)->residual_variance, floor_at(encoded, 1e-4));
}

/* Standardised slopes that differ add their variance to the residuals of a single regression. With
 * half of it theirs, two lie this far apart. */
static double slope_range(const EncodedTerm *encoded) {
    return sqrt(2 * residual_variance(encoded));
}

double working_occam(const EncodedTerm *encoded, const Mixture *mixture, const double *rows) {
    const Term *term = encoded->term;
    size_t count = term_end(term, mixture->k) - term->first;
    if (own_guard(term))
        return own_guard(term)->occam(encoded, mixture, rows);
    if (!term->family->univariate->variance || (term->prior.given && term->prior.values[0] > 0))
        return NAN;
    double *variances = NEW(double, count);
    bool held = true;
    for (size_t k = 0; k < count; k++) {
        held &= mixture_holds(mixture, term->first + k, &term->params[1]);
        variances[k] = variance_of(term, mixture_params(mixture, term->first + k, term));
    }
    Spreads spreads = {.k = count,
                       .columns = 1,
                       .locations = 1 + (double)count_slopes(term),
                       .log_slope_volume = (double)count_slopes(term) * log(slope_range(encoded)),
                       .scales = &working_of(encoded)->scale,
                       .rows = rows + term->first,
                       .variances = variances};
    double factor = held ? NAN : spreads_occam(&spreads);
    free(variances);
    return factor;
}

double working_prior_variance(const EncodedTerm *encoded) {
    return PRIOR_SHARE * residual_variance(encoded);
}

/* The normal log density of the prior's rows. */
static double prior_at(const EncodedTerm *encoded, const double *params) {
    double variance = variance_of(encoded->term, params);
    double scatter = working_prior_variance(encoded);
    return -encoded->term->prior.values[0] / 2 * (log(2 * M_PI * variance) + scatter / variance);
}

double working_log_prior(const EncodedTerm *encoded, const double *params, const uint8_t *freedom,
                         double *slopes, double *scratch) {
    (void)freedom;
    const Term *term = encoded->term;
    double *moved = memcpy(scratch, params, term->size * sizeof(double));
    for (size_t i = 0; i < term->size; moved[i] = params[i], i++) {
        double step = DIFFERENCE * (params[i] != 0 ? fabs(params[i]) : DIFFERENCE);
        moved[i] = params[i] + step;
        double ahead = prior_at(encoded, moved);
        moved[i] = params[i] - step;
        double slope = (ahead - prior_at(encoded, moved)) / (2 * step);
        slopes[i] += isfinite(slope) ? slope : 0;
    }
    return prior_at(encoded, params);
}
