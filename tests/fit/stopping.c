/* How long the search goes on, what it then claims, and how it samples large data. */
#include <math.h>

#include "base/memory.h"
#include "family/table.h"
#include "fit/search/subsample.h"
#include "support/command.h"
#include "support/groups.h"

static bool is_unsettled(const Result *result) {
    return result->summary.warnings[WARNING_SEARCH_UNSETTLED];
}

TEST(an_evident_fit_takes_few_starts_and_a_rough_one_many) {
    const char *command = "emfit data/%s.csv -m gaussian -k %d -f json";
    ck_assert_double_le(json_number_at(command_json(command, "faithful", 2), "starts"), 120);
    ck_assert_double_ge(json_number_at(command_json(command, "iris", 4), "starts"), 250);
}

TEST(a_k_that_cannot_win_gets_few_starts) {
    Problem *problem = groups_new(GROUPS({100, 0, 0, 1}), 2, 1);
    Result result = groups_fit(problem, 0);
    ck_assert_uint_eq(result.n_selection, 3);
    ck_assert_uint_le(result.selection[1].starts + result.selection[2].starts, 16);
    result_free(&result);
    problem_free(problem);
}

/* Noise in many columns has countless maxima, none of them special. */
TEST(the_budget_ends_a_search_that_cannot_settle_and_it_says_so) {
    Problem *problem = groups_new(GROUPS({1000, 0, 0, 1}), 12, 1);
    Result result = groups_fit(problem, 8);
    ck_assert(is_unsettled(&result));
    ck_assert_uint_lt(result.summary.starts, 400);
    result_free(&result);
    problem_free(problem);
}

enum { GRID = 12 };

/* Every fourth group is large and wide, so that k-means cuts those up and joins the others. */
static Problem *slanted_grid(Group *groups, uint64_t seed) {
    for (size_t i = 0; i < GRID; i++) {
        size_t line = i / 6;
        groups[i] =
            (Group){i % 4 ? 15 : 120, 12 * (double)(i % 6), 12 * (double)line, i % 4 ? 0.3 : 2};
    }
    Problem *problem = groups_new(groups, 2, seed);
    for (size_t row = 0; row < problem->data.rows; row++)
        problem->data.values[2 * row + 1] += 8 * problem->data.values[2 * row];
    return problem;
}

TEST_EACH(a_challenger_confirms_what_no_fresh_start_reaches, 2) {
    Group groups[GRID + 1] = {0};
    Problem *problem = slanted_grid(groups, (uint64_t)_i);
    Result result = groups_fit(problem, GRID);
    ck_assert_double_gt(groups_found(groups, problem, &result.mixture), 0.99);
    ck_assert(!is_unsettled(&result));
    result_free(&result);
    problem_free(problem);
}

/* Two fresh starts alone find few of these groups. */
TEST(each_k_grows_from_the_last) {
    Group groups[GRID + 1] = {0};
    Problem *problem = slanted_grid(groups, 1);
    FitOptions options = default_options(1);
    options.k_max = GRID + 4;
    options.starts = 2;
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    ck_assert_double_gt(groups_found(groups, problem, &result.mixture), 0.9);
    result_free(&result);
    problem_free(problem);
}

/* The groups overlap too much for a few thousand rows to show them. */
TEST_EACH(a_sample_that_leaves_doubt_is_widened, 3) {
    const Group *groups =
        GROUPS({20000, 0, 0, 1}, {20000, 2.3, 0, 1}, {20000, 0, 2.3, 1}, {20000, 2.3, 2.3, 1});
    Problem *problem = groups_new(groups, 6, (uint64_t)_i);
    Result result = groups_fit(problem, 4);
    ck_assert_double_gt(groups_found(groups, problem, &result.mixture), 0.7);
    result_free(&result);
    problem_free(problem);
}

enum { CLASS_ROWS = 40000, LABELLED = 6 };

/* The classes are not in the order of their means. */
static Problem *barely_labelled(void) {
    Problem *problem = groups_new(GROUPS({CLASS_ROWS, 3, 0, 1}, {CLASS_ROWS, 9, 0, 1},
                                         {CLASS_ROWS, 0, 0, 1}, {CLASS_ROWS, 6, 0, 1}),
                                  1, 1);
    problem->data.label = NEW(int32_t, problem->data.rows);
    for (size_t row = 0; row < problem->data.rows; row++)
        problem->data.label[row] =
            row % CLASS_ROWS < LABELLED ? (int32_t)(row / CLASS_ROWS) : LABEL_UNKNOWN;
    for (size_t k = 0; k < 4; k++)
        names_add(&problem->schema.labels, &"abcd"[k], 1);
    return problem;
}

TEST(a_sample_keeps_rare_labels_and_the_total) {
    Problem *problem = barely_labelled();
    Encoded encoded = encoded_new(&problem->model, &problem->data, 1);
    Pass pass = pass_new(&encoded, 4, 1);
    Subsample *sample = subsample_new(&pass, NULL, 1000, 1);
    double labelled[4] = {0};
    for (size_t row = 0; row < sample->data.rows; row++)
        if (sample->data.label[row] != LABEL_UNKNOWN)
            labelled[sample->data.label[row]] += sample->data.freq[row];
    for (size_t k = 0; k < 4; k++)
        ck_assert_double_eq(labelled[k], LABELLED);
    ASSERT_NEAR(sample->encoded.total, encoded.total, encoded.total / 1000);
    subsample_free(sample);
    pass_free(&pass);
    encoded_free(&encoded);
    problem_free(problem);
}

TEST_EACH(few_labels_name_the_right_components, 4) {
    Problem *problem = barely_labelled();
    FitOptions options = default_options(4);
    options.seed = (uint64_t)_i;
    options.starts = _i % 2 ? 2 : 0;
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    for (size_t k = 0; k < 4; k++)
        ASSERT_NEAR(*mixture_params(&result.mixture, k, problem->model.terms),
                    ((double[]){3, 9, 0, 6})[k], 0.2);
    result_free(&result);
    problem_free(problem);
}
