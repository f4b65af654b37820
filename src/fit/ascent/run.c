#include "fit/ascent/run.h"

#include <math.h>

#include "fit/ascent/bound.h"
#include "fit/ascent/boundary.h"
#include "fit/ascent/distance.h"
#include "model/entry.h"

enum {
    HANDFUL = 5,
    MAX_NEWTON_SIZE = 150, /* coordinates */
    /* Steps whose gain is lost in rounding, before a flat direction is left as it is. */
    QUIET_NEWTON_STEPS = 3,
    QUIET_BFGS_STEPS = 20,
    HOPE = 100,      /* a run may yet gain this many times its recent pace, */
    FAINT_HOPE = 5,  /* or this many if it is far behind */
    FAIR_CHANCE = 3, /* after this many steps */
};

static const double FIXED_POINT = 1e-13; /* an EM step this short is rounding */
static const double FAST_EM = 0.1;       /* while steps shrink by this factor, EM needs no help */
static const double CHEAP_CHECK = 3e8;   /* work that a final measure of the curvature may take */

Runner runner_new(const Encoded *encoded, size_t k, const FitOptions *options, int threads) {
    return (Runner){options, state_new(encoded, k, threads), accelerator_new(encoded->model, k)};
}

void runner_free(Runner *runner) {
    state_free(&runner->state);
    accelerator_free(&runner->accelerator);
}

Run run_new(const Mixture *start) {
    bool small = start->k * model_entry_count(start->model) <= TRACE_MAX_ENTRIES;
    return (Run){.mixture = mixture_clone(start),
                 .trace.width = small ? start->k * start->model->size : 0};
}

void run_free(Run *run) {
    mixture_free(&run->mixture);
    trace_free(&run->trace);
}

Goal goal_of(const FitOptions *options) {
    return (Goal){.max_iter = options->max_iter, .tol = options->tol, .precise = true};
}

/* One call of run_advance(). */
typedef struct {
    Run *run;
    const FitOptions *options;
    const Goal *goal;
    State *state;
    Accelerator *accelerator;
    double pace;     /* the recent gain of a step, fading slowly */
    size_t quiet;    /* steps in a row with no gain to see */
    size_t measures; /* of the curvature */
    size_t measured; /* the iteration of the last of them */
    bool checked;    /* the curvature was measured close to the end */
} Ascent;

/* A step of the trace. The point that was left is in state->trial. */
static void record(const Ascent *ascent, Step step) {
    const Iterate *here = &ascent->state->here;
    TraceRow row = {step, loglik_reported(here->loglik), loglik_reported(here->objective), NAN,
                    NAN};
    if (step == STEP_EM && ascent->options->bound) {
        Pass *pass = &ascent->state->pass;
        const Mixture *before = &ascent->state->trial.at;
        row.q =
            loglik_reported(bound_q(pass, before, &here->at) + (here->objective - here->loglik));
        row.bound = row.q + bound_entropy(pass, before);
        pass_expect(pass, &here->at); /* back to the statistics that the next step reads */
        pass->count--;
    }
    trace_append(&ascent->run->trace, row, here->at.values);
}

static void count_step(Ascent *ascent, Step step) {
    const State *state = ascent->state;
    double gain = state->here.objective - ascent->run->objective;
    ascent->pace = fmax(gain, ascent->pace / 4);
    ascent->quiet = gain > iterate_noise(&state->here, &state->pass) ? 0 : ascent->quiet + 1;
    ascent->run->objective = state->here.objective;
    ascent->run->iterations++;
    if (ascent->options->trace)
        record(ascent, step);
    if (ascent->options->progress)
        ascent->options->progress("iteration", state->pass.k, ascent->run->iterations);
}

static bool has_steps_left(const Ascent *ascent) {
    return ascent->run->iterations < ascent->goal->max_iter;
}

/* A tenth of the tolerance allows for error in the estimates of what is left. */
static bool is_settled(const Ascent *ascent, Outlook outlook) {
    const Goal *goal = ascent->goal;
    if (goal->tol == 0)
        return false;
    double noise = iterate_noise(&ascent->state->here, &ascent->state->pass);
    if (!(outlook.gain < goal->tol / 10 + noise))
        return false;
    return !goal->precise || outlook.distance < goal->tol / 10;
}

static bool is_hopeless(const Ascent *ascent, Outlook outlook) {
    const Run *run = ascent->run;
    bool far = run->objective < ascent->goal->far && run->iterations >= FAIR_CHANCE;
    double hope = (far ? FAINT_HOPE : HOPE) * (ascent->pace + fabs(outlook.gain));
    return ascent->goal->has_rival && run->objective + hope < ascent->goal->rival;
}

typedef enum { GOING, SETTLED, STALLED, ABANDONED } Standing;

/* EM converges linearly, so what is left is a geometric series in the ratio of its last steps. The
 * larger of two ratios in a row is taken, as a slow direction shows only once a fast one has died.
 */
