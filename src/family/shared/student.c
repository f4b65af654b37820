#include "family/shared/student.h"

#include <math.h>

#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/normal.h"
#include "family/shared/rowwise.h"
#include "kernel/kernel.h"

enum { RAISED_DF = 32 }; /* from which the series is exact to a double */

/* Adds the derivatives of power * log(1 + m h), and returns 1 + m h. */
static double add_factor(Jet *jet, double power, double m, double h) {
    double factor = 1 + m * h;
    jet->slope += power * m / factor;
    jet->curve -= power * (m / factor) * (m / factor);
    return factor;
}

/* Stirling's series at a higher df, and the recurrence of Gamma back from there. */
static Jet peak_in_one_dimension(double h) {
    double shrink = 1 / (1 + RAISED_DF * h);
    double x = h * shrink;
    double y = x * x;
    double slope = -1.0 / 4 + y * (1.0 / 8 + y * (-1.0 / 4 + y * (17.0 / 16 - y * 31 / 4)));
    double curve = x * (1.0 / 4 + y * (-1 + y * (51.0 / 8 - y * 62)));
    Jet jet = {x * (-1.0 / 4 + y * (1.0 / 24 + y * (-1.0 / 20 + y * (17.0 / 112 - y * 31 / 36)))),
               slope * shrink * shrink,
               (curve * shrink - 2 * RAISED_DF * slope) * shrink * shrink * shrink};
    double product = sqrt(add_factor(&jet, 0.5, RAISED_DF, h));
    for (int m = 0; m < RAISED_DF; m += 2) {
        product *= add_factor(&jet, 1, m, h);
        product /= add_factor(&jet, -1, m + 1, h);
    }
    jet.value += log(product);
    return jet;
}

void student_peaks(double heaviness, size_t d, Jet *peaks) {
    peaks[0] = (Jet){0};
    peaks[1] = peak_in_one_dimension(heaviness);
    for (size_t p = 0; p + 2 <= d; p++) {
        peaks[p + 2] = peaks[p];
        add_factor(&peaks[p + 2], 1, (double)p, heaviness);
        peaks[p + 2].value += log1p((double)p * heaviness);
    }
}

/* ---- One number */

typedef struct {
    _Alignas(64) double ones[BLOCK_ROWS];
    double offsets[BLOCK_ROWS];
    Jet peaks[2];
} Room;

/* Leaves in `cells` what the kernel's loops start from: the normal log density, less its peak. */
static Student student_of(const Cases *cases, Room *room, double *cells) {
    double curve = 0.5 / cases->others[0];
    student_peaks(cases->others[1], 1, room->peaks);
    double peak = room->peaks[1].value - log(2 * M_PI * cases->others[0]) / 2;
    EACH_CASE (i, cases) {
        double residual = cases->features[0][i] - cases->centre[i];
        double normal = -curve * residual * residual;
        cells[i] = normal > LOG_ZERO ? normal : LOG_ZERO;
        room->ones[i] = 1;
        room->offsets[i] = peak;
    }
    return (Student){cases->count, cases->others[1], 0, room->ones, room->offsets, NULL};
}

static void log_densities(const Cases *cases, double *out) {
    Room room;
    Student student = student_of(cases, &room, out);
    kernel->student_densities(&student, out);
}

/* Its terms in 1 / h cancel, and so it is taken no nearer 0 than this. */
static double information_on_heaviness(double heaviness) {
    double h = fmax(heaviness, 1e-4);
    Jet peak = peak_in_one_dimension(h);
    return -peak.curve - 2 * peak.slope / h + (3 * h - 1) / (2 * h * (1 + h) * (1 + 3 * h));
}

/* The information is the expected (Lange, Little and Taylor 1989). */
static void derivatives(const Cases *cases, Derivatives *out) {
    Room room;
    double sums[N_STUDENT_SUMS] = {0};
    double precision = 1 / cases->others[0];
    double h = cases->others[1];
    double own = information_on_heaviness(h);
    Student student = student_of(cases, &room, out->score[0]);
    student.slopes = out->score[2];
    kernel->student_weights(&student, room.ones, out->score[0], sums);
    EACH_CASE (i, cases) {
        double residual = cases->features[0][i] - cases->centre[i];
        out->score[0][i] *= residual * precision;
        out->score[1][i] = (out->score[0][i] * residual - 1) * precision / 2;
        out->score[2][i] += room.peaks[1].slope;
        out->information[0][0][i] = precision * (1 + h) / (1 + 3 * h);
        out->information[1][1][i] = precision * precision / (2 * (1 + 3 * h));
        out->information[2][1][i] = precision / ((1 + h) * (1 + 3 * h));
        out->information[2][2][i] = own;
    }
}

/* The normal deviate with the same tail, for many degrees of freedom (Hill 1970). */
static double normal_deviate(double t, double h) {
    double y = (1 - h / 2) * (h > 1e-100 ? log1p(h * t * t) / h : t * t);
    double small = h * h / (12 * (2 - h) * (2 - h));
    double third = (((4 * y + 33) * y + 240) * y + 855) / 10;
    return copysign(sqrt(y), t) * (h > 1e-100 ? 1 + small * (y + 3 - small * third) : 1);
}

static double log_tail(const double *params, double x, double size, bool upper) {
    (void)size;
    double t = (x - params[0]) / sqrt(params[1]);
    double h = params[2];
    double y = h * t * t;
    if (h < 1e-3 && y < 0.01)
        return log_normal_tail(normal_deviate(t, h), upper);
    double both = y < 1 ? log_beta_tail(0.5, 0.5 / h, y / (1 + y), true)
                        : log_beta_tail(0.5 / h, 0.5, 1 / (1 + y), false);
    return (t > 0) == upper ? both - M_LN2 : log1p(-exp(both) / 2);
}

static void guess(double centre, double variance, double *others) {
    (void)centre;
    others[0] = variance;
    others[1] = STUDENT_FIRST_HEAVINESS;
}

const Univariate STUDENT_DISTRIBUTION = {&ROWWISE_STEPS,
                                         LINK_IDENTITY,
                                         plain_encode,
                                         log_densities,
                                         derivatives,
                                         log_tail,
                                         .working = normal_working,
                                         .guess = guess,
                                         .variance = normal_variance};
