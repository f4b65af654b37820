#include "family/shared/covariance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "family/shared/axes.h"
#include "family/shared/spread.h"

static const double FLOOR = SPREAD_FLOOR;
static const double NARROW = 1e-4; /* too narrow to believe of a component with few rows */
static const double PRIOR_SHARE = 0.1;

static size_t columns_of(const Param *cov) {
    return cov->term->n_columns;
}

/* Where it is among its term's parameters. */
static size_t place_of(const Param *cov) {
    return cov->offset - cov->term->offset;
}

/* Where column j's variance is within it. */
static size_t variance_at(const Param *cov, size_t j) {
    return param_matrix_slot(cov, j, j) - cov->offset;
}

double covariance_cost(const Param *cov) {
    double d = (double)columns_of(cov);
    if (!covariance_is_matrix(cov))
        return (cov->manifold ? 3000 : 1000) * d;
    return 20000 + d * d * (cov->manifold ? 5000 + 1000 * d : 100 * d);
}

double covariance_element(const Param *cov, const double *params, size_t i, size_t j) {
    size_t slot = param_matrix_slot(cov, i, j);
    return slot == NO_SLOT ? 0 : params[slot - cov->term->offset];
}

double covariance_factor(const Param *cov, const double *params, double *factor) {
    size_t d = columns_of(cov);
    const double *values = params + place_of(cov);
    double offset = -(double)d * log(M_PI) / 2;
    if (covariance_is_matrix(cov)) {
        for (size_t i = 0; i < d * d; i++)
            factor[i] = 2 * values[i];
        offset = matrix_cholesky(factor, d) ? offset : LOG_ZERO;
        matrix_invert_lower(factor, d);
        for (size_t j = 0; j < d; j++)
            offset += log(factor[j * (d + 1)]);
    } else {
        for (size_t j = 0; j < d; j++) {
            factor[j] = 0.5 / values[variance_at(cov, j)];
            offset += log(factor[j]) / 2;
        }
    }
    return isfinite(offset) ? offset : LOG_ZERO;
}

void covariance_take_root(const Param *cov, double *params) {
    double *values = params + place_of(cov);
    if (covariance_is_matrix(cov))
        matrix_cholesky(values, columns_of(cov));
    else
        for (size_t i = 0; i < cov->size; i++)
            values[i] = sqrt(values[i]);
}

void covariance_correlate(const Param *cov, const double *params, double *values) {
    size_t d = columns_of(cov);
    const double *root = params + place_of(cov);
    for (size_t j = d; j-- > 0;)
        values[j] = covariance_is_matrix(cov) ? vector_dot(root + j * d, values, j + 1)
                                              : root[variance_at(cov, j)] * values[j];
}

/* They are (P S P - rows P) / 2, where P is the inverse covariance and S the scatter. */
double covariance_add_slopes(const Param *cov, const double *factor, double *scatter, double rows,
                             double *slopes) {
    size_t d = columns_of(cov);
    double trace = 0;
    slopes += place_of(cov);
    if (!covariance_is_matrix(cov)) {
        for (size_t j = 0; j < d; j++) {
            trace += factor[j] * scatter[j];
            slopes[variance_at(cov, j)] += factor[j] * (2 * factor[j] * scatter[j] - rows);
        }
        return trace;
    }
    matrix_mirror(scatter, d);
    matrix_sandwich(scatter, factor, d, false);
    for (size_t j = 0; j < d; j++) {
        trace += scatter[j * (d + 1)];
        scatter[j * (d + 1)] -= rows / 2;
    }
    matrix_sandwich(scatter, factor, d, true);
    vector_add(slopes, 2, scatter, d * d);
    return trace;
}

/* ---- The floor */

bool covariance_check(Covariance cov, Error *error) {
    for (size_t j = 0; j < columns_of(cov.param); j++) {
        const Scale *scale = &cov.scales[j];
        if (!(scale->variance * fmax(cov.encoded->total, 1) < 1e306 && scale->unit > 1e-152))
            return error_set(error, "the variance of column '%s' is too %s to compute; rescale it",
                             cov.param->term->columns[j], scale->variance < 1 ? "small" : "large");
    }
    return true;
}

/* The unit of a column's floor. A very wide component gets a larger one, or rounding in its large
 * eigenvalues would swamp the floor of its small ones. */
static double floor_unit(Covariance cov, const double *values, size_t j) {
    return fmax(cov.scales[j].unit, 1e-2 * sqrt(fmax(values[variance_at(cov.param, j)], 0)));
}

/* Spherical components have one variance, so the finest column sets their floor. */
static double variance_floor(Covariance cov, size_t i, double level) {
    double unit = cov.scales[i].unit;
    for (size_t j = cov.param->size; j < columns_of(cov.param); j++)
        unit = fmin(unit, cov.scales[j].unit);
    return fmax(level * unit * unit, 1e-307);
}

