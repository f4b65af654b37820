#include "base/parallel.h"

#include <omp.h>

void parallel_for(size_t n_tasks, int threads, Task *run, void *context) {
    if (n_tasks <= 1 || threads <= 1) {
        for (size_t task = 0; task < n_tasks; task++)
            run(context, task, 0);
        return;
    }
#pragma omp parallel for schedule(dynamic)                                                         \
    num_threads(n_tasks < (size_t)threads ? (int)n_tasks : threads)
    for (size_t task = 0; task < n_tasks; task++)
        run(context, task, (size_t)omp_get_thread_num());
}
