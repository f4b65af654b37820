#include "cli/rows/memo.h"

#include <stdlib.h>

#include "base/memory.h"

enum { ENTRY_OVERHEAD = 64, FAIR_TRIAL = 100000 };

bool memo_recall(Memo *memo, Span key, Buffer *out) {
    if (memo->keys.count == 0)
        return false;
    size_t found = names_find(&memo->keys, key.text, key.length);
    memo->lookups++;
    if (found != NAMES_ABSENT) {
        const char *texts = memo->texts.bytes;
        buffer_add(out, span_between(texts + memo->ends[found], texts + memo->ends[found + 1]));
        memo->hits++;
    } else if (memo->lookups > FAIR_TRIAL && memo->hits < memo->lookups / 2) {
        memo_free(memo);
    }
    return found != NAMES_ABSENT;
}

void memo_keep(Memo *memo, Span key, Span text) {
    size_t cost = ENTRY_OVERHEAD + key.length + text.length;
    size_t count = memo->keys.count;
    if (cost > memo->room || names_add(&memo->keys, key.text, key.length) < count)
        return;
    if ((count & (count + 1)) == 0)
        memo->ends = memory_resize(memo->ends, 2 * count + 2, sizeof *memo->ends);
    memo->room -= cost;
    memo->ends[count] = memo->texts.length;
    buffer_add(&memo->texts, text);
    memo->ends[count + 1] = memo->texts.length;
}

void memo_free(Memo *memo) {
    names_free(&memo->keys);
    buffer_free(&memo->texts);
    free(memo->ends);
    *memo = (Memo){0};
}
