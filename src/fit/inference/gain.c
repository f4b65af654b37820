/* S is searched along the family's coordinate, in which no peak is narrower than 1. */
#include "fit/inference/gain.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/kernel.h"
#include "model/family.h"

enum {
    BATCH = 12,    /* places evaluated in one sweep */
    MAX_PEAKS = 4, /* refined */
    MAX_REFINEMENTS = 6,
    MIN_PLACES = 96,
    MAX_PLACES = 4096,
};

static const double SPACING = 1;
static const double PRECISION = 1e-4;  /* relative, of the height that a peak might still hide */
static const double GRID_BUDGET = 5e7; /* rows times places */

/* Between grid points, a peak can be this much higher in log S than its neighbours. */
static const double HIDDEN_RISE = SPACING * SPACING / 8;

/* Where one thread measures a batch. */
typedef struct {
    Estep estep;
    Workspace workspace;
    Mixture candidates;
} Probe;

typedef struct {
    const Pass *pass;
    Probe *probes;  /* [pass->threads] */
    double *loglik; /* [rows in blocks], under the fit */
    size_t count;
    const double *places;
    double *heights; /* log S at each place */
} Survey;

bool gain_applies(const Encoded *encoded) {
    return encoded->direct && encoded->model->terms->steps->parameter_at && !encoded->model->ties &&
           !encoded->data->label && !model_has_prior(encoded->model) &&
           !encoded->model->weight_coef;
}

static double keep_loglik(void *context, size_t index, const Workspace *workspace) {
    const Survey *survey = context;
    size_t rows = encoded_block(survey->pass->encoded, index).rows;
    memcpy(survey->loglik + index * BLOCK_ROWS, workspace->loglik, rows * sizeof(double));
    return 0;
}

static void measure_batch(void *context, size_t batch, size_t worker) {
    const Survey *survey = context;
    const Encoded *encoded = survey->pass->encoded;
    size_t first = batch * BATCH;
    size_t count = survey->count - first < BATCH ? survey->count - first : BATCH;
    const Term *term = encoded->model->terms;
    Mixture candidates = survey->probes[worker].candidates;
    ScaledSum totals[BATCH] = {0};
    candidates.k = count;
    for (size_t i = 0; i < count; i++) {
        *mixture_params(&candidates, i, term) =
            encoded->model->terms->steps->parameter_at(encoded->terms, survey->places[first + i]);
    }
    Estep *estep = &survey->probes[worker].estep;
    const Workspace *workspace = &survey->probes[worker].workspace;
    estep_prepare(estep, &candidates, 1);
    Tile tile = estep_tile(estep, workspace);
    for (size_t index = 0; index < encoded->n_blocks; index++) {
        Block block = encoded_block(encoded, index);
        estep_log_densities(estep, index, workspace);
        kernel->ratios(&block, &tile, survey->loglik + index * BLOCK_ROWS, totals);
    }
    for (size_t i = 0; i < count; i++)
        survey->heights[first + i] = totals[i].shift + log(totals[i].sum / encoded->total);
}

static void measure(Survey *survey, const double *places, size_t count, double *heights) {
    survey->places = places;
    survey->count = count;
    survey->heights = heights;
    parallel_for((count + BATCH - 1) / BATCH, survey->pass->threads, measure_batch, survey);
}

static double place_of(const Encoded *encoded, size_t row) {
    double place = 0;
    encoded_locate(encoded, row, &place);
    return place;
}

/* Where a fine grid would cost too much: the worst-fitted row in each of `count` equal cells, as
 * that is where S peaks. Cells with no rows are dropped. Returns how many remain. */
static size_t worst_rows(const Survey *survey, double low, double high, size_t count,
                         double *places) {
    const Encoded *encoded = survey->pass->encoded;
    double *worst = NEW(double, count);
    for (size_t cell = 0; cell < count; cell++)
        worst[cell] = INFINITY;
    for (size_t row = 0; row < encoded->data->rows; row++) {
        double place = place_of(encoded, row);
        size_t cell = (size_t)fmin((place - low) / (high - low) * (double)count, (double)count - 1);
        if (survey->loglik[row] < worst[cell]) {
            worst[cell] = survey->loglik[row];
            places[cell] = place;
        }
    }
    size_t kept = 0;
    for (size_t cell = 0; cell < count; cell++)
        if (worst[cell] < INFINITY)
            places[kept++] = places[cell];
    free(worst);
    return kept;
}

/* The places of the rows with the lowest and the highest rate. */
static void find_range(const Encoded *encoded, double *low, double *high) {
    size_t ends[2] = {0, 0};
    double lowest = INFINITY;
    double highest = 0;
    for (size_t row = 0; row < encoded->data->rows; row++) {
        double rate = dataset_row(encoded->data, row)[0] / dataset_row(encoded->data, row)[1];
        ends[0] = rate < lowest ? row : ends[0];
        ends[1] = rate > highest ? row : ends[1];
        lowest = rate < lowest ? rate : lowest;
        highest = rate > highest ? rate : highest;
    }
    *low = place_of(encoded, ends[0]);
    *high = place_of(encoded, ends[1]);
}

