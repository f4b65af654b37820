/* Weighted k-means in the embedding, seeded by greedy k-means++ (Arthur and Vassilvitskii, 2007).
 */
#pragma once

#include "base/random.h"
#include "fit/search/embedding.h"

/* How much each coordinate counts. */
typedef enum {
    METRIC_NATURAL,  /* all alike, which suits columns in like units */
    METRIC_STANDARD, /* by the inverse of its variance */
    METRIC_BIMODAL,  /* the same, but those that look bimodal count most */
} Metric;

typedef struct {
    const Embedding *embedding;
    const double *weights; /* [rows] */
    size_t k;
    Metric metric;
    size_t steps; /* of Lloyd's algorithm, at most. With none, the seeding is not greedy either. */
} Clustering;

/* Sets cluster[rows], for rows of no weight too. */
void kmeans(const Clustering *clustering, Random *random, int32_t *cluster);

/* The squared distance of every row from one, in the standard metric. Free the result. */
double *kmeans_distances(const Embedding *embedding, const double *weights, size_t row);
