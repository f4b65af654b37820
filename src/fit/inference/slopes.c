#include "fit/inference/slopes.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/parallel.h"

enum { RUN_NUMBERS = 1 << 21 }; /* slopes that are held at a time */

/* ---- Probes */

static size_t owner_of_change(const Mixture *before, const Mixture *after) {
    const Model *model = before->model;
    size_t owner = NO_OWNER;
    for (size_t i = 0; i < before->k * model->size; i++) {
        if (before->values[i] == after->values[i])
            continue;
        if ((owner != NO_OWNER && owner != i / model->size) ||
            !model_param_at(model, i % model->size)->term)
            return NO_OWNER;
        owner = i / model->size;
    }
    return owner;
}

static void find_owners(Probes *probes, const HessianSite *site) {
    double *moved = memory_copy(site->coordinates, probes->size, sizeof(double));
    Mixture before = mixture_clone(site->at);
    transform_unpack(site->transform, moved, &before);
    for (size_t axis = 0; axis < probes->size; axis++) {
        moved[axis] += probes->step[axis];
        mixture_assign(&site->probe->at, site->at);
        transform_unpack(site->transform, moved, &site->probe->at);
        moved[axis] = site->coordinates[axis];
        probes->owner[axis] = owner_of_change(&before, &site->probe->at);
    }
    mixture_free(&before);
    free(moved);
}

Probes probes_new(const HessianSite *site) {
    size_t n = site->transform->size;
    Probes probes = {n, NEW(size_t, n), NEW(size_t, n), .step = NEW(double, n)};
    transform_units(site->transform, site->coordinates, probes.step);
    for (size_t axis = 0; axis < n; axis++)
        probes.step[axis] *= CENTRAL_STEP;
    find_owners(&probes, site);
    size_t *owned = NEW(size_t, site->at->k);
    for (size_t axis = 0; axis < n; axis++)
        if (probes.owner[axis] != NO_OWNER) {
            probes.probe[axis] = owned[probes.owner[axis]]++;
            probes.n_probes += probes.probe[axis] == probes.n_probes;
        }
    probes.n_owned_probes = probes.n_probes;
    for (size_t axis = 0; axis < n; axis++)
        if (probes.owner[axis] == NO_OWNER)
            probes.probe[axis] = probes.n_probes++;
    free(owned);
    return probes;
}

void probes_free(Probes *probes) {
    free(probes->owner);
    free(probes->probe);
    free(probes->step);
}

void probes_move(const Probes *probes, const HessianSite *site, size_t probe, double steps,
                 double *coordinates) {
    for (size_t axis = 0; axis < probes->size; axis++)
        coordinates[axis] = site->coordinates[axis] +
                            (probes->probe[axis] == probe ? steps * probes->step[axis] : 0);
}

/* ---- Differences */

/* A mixture to one side of the site, and its E-step. */
typedef struct {
    Mixture mixture;
    Estep estep;
    Workspace workspace;
    double *rows;
} Side;

/* What one thread needs. A transform has scratch of its own. */
typedef struct {
    Transform transform;
    double *coordinates;
    size_t *axes; /* [k]: those of one probe */
    Side sides[2];
} Prober;

typedef struct {
    const HessianSite *site;
    const Probes *probes;
    const Encoded *encoded;
    Prober *probers;
    Slopes slopes;
} Differencing;

static Prober prober_new(const Mixture *at, const Encoded *encoded) {
    Prober prober = {transform_new(at->model, at->k),
                     .coordinates = NEW(double, transform_capacity(at->model, at->k)),
                     .axes = NEW(size_t, at->k)};
    transform_centre(&prober.transform, at, prober.coordinates);
    for (size_t s = 0; s < 2; s++)
        prober.sides[s] = (Side){mixture_clone(at), estep_new(encoded, at->k),
                                 workspace_new(encoded, at->k), NEW(double, at->k)};
    return prober;
}

static void prober_free(Prober *prober) {
    transform_free(&prober->transform);
    free(prober->coordinates);
    free(prober->axes);
    for (Side *side = prober->sides; side < prober->sides + 2; side++) {
        mixture_free(&side->mixture);
        estep_free(&side->estep);
        workspace_free(&side->workspace);
        free(side->rows);
    }
}

