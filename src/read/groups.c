#include "read/groups.h"

#include <stdlib.h>

#include "base/text.h"

const char *groups_text(const Groups *groups, size_t group, size_t column) {
    const char *text = groups->keys.text[group];
    for (size_t i = 0; i < column; i++)
        text += strlen(text) + 1;
    return text;
}

static size_t find_column(const Groups *groups, const char *name) {
    size_t found = NAMES_ABSENT;
    for (size_t column = 0; column < groups->n_columns; column++) {
        if (strcmp(groups->columns[column], name) == 0)
            return column;
        if (text_is(span_of(groups->columns[column]), name))
            found = column;
    }
    return found;
}

const char *groups_lacking(const Groups *groups, const Groups *within) {
    for (size_t i = 0; i < within->n_columns; i++)
        if (find_column(groups, within->columns[i]) == NAMES_ABSENT)
            return within->columns[i];
    return NULL;
}

size_t groups_match(const Groups *groups, size_t group, const Groups *within) {
    Buffer key = {0};
    bool complete = true;
    for (size_t i = 0; i < within->n_columns && complete; i++) {
        size_t column = find_column(groups, within->columns[i]);
        complete = column != NAMES_ABSENT;
        if (complete)
            groups_extend_key(&key, i, span_of(groups_text(groups, group, column)));
    }
    size_t match =
        complete ? names_find(&within->keys, buffer_string(&key), key.length) : NAMES_ABSENT;
    buffer_free(&key);
    return match;
}

void groups_extend_key(Buffer *key, size_t column, Span text) {
    if (column == 0)
        key->length = 0;
    else
        buffer_add(key, (Span){"", 1});
    buffer_add(key, text);
}

void groups_free(Groups *groups) {
    for (size_t column = 0; column < groups->n_columns; column++)
        free(groups->columns[column]);
    free(groups->columns);
    names_free(&groups->keys);
    names_free(&groups->absent);
    *groups = (Groups){0};
}
