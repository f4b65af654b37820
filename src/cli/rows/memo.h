/* Remembers the text that was made for each key, while there is room. Counts have few distinct
 * rows, so most rows of a long file need be neither scored nor formatted. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"

/* Starts as {0}, which remembers nothing, but for its `room`. */
typedef struct {
    size_t room; /* in bytes */
    size_t lookups, hits;
    Names keys;
    Buffer texts;
    size_t *ends; /* [keys.count + 1]: where each text starts, and the last ends */
} Memo;

/* Appends the key's text to `out`, if it has one. Gives up for good once few keys are found. */
bool memo_recall(Memo *memo, Span key, Buffer *out);

void memo_keep(Memo *memo, Span key, Span text);
void memo_free(Memo *memo);
