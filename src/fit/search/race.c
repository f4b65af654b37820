#include "fit/search/race.h"

#include <stdlib.h>

#include "fit/search/evidence.h"

static const double CLOSE_BEHIND = 2;
static const double FAR_BEHIND = 100;

static Candidate chase(Runner *runner, Run run, Goal goal, double objective) {
    double unit = evidence_unit(runner->state.pass.encoded);
    goal.rival = objective - CLOSE_BEHIND * unit;
    goal.far = objective - FAR_BEHIND * unit;
    run_advance(&run, runner, &goal);
    return candidate_new(&runner->state.pass, run);
}

/* A run that cannot match the rival's height may still match its evidence. The height that this
 * takes is known only once the run has taken shape. */
Candidate race(Runner *runner, Run run, Goal goal, const Candidate *rival) {
    goal.has_rival = rival && !rival->void_fit;
    Candidate candidate = chase(runner, run, goal, rival ? rival->run.objective : 0);
    if (!goal.has_rival || candidate.run.status != STATUS_MAX_ITER ||
        candidate.run.iterations >= goal.max_iter)
        return candidate;
    double enough = rival->score + (candidate.run.objective - candidate.score);
    if (!(enough < rival->run.objective - evidence_unit(runner->state.pass.encoded)))
        return candidate;
    free(candidate.home);
    return chase(runner, candidate.run, goal, enough);
}
