/* Turns each pair of axes as is best for the variances, then sets the variances as is best for the
 * axes. With one component to a frame this is Jacobi's method, and with several it is like Flury
 * and Gautschi's (1986). Small axes stay precise beside large ones. */
#include "family/shared/axes.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/matrix.h"

/* EM needs only an improvement, and goes on from it. */
enum { MAX_SWEEPS = 100, MAX_REFIT_SWEEPS = 8 };

/* In the log-likelihood of a row, and so the square of a relative change. */
static const double NO_GAIN = 1e-18;

Axes axes_at(const Param *cov, size_t k, double *room) {
    size_t d = cov->term->n_columns;
    bool own = covariance_has(cov, ORIENTATION_VARIES);
    Axes axes = {.k = k,
                 .d = d,
                 .size = cov->size,
                 .frames = own ? k : covariance_is_matrix(cov),
                 .equal_volume = !covariance_has(cov, VOLUME_VARIES),
                 .equal_shape = !covariance_has(cov, SHAPE_VARIES),
                 .triangular = own == covariance_has(cov, SHAPE_VARIES),
                 .rows = room};
    axes.targets = axes.rows + k;
    axes.vectors = axes.targets + k * axes.size;
    axes.variances = axes.vectors + k * axes.size;
    axes.work = axes.variances + k * d;
    return axes;
}

size_t axes_room(const Param *cov, size_t k) {
    return (k + 1) * (1 + 2 * cov->size + cov->term->n_columns) + k;
}

static double *target_of(const Axes *axes, size_t k) {
    return axes->targets + k * axes->size;
}

/* Once the targets are in the coordinates of their axes: the variance along one. */
static double target_variance(const Axes *axes, size_t k, size_t j) {
    return fmax(target_of(axes, k)[axes->frames ? j * (axes->d + 1) : j], DBL_MIN);
}

/* ---- The variances, given the axes */

/* Each is its target's, in shape; the volume is their mean. */
static void share_volume(const Axes *axes, double *volumes, double total) {
    double mean = 0;
    for (size_t k = 0; k < axes->k; k++) {
        double logs = 0;
        for (size_t j = 0; j < axes->d; j++)
            logs += log(target_variance(axes, k, j));
        volumes[k] = exp(logs / (double)axes->d);
        mean += axes->rows[k] / total * volumes[k];
    }
    for (size_t k = 0; k < axes->k; k++)
        volumes[k] = mean / volumes[k];
}

/* The best shape for the present volumes, and then the best volumes for that. */
static void share_shape(const Axes *axes, double *shape, double *volumes, double total) {
    size_t d = axes->d;
    memset(shape, 0, d * sizeof(double));
    for (size_t k = 0; k < axes->k; k++) {
        double volume = axes->equal_volume ? 1 : axes->variances[k * d] / axes->variances[0];
        for (size_t j = 0; j < d; j++)
            shape[j] += axes->rows[k] / total * (target_variance(axes, k, j) / volume);
    }
    for (size_t k = 0; k < axes->k && !axes->equal_volume; k++) {
        volumes[k] = 0;
        for (size_t j = 0; j < d; j++)
            volumes[k] += target_variance(axes, k, j) / shape[j] / (double)d;
    }
}

/* Returns the largest relative change, squared. */
static double set_variances(const Axes *axes) {
    double *shape = axes->work;
    double *factors = shape + axes->d;
    double total = 0;
    double change = 0;
    for (size_t k = 0; k < axes->k; k++) {
        total += axes->rows[k];
        factors[k] = 1;
    }
    if (axes->equal_shape)
        share_shape(axes, shape, factors, total);
    else if (axes->equal_volume)
        share_volume(axes, factors, total);
    double *variance = axes->variances;
    for (size_t k = 0; k < axes->k; k++)
        for (size_t j = 0; j < axes->d; j++, variance++) {
            double best = factors[k] * (axes->equal_shape ? shape[j] : target_variance(axes, k, j));
            change = fmax(change, fabs(best / *variance - 1));
            *variance = best;
        }
    return change * change;
}

/* ---- The axes, given the variances */

/* Applies a turn to two vectors, whose elements stand `stride` apart. */
static void turn_pair(const Axes *axes, Turn turn, double *first, double *second, size_t stride) {
    double back = axes->triangular ? 0 : turn.sine;
    for (size_t at = 0; at < axes->d * stride; at += stride) {
        double old = first[at];
        first[at] = turn.cosine * old + turn.sine * second[at];
        second[at] = turn.cosine * second[at] - back * old;
    }
}

void axes_turn(const Axes *axes, Turn turn, double *vectors) {
    turn_pair(axes, turn, vectors + turn.j * axes->d, vectors + turn.i * axes->d, 1);
}

/* Coordinates change by the inverse transpose of what the axes change by. */
static void turn_target(const Axes *axes, Turn turn, double *target) {
    Turn dual = {turn.i, turn.j, turn.cosine, -turn.sine};
    axes_turn(axes, dual, target);
    turn_pair(axes, dual, target + dual.j, target + dual.i, axes->d);
}

