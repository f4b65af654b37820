/* One ascent from one start: which step comes next, and when to stop. */
#pragma once

#include "fit/ascent/accelerate.h"
#include "fit/options.h"

typedef struct {
    Mixture mixture; /* the start, and then the furthest point reached */
    Status status;
    double loglik, objective;
    size_t iterations, passes;
    Trace trace;
} Run;

/* How far to take a run. */
typedef struct {
    size_t textbook_steps; /* the first iterations are plain EM */
    size_t max_iter;       /* of the whole run */
    double tol;            /* on the remaining gain; 0 never stops */
    bool precise;          /* the parameters must settle within `tol` too */
    bool has_rival;        /* give up once there is no hope of the objective `rival` */
    double rival, far;     /* below `far`, there is less hope */
} Goal;

/* Room for runs of one K on one binding. */
typedef struct {
    const FitOptions *options;
    State state;
    Accelerator accelerator;
} Runner;

Runner runner_new(const Encoded *encoded, size_t k, const FitOptions *options, int threads);
void runner_free(Runner *runner);

/* A run that has yet to start from a copy of `start`. */
Run run_new(const Mixture *start);
void run_free(Run *run);

/* Starts or resumes the run. It ends as failed if its objective cannot be computed. */
void run_advance(Run *run, Runner *runner, const Goal *goal);

/* What `options` ask of the reported run. */
Goal goal_of(const FitOptions *options);
