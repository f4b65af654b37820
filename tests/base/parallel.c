#include "base/parallel.h"

#include <stdatomic.h>

#include "support/suite.h"

enum { MOST_TASKS = 40, MOST_THREADS = 6 };

typedef struct {
    size_t seats;
    atomic_int runs[MOST_TASKS], occupants[MOST_THREADS], faults;
} Ledger;

static void add_one(void *context, size_t task, size_t worker) {
    (void)worker;
    ((int *)context)[task]++;
}

static void note_task(void *context, size_t task, size_t worker) {
    Ledger *ledger = context;
    int nested[3] = {0};
    ledger->faults += worker >= ledger->seats || ledger->occupants[worker]++ > 0;
    parallel_for(3, 3, add_one, nested);
    ledger->runs[task] += nested[0] * nested[1] * nested[2];
    ledger->occupants[worker]--;
}

TEST(each_task_runs_once_on_a_worker_of_its_own) {
    for (size_t round = 0; round < 5000; round++) {
        size_t tasks = round % MOST_TASKS;
        size_t threads = 1 + round / 7 % MOST_THREADS;
        Ledger ledger = {.seats = tasks < threads ? tasks : threads};
        parallel_for(tasks, (int)threads, note_task, &ledger);
        for (size_t task = 0; task < MOST_TASKS; task++)
            ledger.faults += ledger.runs[task] != (task < tasks);
        ck_assert_int_eq(ledger.faults, 0);
    }
}
