#include "family/shared/overdispersed.h"

#include <float.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/special.h"
#include "base/tails.h"
#include "family/shared/hooks.h"
#include "family/shared/rowwise.h"
#include "kernel/kernel.h"

/* ---- The negative binomial */

enum { MAX_TERMS = 1000000 };

/* So many failures before the r-th success, where r = 1/d. */
double log_negbinomial(double count, double mean, double d) {
    double excess = d * mean;
    if (d < NO_DISPERSION)
        return log_poisson(count, mean);
    return log_binomial(1 / d, count, 1 / (1 + excess), excess / (1 + excess)) - log1p(d * count);
}

/* Of each case: m, d m, and the two forms of log(1 + d m). */
typedef struct {
    _Alignas(64) double mean[BLOCK_ROWS];
    double excess[BLOCK_ROWS], ratio[BLOCK_ROWS], remainder[BLOCK_ROWS];
    Risings rising;
} Counts;

static void expand_counts(const Cases *cases, bool slopes, Counts *out) {
    double d = cases->others[0];
    EACH_CASE (i, cases) {
        out->mean[i] = cases->centre[i] * cases->features[1][i];
        out->excess[i] = d * out->mean[i];
    }
    kernel->log1ps(cases->count, out->excess, out->ratio, out->remainder);
    kernel->risings(cases->count, NULL, d, cases->features[0], slopes, &out->rising);
}

static void count_log_densities(const Cases *cases, double *out) {
    Counts counts;
    expand_counts(cases, false, &counts);
    EACH_CASE (i, cases) {
        double x = cases->features[0][i];
        out[i] = counts.rising.log[i] + x * cases->predictor[i] -
                 (x * counts.excess[i] + counts.mean[i]) * counts.ratio[i];
    }
}

/* A normal's information on the dispersion, less where most counts are 0. `events` is -log f(0). */
static inline double dispersion_information(double d, double share, double events) {
    double rare = (1 + events) * (1 + events);
    return share * share * rare / (2 * (rare + d));
}

/* Two forms of the slope by d: the first cancels at small d m, and the second at large. */
static void count_derivatives(const Cases *cases, Derivatives *out) {
    Counts counts;
    double d = cases->others[0];
    double size = d > 0 ? 1 / d : 0;
    expand_counts(cases, true, &counts);
    EACH_CASE (i, cases) {
        double m = counts.mean[i];
        double damping = 1 / (1 + counts.excess[i]);
        double surplus = out->score[0][i] = (cases->features[0][i] - m) * damping;
        double large = (m * counts.ratio[i] - counts.rising.by_a[i] + surplus) * size;
        double small = counts.rising.by_step[i] - m * (surplus + m * counts.remainder[i]);
        out->score[1][i] = counts.excess[i] > 1 ? large : small;
        out->information[0][0][i] = m * damping;
        out->information[1][1][i] = dispersion_information(d, m * damping, m * counts.ratio[i]);
    }
}

/* Near the Poisson the beta's continued fraction cancels, and the smaller tail is summed. */
static double count_log_tail(const double *params, double x, double exposure, bool upper) {
    double mean = params[0] * exposure;
    double d = params[1];
    double excess = d * mean;
    if (excess >= 1 || d >= 1)
        return log_beta_tail(x + 1, 1 / d, excess / (1 + excess), !upper);
    bool above = x + 1 > mean;
    double odds = mean / (1 + excess);
    double sum = 1;
    double term = 1;
    for (int n = 1; n < MAX_TERMS && term > DBL_EPSILON / 8 * sum; n++)
        sum += term *= above ? odds * (1 + d * (x + n)) / (x + n + 1)
                             : (x - n + 1) / (odds * (1 + d * fmax(x - n, 0)));
    double smaller = log_negbinomial(x + above, mean, d) + log(sum);
    return above == upper ? smaller : log_complement(smaller);
}

static void guess_dispersion(double centre, double variance, double *others) {
    others[0] = fmax(variance - 1 / centre, variance / 4);
}

const Univariate NEGBINOMIAL_DISTRIBUTION = {&ROWWISE_STEPS,
                                             LINK_LOG,
                                             events_encode,
                                             count_log_densities,
                                             count_derivatives,
                                             count_log_tail,
                                             .working = events_working,
                                             .guess = guess_dispersion,
                                             .regression_cost = 250};

/* ---- The beta-binomial */

static const double MOST_SUMMED = 20000;

/* The log of the Beta(a, b) density at x, times x y, where y = 1 - x. */
static double log_beta_kernel(double a, double b, double x, double y) {
    return log(a * (b / (a + b))) + log_binomial(a, b, x, y);
}

/* Bayes' rule holds at any chance x: f = binomial(x) prior(x) / posterior(x). At the posterior
 * mean, no two of the three logarithms cancel. */
