/* Inside, covariates are centred, and so the intercept is the predictor at their means. Without
 * covariates that is the only coefficient.
 *
 * A row's features are 1, the covariates, and the family's own. A component's constants are its
 * coefficients and other parameters, q in all, and then a Prepared. Its statistics are the score
 * [q] and the information [q][q] by those. */
#include "family/shared/rowwise.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "family/shared/intervals.h"
#include "family/shared/least_squares.h"
#include "family/shared/working.h"
#include "kernel/kernel.h"

static const double ROW_COST = 80;
static const double INTERVAL_COST = 16000;

/* A component at the covariates' means. */
typedef struct {
    double predictor, centre, complement;
    double constants[MAX_UNIVARIATE_CONSTANTS];
} Prepared;

static const Univariate *univariate_of(const EncodedTerm *encoded) {
    return encoded->term->family->univariate;
}

static size_t count_coefficients(const Term *term) {
    return 1 + (term->design ? term->design->count : 0);
}

static bool is_survivor(const Term *term, const double *row) {
    return term->family->univariate->takes_survivors && term_is_interval(term, row) &&
           term_upper(term, row) == INFINITY && row[0] > 0;
}

static bool needs_tails(const Term *term, const double *row) {
    return term_is_interval(term, row) && !is_survivor(term, row);
}

/* The share of the rows whose interval is not that of the one before. */
static double share_of_intervals(const EncodedTerm *encoded) {
    const Term *term = encoded->term;
    const double *last = NULL;
    double count = 0;
    for (size_t i = 0; term->censored && i < encoded->data->rows; i++) {
        const double *row = dataset_row(encoded->data, i);
        if (!needs_tails(term, row))
            continue;
        count += !last || memcmp(row, last, encoded->data->width * sizeof *row) != 0;
        last = row;
    }
    return count / (double)encoded->data->rows;
}

static void bind(EncodedTerm *encoded) {
    const Term *term = encoded->term;
    size_t p = encoded->n_coordinates = count_coefficients(term);
    size_t q = term->size;
    encoded->n_constants = q + sizeof(Prepared) / sizeof(double);
    encoded->own = encoded->scoring ? NULL : working_new(encoded);
    encoded->n_features = p + MAX_UNIVARIATE_FEATURES;
    encoded->n_codes = term->censored;
    encoded->n_stats = q + q * q;
    encoded->n_scratch = p * BLOCK_ROWS + (p + MAX_UNIVARIATE_PARAMS + 3) * q + 1;
    encoded->has_base = true;
    encoded->row_cost = ROW_COST + (double)(p * p) + INTERVAL_COST * share_of_intervals(encoded);
    encoded->row_cost += term->design ? univariate_of(encoded)->regression_cost : 0;
    encoded->component_cost = 50000 + 3000 * (double)(q * q);
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    const Term *term = encoded->term;
    size_t p = count_coefficients(term);
    double typical[2];
    double own[MAX_UNIVARIATE_FEATURES] = {0};
    working_typical_row(term, row, typical);
    double base = univariate_of(encoded)->encode(typical, own);
    own[1] += is_survivor(term, row);
    out.features[0] = 1;
    for (size_t j = 1; j < p; j++)
        out.features[j * BLOCK_ROWS] =
            term_covariates(term, row)[j - 1] - term->design->means[j - 1];
    for (size_t j = 0; j < MAX_UNIVARIATE_FEATURES; j++)
        out.features[(p + j) * BLOCK_ROWS] = own[j];
    if (term->censored)
        out.codes[0] = needs_tails(term, row);
    if (term_is_interval(term, row))
        return 0;
    double count = typical[term->input.kind == INPUT_TRIALS];
    return term->family->steps.exact_log_density && fmax(fabs(base), count) > HUGE_TERM ? HUGE_ROW
                                                                                        : base;
}

static double exact_log_density(const EncodedTerm *encoded, const double *params,
                                const double *row) {
    const Term *term = encoded->term;
    double local[MAX_UNIVARIATE_PARAMS];
    univariate_at(term, params, term_covariates(term, row), local);
    return term->family->steps.exact_log_density(encoded, local, row);
}

