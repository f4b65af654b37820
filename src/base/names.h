/* A set of byte strings, numbered from 0 in order of arrival. {0} is the empty set. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NAMES_ABSENT SIZE_MAX

typedef struct {
    size_t count;
    char **text;     /* [count], each followed by a NUL */
    size_t *length;  /* [count] */
    uint32_t *slots; /* open addressing: a name's number plus 1, or 0 if free */
    size_t n_slots;
} Names;

/* The number of `text`, which is added if it is new. */
size_t names_add(Names *names, const char *text, size_t length);

/* The number of `text`, or NAMES_ABSENT. */
size_t names_find(const Names *names, const char *text, size_t length);

void names_free(Names *names);
