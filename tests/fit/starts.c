/* Each kind of start, on the kind of problem that it is there for. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/memory.h"
#include "family/table.h"
#include "fit/search/evidence.h"
#include "fit/search/race.h"
#include "fit/search/split_merge.h"
#include "fit/start.h"
#include "support/groups.h"
#include "support/suite.h"

enum { TRIES = 40 };

/* What starts are made with. It holds pointers into itself. */
typedef struct {
    const Group *groups;
    Problem *problem;
    FitOptions options;
    Encoded encoded;
    Embedding embedding, principal;
    Runner runner;
    Init init;
    Mixture blank;
} Rig;

static void rig_open(Rig *rig, const Group *groups, Problem *problem, size_t k) {
    Error error;
    *rig = (Rig){groups, problem, default_options(k),
                 .encoded = encoded_new(&problem->model, &problem->data, 1)};
    rig->embedding = embedding_new(&rig->encoded);
    rig->principal = embedding_principal(&rig->embedding);
    rig->runner = runner_new(&rig->encoded, k, &rig->options, 1);
    rig->init = init_new(&rig->runner.state.pass, &rig->embedding, &rig->principal);
    random_seed(rig->init.random, 1, 1);
    ck_assert(start_new(&rig->encoded, k, &rig->options, &rig->blank, &error));
}

static void rig_close(Rig *rig) {
    mixture_free(&rig->blank);
    init_free(&rig->init);
    runner_free(&rig->runner);
    embedding_free(&rig->embedding);
    embedding_free(&rig->principal);
    encoded_free(&rig->encoded);
    problem_free(rig->problem);
}

static void climb(Rig *rig, Run *run) {
    run_advance(run, &rig->runner, &(Goal){.max_iter = 200, .tol = 1e-3});
}

/* Climbs from the run's start and frees it. Tells whether that share of the rows ends up right. */
static bool finds(Rig *rig, Run run, double share) {
    climb(rig, &run);
    bool found = groups_found(rig->groups, rig->problem, &run.mixture) >= share;
    run_free(&run);
    return found;
}

/* The M-step with each row in the component that `owners` gives its group, or else in turn in that
 * and the next if it is a capital. */
static Run dealt(Rig *rig, const char *owners) {
    Run run = run_new(&rig->blank);
    size_t row = 0;
    for (const Group *group = rig->groups; group->rows; group++, owners++)
        for (size_t i = 0; i < group->rows; i++, row++) {
            size_t owner =
                *owners >= 'a' ? (size_t)(*owners - 'a') : (size_t)(*owners - 'A') + i % 2;
            for (size_t k = 0; k < rig->init.k; k++)
                init_shares(&rig->init, k)[row] = k == owner;
        }
    init_maximise(&rig->init, EVERY_COMPONENT, 0, &run.mixture);
    return run;
}

static const struct {
    InitMethod method;
    size_t columns;
    double gap, last_unit, shared; /* that much of the last column is added to the others */
    size_t least;                  /* of the tries; the other methods reach far fewer */
} FRESH[] = {
    {INIT_KMEANS_NATURAL, 20, 5, 1, 0, 30},
    {INIT_KMEANS, 3, 6, 1000, 0, 20},
    {INIT_KMEANS_BIMODAL, 20, 6, 1000, 0, 30},
    {INIT_KMEANS_PRINCIPAL, 5, 6, 30, 1, 30},
};

TEST_EACH(kmeans_finds_groups_in_one_column_of_many, LENGTH(FRESH)) {
    const Group *groups = GROUPS({50, 0, 0, 1}, {50, FRESH[_i].gap, 0, 1});
    size_t found = 0;
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        Rig rig;
        Problem *problem = groups_new(groups, FRESH[_i].columns, seed);
        for (size_t i = 0, d = problem->data.width; i < problem->data.rows * d; i++) {
            double last = problem->data.values[i / d * d + d - 1] * FRESH[_i].last_unit;
            problem->data.values[i] =
                i % d == d - 1 ? last : problem->data.values[i] + FRESH[_i].shared * last;
        }
        rig_open(&rig, groups, problem, 2);
        random_seed(rig.init.random, seed, 1);
        Run run = run_new(&rig.blank);
        init_start(&rig.init, FRESH[_i].method, &run.mixture);
        found += finds(&rig, run, 0.95);
        rig_close(&rig);
    }
    ck_assert_uint_ge(found, FRESH[_i].least);
}

