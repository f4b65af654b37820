#include "fit/search/multistart.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/search/split_merge.h"

enum {
    MAX_ROUND = FIELD_SIZE,
    MAX_STARTS = 2000,
    EVIDENT_STARTS = 8,
    OVERTIME = 3,
    SEEDING_PASSES = 4, /* about what making a start costs */
    CAUTIOUS_STEPS = 8, /* of plain EM, before a run may leap */
    SHORT_RUN = 200,    /* iterations */
    SHORT_PLAIN_RUN = 1000,
    SHARED_ROWS = 50000, /* with more, threads share each run and not each round */
};

static const double SHORT_TOL = 1e-4;
static const double FAR_BEHIND = 100;
static const double EVIDENT_FROM = 2.5e9; /* work done, before evidence may cut the search short */
static const double THREADS_FROM = 3e7;   /* work done, before threads are worth starting */

typedef enum { GIVEN, FRESH, RESEAT, GROW } Method;

typedef struct {
    Method method;
    Deal deal;    /* FRESH, and the fallback where no component may be reseated */
    Seat seat;    /* RESEAT and GROW */
    size_t which; /* GIVEN: the start. RESEAT: the contender to begin from */
} Plan;

/* The order of starts, over and over. Each kind finds maxima that the others miss. */
static const Plan ROTA[] = {
    {FRESH, .deal = DEAL_KMEANS},
    {FRESH, .deal = DEAL_PARTITION},
    {RESEAT, .seat = SEAT_AT_PEAK},
    {FRESH, .deal = DEAL_SPREAD},
    {FRESH, .deal = DEAL_KMEANS},
    {RESEAT, .seat = SEAT_IN_SPLIT},
    {RESEAT, .seat = SEAT_ANYWHERE},
    {FRESH, .deal = DEAL_SCATTER},
    {RESEAT, .seat = SEAT_IN_SPLIT},
    {RESEAT, .seat = SEAT_AT_PEAK},
    {FRESH, .deal = DEAL_SCATTER},
    {RESEAT, .seat = SEAT_ANYWHERE, .which = 1},
    {RESEAT, .seat = SEAT_IN_SPLIT, .which = 1},
    {FRESH, .deal = DEAL_SCATTER},
    {RESEAT, .seat = SEAT_ANYWHERE},
    {RESEAT, .seat = SEAT_AT_MISFIT, .which = 2},
    {FRESH, .deal = DEAL_SCATTER},
    {RESEAT, .seat = SEAT_IN_SPLIT, .which = 2},
    {RESEAT, .seat = SEAT_ANYWHERE},
    {FRESH, .deal = DEAL_SCATTER},
};

/* These come first, where there is a fit of K - 1. */
static const Plan GROWTH[] = {
    {GROW, .seat = SEAT_AT_PEAK},
    {GROW, .seat = SEAT_IN_SPLIT},
    {GROW, .seat = SEAT_IN_SPLIT},
    {GROW, .seat = SEAT_ANYWHERE},
};

typedef struct {
    bool ready;
    Runner runner;
    Seeder seeder;
} Worker;

typedef struct {
    const Expedition *expedition;
    Field *field;
    Embedding embedding;
    Worker *workers;
    bool by_rows;
    size_t done;
    double work;
    Goal goal;
    Plan plans[MAX_ROUND];
    Contender results[MAX_ROUND];
    size_t passes[MAX_ROUND];
} Explorer;

static Worker *worker_of(Explorer *explorer, size_t index) {
    const Expedition *expedition = explorer->expedition;
    Worker *worker = &explorer->workers[index];
    if (!worker->ready) {
        int threads = explorer->by_rows ? expedition->options->threads : 1;
        worker->runner =
            runner_new(expedition->encoded, expedition->blank->k, expedition->options, threads);
        worker->ready = true;
    }
    return worker;
}

static void make_start(Explorer *explorer, Worker *worker, size_t task, Mixture *start) {
    const Expedition *expedition = explorer->expedition;
    Plan plan = explorer->plans[task];
    if (plan.method == GIVEN) {
        mixture_assign(start, expedition->given[plan.which]);
        return;
    }
    Seeder *seeder = &worker->seeder;
    if (!seeder->embedding)
        *seeder = seeder_new(&explorer->embedding, expedition->blank, &worker->runner.state.pass);
    random_seed(seeder->random, expedition->options->seed,
                expedition->stream + (start->k << 40) + explorer->done + task);
    if (plan.method != FRESH) {
        const Mixture *fit = plan.method == GROW ? expedition->grown
                                                 : &explorer->field->best[plan.which].run.mixture;
        if (reseat(seeder, &worker->runner, fit, plan.seat, start))
            return;
    }
    seeder_start(seeder, plan.deal, start);
    if (expedition->options->init_weights)
        mixture_copy_weights(start, expedition->blank);
}

static void run_start(void *context, size_t task, size_t index) {
    Explorer *explorer = context;
    Worker *worker = worker_of(explorer, index);
    Run run = run_new(explorer->expedition->blank);
    size_t passes_before = worker->runner.state.pass.count;
    make_start(explorer, worker, task, &run.mixture);
    run_advance(&run, &worker->runner, &explorer->goal);
    explorer->passes[task] = worker->runner.state.pass.count - passes_before + SEEDING_PASSES;
    explorer->results[task] =
        (Contender){.run = run,
                    .soundness = soundness_of(&worker->runner.state.pass, &run.mixture, run.loglik),
                    .hits = 1,
                    .fresh_hits = explorer->plans[task].method != RESEAT};
}