/* Ascending places that cover the rows: S only falls outside them. */
static size_t lay_grid(const Survey *survey, double **places) {
    const Encoded *encoded = survey->pass->encoded;
    double low = 0;
    double high = 0;
    find_range(encoded, &low, &high);
    double affordable =
        fmin(fmax(GRID_BUDGET / (double)encoded->data->rows, MIN_PLACES), MAX_PLACES);
    double cells = ceil((high - low) / SPACING);
    size_t count = (size_t)fmin(cells + 1, affordable);
    *places = NEW(double, count);
    if (!(cells + 1 <= affordable))
        return worst_rows(survey, low, high, count, *places);
    for (size_t i = 0; i < count; i++)
        (*places)[i] = i ? low + (high - low) * (double)i / cells : low;
    return count;
}

typedef struct {
    double place, height;
    double aim, width; /* the next three places to measure: aim and aim +- width */
} Summit;

/* Keeps the best of three heights, and aims at the top of the parabola through them. */
static void close_in(Summit *summit, const double *places, const double *heights) {
    for (size_t i = 0; i < 3; i++)
        if (heights[i] > summit->height) {
            summit->place = places[i];
            summit->height = heights[i];
        }
    double bend = 2 * heights[1] - heights[0] - heights[2];
    double offset = (heights[2] - heights[0]) / (2 * bend);
    bool concave = bend > 0 && isfinite(offset);
    summit->aim = concave ? places[1] + offset * summit->width : summit->place;
    summit->width /= concave && fabs(offset) <= 1 ? 10 : 1.5;
}

/* On an even grid, the neighbours of a local maximum make the first refinement for free. */
static Summit summit_at(const double *places, const double *heights, size_t count, size_t i) {
    Summit summit = {places[i], heights[i], places[i], SPACING / 2};
    if (i > 0 && i + 1 < count && fabs(places[i - 1] + places[i + 1] - 2 * places[i]) < 1e-9 &&
        places[i + 1] - places[i] <= SPACING) {
        summit.width = places[i + 1] - places[i];
        close_in(&summit, places + i - 1, heights + i - 1);
    }
    return summit;
}

/* The highest local maxima of the grid that could hide the top. */
static size_t find_summits(const double *places, const double *heights, size_t count,
                           Summit summits[MAX_PEAKS]) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if ((i > 0 && heights[i - 1] >= heights[i]) ||
            (i + 1 < count && heights[i + 1] > heights[i]))
            continue;
        size_t at = found < MAX_PEAKS ? found++ : MAX_PEAKS;
        for (; at > 0 && summits[at - 1].height < heights[i]; at--)
            if (at < MAX_PEAKS)
                summits[at] = summits[at - 1];
        if (at < MAX_PEAKS)
            summits[at] = summit_at(places, heights, count, i);
    }
    while (found > 1 && summits[found - 1].height < summits[0].height - HIDDEN_RISE)
        found--;
    return found;
}

static Summit refine(Survey *survey, Summit *summits, size_t count) {
    double places[3 * MAX_PEAKS];
    double heights[3 * MAX_PEAKS];
    Summit top = summits[0];
    for (int round = 0; round < MAX_REFINEMENTS && count > 0; round++) {
        for (size_t i = 0; i < 3 * count; i++)
            places[i] = summits[i / 3].aim + ((double)(i % 3) - 1) * summits[i / 3].width;
        measure(survey, places, 3 * count, heights);
        for (size_t i = 0; i < count; i++) {
            close_in(&summits[i], places + 3 * i, heights + 3 * i);
            top = summits[i].height > top.height ? summits[i] : top;
        }
        size_t open = 0;
        for (size_t i = 0; i < count; i++) {
            double miss = fabs(summits[i].aim - summits[i].place) + summits[i].width;
            double hidden = miss * miss / 2;
            if (hidden > PRECISION * (0.02 + top.height) &&
                summits[i].height + 2 * hidden >= top.height)
                summits[open++] = summits[i];
        }
        count = open;
    }
    return top;
}

Peak gain_peak(Pass *pass, const Mixture *fit) {
    const Encoded *encoded = pass->encoded;
    Survey survey = {.pass = pass,
                     .loglik = memory_aligned(encoded->n_blocks * BLOCK_ROWS, sizeof(double))};
    survey.probes = NEW(Probe, (size_t)pass->threads);
    for (int i = 0; i < pass->threads; i++)
        survey.probes[i] = (Probe){estep_new(encoded, BATCH), workspace_new(encoded, BATCH),
                                   mixture_new(encoded->model, BATCH)};
    pass_visit(pass, fit, keep_loglik, &survey);
    double *places = NULL;
    size_t count = lay_grid(&survey, &places);
    double *heights = NEW(double, count);
    measure(&survey, places, count, heights);
    Summit summits[MAX_PEAKS] = {0};
    Summit top = refine(&survey, summits, find_summits(places, heights, count, summits));
    double lowest = 0;
    double highest = 0;
    gsl_stats_minmax(&lowest, &highest, survey.loglik, 1, encoded->data->rows);
    free(heights);
    free(places);
    for (int i = 0; i < pass->threads; i++) {
        mixture_free(&survey.probes[i].candidates);
        estep_free(&survey.probes[i].estep);
        workspace_free(&survey.probes[i].workspace);
    }
    free(survey.probes);
    free(survey.loglik);
    return (Peak){encoded->total * fmax(top.height, 0),
                  encoded->model->terms->steps->parameter_at(encoded->terms, top.place),
                  highest - lowest};
}
