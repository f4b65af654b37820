/* Any bytes as a saved model. One that loads has finite values, and weights that sum to 1. */
#include <gsl/gsl_errno.h>
#include <math.h>

#include "family/table.h"
#include "harness.h"
#include "read/saved.h"

static void check_mixture(const Mixture *mixture) {
    if (mixture->k == 0)
        return; /* the group's fit failed */
    double sum = 0;
    for (size_t k = 0; k < mixture->k; k++)
        sum += mixture_weight(mixture, k);
    REQUIRE(fabs(sum - 1) < 1e-9);
    for (size_t i = 0; i < mixture->k * mixture->model->size; i++)
        REQUIRE(isfinite(mixture->values[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error = {0};
    gsl_set_error_handler_off();
    const char *path = harness_file(span_of(""), (Span){(const char *)data, size});
    Saved *saved = saved_read(path, family_named, &error);
    REQUIRE(saved || *error.message);
    for (size_t group = 0; saved && group < saved->groups.keys.count; group++)
        check_mixture(&saved->mixtures[group]);
    saved_free(saved);
    return 0;
}
