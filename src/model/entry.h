/* A component's numbers under the names that users see and type: "weight", "mean.height",
 * "probs.colour.red". */
#pragma once

#include "model/model.h"

/* Alternative families that have a number of the same name share an entry. */
typedef struct {
    char *name;
    const char *param;                /* the name of its parameter */
    uint32_t slots[MAX_ALTERNATIVES]; /* read by entry_slot() */
} Entry;

typedef struct {
    size_t count;
    Entry *list;
} Entries;

/* The weight comes first. A matrix gives its upper triangle, less what is 0 by structure. */
Entries entries_new(const Model *model);
void entries_free(Entries *entries);

/* No fewer than there are, and just as many unless alternatives share some. */
size_t model_entry_count(const Model *model);

/* Where component k has it, or NO_SLOT if it has none. */
static inline size_t entry_slot(const Entry *entry, size_t k) {
    uint32_t slot = entry->slots[k < MAX_ALTERNATIVES ? k : MAX_ALTERNATIVES - 1];
    return slot == UINT32_MAX ? NO_SLOT : slot;
}

/* Marks in chosen[entries->count] the entry called `name`, or if there is none, all whose names go
 * on from it: "probs.colour" stands for all its levels. Returns how many. */
size_t entries_match(const Entries *entries, Span name, bool *chosen);