/* Whether some eigenvalue is below `level`. */
static bool is_narrower(Covariance cov, const double *values, double level, double *scratch) {
    size_t d = columns_of(cov.param);
    if (!covariance_is_matrix(cov.param)) {
        for (size_t i = 0; i < cov.param->size; i++)
            if (values[i] < variance_floor(cov, i, level))
                return true;
        return false;
    }
    memcpy(scratch, values, d * d * sizeof(double));
    for (size_t j = 0; j < d; j++)
        scratch[j * (d + 1)] -= level * floor_unit(cov, values, j) * floor_unit(cov, values, j);
    return !matrix_cholesky(scratch, d);
}

/* The spectrum is shifted up by the floor, as GSL never returns from a matrix that underflows. */
static void raise_eigenvalues(Covariance cov, double *matrix, double *scratch) {
    size_t d = columns_of(cov.param);
    double *vectors = scratch;
    double *values = vectors + d * d;
    double *units = values + d;
    for (size_t j = 0; j < d; j++)
        units[j] = floor_unit(cov, matrix, j);
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < d; j++)
            if (!isfinite(vectors[i * d + j] = matrix[i * d + j] / units[i] / units[j]))
                return;
    for (size_t j = 0; j < d; j++)
        vectors[j * (d + 1)] += FLOOR;
    matrix_eigen(vectors, d, values);
    for (size_t e = 0; e < d && values[e] < 2 * FLOOR; e++) {
        double *vector = vectors + e * d;
        for (size_t j = 0; j < d; j++)
            vector[j] *= units[j] * sqrt(2 * FLOOR - values[e]);
        for (size_t j = 0; j < d; j++)
            vector_add(matrix + j * d, vector[j], vector, d);
    }
}

static void raise_to_floor(Covariance cov, double *values, double *scratch) {
    if (!covariance_is_matrix(cov.param))
        for (size_t i = 0; i < cov.param->size; i++)
            values[i] = fmax(values[i], variance_floor(cov, i, FLOOR));
    else if (is_narrower(cov, values, FLOOR, scratch))
        raise_eigenvalues(cov, values, scratch);
}

/* One component cannot move without leaving a manifold. There, the M-step alone applies the floor.
 */
void covariance_constrain(Covariance cov, double *params, double *scratch) {
    if (!cov.param->manifold)
        raise_to_floor(cov, params + place_of(cov.param), scratch);
}

static bool is_few(Covariance cov, double rows) {
    return rows < 2 * ((double)columns_of(cov.param) + 1) && !cov.param->shared;
}

/* Where a component ends when its own estimate is on the floor. A volume in common makes up for
 * that axis by stretching all of them, and a shape in common pulls it some way up. */
static double collapsed_level(const Param *cov) {
    if (cov->manifold && !covariance_has(cov, SHAPE_VARIES))
        return 1000 * FLOOR;
    bool stretched = cov->manifold && !covariance_has(cov, VOLUME_VARIES);
    return 2 * (stretched ? pow(FLOOR, 1 - 1 / (double)columns_of(cov)) : FLOOR);
}

bool covariance_collapsed(Covariance cov, const double *params, double rows, double *scratch) {
    return is_narrower(cov, params + place_of(cov.param),
                       is_few(cov, rows) ? NARROW : collapsed_level(cov.param), scratch);
}

/* ---- The prior, and the evidence */

static double prior_rows(Covariance cov) {
    const Prior *prior = &cov.param->term->prior;
    return prior->given ? prior->values[0] : 0;
}

static double prior_variance(Covariance cov, size_t j) {
    const Scale *scale = &cov.scales[j];
    return PRIOR_SHARE * fmax(scale->variance, scale->unit * scale->unit);
}

static void add_prior_scatter(Covariance cov, double *sum) {
    size_t d = columns_of(cov.param);
    for (size_t j = 0; j < d; j++)
        sum[covariance_is_matrix(cov.param) ? j * (d + 1) : j] +=
            prior_rows(cov) * prior_variance(cov, j);
}

static double *blank_scatter(Covariance cov, double *room) {
    return memset(room, 0, covariance_scatter_size(cov.param) * sizeof(double));
}

/* The log density of the prior's rows. */
double covariance_log_prior(Covariance cov, const double *params, double *slopes, double *scratch) {
    double *scatter = blank_scatter(cov, scratch + covariance_scatter_size(cov.param));
    double offset = covariance_factor(cov.param, params, scratch);
    add_prior_scatter(cov, scatter);
    return prior_rows(cov) * offset -
           covariance_add_slopes(cov.param, scratch, scatter, prior_rows(cov), slopes);
}

void covariance_guess(Covariance cov, double *params) {
    for (size_t j = 0; j < columns_of(cov.param); j++)
        params[place_of(cov.param) + variance_at(cov.param, j)] = prior_variance(cov, j);
}

/* Where all have one volume, a component with enough rows gains nothing spurious from a shape or
 * orientation of its own. It is judged by their mean, at that volume, and pays for its own as in
 * BIC. Returns that charge. */
