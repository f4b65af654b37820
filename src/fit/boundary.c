#include "fit/boundary.h"

#include <math.h>

#include "fit/distance.h"

/* Gaps from a boundary, as shares of the parameter's magnitude. */
static const double NEAR = 1e-6;
static const double PROBE = 0x1p-36; /* 1 - PROBE is exact */

/* A value near a boundary. */
typedef struct {
    double gap;
    double growth; /* the factor by which one EM step multiplies the gap */
} Edge;

/* Returns the gap that the value should have. */
typedef double EdgeRule(Edge edge, double setting);

static void normalise_spans(Mixture *mixture, size_t k, const Param *param) {
    double *shares = mixture_component(mixture, k) + param->offset;
    for (size_t span = 0; span < param_spans(mixture->model, param); span++) {
        size_t count = param_span_size(mixture->model, param, span);
        double total = 0;
        for (size_t i = 0; i < count; i++)
            total += shares[i];
        for (size_t i = 0; i < count; i++)
            *shares++ /= total;
    }
}

static bool adjust_param(Mixture *mixture, const Mixture *em, size_t k, const Param *param,
                         EdgeRule *rule, double setting) {
    double magnitude = param_magnitude(mixture, param);
    double *values = mixture_component(mixture, k) + param->offset;
    const double *next = mixture_component(em, k) + param->offset;
    bool changed = false;
    for (size_t i = 0; i < param->size; i++) {
        bool upper = param->domain == DOMAIN_UNIT && values[i] > 0.5;
        double gap = upper ? 1 - values[i] : values[i] / magnitude;
        if (gap >= NEAR)
            continue;
        double wanted =
            rule((Edge){gap, (upper ? 1 - next[i] : next[i] / magnitude) / gap}, setting);
        if (wanted != gap)
            values[i] = upper ? 1 - wanted : wanted * magnitude;
        changed |= wanted != gap;
    }
    if (changed && param->domain == DOMAIN_SIMPLEX)
        normalise_spans(mixture, k, param);
    return changed;
}

/* Makes the trial a copy of `from` with `rule` applied. Returns whether that changed anything. */
static bool adjust(Walk *walk, const Point *from, EdgeRule *rule, double setting) {
    Mixture *mixture = &walk->trial.at;
    const Model *model = mixture->model;
    bool changed = false;
    mixture_assign(mixture, &from->at);
    for (size_t k = 0; k < mixture->k; k++)
        for (size_t p = 0; p < model->n_params; p++) {
            Domain domain = model->params[p].domain;
            if (domain != DOMAIN_LOCATION && domain != DOMAIN_COVARIANCE &&
                !mixture_holds(mixture, k, p))
                changed |= adjust_param(mixture, &from->em, k, &model->params[p], rule, setting);
        }
    if (changed)
        mixture_normalise_weights(mixture);
    return changed;
}

static double land(Edge edge, double most_growth) {
    return edge.growth <= most_growth ? 0 : edge.gap;
}

/* A value can be tiny and yet right, as a mutation rate is. EM then leaves it where it is. So if
 * landing all of them fails, land only those that EM is shrinking. */
bool boundary_land(Walk *walk) {
    const double most_growth[] = {1 + 1e-7, 1 - 1e-4};
    for (size_t i = 0; i < 2 && adjust(walk, &walk->here, land, most_growth[i]); i++)
        if (walk_try(walk) >= 0) {
            walk_accept(walk);
            return true;
        }
    return false;
}

static double lift(Edge edge, double gap) {
    return edge.gap == 0 ? gap : edge.gap;
}

/* Values that were lifted for the probe, and did not grow, go back. */
static double release(Edge edge, double gap) {
    if (edge.growth > 1 + 1e-7)
        return fmax(gap, edge.gap);
    return fabs(edge.gap / PROBE - 1) < 1e-3 ? 0 : edge.gap;
}

static double grows(Edge edge, double unused) {
    (void)unused;
    return edge.growth > 1 + 1e-7 ? NEAR : edge.gap;
}

/* On the boundary the slope is 0/0. Just off it, one EM step grows the gap if the slope is uphill.
 */
bool boundary_leave(Walk *walk) {
    const Point *probe = &walk->here;
    if (adjust(walk, &walk->here, lift, PROBE)) {
        mixture_assign(&walk->probe.at, &walk->trial.at);
        point_expect(&walk->probe, &walk->pass);
        point_maximise(&walk->probe, &walk->pass);
        probe = &walk->probe;
    }
    if (!adjust(walk, probe, grows, 0))
        return false;
    const double gaps[] = {1e-2, 1e-3, 1e-4, 1e-6, 1e-8, 1e-10};
    for (size_t i = 0; i < sizeof gaps / sizeof *gaps; i++)
        if (adjust(walk, probe, release, gaps[i]) &&
            walk_try(walk) > point_noise(&walk->here, &walk->pass)) {
            walk_accept(walk);
            return true;
        }
    return false;
}