/* A difference within rounding counts as none, or a short step would magnify it. */
static void difference(const Side sides[2], size_t owner, double step, size_t rows,
                       double *slopes) {
    const double *ends[2];
    for (size_t s = 0; s < 2; s++)
        ends[s] = owner == NO_OWNER ? sides[s].workspace.loglik
                                    : sides[s].workspace.cells + owner * BLOCK_ROWS;
    double per_step = 0.5 / step;
#pragma omp simd
    for (size_t i = 0; i < rows; i++) {
        double rise = ends[0][i] - ends[1][i];
        slopes[i] = (fabs(rise) <= 4 * DBL_EPSILON * fabs(ends[0][i]) ? 0 : rise) * per_step;
    }
}

static void run_probe(void *context, size_t probe, size_t worker) {
    const Differencing *job = context;
    const Probes *probes = job->probes;
    Prober *prober = &job->probers[worker];
    for (size_t s = 0; s < 2; s++) {
        Side *side = &prober->sides[s];
        probes_move(probes, job->site, probe, s ? -1 : 1, prober->coordinates);
        mixture_assign(&side->mixture, job->site->at);
        transform_unpack(&prober->transform, prober->coordinates, &side->mixture);
        estep_prepare(&side->estep, &side->mixture, 1);
    }
    size_t count = 0;
    for (size_t axis = 0; axis < probes->size; axis++)
        if (probes->probe[axis] == probe)
            prober->axes[count++] = axis;
    for (size_t b = 0, index = job->slopes.first; b < job->slopes.count; b++, index++) {
        for (Side *side = prober->sides; side < prober->sides + 2; side++)
            if (probe < probes->n_owned_probes)
                estep_log_densities(&side->estep, index, &side->workspace);
            else
                estep_posteriors(&side->estep, index, &side->workspace, side->rows);
        for (const size_t *axis = prober->axes; axis < prober->axes + count; axis++)
            difference(prober->sides, probes->owner[*axis], probes->step[*axis],
                       encoded_block_rows(job->encoded, index),
                       job->slopes.slopes + (b * probes->size + *axis) * BLOCK_ROWS);
    }
}

static void begin_run(const Differencing *job) {
    const Slopes *slopes = &job->slopes;
    size_t k = job->site->at->k;
    Side *side = job->probers->sides;
    memset(slopes->cells, 0, slopes->count * k * BLOCK_ROWS * sizeof(double));
    memset(slopes->freq, 0, slopes->count * BLOCK_ROWS * sizeof(double));
    estep_prepare(&side->estep, job->site->at, 1);
    for (size_t b = 0; b < slopes->count; b++) {
        estep_posteriors(&side->estep, slopes->first + b, &side->workspace, side->rows);
        size_t rows = encoded_block_rows(job->encoded, slopes->first + b);
        for (size_t i = 0; i < k; i++) {
            const double *cells = side->workspace.cells + i * BLOCK_ROWS;
            memcpy(slopes->cells + (b * k + i) * BLOCK_ROWS, cells, rows * sizeof(double));
            vector_add(slopes->freq + b * BLOCK_ROWS, 1, cells, rows);
        }
    }
}

void slopes_visit(const HessianSite *site, const Probes *probes, size_t n_probes,
                  const Encoded *encoded, SlopesVisitor *visit, void *context) {
    size_t threads = (size_t)site->pass->threads;
    size_t most = RUN_NUMBERS / BLOCK_ROWS / (probes->size + site->at->k) + 1;
    most = most < encoded->n_blocks ? most : encoded->n_blocks;
    Differencing job = {site, probes, encoded, .probers = NEW(Prober, threads)};
    Slopes *slopes = &job.slopes;
    slopes->freq = memory_aligned(most * BLOCK_ROWS, sizeof(double));
    slopes->cells = memory_aligned(most * site->at->k * BLOCK_ROWS, sizeof(double));
    slopes->slopes = memory_aligned(most * probes->size * BLOCK_ROWS, sizeof(double));
    for (size_t i = 0; i < threads; i++)
        job.probers[i] = prober_new(site->at, encoded);
    for (; slopes->first < encoded->n_blocks; slopes->first += most) {
        size_t left = encoded->n_blocks - slopes->first;
        slopes->count = left < most ? left : most;
        begin_run(&job);
        parallel_for(n_probes, site->pass->threads, run_probe, &job);
        visit(context, slopes);
    }
    for (size_t i = 0; i < threads; i++)
        prober_free(&job.probers[i]);
    free(job.probers);
    free(slopes->freq);
    free(slopes->cells);
    free(slopes->slopes);
}
