#include "cli/process/ending.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/process/progress.h"
#include "cli/process/replacement.h"
#include "cli/process/status.h"

static void tidy(void) {
    replacement_abandon_all();
    progress_erase();
}

/* Dying of the signal itself lets a shell's loop stop too. */
static void end_by_signal(int number) {
    tidy();
    signal(number, SIG_DFL);
    raise(number);
}

/* Several threads may run out at once. The first speaks, and the rest wait for it. */
static void end_for_memory(void) {
    static atomic_flag ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&ending))
        pause();
    tidy();
    fputs("emfit: out of memory\n", stderr);
    _exit(EXIT_FAILED);
}

void ending_prepare(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    for (size_t i = 0; i < LENGTH(SIGNALS); i++) {
        struct sigaction inherited; /* nohup, for one, has a signal ignored */
        if (sigaction(SIGNALS[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = end_by_signal}, NULL);
    }
    memory_on_exhaustion(end_for_memory);
}