static void put_coefficients(const EncodedTerm *encoded, const double *params, double *constants) {
    const Term *term = encoded->term;
    memcpy(constants, params, term->size * sizeof(double));
    if (term->design)
        constants[0] += vector_dot(params + 1, term->design->means, term->design->count);
    else if (term->size > 0)
        constants[0] = link_apply(univariate_of(encoded)->link, params[0]);
}

static void prepare(const EncodedTerm *encoded, const double *params, double *constants) {
    const Term *term = encoded->term;
    const Univariate *univariate = univariate_of(encoded);
    Prepared *prepared = (Prepared *)(constants + term->size);
    double local[MAX_UNIVARIATE_PARAMS] = {0};
    put_coefficients(encoded, params, constants);
    univariate_at(term, params, NULL, local);
    prepared->predictor = link_apply(univariate->link, local[0]);
    prepared->centre = link_invert(univariate->link, prepared->predictor);
    prepared->complement = link_invert(LINK_LOGIT, -prepared->predictor);
    if (univariate->prepare)
        univariate->prepare(term, local, prepared->constants);
}

typedef struct {
    _Alignas(64) double predictor[BLOCK_ROWS];
    double centre[BLOCK_ROWS], complement[BLOCK_ROWS];
} Centres;

/* The block with only the features that coefficients multiply. */
static Block design_of(const EncodedTerm *encoded, const Block *block) {
    Block design = *block;
    design.n_features = count_coefficients(encoded->term);
    return design;
}

static Cases cases_of(const EncodedTerm *encoded, const Block *block, const double *constants,
                      Centres *room) {
    Link link = univariate_of(encoded)->link;
    Block design = design_of(encoded, block);
    const double *own = block->features + design.n_features * BLOCK_ROWS;
    const Prepared *prepared = (const Prepared *)(constants + encoded->term->size);
    bool alike = design.n_features == 1;
    size_t columns = !alike || link == LINK_IDENTITY ? 1 : link == LINK_LOG ? 2 : 3;
    kernel->linear(&design, &(Tile){columns, (double *)room, 1,
                                    alike ? (const double *)prepared : constants, NULL});
    if (!alike && link == LINK_LOG)
        kernel->exps(block->rows, room->predictor, room->centre);
    else if (!alike && link == LINK_LOGIT)
        kernel->logistics(block->rows, room->predictor, room->centre, room->complement);
    return (Cases){block->rows,         {own, own + BLOCK_ROWS},
                   room->predictor,     link == LINK_IDENTITY ? room->predictor : room->centre,
                   room->complement,    constants + design.n_features,
                   prepared->constants, alike};
}

static void log_densities(const EncodedTerm *encoded, const Block *block, const Tile *tile) {
    for (size_t k = 0; k < tile->k; k++) {
        Centres room;
        Cases cases = cases_of(encoded, block, tile->constants + k * tile->n_constants, &room);
        double *cells = tile->cells + k * BLOCK_ROWS;
        univariate_of(encoded)->log_densities(&cases, cells);
        if (encoded->term->censored)
            intervals_log_densities(encoded, block, &cases, cells);
        kernel->floor_logs(block->rows, cells);
    }
}

/* sums[j] += the sum of weights * values * covariate j. */
static void add_products(const Block *design, const double *weights, double *values, double *sums) {
    if (design->n_features == 1) {
        *sums += kernel->weighed_sum(design->rows, weights, values);
        return;
    }
    kernel->weigh(design->rows, weights, values);
    kernel->sums(design, &(Tile){.k = 1, .cells = values}, sums, 0);
}

/* The normal loop's moments about 0 are the information of the coefficients. */
static void add_coefficients(const Block *design, const double *weights, Derivatives *derivatives,
                             double *scratch, double *stats, size_t q) {
    size_t p = design->n_features;
    double *origin =
        memset(scratch + p * BLOCK_ROWS, 0, (NORMAL_MEAN + 2 * p + p * p) * sizeof(double));
    double *moments = origin + NORMAL_MEAN + p;
    double *information = derivatives->information[0][0];
    add_products(design, weights, derivatives->score[0], stats);
    if (p == 1) {
        add_products(design, weights, information, stats + q);
        return;
    }
    kernel->weigh(design->rows, weights, information);
    kernel->full_moments(design, &(Tile){1, information, 0, origin, scratch}, moments, 0);
    for (size_t i = 0; i < p; i++)
        vector_add(stats + q + i * q, 1, moments + p + i * p, i + 1);
}

