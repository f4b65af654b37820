#include "base/random.h"

#include <math.h>

#include "base/memory.h"
#include "support/suite.h"

enum { DRAWS = 20000 };

static const double SIZES[] = {10, 1e5, 3e6, 1e10, 1e15};

/* Standardised draws must have mean 0 and variance 1, within 4 standard errors. */
TEST_EACH(count_samplers_hold_at_any_size, 2 * LENGTH(SIZES)) {
    double size = SIZES[_i / 2];
    double mean = _i % 2 ? size : 0.3 * size;
    double variance = _i % 2 ? mean : 0.7 * mean;
    Random *random = random_new();
    random_seed(random, 1, (uint64_t)_i);
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < DRAWS; i++) {
        double draw = _i % 2 ? random_poisson(random, size) : random_binomial(random, size, 0.3);
        sum += (draw - mean) / sqrt(variance);
        squares += (draw - mean) * (draw - mean) / variance;
    }
    ASSERT_NEAR(sum / DRAWS, 0, 4 / sqrt(DRAWS));
    ASSERT_NEAR(squares / DRAWS, 1, 4 * sqrt(2.1 / DRAWS));
    random_free(random);
}

TEST(choices_follow_their_weights) {
    const double weights[] = {0, 1, 0, 3, 0};
    double counts[LENGTH(weights)] = {0};
    Random *random = random_new();
    random_seed(random, 1, 0);
    for (int i = 0; i < DRAWS; i++)
        counts[random_choice(random, weights, LENGTH(weights), 1)]++;
    for (size_t i = 0; i < LENGTH(weights); i++)
        ASSERT_NEAR(counts[i] / DRAWS, weights[i] / 4, weights[i] > 0 ? 0.015 : 0);
    random_free(random);
}
