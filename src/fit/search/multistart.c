/* Some starts are fresh, and the rest are moves from two fits: the leader, and a challenger that
 * owes nothing to it. On a rough surface no fresh start reaches the best maximum. But if the
 * challenger is led there by moves of its own, that confirms it just as well. */
#include "fit/search/multistart.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/search/labels.h"
#include "fit/search/race.h"
#include "fit/search/schedule.h"
#include "fit/search/stopping.h"

enum {
    CHALLENGES = 3,  /* failed moves for each component, before the challenger is replaced */
    INIT_PASSES = 4, /* about what making a start costs, besides its E-steps */
    SHORTEST_RUN = 8,
    SHORT_RUN = 200, /* iterations */
    SHORT_PLAIN_RUN = 1000,
};

static const double RUNS_IN_BUDGET = 12; /* short runs are cut to let this many fit */
static const double THREADS_FROM = 3e7;  /* work done, before threads are worth starting */
static const double CONTENDING = 8;      /* the gap that more rows may close */

typedef struct {
    Runner runner;
    Pass validation;
    Judge judge;
    Init init;
} Worker;

typedef struct {
    const Multistart *task;
    Candidates candidates;
    Candidate challenger; /* without a mixture if there is none */
    size_t challenges;    /* moves in a row that failed to improve it */
    Embedding embedding, principal;
    Worker workers[MAX_ROUND];
    double pass_cost;
    Effort effort;
    Start round[MAX_ROUND];
    Candidate outcomes[MAX_ROUND];
    size_t passes[MAX_ROUND];
} Search;

static Worker *worker_of(Search *search, size_t index) {
    const Multistart *task = search->task;
    Worker *worker = &search->workers[index];
    if (!worker->init.pass) {
        worker->runner = runner_new(task->encoded, task->blank->k, task->options, 1);
        worker->judge = (Judge){&worker->runner, task->whole, NULL};
        if (task->validation) {
            worker->validation = pass_new(task->validation, task->blank->k, 1);
            worker->judge.validation = &worker->validation;
        }
        worker->init = init_new(&worker->runner.state.pass, &search->embedding, &search->principal);
    }
    return worker;
}

static const Mixture *parent_of(const Search *search, const Start *start) {
    switch (start->origin) {
    case LEADER:
        return &candidates_leader(&search->candidates)->run.mixture;
    case CHALLENGER:
        return &search->challenger.run.mixture;
    case GROWN:
        return search->task->grown;
    case EARLIER:
        return &search->task->earlier->best[start->place].run.mixture;
    default:
        return search->task->blank;
    }
}

static Run make_start(const Search *search, const Start *start, Init *init) {
    Run run = run_new(parent_of(search, start));
    schedule_make(start, init, &run.mixture);
    if (start->origin == FRESH && search->task->options->init_weights)
        mixture_copy_weights(&run.mixture, search->task->blank);
    return run;
}

static Goal short_goal(const Search *search) {
    const FitOptions *options = search->task->options;
    size_t most = options->plain ? SHORT_PLAIN_RUN : SHORT_RUN;
    double affordable = search->task->budget / RUNS_IN_BUDGET / search->pass_cost;
    if (!search->task->starts || search->candidates.sampled)
        most = (size_t)fmin(fmax(affordable, SHORTEST_RUN), (double)most);
    return (Goal){.max_iter = options->max_iter < most ? options->max_iter : most,
                  .tol = search->candidates.precision};
}

static void match_labels(Worker *worker, Goal goal, Candidate *outcome) {
    Run run = run_new(&outcome->run.mixture);
    if (!labels_match(&worker->init, &run.mixture)) {
        run_free(&run);
        return;
    }
    Candidate matched = race(&worker->judge, run, goal, outcome);
    bool better = matched.run.objective > outcome->run.objective;
    candidate_free(better ? outcome : &matched);
    if (better)
        *outcome = matched;
}

static void run_start(void *context, size_t number, size_t index) {
    Search *search = context;
    const Multistart *task = search->task;
    const Start *start = &search->round[number];
    Worker *worker = worker_of(search, index);
    size_t passes_before = worker->init.pass->count;
    random_seed(worker->init.random, task->options->seed,
                task->stream + (task->blank->k << 40) + search->effort.made + number);
    const Candidate *rival = start->origin == CHALLENGER ? &search->challenger
                             : search->candidates.count  ? candidates_leader(&search->candidates)
                                                         : NULL;
    Candidate *outcome = &search->outcomes[number];
    *outcome =
        race(&worker->judge, make_start(search, start, &worker->init), short_goal(search), rival);
    match_labels(worker, short_goal(search), outcome);
    outcome->independent = start->origin != LEADER;
    search->passes[number] = worker->init.pass->count - passes_before + INIT_PASSES;
}

static Candidate challenger_from(const Candidate *candidate) {
    Candidate copy = {run_new(&candidate->run.mixture), .score = candidate->score,
                      .collapsed = candidate->collapsed, .void_fit = candidate->void_fit};
    copy.run.objective = candidate->run.objective;
    return copy;
}

