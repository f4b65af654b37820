/* Runs independent tasks on threads. Results must not depend on which worker takes which task. */
#pragma once

#include <stddef.h>

/* `worker` is below the number of threads, and no two running tasks share one. */
typedef void Task(void *context, size_t task, size_t worker);

/* Starts no threads for a single task. */
void parallel_for(size_t n_tasks, int threads, Task *run, void *context);