static Plan plan_of(const Explorer *explorer, size_t number) {
    const Expedition *expedition = explorer->expedition;
    if (number < expedition->n_given)
        return (Plan){.method = GIVEN, .which = number};
    number -= expedition->n_given;
    size_t n_growth = expedition->grown ? LENGTH(GROWTH) : 0;
    if (number < n_growth)
        return GROWTH[number];
    Plan plan = ROTA[(number - n_growth) % LENGTH(ROTA)];
    if (plan.which >= explorer->field->count)
        plan.which = 0;
    return plan;
}

static void run_round(Explorer *explorer, size_t size) {
    const Expedition *expedition = explorer->expedition;
    Field *field = explorer->field;
    for (size_t task = 0; task < size; task++) {
        explorer->plans[task] = plan_of(explorer, explorer->done + task);
        if (explorer->plans[task].method != GIVEN && !explorer->embedding.points)
            explorer->embedding = embedding_new(expedition->encoded);
    }
    explorer->goal.has_rival = field->count > 0 && field->best[0].soundness == SOUND;
    explorer->goal.rival = field->best[0].run.objective - 2 * field->scale;
    explorer->goal.far = field->best[0].run.objective - FAR_BEHIND * field->scale;
    /* An early leap tends to clear a narrow maximum, so all but the first starts hold back. */
    explorer->goal.textbook_steps = explorer->done < 4 ? 0 : CAUTIOUS_STEPS;
    double cost = pass_cost(expedition->encoded, expedition->blank->k);
    bool by_runs = !explorer->by_rows && explorer->work + 20 * cost * (double)size > THREADS_FROM;
    parallel_for(size, by_runs ? expedition->options->threads : 1, run_start, explorer);
    for (size_t task = 0; task < size; task++) {
        explorer->work += cost * (double)explorer->passes[task];
        field_enter(field, explorer->results[task]);
    }
    explorer->done += size;
    if (expedition->options->progress)
        expedition->options->progress("start", expedition->blank->k, field->starts);
}

/* The leader must stand for a number of starts that grows with the size of the model, and with the
 * number of near rivals: many of those mean a rough surface, where a better maximum is likely.
 * Where starts are dear, fewer will do if independent ones agree and nothing comes near. */
static bool is_sure(const Explorer *explorer) {
    const Field *field = explorer->field;
    const Mixture *blank = explorer->expedition->blank;
    double k = (double)blank->k;
    double base = (blank->model->size > 2 ? 8 : 3) * (k - 1);
    double patience = base * (1 + fmin((double)field->rivals, 15));
    size_t standing = field->starts - field->led_since;
    bool evident =
        field->rivals == 0 && field->best[0].fresh_hits >= 2 && standing >= EVIDENT_STARTS;
    return (field->count > 0 && (double)standing >= patience) ||
           (evident && explorer->work >= EVIDENT_FROM);
}

/* Rounds are small at first, so that an evident answer costs little. */
static size_t next_round(const Explorer *explorer) {
    const Expedition *expedition = explorer->expedition;
    if (explorer->done < expedition->n_given)
        return expedition->n_given;
    size_t made = explorer->done - expedition->n_given;
    size_t size = made < 8 || explorer->by_rows ? 2 : made < 32 ? 4 : 8;
    if (expedition->starts)
        return expedition->starts - made < size ? expedition->starts - made : size;
    if (made < expedition->fewest && !is_sure(explorer))
        return size;
    /* While the leader keeps changing, more work is sure to pay. */
    bool improving = 2 * explorer->field->led_since > explorer->field->starts &&
                     explorer->field->led_since > expedition->n_given;
    bool spent =
        explorer->work >= expedition->budget * (improving ? OVERTIME : 1) || made >= MAX_STARTS;
    return spent || is_sure(explorer) ? 0 : size;
}

void explore(const Expedition *expedition, Field *field) {
    const FitOptions *options = expedition->options;
    size_t short_run = options->plain ? SHORT_PLAIN_RUN : SHORT_RUN;
    Explorer explorer = {
        .expedition = expedition,
        .field = field,
        .workers = NEW(Worker, MAX_ROUND),
        .by_rows = expedition->encoded->data->rows > SHARED_ROWS,
        .goal = {.max_iter = options->max_iter < short_run ? options->max_iter : short_run,
                 .tol = SHORT_TOL * field->scale},
    };
    for (size_t size = next_round(&explorer); size > 0; size = next_round(&explorer))
        run_round(&explorer, size);
    field->cut_short = !is_sure(&explorer);
    for (Worker *worker = explorer.workers; worker < explorer.workers + MAX_ROUND; worker++) {
        if (worker->seeder.embedding)
            seeder_free(&worker->seeder);
        if (worker->ready)
            runner_free(&worker->runner);
    }
    embedding_free(&explorer.embedding);
    free(explorer.workers);
}
