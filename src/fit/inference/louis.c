/* With r the posteriors of a row and g the slopes of its components' log densities, the information
 * is -Q'' less the sum over the rows of the variance of g under r. The few coordinates that several
 * components share are differenced in whole passes instead. */
#include "fit/inference/louis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/special.h"
#include "fit/ascent/assignment.h"
#include "fit/inference/slopes.h"
#include "kernel/kernel.h"

static const double DEAR = 1e9;       /* the work of two passes a coordinate */
static const double NO_DOUBT = 1e-10; /* a row that is surer of its component loses nothing */
static const double LONG_STEP = 500;  /* in steps: far enough to show an approximation */

typedef struct {
    const HessianSite *site;
    Probes probes;
    double *information;
    double *shares, *spill; /* the posteriors, as pass_assign() takes them */
    double *coordinates;
    const Slopes *run;
} Louis;

bool louis_pays(const HessianSite *site) {
    return !site->pass->encoded->truncation &&
           2 * (double)site->transform->size * pass_cost(site->pass->encoded, site->at->k) > DEAR;
}

/* ---- The information of complete data */

/* The gradient of Q at louis->coordinates. */
static void q_gradient(const Louis *louis, bool gather_anew, double *gradient) {
    const HessianSite *site = louis->site;
    mixture_assign(&site->probe->at, site->at);
    transform_unpack(site->transform, louis->coordinates, &site->probe->at);
    if (gather_anew)
        pass_assign(site->pass, &site->probe->at, louis->shares, louis->spill);
    (gather_anew ? iterate_differentiate : iterate_differentiate_q)(site->probe, site->pass);
    transform_gradient(site->transform, &site->probe->at, louis->coordinates, site->probe->slopes,
                       gradient);
}

/* Whether the statistics gathered at the site give the gradient of Q elsewhere too, as sufficient
 * statistics do. The pass is left with them. */
static bool statistics_suffice(const Louis *louis, double *exact, double *inferred) {
    const HessianSite *site = louis->site;
    const Probes *probes = &louis->probes;
    for (size_t axis = 0; axis < probes->size; axis++)
        louis->coordinates[axis] =
            site->coordinates[axis] + LONG_STEP * sin((double)axis + 1) * probes->step[axis];
    q_gradient(louis, true, exact);
    pass_assign(site->pass, site->at, louis->shares, louis->spill);
    q_gradient(louis, false, inferred);
    double size = 0;
    double error = 0;
    for (size_t axis = 0; axis < probes->size; axis++) {
        double step = probes->owner[axis] == NO_OWNER ? 0 : probes->step[axis];
        size += step * fabs(exact[axis]);
        error += step * fabs(exact[axis] - inferred[axis]);
    }
    return error < 1e-10 * size;
}

static void add_complete(const Louis *louis) {
    const Probes *probes = &louis->probes;
    size_t n = probes->size;
    double *ahead = NEW(double, 2 * n);
    double *behind = ahead + n;
    bool gather_anew = !statistics_suffice(louis, ahead, behind);
    for (size_t probe = 0; probe < probes->n_owned_probes; probe++) {
        probes_move(probes, louis->site, probe, 1, louis->coordinates);
        q_gradient(louis, gather_anew, ahead);
        probes_move(probes, louis->site, probe, -1, louis->coordinates);
        q_gradient(louis, gather_anew, behind);
        for (size_t axis = 0; axis < n; axis++)
            for (size_t j = 0; probes->probe[axis] == probe && j < n; j++)
                if (probes->owner[j] == probes->owner[axis])
                    louis->information[axis * n + j] =
                        (behind[j] - ahead[j]) / (2 * probes->step[axis]);
    }
    free(ahead);
}

/* ---- The missing information */

/* The coordinates that a component owns. */
typedef struct {
    size_t count, *axes;
} Owned;

static Owned owned_by(const Probes *probes, size_t k) {
    Owned owned = {.axes = NEW(size_t, probes->n_owned_probes)};
    for (size_t axis = 0; axis < probes->size; axis++)
        if (probes->owner[axis] == k)
            owned.axes[owned.count++] = axis;
    return owned;
}

/* The rows of a block over which two components compete, and the covariance of belonging to the one
 * and to the other, times the frequency and negated. Returns their count. */
static size_t contested_rows(const Louis *louis, size_t b, const size_t pair[2], size_t *places,
                             double *weights) {
    size_t k = louis->site->at->k;
    const double *cells = louis->run->cells + b * k * BLOCK_ROWS;
    const double *freq = louis->run->freq + b * BLOCK_ROWS;
    size_t count = 0;
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        double rival = cells[pair[1] * BLOCK_ROWS + i] - (pair[0] == pair[1] ? freq[i] : 0);
        weights[count] = ratio_or_zero(cells[pair[0] * BLOCK_ROWS + i], freq[i]) * rival;
        places[count] = i;
        count += fabs(weights[count]) > NO_DOUBT * freq[i];
    }
    return count;
}

/* out[count][owned.count] = the slopes at some places of a block, times any weights. */
static void gather_slopes(const double *slopes, Owned owned, size_t count, const size_t *places,
                          const double *weights, double *out) {
    for (size_t j = 0; j < owned.count; j++)
        for (size_t i = 0; i < count; i++)
            out[i * owned.count + j] =
                slopes[owned.axes[j] * BLOCK_ROWS + places[i]] * (weights ? weights[i] : 1);
}

