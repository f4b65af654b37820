#include "fit/selection.h"

#include <math.h>

#include "fit/inference/diagnose.h"

static const double LEAST_MARGIN = 0.5;
static const double DOZEN_MARGIN = 3;

/* The gain in evidence that a larger model needs. In a dozen rows chance alone often brings some.
 */
static double margin(double n) {
    return LEAST_MARGIN + DOZEN_MARGIN * fmin(12 / n, 1);
}

static bool goes_by_evidence(const Summary *summary, const FitOptions *options) {
    return options->prefer == PREFER_EVIDENCE && !isnan(summary->evidence);
}

/* A fit with more flaws never wins, whatever its criterion. */
static int flaws(const Summary *summary, const FitOptions *options) {
    if (summary->status == STATUS_FAILED)
        return 3;
    if (summary->warnings[WARNING_UNIDENTIFIABLE] || summary->warnings[WARNING_REDUNDANT_COMPONENT])
        return 2;
    return summary->warnings[WARNING_DEGENERATE] && !goes_by_evidence(summary, options);
}

/* The evidence charges for parameters about as BIC does. Under a milder criterion that is made up
 * to it, so that it vetoes only what is spurious. */
static double evidence_to_win(const Summary *best, size_t n_params, Criterion criterion, double n) {
    size_t added = n_params > best->n_params ? n_params - best->n_params : 0;
    double leniency =
        criterion_penalty(CRITERION_BIC, added, n) - criterion_penalty(criterion, added, n);
    return best->evidence + margin(n) - fmax(leniency, 0) / 2;
}

/* The criteria of a collapsed fit mean nothing. */
bool selection_prefers(const Summary *larger, const Summary *best, const FitOptions *options,
                       double n) {
    if (flaws(larger, options) != flaws(best, options))
        return flaws(larger, options) < flaws(best, options);
    bool lower = larger->criteria[options->criterion] < best->criteria[options->criterion];
    if (!goes_by_evidence(best, options) || !goes_by_evidence(larger, options))
        return lower;
    if (larger->warnings[WARNING_DEGENERATE] || best->warnings[WARNING_DEGENERATE])
        return larger->evidence > best->evidence + margin(n);
    return lower &&
           larger->evidence > evidence_to_win(best, larger->n_params, options->criterion, n);
}

/* ICL is never below BIC, so BIC's penalty serves for it too. */
Bar selection_bar(const Summary *best, size_t n_params, const FitOptions *options, double n) {
    Bar bar = {-INFINITY, -INFINITY};
    if (flaws(best, options))
        return bar;
    if (!best->warnings[WARNING_DEGENERATE])
        bar.loglik = (criterion_penalty(options->criterion, n_params, n) -
                      best->criteria[options->criterion]) /
                     2;
    if (goes_by_evidence(best, options))
        bar.evidence = evidence_to_win(best, n_params, options->criterion, n);
    return bar;
}

static bool is_clearly_above(double one, double other) {
    return one > other + 1e-7 + 1e-12 * fabs(other);
}

bool selection_is_above(const Summary *one, const Summary *other) {
    return is_clearly_above(one->objective, other->objective);
}

/* The evidence is too rough to tell sound models apart. Of two that are one model, as many are at
 * K = 1, the earlier stays. */
bool selection_prefers_model(const Summary *later, const Summary *best, const FitOptions *options,
                             double n) {
    if (flaws(later, options) != flaws(best, options) || later->warnings[WARNING_DEGENERATE] ||
        best->warnings[WARNING_DEGENERATE])
        return selection_prefers(later, best, options, n);
    return is_clearly_above(best->criteria[options->criterion],
                            later->criteria[options->criterion]);
}

bool selection_prefers_maximum(const Summary *one, const Summary *other,
                               const FitOptions *options) {
    if (flaws(one, options) != flaws(other, options))
        return flaws(one, options) < flaws(other, options);
    if (goes_by_evidence(one, options) && goes_by_evidence(other, options) &&
        (one->warnings[WARNING_DEGENERATE] || other->warnings[WARNING_DEGENERATE] ||
         fabs(one->evidence - other->evidence) > 1))
        return is_clearly_above(one->evidence, other->evidence);
    return selection_is_above(one, other);
}
