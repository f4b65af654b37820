#include "fit/search/race.h"

#include <stdlib.h>

#include "fit/search/evidence.h"

static const double CLOSE_BEHIND = 2;
static const double FAR_BEHIND = 100;

static Candidate chase(const Judge *judge, Run run, Goal goal, double objective) {
    double unit = evidence_unit(judge->runner->state.pass.encoded);
    goal.rival = objective - CLOSE_BEHIND * unit;
    goal.far = objective - FAR_BEHIND * unit;
    run_advance(&run, judge->runner, &goal);
    return candidate_new(judge, run);
}

/* A run that cannot match the rival's height may still match its evidence. The height that this
 * takes is known only once the run has taken shape. */
Candidate race(const Judge *judge, Run run, Goal goal, const Candidate *rival) {
    goal.has_rival = rival && !rival->void_fit;
    Candidate candidate = chase(judge, run, goal, rival ? rival->run.objective : 0);
    if (!goal.has_rival || judge->validation || candidate.run.status != STATUS_MAX_ITER ||
        candidate.run.iterations >= goal.max_iter)
        return candidate;
    double enough = rival->score + (candidate.run.objective - candidate.score);
    if (!(enough < rival->run.objective - evidence_unit(judge->runner->state.pass.encoded)))
        return candidate;
    free(candidate.home);
    return chase(judge, candidate.run, goal, enough);
}
