#include "fit/search/candidates.h"

#include <math.h>
#include <string.h>

static const double SAME = 2e-4; /* objectives this close are one maximum */

static int rank_of(const Contender *contender) {
    return contender->run.status == STATUS_FAILED ? REDUNDANT + 1 : (int)contender->soundness;
}

static bool beats(const Contender *a, const Contender *b) {
    if (rank_of(a) != rank_of(b))
        return rank_of(a) < rank_of(b);
    return a->run.objective > b->run.objective;
}

static bool is_within(const Field *field, const Contender *a, const Contender *b, double margin) {
    double tolerance = margin * field->scale + 1e-12 * fabs(a->run.objective);
    return rank_of(a) == rank_of(b) && fabs(a->run.objective - b->run.objective) <= tolerance;
}

bool field_is_close(const Field *field, const Contender *contender, double margin) {
    return is_within(field, &field->best[0], contender, margin);
}

/* Folds in the contender that is at the same maximum, if there is one. */
static bool absorb_twin(Field *field, Contender *contender) {
    for (Contender *twin = field->best; twin < field->best + field->count; twin++) {
        if (!is_within(field, twin, contender, SAME))
            continue;
        contender->hits += twin->hits;
        contender->fresh_hits += twin->fresh_hits;
        if (twin->run.objective >= contender->run.objective) {
            Run higher = twin->run;
            twin->run = contender->run;
            contender->run = higher;
            contender->finished = twin->finished;
        }
        run_free(&twin->run);
        memmove(twin, twin + 1, (size_t)(field->best + --field->count - twin) * sizeof *twin);
        return true;
    }
    return false;
}

/* Returns the contender's place, or FIELD_SIZE if it is dropped. */
static size_t insert(Field *field, Contender contender) {
    size_t place = field->count;
    while (place > 0 && beats(&contender, &field->best[place - 1]))
        place--;
    if (place == FIELD_SIZE) {
        run_free(&contender.run);
        return place;
    }
    if (field->count == FIELD_SIZE)
        run_free(&field->best[--field->count].run);
    memmove(field->best + place + 1, field->best + place,
            (field->count++ - place) * sizeof contender);
    field->best[place] = contender;
    return place;
}

void field_enter(Field *field, Contender contender) {
    bool near_leader = field->count > 0 && field_is_close(field, &contender, RIVAL_MARGIN);
    /* A collapse that outshines the leader may hide a sound maximum that does too. But on a sample,
     * whose rows stand for many, any collapse outshines it. */
    bool lure =
        contender.soundness != SOUND && field->count > 0 && field->scale <= 1 &&
        contender.run.objective > field->best[0].run.objective - RIVAL_MARGIN * field->scale;
    bool known = absorb_twin(field, &contender);
    bool leads = insert(field, contender) == 0;
    field->starts++;
    if (known)
        return;
    if (leads)
        field->led_since = field->starts;
    if (leads && !near_leader)
        field->rivals = 0;
    field->rivals += near_leader || lure;
}

void field_sort(Field *field) {
    Field unsorted = *field;
    field->count = 0;
    for (size_t i = 0; i < unsorted.count; i++) {
        absorb_twin(field, &unsorted.best[i]);
        insert(field, unsorted.best[i]);
    }
}

void field_free(Field *field) {
    for (size_t i = 0; i < field->count; i++)
        run_free(&field->best[i].run);
    field->count = 0;
}