/* Regresses coordinate i on j, in components `first` to `end`. Returns the gain. */
static double best_shear(const Axes *axes, size_t first, size_t end, Turn *turn) {
    double cross = 0;
    double square = 0;
    for (size_t k = first; k < end; k++) {
        double weight = axes->rows[k] / axes->variances[k * axes->d + turn->i];
        cross += weight * target_of(axes, k)[turn->i * axes->d + turn->j];
        square += weight * target_variance(axes, k, turn->j);
    }
    turn->sine = square > 0 ? cross / square : 0;
    return cross * turn->sine;
}

/* The likelihood is  a cos(2 angle) + b sin(2 angle)  and a constant. Between equal variances every
 * angle is as good, and the one that will part them is taken. */
static double best_rotation(const Axes *axes, size_t first, size_t end, Turn *turn) {
    double a = 0;
    double b = 0;
    for (size_t k = first; k < end; k++) {
        const double *variances = axes->variances + k * axes->d;
        double contrast = 1 / variances[turn->i] - 1 / variances[turn->j];
        double weight =
            axes->rows[k] * (contrast != 0 ? contrast : DBL_EPSILON / variances[turn->i]);
        a += weight * (target_variance(axes, k, turn->j) - target_variance(axes, k, turn->i)) / 2;
        b += weight * target_of(axes, k)[turn->i * axes->d + turn->j];
    }
    double radius = hypot(a, b);
    if (!(radius > 0 && isfinite(radius)))
        return 0;
    double larger = sqrt((1 + fabs(a) / radius) / 2);
    double smaller = b / radius / (2 * larger);
    turn->cosine = a >= 0 ? larger : smaller;
    turn->sine = a >= 0 ? smaller : larger;
    return 2 * radius * turn->sine * turn->sine;
}

/* Returns the largest gain for a row. */
static double sweep(const Axes *axes, size_t frame) {
    size_t end = axes->frames > 1 ? frame + 1 : axes->k;
    double rows = 0;
    double gain = 0;
    for (size_t k = frame; k < end; k++)
        rows += axes->rows[k];
    for (size_t j = 0; j < axes->d; j++)
        for (size_t i = j + 1; i < axes->d; i++) {
            Turn turn = {j, i, 1, 0};
            gain = fmax(gain,
                        (axes->triangular ? best_shear : best_rotation)(axes, frame, end, &turn));
            axes_turn(axes, turn, axes_frame(axes, frame));
            for (size_t k = frame; k < end; k++)
                turn_target(axes, turn, target_of(axes, k));
        }
    return gain / rows;
}

/* ---- Both in turn */

static void alternate(const Axes *axes, int max_sweeps) {
    double gain = INFINITY;
    for (int sweeps = 0; sweeps < max_sweeps && gain > NO_GAIN; sweeps++) {
        gain = 0;
        for (size_t frame = 0; frame < axes->frames; frame++)
            gain = fmax(gain, sweep(axes, frame));
        gain = fmax(gain, set_variances(axes));
    }
}

void axes_reset(Axes *axes) {
    memset(axes->vectors, 0, axes->frames * axes->size * sizeof(double));
    for (size_t frame = 0; frame < axes->frames; frame++)
        for (size_t j = 0; j < axes->d; j++)
            axes_frame(axes, frame)[j * (axes->d + 1)] = 1;
}

/* Variances that rise from axis to axis lead first to the sorted eigenvectors of each frame's mean
 * target, which are the answer if the targets have the structure. */
void axes_fit(Axes *axes) {
    axes_reset(axes);
    for (size_t k = 0; k < axes->k; k++) {
        double trace = 0;
        for (size_t j = 0; j < axes->d; j++)
            trace += target_variance(axes, k, j);
        for (size_t j = 0; j < axes->d; j++)
            axes->variances[k * axes->d + j] = trace * (double)(j + 1);
    }
    for (size_t frame = 0; frame < axes->frames; frame++)
        for (int sweeps = 0; sweeps < MAX_SWEEPS && sweep(axes, frame) > sqrt(NO_GAIN); sweeps++)
            ;
    set_variances(axes);
    alternate(axes, MAX_SWEEPS);
}

/* matrix = vectors matrix vectors' */
static void express(const Axes *axes, const double *vectors, double *matrix) {
    size_t d = axes->d;
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < d; j++)
            axes->work[i * d + j] = vector_dot(vectors + i * d, matrix + j * d, d);
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[i * d + j] = matrix[j * d + i] =
                vector_dot(axes->work + i * d, vectors + j * d, d);
}

/* One sweep finds the best triangular axes from anywhere. */
void axes_refit(Axes *axes) {
    if (axes->triangular)
        axes_reset(axes);
    for (size_t k = 0; axes->frames && !axes->triangular && k < axes->k; k++)
        express(axes, axes_frame(axes, axes_frame_of(axes, k)), target_of(axes, k));
    alternate(axes, MAX_REFIT_SWEEPS);
}

void axes_compose(const Axes *axes, size_t k, double *values) {
    size_t d = axes->d;
    const double *variances = axes->variances + k * d;
    if (!axes->frames) {
        memcpy(values, variances, d * sizeof(double));
        return;
    }
    const double *axis = axes_frame(axes, axes_frame_of(axes, k));
    memset(values, 0, d * d * sizeof(double));
    for (size_t j = 0; j < d; j++, axis += d)
        for (size_t i = 0; i < d; i++)
            vector_add(values + i * d, variances[j] * axis[i], axis, i + 1);
    matrix_mirror(values, d);
}
