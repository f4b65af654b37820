#include "read/rows/coder.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

/* While a memo fits the cache, collisions cost more than empty slots do. */
enum { FIRST_BITS = 3, MOST_SPARSE_BITS = 15 };

static Memo memo_new(int bits, size_t words) {
    return (Memo){.slots = NEW(uint64_t, (words + 1) << bits), .bits = bits};
}

Coder coder_new(const Names *known, const CellStyle *style) {
    return (Coder){
        .short_cells = memo_new(FIRST_BITS, SHORT_WORDS), .known = known, .style = style};
}

void coder_free(Coder *coder) {
    names_free(&coder->met);
    free(coder->short_cells.slots);
    free(coder->long_cells.slots);
}

/* A level or label 1 is also 1.0, whichever of the two the model has. */
static size_t find_other_spelling(const Names *known, Span text) {
    char *longer = memory_format("%.*s.0", (int)text.length, text.text);
    Span other = cell_without_zero_fraction(text);
    if (other.length == text.length &&
        cell_without_zero_fraction(span_of(longer)).length == text.length)
        other = span_of(longer);
    size_t code = names_find(known, other.text, other.length);
    free(longer);
    return code;
}

int32_t coder_look_up(Coder *coder, Span text) {
    if (coder->style && cell_is_missing(text, coder->style))
        return CODE_MISSING;
    size_t code = coder->known ? names_find(coder->known, text.text, text.length)
                               : names_add(&coder->met, text.text, text.length);
    if (code == NAMES_ABSENT && coder->style)
        code = find_other_spelling(coder->known, text);
    return code == NAMES_ABSENT ? CODE_UNSEEN : (int32_t)code;
}

static void memo_store(Memo *memo, const uint64_t *entry, size_t words) {
    bool found = false;
    memcpy(memo_find(memo, entry, words, &found), entry, (words + 1) * sizeof *entry);
    memo->filled += !found;
}

static void memo_make_room(Memo *memo, size_t words) {
    size_t count = memo->slots ? (size_t)1 << memo->bits : 0;
    if (memo->filled < count / (memo->bits <= MOST_SPARSE_BITS ? 4 : 2))
        return;
    Memo grown = memo_new(memo->slots ? memo->bits + 1 : FIRST_BITS, words);
    static const uint64_t FREE[LONG_WORDS];
    for (const uint64_t *slot = memo->slots; count > 0; count--, slot += words + 1)
        if (memcmp(slot, FREE, words * sizeof *slot) != 0)
            memo_store(&grown, slot, words);
    free(memo->slots);
    *memo = grown;
}

/* Unseen texts are not remembered, as there may be no end of them. */
int32_t coder_learn(Coder *coder, Span cell) {
    int32_t code = coder_look_up(coder, text_trim(cell));
    if (code == CODE_UNSEEN || cell.length >= LONG_WORDS * sizeof(uint64_t))
        return code;
    size_t words = cell.length < SHORT_WORDS * sizeof(uint64_t) ? SHORT_WORDS : LONG_WORDS;
    Memo *memo = words == SHORT_WORDS ? &coder->short_cells : &coder->long_cells;
    uint64_t entry[LONG_WORDS + 1];
    memo_key(cell, words, entry);
    entry[words] = (uint64_t)code;
    memo_make_room(memo, words);
    memo_store(memo, entry, words);
    return code;
}