static Standing climb_plainly(Ascent *ascent) {
    State *state = ascent->state;
    double last_length = 0;
    double last_ratio = 0;
    for (size_t steps = 0;; steps++) {
        double length = mixture_distance(&state->here.at, &state->here.em);
        double ratio = steps ? length / last_length : 0;
        double slowest = fmax(ratio, last_ratio);
        double series = steps > 1 && slowest < 1 ? 1 / (1 - slowest) : INFINITY;
        double gain = steps ? state->here.objective - state->trial.objective : 0;
        Outlook outlook = {gain * slowest * series, length * series};
        bool textbook =
            ascent->options->plain || ascent->run->iterations < ascent->goal->textbook_steps;
        if (length <= FIXED_POINT && ascent->goal->tol > 0)
            return SETTLED;
        if (is_settled(ascent, outlook) && (ascent->options->plain || slowest < FAST_EM))
            return SETTLED;
        if (!has_steps_left(ascent) || (!textbook && steps > 1 && !(ratio < FAST_EM)))
            return GOING;
        if (is_hopeless(ascent, outlook))
            return ABANDONED;
        if (!state_em(state))
            return STALLED;
        count_step(ascent, STEP_EM);
        last_length = length;
        last_ratio = ratio;
    }
}

/* Measuring costs a pass for each coordinate. That pays at once for a handful of them, and
 * otherwise when BFGS has spent several times as much. At the end it also guards against a flat
 * ridge that BFGS has missed. */
static bool is_time_to_measure(const Ascent *ascent, bool settled) {
    const Pass *pass = &ascent->state->pass;
    size_t size = ascent->accelerator->transform.size;
    size_t spent = ascent->run->iterations - ascent->measured;
    if (!settled) {
        bool at_once = ascent->goal->precise && size <= HANDFUL && ascent->measures == 0;
        return at_once || spent > 2 * size + 20;
    }
    bool cheap = (double)size * pass_cost(pass->encoded, pass->k) < CHEAP_CHECK;
    return ascent->goal->precise && !ascent->checked && (cheap || spent > 2 * size);
}

static bool should_measure(const Ascent *ascent, bool settled) {
    size_t size = ascent->accelerator->transform.size;
    return size > 0 && size <= MAX_NEWTON_SIZE && ascent->goal->tol > 0 &&
           is_time_to_measure(ascent, settled) &&
           !mixture_collapsed(&ascent->state->here.at, &ascent->state->pass);
}

static Standing climb_fast(Ascent *ascent) {
    accelerator_restart(ascent->accelerator, ascent->state, true);
    ascent->measured = ascent->run->iterations;
    for (;;) {
        Outlook outlook = accelerator_plan(ascent->accelerator, ascent->state);
        if (ascent->quiet >=
            (ascent->accelerator->hessian.size ? QUIET_NEWTON_STEPS : QUIET_BFGS_STEPS))
            outlook.distance = 0;
        bool settled = is_settled(ascent, outlook);
        if (should_measure(ascent, settled)) {
            accelerator_measure(ascent->accelerator, ascent->state);
            ascent->measured = ascent->run->iterations;
            ascent->measures++;
            ascent->checked = settled;
            ascent->quiet = 0;
            continue;
        }
        if (settled || !has_steps_left(ascent))
            return settled ? SETTLED : GOING;
        if (is_hopeless(ascent, outlook))
            return ABANDONED;
        Step step = STEP_EM;
        if (!accelerator_step(ascent->accelerator, ascent->state, &step))
            return STALLED;
        count_step(ascent, step);
        ascent->checked = ascent->checked && ascent->pace < ascent->goal->tol;
    }
}

/* Once settled, the boundaries are tested. If that moves anything, the climb goes on. Landing gains
 * nothing, so it must wait for a real gain before it is tried again. */
static Standing climb(Ascent *ascent) {
    State *state = ascent->state;
    double landed_at = -INFINITY;
    for (;;) {
        Standing standing = climb_plainly(ascent);
        if (standing == GOING && has_steps_left(ascent))
            standing = climb_fast(ascent);
        if (standing == GOING || standing == ABANDONED || ascent->options->plain ||
            !has_steps_left(ascent))
            return standing;
        bool may_land =
            ascent->goal->precise && state->here.objective > landed_at + ascent->goal->tol / 10;
        if (may_land && boundary_land(state))
            landed_at = state->here.objective;
        else if (!boundary_leave(state))
            return standing;
        count_step(ascent, STEP_BOUNDARY);
    }
}

/* EM fell, which only rounding can do. That is the end of the road, unless the fall was large. */
static Status status_of_stall(Ascent *ascent) {
    State *state = ascent->state;
    mixture_assign(&state->trial.at, &state->here.em);
    double fall = -state_try(state);
    bool rounding = fall < 1e-7 * fmax(1, fabs(state->here.objective));
    if (!rounding && !mixture_collapsed(&state->here.em, &state->pass))
        return STATUS_FAILED;
    mixture_assign(&state->trial.at, &state->here.at);
    while (ascent->goal->tol == 0 && has_steps_left(ascent))
        count_step(ascent, STEP_EM);
    return ascent->goal->tol == 0 ? STATUS_MAX_ITER : STATUS_CONVERGED;
}

void run_advance(Run *run, Runner *runner, const Goal *goal) {
    State *state = &runner->state;
    Ascent ascent = {run, runner->options, goal, state, &runner->accelerator, .pace = 0};
    size_t passes_before = state->pass.count;
    state_begin(state, &run->mixture);
    run->objective = state->here.objective;
    if (run->passes == 0 && runner->options->trace)
        record(&ascent, STEP_START);
    Standing standing = isfinite(run->objective) ? climb(&ascent) : STALLED;
    run->status = standing == SETTLED   ? STATUS_CONVERGED
                  : standing == STALLED ? status_of_stall(&ascent)
                                        : STATUS_MAX_ITER;
    if (!isfinite(run->objective))
        run->status = STATUS_FAILED;
    mixture_assign(&run->mixture, &state->here.at);
    run->loglik = state->here.loglik;
    run->passes += state->pass.count - passes_before;
}
