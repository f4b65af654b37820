/* OpenMP would do this in a line. But its idle threads spin for milliseconds, which only the
 * environment can change, and each loop waits for all of them. When a script runs several fits at
 * once, that makes every fit about five times slower. Here a loop waits only for helpers that took
 * a task, and a waiting thread gives way. */
#include "base/parallel.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

#include "base/quota.h"

enum { POLLS = 200 };           /* before sleeping: enough to bridge the gap between two passes */
enum { STACK_BYTES = 8 << 20 }; /* as the main thread has; musl would give 128 kB */

typedef struct {
    Task *run;
    void *context;
    size_t n_tasks, seats, seated;
    atomic_size_t next;
} Loop;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t opened, emptied;
    atomic_flag in_use;
    Loop *loop; /* that helpers may join, or NULL */
    size_t helpers;
    atomic_size_t loops_opened, helping;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .opened = PTHREAD_COND_INITIALIZER,
          .emptied = PTHREAD_COND_INITIALIZER,
          .in_use = ATOMIC_FLAG_INIT};

static void take_tasks(Loop *loop, size_t worker) {
    for (size_t task = loop->next++; task < loop->n_tasks; task = loop->next++)
        loop->run(loop->context, task, worker);
}

static void *help(void *unused) {
    for (size_t seen = 0;;) {
        for (int poll = 0; poll < POLLS && pool.loops_opened == seen; poll++)
            sched_yield();
        pthread_mutex_lock(&pool.lock);
        while (pool.loops_opened == seen)
            pthread_cond_wait(&pool.opened, &pool.lock);
        seen = pool.loops_opened;
        Loop *loop = pool.loop;
        if (loop && loop->seated < loop->seats) {
            size_t worker = loop->seated++;
            pool.helping++;
            pthread_mutex_unlock(&pool.lock);
            take_tasks(loop, worker);
            pthread_mutex_lock(&pool.lock);
            if (--pool.helping == 0)
                pthread_cond_signal(&pool.emptied);
        }
        pthread_mutex_unlock(&pool.lock);
    }
    return unused;
}

static bool start_helper(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, help, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void open_loop(Loop *loop) {
    while (pool.helpers + 1 < loop->seats && start_helper())
        pool.helpers++;
    pthread_mutex_lock(&pool.lock);
    pool.loop = loop;
    pool.loops_opened++;
    pthread_cond_broadcast(&pool.opened);
    pthread_mutex_unlock(&pool.lock);
}

static void close_loop(void) {
    for (int poll = 0; poll < POLLS && pool.helping > 0; poll++)
        sched_yield();
    pthread_mutex_lock(&pool.lock);
    pool.loop = NULL;
    while (pool.helping > 0)
        pthread_cond_wait(&pool.emptied, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void parallel_for(size_t n_tasks, int threads, Task *run, void *context) {
    if (n_tasks <= 1 || threads <= 1 || atomic_flag_test_and_set(&pool.in_use)) {
        for (size_t task = 0; task < n_tasks; task++)
            run(context, task, 0);
        return;
    }
    Loop loop = {run, context, n_tasks, n_tasks < (size_t)threads ? n_tasks : (size_t)threads,
                 1,   0};
    open_loop(&loop);
    take_tasks(&loop, 0);
    close_loop();
    atomic_flag_clear(&pool.in_use);
}

int parallel_processors(void) {
    long count = 0;
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    if (count == 0)
        count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)fmin((double)count, quota_processors("")) : 1;
}