/* Eight groups in a ring. Two components share the first, and one covers the last two. It is the
 * widest, or where the groups are narrow only the most bimodal. */
TEST_EACH(a_split_mends_a_fit_at_the_first_few_tries, 2) {
    double last = _i ? 0.02 : 1;
    const Group *groups =
        GROUPS({90, 0, 0, 1}, {90, 20, 0, 1}, {90, 40, 0, 1}, {90, 40, 20, 1}, {90, 40, 40, 1},
               {90, 20, 40, 1}, {40, 0, 40, last}, {40, 0, 40 - 20 * last, last});
    Rig rig;
    rig_open(&rig, groups, groups_new(groups, 2, 1), 8);
    size_t mended = 0;
    for (size_t try = 0; try < 5 * TRIES; try++) {
        Run run = dealt(&rig, "Acdefghh");
        split_merge(&rig.init, MOVE_SPLIT, &run.mixture);
        mended += finds(&rig, run, 1);
    }
    ck_assert_uint_ge(mended, _i ? 20 : 65);
    rig_close(&rig);
}

static const struct {
    Move move;
    Group small;
    size_t least;
} SMALL[] = {
    {MOVE_TO_MISFIT, {6, 5, 0, 0.1}, 20},
    {MOVE_ANYWHERE, {80, 0.3, 0, 0.01}, 3},
};

TEST_EACH(a_move_finds_a_small_group, LENGTH(SMALL)) {
    const Group *groups = GROUPS({500, 0, 0, 1}, SMALL[_i].small);
    Rig rig;
    rig_open(&rig, groups, groups_new(groups, 2, 1), 2);
    size_t found = 0;
    for (size_t try = 0; try < TRIES; try++) {
        Run run = dealt(&rig, "AA");
        split_merge(&rig.init, SMALL[_i].move, &run.mixture);
        found += finds(&rig, run, 0.995);
    }
    ck_assert_uint_ge(found, SMALL[_i].least);
    rig_close(&rig);
}

/* The first 12 rows of the second group begin in the wrong component, which is fitted to them. */
TEST(cross_validation_frees_rows_that_em_cannot) {
    Rig rig;
    const Group *whole = GROUPS({60, 0, 0, 1}, {60, 6, 0, 1});
    const Group *parts = GROUPS({72, 0, 0, 0}, {48, 0, 0, 0});
    rig_open(&rig, parts, groups_new(whole, 15, 1), 2);
    Run stuck = dealt(&rig, "ab");

    climb(&rig, &stuck);
    double found_by_em = groups_found(whole, rig.problem, &stuck.mixture);

    for (size_t try = 0; try < 2 * TRIES; try++) {
        Run run = run_new(&stuck.mixture);
        init_expect(&rig.init, &run.mixture);
        init_cross_validate(&rig.init, 4, &run.mixture);
        climb(&rig, &run);
        bool better = evidence_of(&rig.encoded, &run) > evidence_of(&rig.encoded, &stuck);
        Run lower = better ? stuck : run;
        stuck = better ? run : stuck;
        run_free(&lower);
    }

    ck_assert_double_gt(groups_found(whole, rig.problem, &stuck.mixture), found_by_em + 0.01);
    run_free(&stuck);
    rig_close(&rig);
}

TEST(a_race_gives_up_only_what_cannot_win) {
    const Group *groups = GROUPS({300, 0, 0, 1}, {300, 3, 0, 1}, {300, 30, 0, 1});
    Rig rig;
    rig_open(&rig, groups, groups_new(groups, 1, 1), 3);
    Judge judge = {&rig.runner, &rig.encoded, NULL};
    Goal goal = goal_of(&rig.options);
    Candidate rival = race(&judge, dealt(&rig, "abc"), goal, NULL);
    Candidate hopeless = race(&judge, dealt(&rig, "aaB"), goal, &rival);
    ck_assert_int_eq(hopeless.run.status, STATUS_MAX_ITER);
    ck_assert_uint_lt(hopeless.run.iterations, 20);
    rival.run.objective += 1000; /* as if it had collapsed, with the same evidence */
    Candidate sound = race(&judge, dealt(&rig, "abc"), goal, &rival);
    ck_assert_int_eq(sound.run.status, STATUS_CONVERGED);
    candidate_free(&rival);
    candidate_free(&hopeless);
    candidate_free(&sound);
    rig_close(&rig);
}

