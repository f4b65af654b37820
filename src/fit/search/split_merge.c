#include "fit/search/split_merge.h"

#include <gsl/gsl_pow_int.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/ascent/distance.h"
#include "fit/inference/gain.h"

enum { SETTLING_STEPS = 12 };

/* These were tuned on simulated problems; see tests/bench/search.c. */
static const double SETTLING_CHANCE = 0.7;
static const double SETTLING_TOL = 0.1;
static const double LEAST_OWNED = 0.3; /* of an even share, so that no odds are overwhelming */

/* A fit, and what it says of the rows. */
typedef struct {
    Pass *pass;
    Run run;
    int32_t *home;     /* [rows]: each row's likeliest component */
    double *certainty; /* [rows]: the posterior of that component */
    double *misfit;    /* [rows]: how far its log-likelihood is below the mean */
} Layout;

static double note_rows(void *context, size_t index, const Workspace *workspace) {
    const Layout *layout = context;
    const Encoded *encoded = layout->pass->encoded;
    size_t rows = encoded_block_rows(encoded, index);
    double loglik = 0;
    for (size_t i = 0, row = index * BLOCK_ROWS; i < rows; i++, row++) {
        size_t home = 0;
        for (size_t k = 1; k < layout->pass->k; k++)
            if (workspace->cells[k * BLOCK_ROWS + i] > workspace->cells[home * BLOCK_ROWS + i])
                home = k;
        double freq = dataset_freq(encoded->data, row);
        layout->home[row] = (int32_t)home;
        layout->certainty[row] = workspace->cells[home * BLOCK_ROWS + i] / freq;
        layout->misfit[row] = -workspace->loglik[i];
        loglik += freq * workspace->loglik[i];
    }
    return loglik;
}

static void survey_rows(Layout *layout) {
    const Encoded *encoded = layout->pass->encoded;
    double mean =
        pass_visit(layout->pass, &layout->run.mixture, note_rows, layout) / encoded->total;
    for (size_t row = 0; row < encoded->data->rows; row++) {
        double misfit = layout->misfit[row] + mean;
        layout->misfit[row] = misfit > 1e6 ? 1e6 : misfit;
    }
}

/* A component is the likelier to move, the fewer rows are surely its own. Returns K if none may. */
static size_t choose_mover(Seeder *seeder, const Layout *layout) {
    const Encoded *encoded = layout->pass->encoded;
    const Mixture *fit = &layout->run.mixture;
    double *odds = memset(seeder->masses, 0, fit->k * sizeof(double));
    for (size_t row = 0; row < encoded->data->rows; row++) {
        odds[layout->home[row]] +=
            dataset_freq(encoded->data, row) * gsl_pow_8(layout->certainty[row]);
    }
    for (size_t k = 0; k < fit->k; k++) {
        double owned = odds[k] / encoded->total * (double)fit->k + LEAST_OWNED;
        odds[k] = mixture_holds(fit, k, 1)     ? 0
                  : mixture_weight(fit, k) > 0 ? 1 / (owned * owned)
                                               : 1e9;
    }
    size_t mover = random_choice(seeder->random, odds, fit->k, 1);
    return odds[mover] > 0 ? mover : fit->k;
}

static size_t nearest_other(const Mixture *fit, size_t k) {
    size_t nearest = k == 0;
    for (size_t other = nearest + 1; other < fit->k; other++)
        if (other != k &&
            component_distance(fit, k, fit, other) < component_distance(fit, k, fit, nearest))
            nearest = other;
    return nearest;
}

static void set_weight(Mixture *mixture, size_t k, double weight) {
    if (!mixture_holds(mixture, k, 0))
        *mixture_component(mixture, k) = weight;
}

/* Lets the others close the gap that the mover leaves, or it would only be drawn back there. */
static void settle_without(Runner *runner, size_t mover, Layout *layout) {
    Mixture *fit = &layout->run.mixture;
    if (mixture_holds(fit, mover, 0) || mixture_weight(fit, mover) == 0)
        return;
    uint8_t held = fit->held[mover];
    size_t heir = nearest_other(fit, mover);
    set_weight(fit, heir, mixture_weight(fit, heir) + mixture_weight(fit, mover));
    set_weight(fit, mover, 0);
    fit->held[mover] |= 1;
    mixture_normalise_weights(fit);
    run_advance(&layout->run, runner, &(Goal){.max_iter = SETTLING_STEPS, .tol = SETTLING_TOL});
    fit->held[mover] = held;
    survey_rows(layout);
}

/* A component that covers two clusters is wide, so its rows are unlikely for its weight. Those
 * components are ranked first, and the one ranked r is split with odds 1 / r. */
static size_t choose_host(Seeder *seeder, const Layout *layout) {
    const Dataset *data = seeder->embedding->encoded->data;
    const Mixture *fit = &layout->run.mixture;
    double *width = memset(seeder->spill, 0, fit->k * sizeof(double));
    double *odds = memset(seeder->masses, 0, fit->k * sizeof(double));
    for (size_t row = 0; row < data->rows; row++) {
        odds[layout->home[row]] += dataset_freq(data, row);
        width[layout->home[row]] += dataset_freq(data, row) * layout->misfit[row];
    }
    for (size_t k = 0; k < fit->k; k++)
        width[k] = odds[k] > 0 ? width[k] / odds[k] + log(mixture_weight(fit, k)) : -INFINITY;
    for (size_t k = 0; k < fit->k; k++) {
        double rank = 1;
        for (size_t other = 0; other < fit->k; other++)
            rank += width[other] > width[k];
        odds[k] = odds[k] > 0 ? 1 / rank : 0;
    }
    return random_choice(seeder->random, odds, fit->k, 1);
}

