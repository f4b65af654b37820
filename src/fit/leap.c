#include "fit/leap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "fit/distance.h"

enum { MAX_TRIALS = 3 };

/* In a chart's coordinates: how far a step may exceed the plain one, and how far from its centre
 * the chart is trusted. */
static const double REACH = 0.5;
static const double CHART_RADIUS = 3;

Leaper leaper_new(const Model *model, size_t k) {
    size_t capacity = chart_capacity(model, k);
    double *vectors = memory_resize(NULL, 3 * capacity, sizeof(double));
    return (Leaper){.chart = chart_new(model, k),
                    .secants = secants_new(capacity),
                    .here = place_new(capacity),
                    .next = place_new(capacity),
                    .origin = vectors,
                    .step = vectors + capacity,
                    .scratch = vectors + 2 * capacity};
}

void leaper_free(Leaper *leaper) {
    chart_free(&leaper->chart);
    secants_free(&leaper->secants);
    curvature_free(&leaper->curvature);
    place_free(&leaper->here);
    place_free(&leaper->next);
    free(leaper->origin);
}

/* Completes `place`, whose coordinates are those of the point that the pass was last run at. */
static void survey(Leaper *leaper, Walk *walk, Place *place) {
    const Chart *chart = &leaper->chart;
    point_differentiate(&walk->here, &walk->pass);
    chart_gradient(chart, &walk->here.at, place->coordinates, walk->here.slopes, place->gradient);
    if (leaper->curvature.size) {
        curvature_step(&leaper->curvature, place->gradient, place->plain_step);
    } else {
        chart_pack(chart, &walk->here.em, place->coordinates, place->plain_step);
        vector_add(place->plain_step, -1, place->coordinates, chart->size);
    }
}

void leaper_restart(Leaper *leaper, Walk *walk, bool fresh) {
    if (!fresh)
        point_expect(&walk->here, &walk->pass);
    chart_centre(&leaper->chart, &walk->here.at, leaper->here.coordinates);
    memcpy(leaper->origin, leaper->here.coordinates, leaper->chart.size * sizeof(double));
    secants_reset(&leaper->secants, leaper->chart.size);
    curvature_free(&leaper->curvature);
    leaper->stretch = 1;
    survey(leaper, walk, &leaper->here);
}

void leaper_measure(Leaper *leaper, Walk *walk) {
    CurvatureSite site = {&walk->pass,           &leaper->chart,
                          &walk->here.at,        leaper->here.coordinates,
                          leaper->here.gradient, &walk->probe};
    curvature_free(&leaper->curvature);
    if (!curvature_measure(&leaper->curvature, &site)) {
        leaper_restart(leaper, walk, false);
        return;
    }
    curvature_step(&leaper->curvature, leaper->here.gradient, leaper->here.plain_step);
    secants_reset(&leaper->secants, leaper->chart.size);
    leaper->stretch = 1;
}

/* Sets the trial, and next.coordinates, a share of the way along the step. */
static void aim(Leaper *leaper, Walk *walk, double share) {
    size_t n = leaper->chart.size;
    memcpy(leaper->next.coordinates, leaper->here.coordinates, n * sizeof(double));
    vector_add(leaper->next.coordinates, share, leaper->step, n);
    mixture_assign(&walk->trial.at, &walk->here.at);
    chart_unpack(&leaper->chart, leaper->next.coordinates, &walk->trial.at);
}

static double slope_along_step(const Leaper *leaper, const Place *place) {
    return vector_dot(place->gradient, leaper->step, leaper->chart.size);
}

Outlook leaper_plan(Leaper *leaper, Walk *walk) {
    size_t n = leaper->chart.size;
    secants_step(&leaper->secants, &leaper->here, leaper->step, leaper->scratch);
    if (!(slope_along_step(leaper, &leaper->here) > 0)) {
        secants_reset(&leaper->secants, n);
        memcpy(leaper->step, leaper->here.plain_step, n * sizeof(double));
    }
    double gain = leaper->stretch * slope_along_step(leaper, &leaper->here) / 2;
    double distance = mixture_distance(&walk->here.at, &walk->here.em);
    if (!isfinite(gain))
        return (Outlook){fabs(walk->here.objective - walk->trial.objective), distance};
    aim(leaper, walk, 1);
    return (Outlook){fabs(gain), fmax(distance, mixture_distance(&walk->here.at, &walk->trial.at))};
}

static double first_share(const Leaper *leaper) {
    double share = leaper->stretch;
    for (size_t i = 0; i < leaper->chart.size; i++) {
        double reach = REACH + (leaper->curvature.size ? 0 : fabs(leaper->here.plain_step[i]));
        if (share * fabs(leaper->step[i]) > reach)
            share = reach / fabs(leaper->step[i]);
    }
    return share;
}

/* Backtracks to the top of the parabola through what each failed trial showed. Returns the share
 * of the step that was taken, or 0. */
static double search_line(Leaper *leaper, Walk *walk) {
    double slope = slope_along_step(leaper, &leaper->here);
    double share = first_share(leaper);
    for (int trial = 0; trial < MAX_TRIALS && slope > 0 && isfinite(slope); trial++) {
        aim(leaper, walk, share);
        mixture_constrain(&walk->trial.at, &walk->pass);
        double rise = walk_try(walk);
        if (rise >= 0) {
            walk_accept(walk);
            return share;
        }
        share *= fmax(0.05, share * slope / (2 * (share * slope - rise)));
    }
    return 0;
}

/* Whether EM would move a value that has no coordinate, such as a dispersion of 0. */
static bool em_leaves_chart(const Walk *walk) {
    const Mixture *at = &walk->here.at;
    for (size_t i = 0; i < at->k * at->model->size; i++)
        if ((at->values[i] == 0 || at->values[i] == 1) && walk->here.em.values[i] != at->values[i])
            return true;
    return false;
}

static bool is_off_chart(const Leaper *leaper) {
    for (size_t i = 0; i < leaper->chart.size; i++)
        if (!(fabs(leaper->next.coordinates[i] - leaper->origin[i]) < CHART_RADIUS))
            return true;
    return false;
}

/* Learns from the move to `next`, which took `share` of the planned step. */
static void arrive(Leaper *leaper, Walk *walk, double share) {
    survey(leaper, walk, &leaper->next);
    bool straight =
        slope_along_step(leaper, &leaper->next) > 0.9 * slope_along_step(leaper, &leaper->here);
    size_t known = leaper->secants.count;
    secants_add(&leaper->secants, &leaper->here, &leaper->next);
    leaper->stretch = straight && share >= 1 && leaper->secants.count == known ? 3 * share : 1;
    Place left = leaper->here;
    leaper->here = leaper->next;
    leaper->next = left;
}

bool leaper_step(Leaper *leaper, Walk *walk, Step *kind) {
    bool leaves = em_leaves_chart(walk);
    bool newton = leaper->curvature.size > 0;
    bool is_em = !newton && leaper->secants.count == 0 && leaper->stretch == 1;
    double share = leaves || is_em ? 0 : search_line(leaper, walk);
    *kind = share == 0 ? STEP_EM : newton && !leaper->secants.count ? STEP_NEWTON : STEP_BFGS;
    if (share == 0) {
        if (!walk_em(walk))
            return false;
        chart_pack(&leaper->chart, &walk->here.at, leaper->here.coordinates,
                   leaper->next.coordinates);
    }
    if (leaves || (share == 0 && !is_em) || is_off_chart(leaper))
        leaper_restart(leaper, walk, true);
    else
        arrive(leaper, walk, is_em ? 1 : share);
    return true;
}
