/* The groups of --by, numbered in order of first appearance. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"

/* With no columns there is one group, whose key is empty. */
typedef struct {
    size_t n_columns;
    char **columns; /* [n_columns] */
    Names keys;     /* of each group, its text in each column, with a NUL between them */
    Names absent;   /* "2:sex=male" if saved group 2, from 0, had no such row */
} Groups;

const char *groups_text(const Groups *groups, size_t group, size_t column);

/* The first of within's columns that `groups` does not have, or NULL. */
const char *groups_lacking(const Groups *groups, const Groups *within);

/* The group of `within` that agrees with `group` on all of within's columns, or NAMES_ABSENT. */
size_t groups_match(const Groups *groups, size_t group, const Groups *within);

/* Builds a key, a column at a time from column 0. */
void groups_extend_key(Buffer *key, size_t column, Span text);

void groups_free(Groups *groups);