/* The challenger is the best independent fit since the last one joined the leader or got stuck. */
static void enter(Search *search, const Start *start, Candidate outcome) {
    Candidates *candidates = &search->candidates;
    Candidate *challenger = &search->challenger;
    if (start->origin == EARLIER)
        multistart_inherit(&outcome, &search->task->earlier->best[start->place]);
    if (start->origin == CHALLENGER && !challenger->run.mixture.k)
        outcome.independent = 0; /* it joined the leader earlier in this round */
    Candidate next = challenger_from(&outcome);
    bool improves =
        outcome.independent && outcome.run.status != STATUS_FAILED &&
        (!challenger->run.mixture.k || candidates_gap(candidates, challenger, &outcome) < -0.01);
    size_t led_since = candidates->led_since;
    bool leads = candidates_enter(candidates, outcome);
    if (candidates->led_since != led_since)
        search->effort.work_at_lead = search->effort.work;
    search->challenges += start->origin == CHALLENGER;
    if (improves && !leads) {
        candidate_free(challenger);
        *challenger = next;
        search->challenges = 0;
        return;
    }
    candidate_free(&next);
    if ((leads && start->origin == CHALLENGER) ||
        search->challenges > CHALLENGES * search->task->blank->k) {
        candidate_free(challenger);
        search->challenges = 0;
    }
}

static void run_round(Search *search, size_t size) {
    const Multistart *task = search->task;
    bool threaded = search->effort.work + 20 * search->pass_cost * (double)size > THREADS_FROM;
    parallel_for(size, threaded ? task->options->threads : 1, run_start, search);
    for (size_t number = 0; number < size; number++) {
        search->effort.work += search->pass_cost * (double)search->passes[number] +
                               (task->validation ? pass_cost(task->validation, task->blank->k) : 0);
        enter(search, &search->round[number], search->outcomes[number]);
    }
    if (task->options->progress)
        task->options->progress("start", task->blank->k, search->candidates.starts);
}

static Start scheduled(const Search *search, size_t number) {
    const Multistart *task = search->task;
    Start start = schedule_start(number, task->grown, task->encoded->n_coordinates);
    if ((start.origin == CHALLENGER && !search->challenger.run.mixture.k) ||
        (start.origin == LEADER &&
         candidates_leader(&search->candidates)->run.status == STATUS_FAILED))
        start.origin = FRESH;
    return start;
}

bool multistart_is_contending(const Candidates *sampled, size_t place) {
    return place < sampled->count &&
           candidates_gap(sampled, candidates_leader(sampled), &sampled->best[place]) < CONTENDING;
}

void multistart_inherit(Candidate *heir, const Candidate *earlier) {
    heir->hits = earlier->hits;
    heir->independent = earlier->independent;
}

/* The leader of a smaller sample runs beside a fresh start, since that sample may have been too
 * small to show the groups. Its rivals follow, with up to half the budget. Returns how many ran. */
static size_t run_earlier(Search *search) {
    const Multistart *task = search->task;
    const Candidates *earlier = task->earlier;
    search->round[0] = (Start){EARLIER, .place = earlier->leader};
    search->round[1] = (Start){FRESH, .method = INIT_KMEANS};
    run_round(search, 2);
    search->effort.made++;
    size_t count = 1;
    for (size_t place = 1; place < earlier->count && search->effort.work < task->budget / 2;
         place += 2) {
        size_t size = 0;
        for (; size < 2 && multistart_is_contending(earlier, place + size); size++)
            search->round[size] = (Start){EARLIER, .place = place + size};
        run_round(search, size);
        count += size;
    }
    return count;
}

/* All but its candidates. */
static void search_free(Search *search) {
    for (Worker *worker = search->workers; worker < search->workers + MAX_ROUND; worker++)
        if (worker->init.pass) {
            init_free(&worker->init);
            runner_free(&worker->runner);
            if (search->task->validation)
                pass_free(&worker->validation);
        }
    candidate_free(&search->challenger);
    embedding_free(&search->embedding);
    embedding_free(&search->principal);
}

Candidates multistart(const Multistart *task, double *spent) {
    Search search = {task, .pass_cost = pass_cost(task->encoded, task->blank->k),
                     .candidates = candidates_new(task->encoded, task->encoded != task->whole,
                                                  task->options->prefer)};
    if (embedding_pays(task->encoded))
        search.embedding = embedding_new(task->encoded);
    search.principal = embedding_principal(&search.embedding);
    size_t carried = task->earlier ? run_earlier(&search) : 0;
    for (size_t size; (size = stopping_next_round(task, &search.candidates, &search.effort)) > 0;) {
        for (size_t number = 0; number < size; number++)
            search.round[number] = scheduled(&search, search.effort.made + number + (carried > 0));
        run_round(&search, size);
        search.effort.made += size;
    }
    if (task->earlier)
        search.candidates.starts += task->earlier->starts - carried;
    search_free(&search);
    *spent += search.effort.work;
    return search.candidates;
}
