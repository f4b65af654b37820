/* Prints a line for each simulated problem from FIRST up to END: its family, K and rows, then the
 * seconds of the default fit, whether it converged and whether it was confirmed, and by how much it
 * is beaten from the truth and from 200 random starts. search.py tabulates them. */
#include <gsl/gsl_errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/parallel.h"
#include "support/simulate.h"

enum { MOST_ROWS = 100000, RANDOM_STARTS = 200, ROWS_TIMES_STARTS = 400000 };

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void study(void *first, size_t task, size_t worker) {
    (void)worker;
    Recipe recipe = study_recipe(*(size_t *)first + task, MOST_ROWS);
    Problem *problem = problem_new(recipe);
    FitOptions options = default_options(recipe.k);
    double began = thread_seconds();
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    double seconds = thread_seconds() - began;
    size_t starts = ROWS_TIMES_STARTS / problem->data.rows;
    const Summary *ours = &result.summary;
    printf("%s %zu %zu %.4f %d %d %.8f %.8f\n", recipe.family->name, recipe.k, recipe.rows, seconds,
           ours->status == STATUS_CONVERGED, !ours->warnings[WARNING_SEARCH_UNSETTLED],
           lead_of_truth(problem, ours),
           lead_of_random_starts(problem, ours, starts < RANDOM_STARTS ? starts : RANDOM_STARTS));
    result_free(&result);
    problem_free(problem);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: search-study FIRST END\n", stderr);
        return EXIT_FAILURE;
    }
    gsl_set_error_handler_off();
    size_t first = strtoul(argv[1], NULL, 10);
    size_t end = strtoul(argv[2], NULL, 10);
    parallel_for(end - first, parallel_processors(), study, &first);
    return EXIT_SUCCESS;
}