double log_betabinomial(double s, double f, double p, double step) {
    if (step < NO_DISPERSION || p == 0 || p == 1)
        return log_binomial(s, f, p, 1 - p);
    double a = p / step;
    double b = (1 - p) / step;
    double x = (a + s) / (a + b + s + f);
    double y = (b + f) / (a + b + s + f);
    return log_binomial(s, f, x, y) + log_beta_kernel(a, b, x, y) -
           log_beta_kernel(a + s, b + f, x, y);
}

double overdispersed_chance(Random *random, double p, double step) {
    return step >= NO_DISPERSION && p > 0 && p < 1 ? gsl_ran_beta(random, p / step, (1 - p) / step)
                                                   : p;
}

typedef struct {
    _Alignas(64) double count[BLOCK_ROWS];
    Risings successes, failures, trials;
} Trials;

static void expand_trials(const Cases *cases, bool slopes, Trials *out) {
    double step = rho_step(cases->others[0]);
    size_t rows = cases->count;
    EACH_CASE (i, cases)
        out->count[i] = cases->features[0][i] + cases->features[1][i];
    kernel->risings(rows, cases->centre, step, cases->features[0], slopes, &out->successes);
    kernel->risings(rows, cases->complement, step, cases->features[1], slopes, &out->failures);
    kernel->risings(rows, NULL, step, out->count, slopes, &out->trials);
}

static void trial_log_densities(const Cases *cases, double *out) {
    Trials trials;
    expand_trials(cases, false, &trials);
    EACH_CASE (i, cases)
        out[i] = trials.successes.log[i] + trials.failures.log[i] - trials.trials.log[i];
}

/* Roughly, the sum of (a / (a + j step))^2 for j below `count`. */
static inline double rising_curvature(double a, double step, double count) {
    double first = count < 1 ? count : 1;
    double rest = count - first;
    return first + rest * (a / (a + step / 2)) * (a / (a + (rest + 0.5) * step));
}

/* The slope by the step has two forms, as the negative binomial's has. */
static void trial_derivatives(const Cases *cases, Derivatives *out) {
    Trials trials;
    double step = rho_step(cases->others[0]);
    double size = step > 0 ? 1 / step : 0;
    double stretch = (1 + step) * (1 + step);
    expand_trials(cases, true, &trials);
    EACH_CASE (i, cases) {
        double p = cases->centre[i], q = cases->complement[i], n = trials.count[i];
        double s = p * trials.successes.by_a[i], f = q * trials.failures.by_a[i];
        double small =
            trials.successes.by_step[i] + trials.failures.by_step[i] - trials.trials.by_step[i];
        double large = (trials.trials.by_a[i] - s - f) * size;
        double share = (n - 1) * (1 + step) / (1 + n * step);
        double events = p * q * trials.trials.by_a[i];
        out->score[0][i] = q * s - p * f;
        out->score[1][i] = (step * (n - 1) > 100 ? large : small) * stretch;
        out->information[0][0][i] = q * q * rising_curvature(p, step, cases->features[0][i]) +
                                    p * p * rising_curvature(q, step, cases->features[1][i]) +
                                    (p - q) * out->score[0][i] * ((p - q) * out->score[0][i] > 0);
        out->information[1][1][i] =
            stretch * dispersion_information(step / (p * q), share, events) * (1 + 1 / n);
    }
}

/* log P(successes <= x), by Horner's rule on the ratios of the densities. */
static double log_sum_to(double x, double n, double p, double step) {
    if (p == 0 || p == 1)
        return p == 0 ? 0 : -INFINITY;
    double shift = 0;
    double unit = 1;
    double sum = 1;
    for (size_t i = 0; i < (size_t)x; i++) {
        double s = (double)i;
        sum = unit + sum * ((s + 1) * (1 - p + (n - s - 1) * step) / ((n - s) * (p + s * step)));
        if (sum > 1e6) {
            shift += log(sum);
            unit /= sum;
            sum = 1;
        }
    }
    return fmin(log_betabinomial(x, n - x, p, step) + shift + log(sum), 0);
}

/* Where both tails are too long to sum, the share of successes is taken as a beta. */
static double trial_log_tail(const double *params, double x, double n, bool upper) {
    double p = params[0];
    double step = rho_step(params[1]);
    if (fmin(x, n - x) > MOST_SUMMED) {
        double precision = (n - 1) / (1 + n * step);
        return log_beta_tail(p * precision, (1 - p) * precision, (x + 0.5) / n, upper);
    }
    bool above = upper ? n - x <= MOST_SUMMED : x > MOST_SUMMED;
    double summed = above ? log_sum_to(n - x - 1, n, 1 - p, step) : log_sum_to(x, n, p, step);
    return above == upper ? summed : log_complement(summed);
}

static void guess_rho(double centre, double variance, double *others) {
    double step = variance * centre * (1 - centre) / 2;
    others[0] = step / (1 + step);
}

const Univariate BETABINOMIAL_DISTRIBUTION = {&ROWWISE_STEPS,
                                              LINK_LOGIT,
                                              trials_encode,
                                              trial_log_densities,
                                              trial_derivatives,
                                              trial_log_tail,
                                              .working = trials_working,
                                              .guess = guess_rho,
                                              .regression_cost = 700};
