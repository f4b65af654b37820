#include "fit/reseat.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/gain.h"

typedef struct {
    const Pass *pass;
    Layout *layout;
    double *certainty; /* [rows]: the posterior of the row's home */
} Visit;

static double note_rows(void *context, size_t index, const Workspace *workspace) {
    const Visit *visit = context;
    const Binding *binding = visit->pass->binding;
    double loglik = 0;
    for (size_t i = 0, row = index * BLOCK_ROWS; i < binding_block_rows(binding, index);
         i++, row++) {
        size_t home = 0;
        for (size_t k = 1; k < visit->pass->k; k++)
            if (workspace->cells[k * BLOCK_ROWS + i] > workspace->cells[home * BLOCK_ROWS + i])
                home = k;
        double freq = dataset_freq(binding->data, row);
        visit->layout->home[row] = (int32_t)home;
        visit->certainty[row] = workspace->cells[home * BLOCK_ROWS + i] / freq;
        visit->layout->misfit[row] = -workspace->loglik[i];
        loglik += freq * workspace->loglik[i];
    }
    return loglik;
}

/* A component is the more spare, the less its rows would lose by going to the others. */
static void rate_components(const Visit *visit) {
    const Binding *binding = visit->pass->binding;
    Layout *layout = visit->layout;
    const Mixture *fit = &layout->fit;
    for (size_t row = 0; row < binding->data->rows; row++)
        layout->spare[layout->home[row]] -=
            dataset_freq(binding->data, row) * log(fmax(1 - visit->certainty[row], 1e-12));
    for (size_t k = 0; k < fit->k; k++) {
        bool movable = !mixture_holds(fit, k, 1);
        double odds =
            mixture_weight(fit, k) > 0 ? 1 / (layout->spare[k] / binding->total + 0.02) : 1e6;
        layout->spare[k] = movable ? odds : 0;
    }
}

Layout layout_new(Pass *pass, const Mixture *fit) {
    const Binding *binding = pass->binding;
    size_t rows = binding->data->rows;
    Layout layout = {mixture_clone(fit), NEW(int32_t, rows), NEW(double, rows), NEW(double, fit->k),
                     NAN};
    Visit visit = {pass, &layout, NEW(double, rows)};
    double mean = pass_visit(pass, fit, note_rows, &visit) / binding->total;
    for (size_t row = 0; row < rows; row++)
        layout.misfit[row] = fmin(fmax(layout.misfit[row] + mean, 0), 1e6);
    rate_components(&visit);
    free(visit.certainty);
    if (gain_applies(binding))
        layout.peak = gain_peak(pass, fit).parameter;
    return layout;
}

void layout_free(Layout *layout) {
    mixture_free(&layout->fit);
    free(layout->home);
    free(layout->misfit);
    free(layout->spare);
    *layout = (Layout){0};
}

static size_t choose_row(Seeder *seeder, const Layout *layout, Seat seat) {
    const Dataset *data = seeder->atlas->binding->data;
    for (size_t row = 0; row < data->rows; row++) {
        double misfit = layout->misfit[row];
        seeder->odds[row] = seat == SEAT_IN_SPLIT   ? dataset_freq(data, row) * (0.2 + misfit)
                            : seat == SEAT_ANYWHERE ? 1
                                                    : 1e-9 + misfit * misfit * misfit * misfit;
    }
    return random_choice(seeder->random, seeder->odds, data->rows, 1);
}

/* Deals the mover some of the rows nearest to `centre`. */
static void deal_neighbours(Seeder *seeder, size_t centre, size_t mover) {
    size_t rows = seeder->atlas->rows;
    double fewest = 1 + sqrt((double)seeder->blank->model->size - 2);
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
    const Dataset *data = seeder->atlas->binding->data;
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

static void set_weight(Mixture *mixture, size_t k, double weight) {
    if (!mixture_holds(mixture, k, 0))
        *mixture_component(mixture, k) = weight;
}

/* Puts back all of the fit but the components that were dealt rows. */
static void restore_others(const Seeder *seeder, const Mixture *fit, size_t mover, size_t host,
                           Mixture *start) {
    const Model *model = fit->model;
    for (size_t k = 0; k < fit->k; k++)
        for (const Param *param = model->params; param < model->params + model->n_params; param++)
            if (param->shared || (k != mover && k != host))
                memcpy(mixture_component(start, k) + param->offset,
                       mixture_component(fit, k) + param->offset, param->size * sizeof(double));
    double total = seeder->atlas->binding->total;
    set_weight(start, host, seeder->masses[host] / total + seeder->spill[host]);
    set_weight(start, mover,
               (host == mover ? 0.5 : 1) * seeder->masses[mover] / total + seeder->spill[mover]);
}

bool reseat(Seeder *seeder, const Layout *layout, Seat seat, Mixture *start) {
    const Mixture *fit = &layout->fit;
    size_t mover = random_choice(seeder->random, layout->spare, fit->k, 1);
    if (layout->spare[mover] == 0)
        return false;
    if (seat == SEAT_AT_PEAK && !isnan(layout->peak)) {
        mixture_assign(start, fit);
        *mixture_params(start, mover) = layout->peak;
        set_weight(start, mover, seeder_between(seeder, 1e-3, 0.1));
    } else {
        size_t centre = choose_row(seeder, layout, seat);
        size_t host = seat == SEAT_IN_SPLIT ? (size_t)layout->home[centre] : mover;
        if (host == mover)
            deal_neighbours(seeder, centre, mover);
        else
            deal_split(seeder, layout, centre, mover);
        seeder_estimate(seeder, start);
        restore_others(seeder, fit, mover, host, start);
    }
    mixture_normalise_weights(start);
    return true;
}
