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
#include "fit/search/split_merge.h"

enum {
    MAX_ROUND = 8,
    MAX_STARTS = 2000,
    FEWEST_STARTS = 4,
    MOST_RIVALS = 15,
    MOST_RESAMPLINGS = 4,
    CHALLENGES = 3,     /* failed moves for each component, before the challenger is replaced */
    INIT_PASSES = 4,    /* about what making a start costs, besides its E-steps */
    CAUTIOUS_STEPS = 8, /* of plain EM, before a run may accelerate */
    SHORT_RUN = 200,    /* iterations */
    SHORT_PLAIN_RUN = 1000,
};

static const double RUNS_IN_BUDGET = 12;  /* short runs are cut to let this many fit */
static const double MATERIAL_GAIN = 0.02; /* for each row: a round that brings it is not charged */
static const double THREADS_FROM = 3e7;   /* work done, before threads are worth starting */
static const double PATIENCE = 8;         /* starts for each component past the first */
static const double PATIENT_WORK = 1e9;
static const double HOPE = 24; /* starts, times the gap by which their K loses */
static const double HOPE_IN_RANGE = 600;
static const double CONTENDING = 8; /* the gap that more rows may close */

typedef enum { FRESH, LEADER, CHALLENGER, GROWN, EARLIER } Origin;

typedef struct {
    Origin origin;
    InitMethod method; /* if it is fresh, or the fit to begin from is lacking */
    Move move;
    bool resample; /* in place of the move */
    size_t place;  /* among the earlier candidates */
} Start;

/* The order of starts, over and over. */
static const Start SCHEDULE[] = {
    {FRESH, .method = INIT_KMEANS},
    {FRESH, .method = INIT_KMEANS_NATURAL},
    {LEADER, .move = MOVE_SPLIT},
    {CHALLENGER, INIT_PARTITION, .move = MOVE_SPLIT},
    {LEADER, .move = MOVE_TO_MISFIT},
    {FRESH, .method = INIT_RANDOM_ROWS},
    {LEADER, .resample = true},
    {CHALLENGER, INIT_KMEANS_SEEDS, .move = MOVE_SPLIT},
    {FRESH, .method = INIT_KMEANS_COLUMN},
    {LEADER, .move = MOVE_ANYWHERE},
    {FRESH, .method = INIT_PARTITION},
    {CHALLENGER, INIT_RANDOM_ROWS, .move = MOVE_TO_MISFIT},
    {LEADER, .move = MOVE_SPLIT},
    {CHALLENGER, INIT_KMEANS_COLUMN, .resample = true},
    {FRESH, .method = INIT_RANDOM_ROWS},
    {CHALLENGER, INIT_PARTITION, .move = MOVE_ANYWHERE},
    {FRESH, .method = INIT_KMEANS_SEEDS},
    {LEADER, .move = MOVE_ANYWHERE},
    {FRESH, .method = INIT_RANDOM_ROWS},
    {CHALLENGER, INIT_RANDOM_ROWS, .move = MOVE_SPLIT},
};

/* These come first, where there is a fit of K - 1. */
static const Start GROWTH[] = {
    {GROWN, .move = MOVE_SPLIT},
    {GROWN, .move = MOVE_TO_MISFIT},
};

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
    Embedding embedding;
    Worker workers[MAX_ROUND];
    size_t made; /* new starts */
    double pass_cost;
    double work, work_at_lead;
    double overtime; /* work that the budget is extended by */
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
        worker->init = init_new(&worker->runner.state.pass,
                                search->embedding.points ? &search->embedding : NULL);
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
    if (start->origin == FRESH) {
        init_start(init, start->method, &run.mixture);
        if (search->task->options->init_weights)
            mixture_copy_weights(&run.mixture, search->task->blank);
    } else if (start->resample) {
        init_expect(init, &run.mixture);
        init_cross_validate(init, 1 + gsl_rng_uniform_int(init->random, MOST_RESAMPLINGS),
                            &run.mixture);
    } else if (start->origin != EARLIER) {
        split_merge(init, start->move, &run.mixture);
    }
    return run;
}

/* An early acceleration tends to clear a narrow maximum, so all but the first starts hold back. */
static Goal short_goal(const Search *search) {
    const FitOptions *options = search->task->options;
    size_t most = options->plain ? SHORT_PLAIN_RUN : SHORT_RUN;
    double affordable = search->task->budget / RUNS_IN_BUDGET / search->pass_cost;
    if (!search->task->starts || search->candidates.sampled)
        most = (size_t)fmin(fmax(affordable, CAUTIOUS_STEPS), (double)most);
    return (Goal){.textbook_steps = search->made < FEWEST_STARTS ? 0 : CAUTIOUS_STEPS,
                  .max_iter = options->max_iter < most ? options->max_iter : most,
                  .tol = search->candidates.precision};
}

