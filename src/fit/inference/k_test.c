/* A full search of every replicate would be slow, and a lesser one would favour the data. So the
 * replicates get a fixed number of starts, and must match only what so many find in the data. */
#include "fit/inference/k_test.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "fit/ascent/mstep.h"
#include "fit/inference/replicates.h"
#include "fit/search/search.h"
#include "fit/start.h"
#include "model/replicate.h"

enum { FIRST_STARTS = 4, STARTS = 16, MOST_DRAWS = 4 };

/* A replicate whose first starts gain less than this share of what it needs gets no more. */
static const double WITHIN_REACH = 0.3;

/* Gains in log-likelihood that are this close count as equal. */
static const double TIE = 1e-3;

typedef enum { UNUSABLE, FALLS_SHORT, REACHES } Verdict;

typedef struct {
    const Mixture *null;
    Imitator imitator;
    double needed;     /* the gain that a replicate must reach */
    bool highest_wins; /* among maxima, so that more starts can only raise a gain */
    Verdict *verdicts;
} Test;

/* Only the mixture and its log-likelihood are set. That is NAN if the fit fails or collapses. With
 * `smaller`, the fit is no worse than that. */
static Result fit_briefly(const Encoded *encoded, size_t k, FitOptions options,
                          const Result *smaller) {
    Error error;
    Mixture blank;
    Result result = {.summary.loglik = NAN};
    options.k_min = options.k_max = k;
    if (!start_new(encoded, k, &options, &blank, &error))
        return result;
    SearchContext context = search_context();
    context.smaller = smaller;
    Runner runner = runner_new(encoded, k, &options, options.threads);
    Winner winner = search(&runner, &blank, &context);
    if (winner.run.status != STATUS_FAILED &&
        !mixture_collapsed(&winner.run.mixture, &runner.state.pass))
        result.summary.loglik = winner.run.loglik;
    result.mixture = winner.run.mixture;
    runner_free(&runner);
    mixture_free(&blank);
    return result;
}

/* Over `base`, from so many starts unless the user chose their number. */
static double gain_of(const Encoded *encoded, size_t k, FitOptions options, size_t starts,
                      const Result *base) {
    options.starts = options.starts ? options.starts : starts;
    Result result = fit_briefly(encoded, k, options, k > base->mixture.k ? base : NULL);
    double gain = result.summary.loglik - base->summary.loglik;
    result_free(&result);
    return gain;
}

/* The smaller model starts from the truth. Only a replicate that then gains enough needs a search
 * of that model too, since a better fit of it can only lower the gain. */
static Verdict judge(const Test *test, const Encoded *encoded, const FitOptions *options) {
    size_t k = test->null->k;
    FitOptions from_truth = *options;
    from_truth.start = test->null;
    Result smaller = fit_briefly(encoded, k, from_truth, NULL);
    bool sound = isfinite(smaller.summary.loglik);
    double gain = sound ? gain_of(encoded, k + 1, *options, FIRST_STARTS, &smaller) : NAN;
    if (sound && !options->starts && !(gain <= WITHIN_REACH * test->needed) &&
        !(test->highest_wins && gain >= test->needed))
        gain = gain_of(encoded, k + 1, *options, STARTS, &smaller);
    if (k > 1 && gain >= test->needed)
        gain -= fmax(gain_of(encoded, k, *options, FIRST_STARTS, &smaller), 0);
    result_free(&smaller);
    return isnan(gain) ? UNUSABLE : gain >= test->needed ? REACHES : FALLS_SHORT;
}

/* Data whose fit collapses is not tested, so a replicate like that is drawn again. */
static void run_replicate(void *context, size_t replicate, Random *random,
                          const FitOptions *options) {
    Test *test = context;
    for (size_t draw = 0; draw < MOST_DRAWS && test->verdicts[replicate] == UNUSABLE; draw++) {
        Dataset rows = replicate_from_model(&test->imitator, random);
        if (rows.rows > 0) {
            Error error;
            Encoded encoded = encoded_new(test->null->model, &rows, 1);
            if (encoded_check(&encoded, &error))
                test->verdicts[replicate] = judge(test, &encoded, options);
            encoded_free(&encoded);
        }
        dataset_free(&rows);
    }
}

/* The data counts as one more replicate. */
static double p_value(Test *test, const Encoded *encoded, const FitOptions *options) {
    test->imitator = imitator_new(test->null, encoded->given);
    test->verdicts = NEW(Verdict, options->test_k);
    replicates_run(encoded->given, options->test_k, "test", test->null->k + 1, options,
                   run_replicate, test);
    double usable = 0;
    double reaching = 0;
    for (size_t i = 0; i < options->test_k; i++) {
        usable += test->verdicts[i] != UNUSABLE;
        reaching += test->verdicts[i] == REACHES;
    }
    free(test->verdicts);
    imitator_free(&test->imitator);
    return usable > 0 ? (1 + reaching) / (1 + usable) : NAN;
}

static bool is_sound(const Result *fit) {
    return !fit->error && isfinite(fit->summary.loglik) &&
           !fit->summary.warnings[WARNING_DEGENERATE];
}

/* No replicate gains less than 0, so where the data gains nothing there is no need for any. */
void k_test(Result *larger, const Result *smaller, const Encoded *encoded,
            const FitOptions *options) {
    if (!is_sound(larger) || !is_sound(smaller))
        return;
    Summary *summary = &larger->summary;
    double gain = fmax(summary->loglik - smaller->summary.loglik, 0);
    FitOptions quiet = *options;
    quiet.trace = quiet.bound = quiet.k_auto = false;
    Test test = {&smaller->mixture,
                 .needed = fmin(gain, gain_of(encoded, summary->k, quiet, STARTS, smaller)) - TIE,
                 .highest_wins = isnan(summary->evidence) || options->prefer == PREFER_LIKELIHOOD};
    summary->lrt = 2 * gain;
    summary->p_value = test.needed > 0 ? p_value(&test, encoded, options) : 1;
}
