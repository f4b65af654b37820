#include "fit/inference/diagnose.h"

#include <math.h>

#include "fit/ascent/bound.h"
#include "fit/inference/degeneracy.h"
#include "fit/inference/gain.h"
#include "fit/inference/redundancy.h"
#include "fit/search/evidence.h"

enum { TRIAL_ITERATIONS = 30 };

static const double NO_GAIN = 1e-6;
static const double PROVEN_GAIN = 1e-3;   /* a max_gain this small needs no confirmation */
static const double VISIBLE_GAIN = 0.025; /* less would be reported as 0.0 in BIC */
static const double TRIAL_WEIGHT = 0.02;

static void warn_if_unidentifiable(Summary *summary, const Encoded *encoded) {
    double capacity = capacity_of(encoded, summary->k);
    if ((double)summary->n_params > capacity)
        summary_warn(summary, WARNING_UNIDENTIFIABLE,
                     "the model has %zu parameters, but such rows can determine only %.0f, so "
                     "other estimates fit just as well; use a smaller -k, --fix some, or collect "
                     "more trials or items a row",
                     summary->n_params, capacity);
}

static void warn_if_redundant(Summary *summary, Pass *pass, const Run *run) {
    Redundancy redundancy = redundancy_of(pass, &run->mixture, run->loglik, 10 * NO_GAIN);
    if (redundancy.found && redundancy.component == redundancy.twin)
        summary_warn(summary, WARNING_REDUNDANT_COMPONENT, "component %zu is empty; %s",
                     redundancy.component + 1,
                     !family_has_centre(model_family_of(run->mixture.model, redundancy.component))
                         ? "the other families need no help from it"
                     : mixture_is_anchored(&run->mixture, redundancy.component)
                         ? "no row needs its held values"
                         : "use a smaller -k, or another start");
    else if (redundancy.found)
        summary_warn(summary, WARNING_REDUNDANT_COMPONENT,
                     "components %zu and %zu coincide; use a smaller -k, or another start",
                     redundancy.component + 1, redundancy.twin + 1);
}

/* What a short run really gains from one more component at the peak. */
static double gain_of_one_more(const Runner *runner, const Run *run, double parameter) {
    const Mixture *fit = &run->mixture;
    const Encoded *encoded = runner->state.pass.encoded;
    Mixture start = mixture_new(fit->model, fit->k + 1);
    mixture_assign(&start, fit);
    *mixture_component(&start, fit->k) = TRIAL_WEIGHT;
    *mixture_params(&start, fit->k, fit->model->terms) = parameter;
    mixture_normalise_weights(&start);
    FitOptions options = {.threads = runner->options->threads};
    Runner larger = runner_new(encoded, start.k, &options, options.threads);
    Run trial = run_new(&start);
    Goal goal = {.max_iter = TRIAL_ITERATIONS,
                 .tol = 0.01,
                 .has_rival = true,
                 .far = -INFINITY,
                 .rival = run->loglik + log(encoded->total)};
    run_advance(&trial, &larger, &goal);
    double gain = trial.loglik - run->loglik;
    run_free(&trial);
    runner_free(&larger);
    mixture_free(&start);
    return gain;
}

/* One more component has two parameters, so BIC improves if it gains more than log n. Where the
 * last component is held, the user has settled what the components are. */
static void check_gain(Summary *summary, Runner *runner, const Run *run, bool chosen_k) {
    const Encoded *encoded = runner->state.pass.encoded;
    Peak peak = gain_peak(&runner->state.pass, &run->mixture);
    summary->max_gain = peak.gain > NO_GAIN + 1e-12 * encoded->total ? peak.gain : 0;
    summary->loglik_range = peak.loglik_range;
    double needed = fmax(log(encoded->total), NO_GAIN);
    if (chosen_k || peak.gain <= needed || run->status != STATUS_CONVERGED ||
        mixture_holds_weight(&run->mixture, summary->k - 1) ||
        mixture_is_anchored(&run->mixture, summary->k - 1) ||
        (double)summary->n_params + 2 > capacity_of(encoded, summary->k + 1))
        return;
    double gain = gain_of_one_more(runner, run, peak.parameter);
    if (gain > needed + VISIBLE_GAIN)
        summary_warn(summary, WARNING_MORE_COMPONENTS,
                     "one more component would lower BIC by %.1f or more; try -k auto, or a model "
                     "with overdispersion",
                     2 * (gain - needed));
}

double criterion_penalty(Criterion criterion, size_t n_params, double n) {
    double size = criterion == CRITERION_SABIC ? (n + 2) / 24 : n; /* Sclove (1987) */
    return (double)n_params * (criterion == CRITERION_AIC ? 2 : log(size));
}

static void describe_classes(Summary *summary, Pass *pass, const Mixture *fit) {
    double entropy = bound_entropy(pass, fit);
    summary->criteria[CRITERION_ICL] += 2 * entropy;
    summary->entropy =
        fit->k > 1 ? 1 - entropy / (pass->encoded->total * log((double)fit->k)) : NAN;
    summary->smallest = 1;
    for (size_t k = 0; k < fit->k; k++)
        summary->smallest = fmin(summary->smallest, mixture_weight(fit, k));
}

Summary diagnose(Runner *runner, const Winner *winner, bool chosen_k) {
    Pass *pass = &runner->state.pass;
    const Run *run = &winner->run;
    Summary summary = {.k = run->mixture.k,
                       .status = run->status,
                       .loglik = loglik_reported(run->loglik),
                       .objective = loglik_reported(run->objective),
                       .n_params = mixture_free_params(&run->mixture),
                       .evidence = evidence_of(pass->encoded, run),
                       .passed_over = winner->passed_over,
                       .max_gain = NAN,
                       .loglik_range = NAN,
                       .lrt = NAN,
                       .p_value = NAN,
                       .iterations = run->iterations,
                       .passes = run->passes,
                       .starts = winner->starts,
                       .starts_agreeing = winner->starts_agreeing};
    for (Criterion criterion = 0; criterion < N_CRITERIA; criterion++)
        summary.criteria[criterion] =
            criterion_penalty(criterion, summary.n_params, pass->encoded->total) -
            2 * summary.loglik;
    describe_classes(&summary, pass, &run->mixture);
    if (summary.evidence < winner->best_score)
        summary.evidence = winner->best_score;
    warn_if_unidentifiable(&summary, pass->encoded);
    warn_of_degeneracy(&summary, pass, &run->mixture);
    warn_if_redundant(&summary, pass, run);
    if (gain_applies(pass->encoded) && isfinite(summary.loglik))
        check_gain(&summary, runner, run, chosen_k);
    if (winner->unconfirmed && !(summary.max_gain < PROVEN_GAIN))
        summary_warn(
            &summary, WARNING_SEARCH_UNSETTLED,
            "no independent start confirmed this fit, the best of %zu, so a better one may "
            "exist; compare another --seed, or use more --starts or a smaller -k",
            summary.starts);
    return summary;
}
