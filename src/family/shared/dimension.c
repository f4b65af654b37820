/* The table of k classes is a sum of k outer products, of one vector an item. Its dimension is the
 * rank of its Jacobian at a random point, less 1 because the table sums to 1. The Jacobian has a
 * row for every cell, but its Gram matrix follows from inner products of the vectors alone. */
#include "family/shared/dimension.h"

#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/random.h"

enum { MAX_GRAM = 400 };

/* Kruskal's theorem: the classes are identified if the items fall into three sets whose numbers of
 * patterns, each counted up to k, sum to 2k + 2. */
static bool kruskal_holds(const Term *term, double k) {
    double patterns[3] = {1, 1, 1};
    for (size_t item = 0; item < term->n_columns; item++) {
        size_t fewest = patterns[1] < patterns[0];
        fewest = patterns[2] < patterns[fewest] ? 2 : fewest;
        patterns[fewest] = fmin(k, patterns[fewest] * fmax(1, (double)term->levels[item].count));
    }
    return patterns[0] + patterns[1] + patterns[2] >= 2 * k + 2;
}

/* One coordinate of the point: a level of an item, in a class. */
typedef struct {
    size_t item, level;
    const double *vector; /* all of the class's levels */
} Coordinate;

static double gram_element(const Term *term, Coordinate a, Coordinate b) {
    double product = a.item == b.item ? a.level == b.level : b.vector[a.level] * a.vector[b.level];
    for (size_t item = 0, at = 0; item < term->n_columns; at += term->levels[item++].count)
        if (item != a.item && item != b.item && term->levels[item].count > 0)
            product *= vector_dot(a.vector + at, b.vector + at, term->levels[item].count);
    return product;
}

/* Fills `point` with random unit vectors, which keep the Gram matrix well conditioned. */
static Coordinate *random_point(const Term *term, size_t k, size_t levels, double *point) {
    Coordinate *coordinates = NEW(Coordinate, k * levels);
    Random *random = random_new();
    random_seed(random, 0, 0);
    for (size_t component = 0, at = 0; component < k; component++)
        for (size_t item = 0; item < term->n_columns; item++) {
            size_t count = term->levels[item].count;
            if (count > 0)
                gsl_ran_dir_nd(random, count, point + at);
            for (size_t end = at + count; at < end; at++)
                coordinates[at] = (Coordinate){item, at % levels, point + component * levels};
        }
    random_free(random);
    return coordinates;
}

static size_t jacobian_rank(const Term *term, size_t k, size_t levels) {
    size_t n = k * levels;
    double *point = NEW(double, n);
    Coordinate *coordinates = random_point(term, k, levels, point);
    gsl_matrix *gram = memory_checked(gsl_matrix_alloc(n, n));
    gsl_permutation *order = memory_checked(gsl_permutation_alloc(n));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            gsl_matrix_set(gram, i, j, gram_element(term, coordinates[i], coordinates[j]));
    gsl_linalg_pcholesky_decomp(gram, order);
    size_t rank = 0;
    while (rank < n && gsl_matrix_get(gram, rank, rank) > 1e-11)
        rank++;
    gsl_permutation_free(order);
    gsl_matrix_free(gram);
    free(coordinates);
    free(point);
    return rank;
}

double latent_class_dimension(const Term *term, size_t k) {
    double cells = 1;
    size_t levels = 0;
    for (size_t item = 0; item < term->n_columns; item++) {
        cells *= fmax(1, (double)term->levels[item].count);
        levels += term->levels[item].count;
    }
    if (k == 1 || k * levels > MAX_GRAM || kruskal_holds(term, (double)k))
        return cells - 1;
    return (double)jacobian_rank(term, k, levels) - 1;
}