static size_t choose_row(Seeder *seeder, const Layout *layout, Seat seat) {
    const Dataset *data = seeder->embedding->encoded->data;
    int32_t host = seat == SEAT_IN_SPLIT ? (int32_t)choose_host(seeder, layout) : 0;
    for (size_t row = 0; row < data->rows; row++) {
        double misfit = layout->misfit[row] > 0 ? layout->misfit[row] : 0;
        if (seat == SEAT_IN_SPLIT)
            seeder->odds[row] = layout->home[row] == host ? dataset_freq(data, row) : 0;
        else
            seeder->odds[row] = seat == SEAT_ANYWHERE ? 1 : 1e-9 + gsl_pow_4(misfit);
    }
    return random_choice(seeder->random, seeder->odds, data->rows, 1);
}

/* Deals the mover some of the rows nearest to `centre`. */
static void deal_neighbours(Seeder *seeder, size_t centre, size_t mover) {
    size_t rows = seeder->embedding->rows;
    double fewest =
        1 + sqrt((double)seeder->blank->model->size - 2) * random_uniform(seeder->random);
    double wanted =
        seeder_between(seeder, fewest, fmax(2 * fewest, (double)rows / (double)seeder->blank->k));
    seeder_measure_from(seeder, centre);
    memcpy(seeder->odds, seeder->distances, rows * sizeof(double));
    double radius = gsl_stats_select(seeder->odds, 1, rows, (size_t)fmin(wanted, (double)rows) - 1);
    for (size_t row = 0; row < rows; row++)
        seeder->owner[row] = seeder->distances[row] <= radius ? (int32_t)mover : LABEL_UNKNOWN;
}

/* Shares the rows of `centre`'s home with the mover, by which of two of them is nearer. */
static void deal_split(Seeder *seeder, const Layout *layout, size_t centre, size_t mover) {
    const Dataset *data = seeder->embedding->encoded->data;
    int32_t host = layout->home[centre];
    seeder_measure_from(seeder, centre);
    for (size_t row = 0; row < data->rows; row++) {
        seeder->nearest[row] = seeder->distances[row];
        seeder->odds[row] =
            layout->home[row] == host ? dataset_freq(data, row) * seeder->distances[row] : 0;
    }
    seeder_measure_from(seeder, random_choice(seeder->random, seeder->odds, data->rows, 1));
    for (size_t row = 0; row < data->rows; row++)
        seeder->owner[row] = layout->home[row] != host                        ? LABEL_UNKNOWN
                             : seeder->nearest[row] <= seeder->distances[row] ? (int32_t)mover
                                                                              : host;
}

/* Puts back all of the fit but the components that were dealt rows. */
static void restore_others(Seeder *seeder, const Mixture *fit, size_t mover, size_t host,
                           Mixture *start) {
    const Model *model = fit->model;
    for (size_t k = 0; k < fit->k; k++)
        for (const Param *param = model->params; param < model->params + model->n_params; param++)
            if (param->shared || (k != mover && k != host))
                memcpy(mixture_component(start, k) + param->offset,
                       mixture_component(fit, k) + param->offset, param->size * sizeof(double));
    double total = seeder->embedding->encoded->total;
    set_weight(start, host, seeder->masses[host] / total + seeder->spill[host]);
    set_weight(start, mover,
               (host == mover ? seeder_between(seeder, 0.02, 0.7) : 1) * seeder->masses[mover] /
                       total +
                   seeder->spill[mover]);
}

/* At the peak, a small enough weight is sure to gain. The best may be a single row's. */
static void seat_at_peak(Pass *pass, const Mixture *fit, size_t mover, Mixture *start) {
    double parameter = gain_peak(pass, fit).parameter;
    double weight = 0.1;
    double last = -INFINITY;
    for (;;) {
        mixture_assign(start, fit);
        *mixture_params(start, mover) = parameter;
        set_weight(start, mover, weight);
        mixture_normalise_weights(start);
        double loglik = pass_expect(pass, start);
        if (!(loglik > last) || weight * pass->encoded->observations < 0.5)
            return;
        last = loglik;
        weight /= 4;
    }
}

static void take_seat(Seeder *seeder, const Layout *layout, size_t mover, Seat seat,
                      Mixture *start) {
    const Mixture *fit = &layout->run.mixture;
    if (seat == SEAT_AT_PEAK && gain_applies(layout->pass->encoded)) {
        seat_at_peak(layout->pass, fit, mover, start);
    } else {
        size_t centre = choose_row(seeder, layout, seat);
        size_t host = seat == SEAT_IN_SPLIT ? (size_t)layout->home[centre] : mover;
        if (host == mover)
            deal_neighbours(seeder, centre, mover);
        else
            deal_split(seeder, layout, centre, mover);
        seeder_estimate(seeder, seeder_between(seeder, 3e-5, 0.1), start);
        restore_others(seeder, fit, mover, host, start);
    }
    mixture_normalise_weights(start);
}

bool reseat(Seeder *seeder, Runner *runner, const Mixture *fit, Seat seat, Mixture *start) {
    size_t rows = seeder->embedding->rows;
    Layout layout = {seeder->pass, run_new(fit), NEW(int32_t, rows), NEW(double, rows),
                     NEW(double, rows)};
    survey_rows(&layout);
    size_t mover = choose_mover(seeder, &layout);
    if (mover < fit->k &&
        (seat == SEAT_AT_PEAK || random_uniform(seeder->random) < SETTLING_CHANCE))
        settle_without(runner, mover, &layout);
    if (mover < fit->k)
        take_seat(seeder, &layout, mover, seat, start);
    run_free(&layout.run);
    free(layout.home);
    free(layout.certainty);
    free(layout.misfit);
    return mover < fit->k;
}