static void match_labels(Worker *worker, Goal goal, Candidate *outcome) {
    Run run = run_new(&outcome->run.mixture);
    if (!labels_match(&worker->init, &run.mixture)) {
        run_free(&run);
        return;
    }
    Candidate matched = race(&worker->judge, run, goal, outcome);
    bool better = matched.score > outcome->score;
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
                task->stream + (task->blank->k << 40) + search->made + number);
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
        search->work_at_lead = search->work;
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
    double work_before = search->work;
    double score_before =
        search->candidates.count ? candidates_leader(&search->candidates)->score : INFINITY;
    bool threaded = search->work + 20 * search->pass_cost * (double)size > THREADS_FROM;
    parallel_for(size, threaded ? task->options->threads : 1, run_start, search);
    for (size_t number = 0; number < size; number++) {
        search->work += search->pass_cost * (double)search->passes[number] +
                        (task->validation ? pass_cost(task->validation, task->blank->k) : 0);
        enter(search, &search->round[number], search->outcomes[number]);
    }
    if (candidates_leader(&search->candidates)->score >
        score_before + MATERIAL_GAIN * task->encoded->total)
        search->overtime += 2 * (search->work - work_before);
    if (task->options->progress)
        task->options->progress("start", task->blank->k, search->candidates.starts);
}

static Start scheduled(const Search *search, size_t number) {
    size_t n_growth = search->task->grown ? LENGTH(GROWTH) : 0;
    if (number < n_growth)
        return GROWTH[number];
    Start start = SCHEDULE[(number - n_growth) % LENGTH(SCHEDULE)];
    if ((start.origin == CHALLENGER && !search->challenger.run.mixture.k) ||
        (start.origin == LEADER &&
         candidates_leader(&search->candidates)->run.status == STATUS_FAILED))
        start.origin = FRESH;
    return start;
}

/* The leader must stand for a number of starts that grows with K, and with the number of near
 * rivals: many of those mean a rough surface, where a better maximum is likely. Where starts are
 * dear, fewer will do. A leader that is not confirmed must stand several times as long.
 * Rivals on a sample call for more rows, and not for more starts. */
static bool is_settled(const Search *search) {
    const Candidates *candidates = &search->candidates;
    const Mixture *blank = search->task->blank;
    double each = mixture_free_params(blank) < 2 * blank->k ? PATIENCE / 2 : PATIENCE;
    double roughness = 1 + fmin((double)candidates->rivals, MOST_RIVALS);
    double standing = (double)(candidates->starts - candidates->led_since);
    double waited = standing / (each * (double)(blank->k - 1));
    double worked = (search->work - search->work_at_lead) / PATIENT_WORK;
    if (candidates->sampled && candidates->rivals > 0)
        return fmax(waited, worked / 2) >= 1;
    if (candidates_leader(candidates)->independent < 2)
        return waited >= 4 * roughness;
    return fmax(waited, worked) >= roughness;
}

/* The further a K is from being chosen, the sooner it is given up. The rows of a range that the
 * user named are wanted for their own sake, so those get longer. */
static bool is_beaten(const Search *search) {
    const Multistart *task = search->task;
    const Candidate *leader = candidates_leader(&search->candidates);
    if (!task->bar)
        return false;
    double deficit =
        fmax(task->bar->loglik - leader->run.loglik, task->bar->evidence - leader->score);
    double hope = task->options->k_auto ? HOPE : HOPE_IN_RANGE;
    return deficit / search->candidates.unit * (double)search->made > hope;
}

/* Rounds are small at first, so that an evident answer costs little. */
static size_t next_round(const Search *search) {
    const Multistart *task = search->task;
    size_t made = search->made;
    size_t size = made < 16 ? 2 : made < 64 ? 4 : MAX_ROUND;
    if (task->starts)
        return task->starts - made < size ? task->starts - made : size;
    if (search->candidates.starts < 2)
        return size;
    if (search->work >= task->budget + search->overtime || made >= MAX_STARTS)
        return 0;
    return is_settled(search) || (made >= FEWEST_STARTS && is_beaten(search)) ? 0 : size;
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
    search->round[1] = SCHEDULE[0];
    run_round(search, 2);
    search->made++;
    size_t count = 1;
    for (size_t place = 1; place < earlier->count && search->work < task->budget / 2; place += 2) {
        size_t size = 0;
        for (; size < 2 && multistart_is_contending(earlier, place + size); size++)
            search->round[size] = (Start){EARLIER, .place = place + size};
        run_round(search, size);
        count += size;
    }
    return count;
}

Candidates multistart(const Multistart *task, double *spent) {
    Search search = {task, .pass_cost = pass_cost(task->encoded, task->blank->k),
                     .candidates = candidates_new(task->encoded, task->encoded != task->whole,
                                                  task->options->prefer)};
    if (embedding_pays(task->encoded))
        search.embedding = embedding_new(task->encoded);
    size_t carried = task->earlier ? run_earlier(&search) : 0;
    for (size_t size = next_round(&search); size > 0; size = next_round(&search)) {
        for (size_t number = 0; number < size; number++)
            search.round[number] = scheduled(&search, search.made + number + (carried > 0));
        run_round(&search, size);
        search.made += size;
    }
    if (task->earlier)
        search.candidates.starts += task->earlier->starts - carried;
    for (Worker *worker = search.workers; worker < search.workers + MAX_ROUND; worker++)
        if (worker->init.pass) {
            init_free(&worker->init);
            runner_free(&worker->runner);
            if (task->validation)
                pass_free(&worker->validation);
        }
    candidate_free(&search.challenger);
    embedding_free(&search.embedding);
    *spent += search.work;
    return search.candidates;
}