static double pool_sound_shapes(Covariance cov, const Mixture *mixture, const double *rows,
                                double *variances) {
    const Term *term = cov.param->term;
    size_t size = cov.param->size;
    size_t count = term_end(term, mixture->k) - term->first;
    double *pooled = NEW(double, term->size + covariance_scratch_size(cov.param));
    double *scratch = pooled + term->size;
    for (size_t k = 0; k < count; k++)
        vector_add(pooled + place_of(cov.param), rows[k], variances + k * size, size);
    double excess =
        covariance_factor(cov.param, pooled, scratch) -
        covariance_factor(cov.param, mixture_params(mixture, term->first, term), scratch);
    double charge = 0;
    for (size_t k = 0; k < count; k++) {
        if (is_few(cov, rows[k]) ||
            covariance_collapsed(cov, mixture_params(mixture, term->first + k, term), rows[k],
                                 scratch))
            continue;
        for (size_t i = 0; i < size; i++)
            variances[k * size + i] =
                exp(2 * excess / (double)term->n_columns) * pooled[place_of(cov.param) + i];
        charge +=
            (double)mixture_free_in_block(mixture, term->first + k, cov.param) * log(rows[k]) / 2;
    }
    free(pooled);
    return charge * (1 - 1 / (double)count);
}

double covariance_occam(Covariance cov, const Mixture *mixture, const double *rows) {
    const Term *term = cov.param->term;
    size_t size = covariance_scatter_size(cov.param);
    size_t count = term_end(term, mixture->k) - term->first;
    double *variances = NEW(double, count *size);
    bool held = true;
    for (size_t k = 0; k < count; k++) {
        const double *values = mixture_component(mixture, term->first + k) + cov.param->offset;
        held &= mixture_holds(mixture, term->first + k, cov.param);
        for (size_t i = 0; i < size; i++)
            variances[k * size + i] = values[i % cov.param->size];
    }
    bool one_volume = cov.param->manifold && !covariance_has(cov.param, VOLUME_VARIES);
    double charge = one_volume ? pool_sound_shapes(cov, mixture, rows + term->first, variances) : 0;
    Spreads spreads = {count,
                       term->n_columns,
                       covariance_is_matrix(cov.param),
                       1,
                       cov.scales,
                       rows + term->first,
                       variances,
                       0};
    double factor = held || prior_rows(cov) > 0 ? NAN : spreads_occam(&spreads) - charge;
    free(variances);
    return factor;
}

/* ---- The M-step */

/* Writes the one covariance that suits `count` components best, unless they have no rows, and
 * returns their rows. */
static double estimate(Covariance cov, const Update *updates, size_t count, double *values) {
    size_t d = columns_of(cov.param);
    size_t size = cov.param->size;
    double *sum = blank_scatter(cov, updates->statistics.scratch);
    double rows = 0;
    for (const Update *update = updates; update < updates + count; update++) {
        cov.add_scatter(cov.encoded, update, sum);
        add_prior_scatter(cov, sum);
        rows += update->statistics.rows + prior_rows(cov);
    }
    if (!(rows > 0))
        return 0;
    for (size_t j = size; j < d; j++)
        sum[0] += sum[j];
    for (size_t i = 0; i < size; i++)
        values[i] = sum[i] / (size < d ? rows * (double)d : rows);
    if (covariance_is_matrix(cov.param))
        matrix_mirror(values, d);
    raise_to_floor(cov, values, updates->statistics.scratch);
    return rows;
}

static bool is_held(Covariance cov, const Update *update) {
    return update_holds(update, (size_t)(cov.param - cov.param->term->params));
}

void covariance_maximise(Covariance cov, const Update *update) {
    if (!is_held(cov, update))
        estimate(cov, update, 1, update->params + place_of(cov.param));
}

/* Only the matrices are kept, so the climb begins by finding their axes again. A component without
 * rows asks to stay as it is. */
static void estimate_jointly(Covariance cov, const Update *updates, size_t count) {
    size_t place = place_of(cov.param);
    size_t size = cov.param->size;
    double *room = NEW(double, axes_room(cov.param, count));
    Axes axes = axes_at(cov.param, count, room);
    for (size_t k = 0; k < count; k++) {
        memcpy(axes.targets + k * size, updates[k].params + place, size * sizeof(double));
        axes.rows[k] = fmax(updates[k].statistics.rows + prior_rows(cov), AXES_LEAST_ROWS);
    }
    axes_fit(&axes);
    for (size_t k = 0; k < count; k++)
        if (estimate(cov, &updates[k], 1, axes.targets + k * size) == 0)
            memcpy(axes.targets + k * size, updates[k].params + place, size * sizeof(double));
    axes_refit(&axes);
    for (size_t k = 0; k < count; k++)
        axes_compose(&axes, k, updates[k].params + place);
    free(room);
}

void covariance_pool(Covariance cov, const Update *updates, size_t count) {
    size_t place = place_of(cov.param);
    if (cov.param->manifold && !is_held(cov, updates))
        estimate_jointly(cov, updates, count);
    if (!cov.param->shared || is_held(cov, updates))
        return;
    estimate(cov, updates, count, updates->params + place);
    for (size_t k = 1; k < count; k++)
        memcpy(updates[k].params + place, updates->params + place,
               cov.param->size * sizeof(double));
}