TEST(a_fit_to_a_sample_is_scored_on_other_rows) {
    const Group *groups = GROUPS({50, 0, 0, 1}, {50, 9, 0, 1});
    Rig sample;
    Rig other;
    rig_open(&sample, groups, groups_new(groups, 8, 1), 2);
    rig_open(&other, groups, groups_new(groups, 8, 2), 2);
    Judge judge = {&sample.runner, &other.encoded, &other.runner.state.pass};
    Goal still = {0};
    Candidate own = race(&judge, dealt(&sample, "ab"), still, NULL);
    Candidate foreign = race(&judge, dealt(&other, "ab"), still, NULL);
    ck_assert_double_gt(own.run.objective, foreign.run.objective);
    ck_assert_double_lt(own.score, foreign.score);
    candidate_free(&own);
    candidate_free(&foreign);
    rig_close(&sample);
    rig_close(&other);
}

TEST_EACH(the_higher_likelihood_leads_if_its_evidence_is_close, 4) {
    const Group *groups = GROUPS({20, 0, 0, 1});
    Rig rig;
    rig_open(&rig, groups, groups_new(groups, 1, 1), 2);
    Candidates candidates = candidates_new(&rig.encoded, false, PREFER_EVIDENCE);
    Candidate sensible = {run_new(&rig.blank), .score = -10};
    Candidate higher = {run_new(&rig.blank), .score = (double[]){-10.9, -11.1, -17, -19}[_i],
                        .ample = _i > 1};
    higher.run.objective = 5;
    candidates_enter(&candidates, sensible);
    ck_assert_int_eq(candidates_enter(&candidates, higher), _i % 2 == 0);
    candidates_free(&candidates);
    rig_close(&rig);
}

/* The second fit has the components in the other order, and 2 or 60 rows on the other side. */
TEST_EACH(large_fits_that_differ_in_a_few_rows_are_one, 2) {
    const Group *groups = GROUPS({400, 0, 0, 1});
    Rig rig;
    rig_open(&rig, groups, groups_new(groups, 1, 1), 2);
    Candidates candidates = candidates_new(&rig.encoded, false, PREFER_EVIDENCE);
    for (size_t i = 0; i < 2; i++) {
        Candidate fit = {run_new(&rig.blank), (double)i, .home = NEW(int32_t, 400), .hits = 1};
        fit.run.objective = fit.score;
        for (size_t row = 0; row < 400; row++)
            fit.home[row] = i ? row < (_i ? 260 : 202) : row >= 200;
        candidates_enter(&candidates, fit);
    }
    ck_assert_uint_eq(candidates_leader(&candidates)->hits, _i ? 1 : 2);
    candidates_free(&candidates);
    rig_close(&rig);
}

/* Topics that share their common words. EM from any random start freezes at once. */
TEST(documents_reach_the_fit_from_their_topics) {
    Recipe recipe = {family_named("multinomial"), .k = 10, .rows = 1000, .columns = 600,
                     .size = 100};
    Problem *problem = problem_blank(recipe);
    Random *random = random_new();
    random_seed(random, 1, 1);
    for (size_t k = 0; k < recipe.k; k++) {
        double *probs = mixture_params(&problem->truth, k, problem->model.terms);
        for (size_t j = 0; j < recipe.columns; j++)
            probs[j] = 0.1 / (double)(j + 1) + gsl_ran_gamma(random, 0.05, 0.01);
        mixture_normalise_spans(&problem->truth, k, problem->model.terms->params);
    }
    mixture_normalise_weights(&problem->truth);
    problem_draw(problem, recipe);

    FitOptions options = default_options(recipe.k);
    options.starts = 1;
    size_t reached = 0;
    for (options.seed = 0; options.seed < 8; options.seed++) {
        Result result = fit_dataset(&problem->model, &problem->data, &options);
        reached += lead_of_truth(problem, &result.summary) < 100;
        result_free(&result);
    }
    ck_assert_uint_ge(reached, 6);
    random_free(random);
    problem_free(problem);
}
