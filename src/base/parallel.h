/* Runs independent tasks on threads. Results must not depend on which worker takes which task. */
#pragma once

#include <stddef.h>

/* `worker` is below both the threads and the tasks, and no two running tasks share one. */
typedef void Task(void *context, size_t task, size_t worker);

/* Tasks begin in order, on the caller and up to threads - 1 helpers. The caller works alone if
 * there is one task, if no thread can be had, or within another parallel_for(). */
void parallel_for(size_t n_tasks, int threads, Task *run, void *context);

/* The processors that this process may use, within a container's quota. */
int parallel_processors(void);
