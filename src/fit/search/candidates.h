/* The best distinct maxima that a search has met, and the record of all its starts. */
#pragma once

#include "fit/ascent/run.h"
#include "fit/search/soundness.h"

enum { FIELD_SIZE = 8 };

typedef struct {
    Run run;
    Soundness soundness;
    bool finished;     /* taken to the user's tolerance */
    size_t hits;       /* starts that ended here */
    size_t fresh_hits; /* those among them that were not made from another fit */
} Contender;

typedef struct {
    double scale; /* differences in the objective count in these units */
    size_t count;
    Contender best[FIELD_SIZE]; /* the leader first */
    size_t starts;
    size_t led_since; /* the number of starts when the leader came */
    size_t rivals;    /* other maxima met, that were nearly as high as the leader */
    bool cut_short;   /* the search stopped before it was sure */
} Field;

/* Takes over the contender's run. */
void field_enter(Field *field, Contender contender);

/* Restores the order after runs have advanced, and merges those that have met. */
void field_sort(Field *field);

/* Whether `contender` is as sound as the leader, and within `margin` scaled units of it. */
bool field_is_close(const Field *field, const Contender *contender, double margin);

void field_free(Field *field);

#define RIVAL_MARGIN 12.0
