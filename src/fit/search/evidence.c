#include "fit/search/evidence.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/special.h"
#include "model/family.h"

/* Of the symmetric Dirichlet prior on the weights. Above 1, it expects components that are not
 * nearly empty (Fruhwirth-Schnatter, Finite Mixture and Markov Switching Models, 2006). */
static const double CONCENTRATION = 4;

/* Any order of the components is the same fit, hence the K!. */
static double weights_occam(const double *rows, size_t count, double total) {
    double k = (double)count;
    double sum = log_factorial(k) + log_factorial(k * CONCENTRATION - 1) -
                 log_factorial(total + k * CONCENTRATION - 1);
    for (size_t i = 0; i < count; i++)
        sum += log_factorial(rows[i] + CONCENTRATION - 1) - log_factorial(CONCENTRATION - 1) -
               (rows[i] > 0 ? rows[i] * log(rows[i] / total) : 0);
    return sum;
}

/* Terms with a free spread are integrated out, and NAN tells that there is none. */
static double terms_occam(const Encoded *encoded, const Mixture *fit, const double *rows) {
    double sum = NAN;
    double *own = NEW(double, fit->k);
    for (const EncodedTerm *term = encoded->terms; term < encoded->terms + fit->model->n_terms;
         term++) {
        const Steps *steps = term->term->steps;
        for (size_t k = 0; k < fit->k; k++)
            own[k] = rows[k] * encoded_rows_each(encoded, term);
        double occam = steps->occam ? steps->occam(term, fit, own) : NAN;
        if (!isnan(occam))
            sum = isnan(sum) ? occam : sum + occam;
    }
    free(own);
    return sum;
}

double evidence_of(const Encoded *encoded, const Run *run) {
    const Mixture *fit = &run->mixture;
    double *rows = NEW(double, fit->k);
    for (size_t k = 0; k < fit->k; k++)
        rows[k] = mixture_weight(fit, k) * encoded->observations;
    double occam = terms_occam(encoded, fit, rows);
    occam += isnan(occam) ? 0 : weights_occam(rows, fit->k, encoded->observations);
    free(rows);
    return run->objective + evidence_unit(encoded) * occam;
}
