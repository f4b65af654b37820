#include "fit/search/candidates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/ascent/assignment.h"
#include "fit/inference/redundancy.h"
#include "fit/search/evidence.h"

enum { MANY_ROWS = 100, MANY_PARAMS = 50 }; /* in a component */

static const double PRECISION = 1e-4; /* of a short run */
static const double SAMPLE_PRECISION = 5e-3;
static const double SAME = 10;        /* objectives within this many precisions are one maximum */
static const double OVERLAP = 0.9;    /* components that share this much of their rows are alike */
static const double ALIKE_GAP = 5e-3; /* if their objectives are this close, for each row */
/* Within this of the best evidence, the higher likelihood wins. Where all components are ample the
 * likelihood is to be trusted, and a small gap in evidence tells more of the priors. */
static const double EVIDENCE_MARGIN = 1;
static const double AMPLE_MARGIN = 8;
static const double AMPLE_ROWS = 15;
static const double AMPLE_ROWS_PER_PARAM = 2.5;
static const double AMPLE_SHARE = 0.4; /* of an even one */
/* The more parameters a component has, the more its maxima scatter. */
static const double RIVAL_MARGIN = 8;
static const double RIVAL_MARGIN_PER_PARAM = 0.25;

static double least_weight(const Mixture *fit) {
    double least = 1;
    for (size_t k = 0; k < fit->k; k++)
        least = fmin(least, mixture_weight(fit, k));
    return least;
}

static double params_each(const Mixture *fit) {
    return (double)mixture_free_params(fit) / (double)fit->k;
}

static bool is_ample(const Mixture *fit, double rows) {
    double needed = fmax(AMPLE_ROWS, AMPLE_ROWS_PER_PARAM * params_each(fit));
    return least_weight(fit) >= fmax(needed / rows, AMPLE_SHARE / (double)fit->k);
}

/* A smaller K would do as well, unless what is empty is the only component of its family. */
static bool is_void(Pass *pass, const Run *run) {
    const Mixture *fit = &run->mixture;
    Redundancy spare = redundancy_of(pass, fit, run->loglik, 1e-3);
    size_t families = formula_fewest_components(&fit->model->formula);
    return spare.found && fit->k > families && spare.twin + 1 >= families;
}

Candidate candidate_new(const Judge *judge, Run run) {
    Candidate candidate = {run, -INFINITY, .void_fit = true, .hits = 1};
    if (run.status == STATUS_FAILED)
        return candidate;
    Pass *pass = &judge->runner->state.pass;
    const Mixture *fit = &run.mixture;
    if (judge->validation)
        run.objective += pass_expect(judge->validation, fit) - run.loglik;
    double evidence = evidence_of(judge->whole, &run);
    candidate.score = isnan(evidence) ? run.objective : evidence;
    candidate.collapsed = mixture_collapsed(fit, pass);
    candidate.ample = is_ample(fit, judge->whole->observations);
    candidate.void_fit = !isnan(evidence) && is_void(pass, &run);
    if (least_weight(fit) * (double)pass->encoded->data->rows >= MANY_ROWS &&
        params_each(fit) >= MANY_PARAMS) {
        Assignment assignment = assignment_new(pass, fit, NULL);
        free(assignment.loglik);
        candidate.home = assignment.home;
    }
    return candidate;
}

void candidate_free(Candidate *candidate) {
    run_free(&candidate->run);
    free(candidate->home);
    *candidate = (Candidate){0};
}

Candidates candidates_new(const Encoded *encoded, bool sampled, Preference prefer) {
    return (Candidates){.prefer = prefer,
                        .sampled = sampled,
                        .unit = evidence_unit(encoded),
                        .precision =
                            evidence_unit(encoded) * (sampled ? SAMPLE_PRECISION : PRECISION),
                        .rows = encoded->data->rows,
                        .highest = -INFINITY};
}

void candidates_free(Candidates *candidates) {
    while (candidates->count > 0)
        candidate_free(&candidates->best[--candidates->count]);
}

/* With many parameters a component holds on to any row that it was given, so that there are
 * countless maxima which differ in a few rows. They give the same answer. */
static bool are_alike(const Candidate *a, const Candidate *b, size_t rows) {
    size_t count = a->run.mixture.k;
    double *both = NEW(double, count *(count + 2));
    double *in_a = both + count * count;
    double *in_b = in_a + count;
    for (size_t row = 0; row < rows; row++) {
        both[(size_t)a->home[row] * count + (size_t)b->home[row]]++;
        in_a[a->home[row]]++;
        in_b[b->home[row]]++;
    }
    size_t matched = 0;
    for (size_t i = 0; i < count * count; i++)
        matched += both[i] > OVERLAP * fmax(in_a[i / count], in_b[i % count]);
    free(both);
    return matched == count;
}

