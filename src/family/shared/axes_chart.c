/* The coordinates are the log volumes, then all but the last log length of each shape, and then for
 * each frame a turn of every pair of axes, made one after another from the origin's. */
#include "family/shared/axes_chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "family/shared/axes.h"

static const double ROUNDING = 1e-10;
static const double WIDEST_TURN = 0.5; /* in radians, for a coordinate of 1 */

struct Chart {
    Axes axes;
    size_t first, stride; /* where the covariances are among a mixture's values */
    size_t volumes, shapes, pairs;
    double *origin;    /* [frames][d][d] */
    double *variances; /* [k][d], at the origin */
    double *scales;    /* [frames][pairs]: of each turn */
    double room[];
};

static size_t dimension(const Param *cov, size_t k) {
    size_t d = cov->term->n_columns;
    size_t frames = covariance_has(cov, ORIENTATION_VARIES) ? k : covariance_is_matrix(cov);
    return (covariance_has(cov, VOLUME_VARIES) ? k : 1) +
           (covariance_has(cov, SHAPE_VARIES) ? k : 1) * (d - 1) + frames * d * (d - 1) / 2;
}

static void take_targets(Chart *chart, const double *values) {
    Axes *axes = &chart->axes;
    for (size_t k = 0; k < axes->k; k++)
        memcpy(axes->targets + k * axes->size, values + chart->first + k * chart->stride,
               axes->size * sizeof(double));
}

/* The turn that changes a correlation by about 1, in the component that it changes most. */
static double turn_scale(const Axes *axes, size_t frame, size_t j, size_t i) {
    double scale = WIDEST_TURN;
    for (size_t k = frame; k < (axes->frames > 1 ? frame + 1 : axes->k); k++) {
        double ratio =
            sqrt(axes->variances[k * axes->d + i]) / sqrt(axes->variances[k * axes->d + j]);
        scale = axes->triangular ? ratio : fmin(scale, 1 / fabs(ratio - 1 / ratio));
    }
    return scale;
}

static Chart *chart_new(const Mixture *origin, const Param *cov) {
    const Term *term = cov->term;
    size_t count = term_end(term, origin->k) - term->first;
    size_t d = term->n_columns;
    size_t room = axes_room(cov, count);
    Chart *chart =
        memory_zeroed(1, sizeof(Chart) + (room + 3 * count * cov->size) * sizeof(double));
    Axes *axes = &chart->axes;
    *axes = axes_at(cov, count, chart->room);
    chart->stride = origin->model->size;
    chart->first = term->first * chart->stride + cov->offset;
    chart->volumes = axes->equal_volume ? 1 : count;
    chart->shapes = axes->equal_shape ? 1 : count;
    chart->pairs = d * (d - 1) / 2;
    chart->origin = chart->room + room;
    chart->variances = chart->origin + count * cov->size;
    chart->scales = chart->variances + count * d;
    for (size_t k = 0; k < count; k++)
        axes->rows[k] = fmax(mixture_weight(origin, term->first + k), AXES_LEAST_ROWS);
    take_targets(chart, origin->values);
    axes_fit(axes);
    return chart;
}

/* Triangular axes are turned from those of the columns, and so are their own coordinates. */
static Chart *chart_around(const Mixture *origin, const Param *cov) {
    Chart *chart = chart_new(origin, cov);
    Axes *axes = &chart->axes;
    double *scale = chart->scales;
    for (size_t frame = 0; frame < axes->frames; frame++)
        for (size_t j = 0; j < axes->d; j++)
            for (size_t i = j + 1; i < axes->d; i++)
                *scale++ = turn_scale(axes, frame, j, i);
    if (axes->triangular)
        axes_reset(axes);
    memcpy(chart->origin, axes->vectors, axes->frames * axes->size * sizeof(double));
    memcpy(chart->variances, axes->variances, axes->k * axes->d * sizeof(double));
    return chart;
}

static void write_values(const Chart *chart, double *values) {
    for (size_t k = 0; k < chart->axes.k; k++)
        axes_compose(&chart->axes, k, values + chart->first + k * chart->stride);
}

static double project(Mixture *mixture, const Param *cov) {
    Chart *chart = chart_new(mixture, cov);
    double *nearest = chart->axes.targets;
    double distance = 0;
    for (size_t k = 0; k < chart->axes.k; k++) {
        const double *component = mixture_component(mixture, cov->term->first + k);
        axes_compose(&chart->axes, k, nearest);
        for (size_t i = 0, slot = cov->offset; i < cov->size; i++, slot++)
            distance = fmax(distance,
                            fabs(nearest[i] - component[slot]) / param_scale(cov, component, slot));
    }
    if (distance > ROUNDING)
        write_values(chart, mixture->values);
    free(chart);
    return distance;
}

/* ---- Where each coordinate is */

static size_t volume_at(const Chart *chart, size_t k) {
    return k % chart->volumes;
}

static size_t shape_at(const Chart *chart, size_t k) {
    return chart->volumes + k % chart->shapes * (chart->axes.d - 1);
}

static size_t turns_at(const Chart *chart) {
    return chart->volumes + chart->shapes * (chart->axes.d - 1);
}

static Turn turn_by(const Axes *axes, size_t j, size_t i, double amount) {
    return axes->triangular ? (Turn){j, i, 1, amount} : (Turn){j, i, cos(amount), sin(amount)};
}

/* ---- Both ways */

/* Finds the turns as a QR or LU decomposition would, by clearing the triangle below the diagonal of
 * the new axes, written as columns in the coordinates of the origin's. */
