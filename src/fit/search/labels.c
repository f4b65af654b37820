#include "fit/search/labels.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* affinity[label][k]: the log posterior of component k, summed over the rows with that label, were
 * the labels hidden. Leaves the rows shared in that way. */
static double *affinities_new(Init *init, const Mixture *fit) {
    const Encoded *encoded = init->pass->encoded;
    Dataset unlabelled = *encoded->data;
    unlabelled.label = NULL;
    Encoded blind = *encoded;
    blind.data = &unlabelled;
    Pass pass = pass_new(&blind, init->k, 1);
    Assignment assignment = assignment_new(&pass, fit, init->shares);
    double *affinity = NEW(double, init->k * init->k);
    for (size_t row = 0; row < init->rows; row++) {
        int32_t label = encoded->data->label[row];
        for (size_t k = 0; label != LABEL_UNKNOWN && k < init->k; k++)
            affinity[(size_t)label * init->k + k] +=
                init->freq[row] * log(init_shares(init, k)[row] / init->freq[row] + DBL_MIN);
    }
    assignment_free(&assignment);
    pass_free(&pass);
    return affinity;
}

static void swap_numbers(double *a, double *b, size_t count, size_t stride) {
    for (size_t i = 0; i < count * stride; i += stride) {
        double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

/* Makes the first exchange of two components that gains, if there is one. */
static bool exchange(Init *init, double *affinity) {
    size_t k = init->k;
    for (size_t a = 0; a < k; a++)
        for (size_t b = 0; b < a; b++)
            if (affinity[a * k + b] + affinity[b * k + a] >
                affinity[a * k + a] + affinity[b * k + b]) {
                swap_numbers(affinity + a, affinity + b, k, k);
                swap_numbers(init_shares(init, a), init_shares(init, b), init->rows, 1);
                return true;
            }
    return false;
}

bool labels_match(Init *init, Mixture *fit) {
    if (!init->pass->encoded->data->label)
        return false;
    double *affinity = affinities_new(init, fit);
    bool changed = false;
    while (exchange(init, affinity))
        changed = true;
    free(affinity);
    if (changed)
        init_maximise(init, EVERY_COMPONENT, 0, fit);
    return changed;
}
