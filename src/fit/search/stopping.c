#include "fit/search/stopping.h"

#include <math.h>

enum {
    MAX_STARTS = 2000,
    FEW_PARAMS = 3, /* the surface of no more is smooth */
    MOST_RIVALS = 15,
    UNCONFIRMED = 4, /* times the patience */
    FAIR_TRIAL = 4,  /* starts before a K is given up, or twice as many in several coordinates */
};

/* Starts for each component past the first, and for each doubling of its parameters. */
static const double PATIENCE = 3;
static const double TRIFLING_WORK = 1e7; /* for each parameter, is always worth doing */
static const double PATIENT_WORK = 5e9;  /* or this much work, if it comes first */
static const double PATIENT_WORK_ON_SAMPLE = 1e9;
static const double HOPE = 24; /* starts, times the gap by which their K loses */
static const double HOPE_IN_RANGE = 600;

/* The leader must stand for a number of starts that grows with K, and with the number of near
 * rivals: many of those mean a rough surface, where a better maximum is likely. Where starts are
 * dear fewer will do, and where they are cheap more are made. A leader that is not confirmed must
 * stand several times as long. Rivals on a sample call for more rows, and not for more starts. */
static bool is_settled(const Mixture *blank, const Candidates *candidates, const Effort *effort) {
    size_t params = mixture_free_params(blank);
    double work = effort->work - effort->work_at_lead;
    if (params > FEW_PARAMS && work < fmin(TRIFLING_WORK * (double)params, PATIENT_WORK_ON_SAMPLE))
        return false;
    double patience =
        PATIENCE * log2(1 + (double)params / (double)blank->k) * (double)(blank->k - 1);
    double waited = (double)(candidates->starts - candidates->led_since + 1) / patience;
    double worked = work / (candidates->sampled ? PATIENT_WORK_ON_SAMPLE : PATIENT_WORK);
    double roughness = 1 + fmin((double)candidates->rivals, MOST_RIVALS);
    if (candidates->sampled && candidates->rivals > 0)
        return fmax(waited, worked / 2) >= 1;
    if (candidates_leader(candidates)->independent < 2)
        return waited >= UNCONFIRMED * roughness;
    return fmax(waited, worked) >= roughness;
}

/* The further a K is from being chosen, the sooner it is given up. The rows of a range that the
 * user named are wanted for their own sake, so those get longer. */
static bool is_beaten(const Multistart *task, const Candidates *candidates, size_t made) {
    if (!task->bar || made < (task->encoded->n_coordinates > 1 ? 2 * FAIR_TRIAL : FAIR_TRIAL))
        return false;
    const Candidate *leader = candidates_leader(candidates);
    double deficit =
        fmax(task->bar->loglik - leader->run.loglik, task->bar->evidence - leader->score);
    return deficit / candidates->unit * (double)made >
           (task->options->k_auto ? HOPE : HOPE_IN_RANGE);
}

/* Rounds are small at first, so that an evident answer costs little. */
size_t stopping_next_round(const Multistart *task, const Candidates *candidates,
                           const Effort *effort) {
    size_t made = effort->made;
    size_t size = made < 16 ? 2 : made < 64 ? 4 : MAX_ROUND;
    if (task->starts)
        return task->starts - made < size ? task->starts - made : size;
    if (candidates->count == 0)
        return size;
    bool spent = effort->work >= task->budget || made >= MAX_STARTS;
    return spent || is_settled(task->blank, candidates, effort) || is_beaten(task, candidates, made)
               ? 0
               : size;
}