static void pack_turns(const Chart *chart, size_t frame, double *u) {
    const Axes *axes = &chart->axes;
    size_t d = axes->d;
    const double *scale = chart->scales + frame * chart->pairs;
    double *change = axes->work;
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < d; j++)
            change[i * d + j] =
                vector_dot(chart->origin + (frame * d + i) * d, axes_frame(axes, frame) + j * d, d);
    for (size_t j = 0; j < d; j++)
        for (size_t i = j + 1; i < d; i++) {
            double slope = change[i * d + j] != 0 ? change[i * d + j] / change[j * (d + 1)] : 0;
            double amount = axes->triangular ? slope : atan(slope);
            axes_turn(axes, turn_by(axes, i, j, -amount), change);
            *u++ = amount / *scale++;
        }
}

static void pack(Chart *chart, const double *values, double *u) {
    Axes *axes = &chart->axes;
    size_t d = axes->d;
    memcpy(axes->vectors, chart->origin, axes->frames * axes->size * sizeof(double));
    memcpy(axes->variances, chart->variances, axes->k * d * sizeof(double));
    take_targets(chart, values);
    axes_refit(axes);
    for (size_t k = 0; k < axes->k; k++) {
        double *logs = axes->work;
        double volume = 0;
        for (size_t j = 0; j < d; j++)
            volume += logs[j] = log(axes->variances[k * d + j] / chart->variances[k * d + j]) / 2;
        u[volume_at(chart, k)] = volume /= (double)d;
        for (size_t j = 0; j + 1 < d; j++)
            u[shape_at(chart, k) + j] = logs[j] - volume;
    }
    for (size_t frame = 0; frame < axes->frames; frame++)
        pack_turns(chart, frame, u + turns_at(chart) + frame * chart->pairs);
}

static void move_axes(Chart *chart, const double *u) {
    Axes *axes = &chart->axes;
    size_t d = axes->d;
    for (size_t k = 0; k < axes->k; k++) {
        double sum = 0;
        for (size_t j = 0; j < d; j++) {
            double length = j + 1 < d ? u[shape_at(chart, k) + j] : -sum;
            axes->variances[k * d + j] =
                chart->variances[k * d + j] * exp(2 * (u[volume_at(chart, k)] + length));
            sum += length;
        }
    }
    memcpy(axes->vectors, chart->origin, axes->frames * axes->size * sizeof(double));
    const double *scale = chart->scales;
    u += turns_at(chart);
    for (size_t frame = 0; frame < axes->frames; frame++)
        for (size_t j = 0; j < d; j++)
            for (size_t i = j + 1; i < d; i++)
                axes_turn(axes, turn_by(axes, j, i, *u++ * *scale++), axes_frame(axes, frame));
}

static void unpack(Chart *chart, const double *u, double *values) {
    move_axes(chart, u);
    write_values(chart, values);
}

/* ---- The chain rule */

/* Returns the slope by the log length of component k's axis j, and adds those by the axis itself to
 * `pulls`, which is laid out as the axes. */
static double pull_axis(const Chart *chart, size_t k, size_t j, const double *slopes,
                        double *pulls) {
    const Axes *axes = &chart->axes;
    size_t d = axes->d;
    double twice = 2 * axes->variances[k * d + j];
    slopes += chart->first + k * chart->stride;
    if (!axes->frames)
        return twice * slopes[j];
    size_t at = (axes_frame_of(axes, k) * d + j) * d;
    for (size_t i = 0; i < d; i++)
        axes->work[i] = twice * vector_dot(slopes + i * d, axes->vectors + at, d);
    vector_add(pulls + at, 1, axes->work, d);
    return vector_dot(axes->work, axes->vectors + at, d);
}

/* Undoes a frame's turns, last first, and takes its pulls back through them. */
static void unwind(const Chart *chart, size_t frame, const double *u, double *pulls,
                   double *gradient) {
    const Axes *axes = &chart->axes;
    size_t d = axes->d;
    double *vectors = axes_frame(axes, frame);
    size_t pair = (frame + 1) * chart->pairs;
    for (size_t j = d; j-- > 0;)
        for (size_t i = d - 1; i > j; i--) {
            double slope = vector_dot(pulls + j * d, vectors + i * d, d);
            if (!axes->triangular)
                slope -= vector_dot(pulls + i * d, vectors + j * d, d);
            pair--;
            gradient[pair] = slope * chart->scales[pair];
            Turn turn = turn_by(axes, j, i, u[pair] * chart->scales[pair]);
            axes_turn(axes, (Turn){j, i, turn.cosine, -turn.sine}, vectors);
            axes_turn(axes, (Turn){i, j, turn.cosine, turn.sine}, pulls);
        }
}

static void gradient_of(Chart *chart, const double *u, const double *slopes, double *gradient) {
    const Axes *axes = &chart->axes;
    size_t d = axes->d;
    size_t turns = turns_at(chart);
    double *pulls = memset(axes->targets, 0, axes->frames * axes->size * sizeof(double));
    move_axes(chart, u);
    memset(gradient, 0, turns * sizeof(double));
    for (size_t k = 0; k < axes->k; k++) {
        double last = pull_axis(chart, k, d - 1, slopes, pulls);
        gradient[volume_at(chart, k)] += last;
        for (size_t j = 0; j + 1 < d; j++) {
            double slope = pull_axis(chart, k, j, slopes, pulls);
            gradient[volume_at(chart, k)] += slope;
            gradient[shape_at(chart, k) + j] += slope - last;
        }
    }
    for (size_t frame = 0; frame < axes->frames; frame++)
        unwind(chart, frame, u + turns, pulls + frame * axes->size, gradient + turns);
}

const Manifold AXES_MANIFOLD = {dimension, project, chart_around, pack, unpack, gradient_of};