/* sums[a.count][b.count] += the weighted products of two components' slopes. */
static void multiply_pair(const Louis *louis, const size_t pair[2], Owned a, Owned b,
                          double *sums) {
    double *left = memory_resize(NULL, 2 * (a.count + b.count) * BLOCK_ROWS, sizeof(double));
    double *right = left + 2 * a.count * BLOCK_ROWS;
    Product product = {a.count,
                       0,
                       b.count,
                       1,
                       .left = {left, a.count, TRIANGLE_BOTH},
                       .right = {right, b.count, TRIANGLE_BOTH},
                       .transposed = true,
                       .out = sums,
                       .stride = b.count,
                       .lower_only = pair[0] == pair[1]};
    for (size_t block = 0; block < louis->run->count; block++) {
        const double *slopes = louis->run->slopes + block * louis->probes.size * BLOCK_ROWS;
        size_t places[BLOCK_ROWS];
        double weights[BLOCK_ROWS];
        size_t count = contested_rows(louis, block, pair, places, weights);
        gather_slopes(slopes, a, count, places, weights, left + product.depth * a.count);
        gather_slopes(slopes, b, count, places, NULL, right + product.depth * b.count);
        product.depth += count;
        if (product.depth >= BLOCK_ROWS || block + 1 == louis->run->count) {
            kernel->product(&product);
            product.depth = 0;
        }
    }
    free(left);
}

static void subtract_pair(void *context, size_t task, size_t worker) {
    (void)worker;
    const Louis *louis = context;
    size_t n = louis->probes.size;
    size_t pair[2] = {task / louis->site->at->k, task % louis->site->at->k};
    if (pair[1] > pair[0])
        return;
    Owned a = owned_by(&louis->probes, pair[0]);
    Owned b = owned_by(&louis->probes, pair[1]);
    double *sums = NEW(double, a.count *b.count);
    multiply_pair(louis, pair, a, b, sums);
    for (size_t i = 0; i < a.count; i++)
        for (size_t j = 0; j < (pair[0] == pair[1] ? i + 1 : b.count); j++)
            louis->information[b.axes[j] * n + a.axes[i]] =
                louis->information[a.axes[i] * n + b.axes[j]] += sums[i * b.count + j];
    free(sums);
    free(a.axes);
    free(b.axes);
}

static void subtract_variances(void *context, const Slopes *run) {
    Louis *louis = context;
    size_t k = louis->site->at->k;
    louis->run = run;
    parallel_for(k * k, louis->site->pass->threads, subtract_pair, louis);
}

/* The rows whose component is in doubt. */
static Dataset doubtful_rows(const Louis *louis, const int32_t *home) {
    const Encoded *encoded = louis->site->pass->encoded;
    const Dataset *data = encoded->data;
    Dataset doubtful = {.width = data->width,
                        .values = memory_resize(NULL, data->rows * data->width, sizeof(double)),
                        .freq = memory_resize(NULL, data->rows, sizeof(double))};
    for (size_t row = 0; row < data->rows; row++) {
        double share = louis->shares[(size_t)home[row] * encoded->n_blocks * BLOCK_ROWS + row];
        if (share > (1 - NO_DOUBT) * dataset_freq(data, row))
            continue;
        memcpy(doubtful.values + doubtful.rows * data->width, dataset_row(data, row),
               data->width * sizeof(double));
        doubtful.freq[doubtful.rows++] = dataset_freq(data, row);
    }
    return doubtful;
}

static void subtract_missing(Louis *louis, const int32_t *home) {
    Dataset doubtful = doubtful_rows(louis, home);
    if (doubtful.rows > 0) {
        const Encoded *whole = louis->site->pass->encoded;
        Encoded encoded = whole->has_units ? encoded_for_sample(whole, &doubtful)
                                           : encoded_for_scoring(whole->model, &doubtful);
        slopes_visit(louis->site, &louis->probes, louis->probes.n_owned_probes, &encoded,
                     subtract_variances, louis);
        encoded_free(&encoded);
    }
    dataset_free(&doubtful);
}

/* ---- The whole */

static void difference_shared(const Louis *louis) {
    size_t n = louis->probes.size;
    for (size_t axis = 0; axis < n; axis++) {
        if (louis->probes.owner[axis] != NO_OWNER)
            continue;
        hessian_row(louis->site, axis, louis->probes.step[axis], louis->information + axis * n);
        for (size_t j = 0; j < n; j++)
            louis->information[j * n + axis] = louis->information[axis * n + j];
    }
}

void louis_information(const HessianSite *site, double *information) {
    size_t k = site->at->k;
    Louis louis = {site,           probes_new(site),
                   information,    NEW(double, k * site->pass->encoded->n_blocks * BLOCK_ROWS),
                   NEW(double, k), .coordinates = NEW(double, site->transform->size)};
    Assignment assignment = assignment_new(site->pass, site->at, louis.shares);
    add_complete(&louis);
    hessian_symmetrise(information, louis.probes.size, louis.probes.step);
    subtract_missing(&louis, assignment.home);
    difference_shared(&louis);
    assignment_free(&assignment);
    probes_free(&louis.probes);
    free(louis.shares);
    free(louis.spill);
    free(louis.coordinates);
}