static bool are_twins(const Candidates *candidates, const Candidate *a, const Candidate *b) {
    double tolerance = SAME * candidates->precision + 1e-12 * fabs(a->run.objective);
    double apart = fabs(a->run.objective - b->run.objective);
    return a->void_fit == b->void_fit &&
           (apart <= tolerance ||
            (a->home && b->home &&
             apart < ALIKE_GAP * candidates->unit * (double)candidates->rows &&
             are_alike(a, b, candidates->rows)));
}

static bool outscores(const Candidate *a, const Candidate *b) {
    return a->void_fit != b->void_fit ? b->void_fit : a->score > b->score;
}

static Candidate take_out(Candidates *candidates, size_t place) {
    Candidate taken = candidates->best[place];
    memmove(candidates->best + place, candidates->best + place + 1,
            (--candidates->count - place) * sizeof taken);
    return taken;
}

/* Folds in the candidate that is at the same maximum, if there is one. */
static bool absorb_twin(Candidates *candidates, Candidate *candidate) {
    for (size_t place = 0; place < candidates->count; place++) {
        if (!are_twins(candidates, &candidates->best[place], candidate))
            continue;
        Candidate twin = take_out(candidates, place);
        if (candidates->sampled ? twin.score >= candidate->score
                                : twin.run.objective >= candidate->run.objective) {
            Candidate lower = *candidate;
            *candidate = twin;
            twin = lower;
        }
        candidate->hits += twin.hits;
        candidate->independent += twin.independent;
        candidate_free(&twin);
        return true;
    }
    return false;
}

static size_t insert(Candidates *candidates, Candidate candidate) {
    size_t place = candidates->count++;
    for (; place > 0 && outscores(&candidate, &candidates->best[place - 1]); place--)
        candidates->best[place] = candidates->best[place - 1];
    candidates->best[place] = candidate;
    return place;
}

static double margin_of(const Candidate *candidate) {
    return candidate->ample ? AMPLE_MARGIN : EVIDENCE_MARGIN;
}

/* The highest likelihood that the evidence allows. A collapsed fit is high for no good reason, so
 * it leads only on its evidence. */
static size_t choose_leader(const Candidates *candidates) {
    const Candidate *best = candidates->best;
    bool by_evidence = candidates->prefer == PREFER_EVIDENCE;
    size_t leader = 0;
    for (size_t i = 1; i < candidates->count && !candidates->sampled; i++)
        if (best[i].void_fit == best->void_fit && !best[i].collapsed &&
            (!by_evidence ||
             best[i].score >= best->score - margin_of(&best[i]) * candidates->unit) &&
            (best[i].run.objective > best[leader].run.objective ||
             (by_evidence && best[leader].collapsed)))
            leader = i;
    return leader;
}

double candidates_gap(const Candidates *candidates, const Candidate *leader,
                      const Candidate *candidate) {
    if (leader->void_fit != candidate->void_fit)
        return leader->void_fit ? -INFINITY : INFINITY;
    double by_score = (leader->score - candidate->score) / candidates->unit;
    double by_height = (leader->run.objective - candidate->run.objective) / candidates->unit;
    if (candidate->collapsed || candidates->sampled)
        return by_score;
    if (candidates->prefer == PREFER_LIKELIHOOD)
        return by_height;
    return fmin(by_score, fmax(by_height, by_score - margin_of(candidate)));
}

bool candidates_enter(Candidates *candidates, Candidate candidate) {
    Candidate before = *candidates_leader(candidates);
    double gap = candidates->count ? candidates_gap(candidates, &before, &candidate) : -INFINITY;
    if (!candidate.collapsed && !candidate.void_fit)
        candidates->highest = fmax(candidates->highest, candidate.run.loglik);
    double margin = RIVAL_MARGIN;
    if (!candidates->sampled)
        margin += RIVAL_MARGIN_PER_PARAM * params_each(&candidate.run.mixture);
    bool known = absorb_twin(candidates, &candidate);
    candidate.independent += !known && !candidate.independent; /* its own line of starts */
    size_t place = insert(candidates, candidate);
    candidates->leader = choose_leader(candidates);
    bool leads = candidates->leader == place;
    candidates->starts++;
    if (!known && leads && (!candidates->sampled || gap < -1))
        candidates->led_since = candidates->starts;
    if (!known)
        candidates->rivals = gap < -margin ? 0 : candidates->rivals + (gap < margin);
    if (candidates->count > MAX_CANDIDATES) {
        Candidate worst =
            take_out(candidates, MAX_CANDIDATES - (candidates->leader == MAX_CANDIDATES));
        candidate_free(&worst);
        candidates->leader = choose_leader(candidates);
    }
    return leads;
}
