/* By Fisher's identity, a score is the posterior mean of the components' own. */
#include "fit/inference/scores.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/special.h"
#include "fit/inference/slopes.h"

typedef struct {
    const Pass *pass;
    const Encoded *encoded;
    Probes probes;
    double *score;
    ScoreVisitor *visit;
    void *context;
} Scoring;

/* `cells` and `slopes` begin at the row's place in its block. */
static void score_row(const Scoring *scoring, double freq, const double *cells,
                      const double *slopes) {
    for (size_t axis = 0; axis < scoring->probes.size; axis++) {
        size_t owner = scoring->probes.owner[axis];
        double share = owner == NO_OWNER ? 1 : ratio_or_zero(cells[owner * BLOCK_ROWS], freq);
        scoring->score[axis] = share * slopes[axis * BLOCK_ROWS];
    }
}

static void score_run(void *context, const Slopes *run) {
    const Scoring *scoring = context;
    const Encoded *encoded = scoring->encoded;
    for (size_t b = 0; b < run->count; b++)
        for (size_t i = 0; i < encoded_block_rows(encoded, run->first + b); i++) {
            score_row(scoring, run->freq[b * BLOCK_ROWS + i],
                      run->cells + b * scoring->pass->k * BLOCK_ROWS + i,
                      run->slopes + b * scoring->probes.size * BLOCK_ROWS + i);
            scoring->visit(scoring->context, encoded_row(encoded, run->first + b, i),
                           scoring->score);
        }
}

void scores_visit(const HessianSite *site, const Encoded *encoded, ScoreVisitor *visit,
                  void *context) {
    Scoring scoring = {site->pass, encoded, probes_new(site), NEW(double, site->transform->size),
                       visit,      context};
    slopes_visit(site, &scoring.probes, scoring.probes.n_probes, encoded, score_run, &scoring);
    probes_free(&scoring.probes);
    free(scoring.score);
}
