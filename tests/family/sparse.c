/* Counts that are nearly all 0 take their own way through the multinomial. */
#include <math.h>

#include "base/memory.h"
#include "family/table.h"
#include "model/encoded.h"
#include "support/simulate.h"
#include "support/suite.h"

enum { WORDS = 300, ROWS = 150 };

/* Two topics with no word in common, so the maximum is each one's shares of its own words. */
TEST(documents_fit_as_their_counts_say) {
    Problem *problem =
        problem_blank((Recipe){family_named("multinomial"), .k = 2, .columns = WORDS});
    problem->data.rows = ROWS;
    double *counts = problem->data.values = NEW(double, (size_t)ROWS *WORDS);
    double totals[WORDS] = {0};
    double sizes[2] = {0};
    double want = ROWS * log(0.5);
    for (size_t row = 0; row < ROWS; row++) {
        double size = 0;
        for (size_t i = 0; i < 4 + row % 7; i++) {
            size_t word = row % 2 + 2 * (i < 3 ? i : 3 + (row * 11 + i * 13) % (WORDS / 2 - 3));
            double count = counts[row * WORDS + word] = (double)(1 + (row + i) % 4 + 9 * (i < 3));
            totals[word] += count;
            size += count;
            want -= lgamma(count + 1);
        }
        sizes[row % 2] += size;
        want += lgamma(size + 1);
    }
    for (size_t word = 0; word < WORDS; word++)
        want += totals[word] > 0 ? totals[word] * log(totals[word] / sizes[word % 2]) : 0;
    Encoded encoded = encoded_new(&problem->model, &problem->data, 1);
    ck_assert_uint_eq(encoded.terms->n_features, 0);
    encoded_free(&encoded);
    FitOptions options = default_options(2);
    Result result = fit_dataset(&problem->model, &problem->data, &options);
    ASSERT_NEAR(result.summary.loglik, want, 1e-7);
    result_free(&result);
    problem_free(problem);
}