static void add_others(const Block *design, const double *weights, Derivatives *derivatives,
                       double *stats, size_t q) {
    size_t p = design->n_features;
    Block ones = *design;
    ones.n_features = 1;
    for (size_t i = 1, at = p; at < q; i++, at++) {
        double *row = stats + q + at * q;
        add_products(&ones, weights, derivatives->score[i], stats + at);
        add_products(design, weights, derivatives->information[i][0], row);
        for (size_t j = 1; j <= i; j++)
            add_products(&ones, weights, derivatives->information[i][j], row + p + j - 1);
    }
}

/* Adds the derivatives at the weighted mean of the features, times the sum of the weights. */
static void add_mean_case(const Term *term, const Block *design, Cases cases, const double *weights,
                          Derivatives *derivatives, double *stats) {
    size_t q = term->size;
    double total = kernel->weighed_sum(design->rows, weights, design->features);
    _Alignas(64) double means[MAX_UNIVARIATE_FEATURES][BLOCK_STEP];
    if (!(total > 1e-200))
        return;
    for (size_t j = 0; j < MAX_UNIVARIATE_FEATURES; j++) {
        means[j][0] = kernel->weighed_sum(design->rows, weights, cases.features[j]) / total;
        cases.features[j] = means[j];
    }
    for (size_t i = 0; i < q * q; i++)
        derivatives->information[i / q][i % q][0] = 0;
    cases.count = 1;
    term->family->univariate->derivatives(&cases, derivatives);
    for (size_t i = 0; i < q; i++) {
        stats[i] += total * derivatives->score[i][0];
        for (size_t j = 0; j <= i; j++)
            stats[q + i * q + j] += total * derivatives->information[i][j][0];
    }
}

static void accumulate(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats) {
    const Term *term = encoded->term;
    Block design = design_of(encoded, block);
    for (size_t k = 0; k < tile->k && family_has_centre(term->family);
         k++, stats += encoded->n_stats) {
        Centres room;
        Derivatives derivatives;
        Cases cases = cases_of(encoded, block, tile->constants + k * tile->n_constants, &room);
        const double *weights = tile->cells + k * BLOCK_ROWS;
        if (!term->censored && univariate_of(encoded)->is_linear &&
            univariate_of(encoded)->is_linear(&cases)) {
            add_mean_case(term, &design, cases, weights, &derivatives, stats);
            continue;
        }
        for (size_t i = 1; i < term->n_params; i++)
            memset(derivatives.information[i], 0, i * sizeof derivatives.information[i][0]);
        univariate_of(encoded)->derivatives(&cases, &derivatives);
        if (term->censored)
            intervals_scores(encoded, block, &cases, &derivatives);
        add_coefficients(&design, weights, &derivatives, tile->scratch, stats, term->size);
        add_others(&design, weights, &derivatives, stats, term->size);
    }
}

/* The score, less the information times how far the parameters have moved. */
static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    const Term *term = encoded->term;
    size_t q = term->size;
    double *move = statistics->scratch;
    put_coefficients(encoded, params, move);
    vector_add(move, -1, statistics->constants, q);
    memcpy(slopes, statistics->stats, q * sizeof(double));
    for (size_t i = 0; statistics->moved && i < q; i++) {
        const double *row = statistics->stats + q + i * q;
        slopes[i] -= vector_dot(row, move, i + 1);
        vector_add(slopes, -move[i], row, i);
    }
    if (term->design)
        vector_add(slopes + 1, slopes[0], term->design->means, term->design->count);
    else
        slopes[0] *= link_slope(univariate_of(encoded)->link, params[0]);
}

#define COMMON_STEPS                                                                               \
    .bind = bind, .encode = encode, .prepare = prepare, .log_densities = log_densities,            \
    .accumulate = accumulate, .exact_log_density = exact_log_density,                              \
    .spread_prior = working_log_prior, .locate = working_locate, .guess = working_guess,           \
    .check = working_check, .constrain = working_constrain, .collapsed = working_collapsed,        \
    .occam = working_occam

const Steps ROWWISE_STEPS = {COMMON_STEPS, .gradient = gradient};

const Steps LEAST_SQUARES_STEPS = {COMMON_STEPS, .gradient = least_squares_gradient,
                                   .maximise = least_squares_maximise};
