#include "read/rows/coder.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/options.h"

/* While a table fits the processor's cache, collisions cost more than empty slots do. */
enum { FIRST_BITS = 3, MOST_SPARSE_BITS = 15 };

static CodeCache cache_new(int bits, size_t words) {
    return (CodeCache){.slots = NEW(uint64_t, (words + 1) << bits), .bits = bits};
}

Coder coder_new(const Names *known, const CellStyle *style) {
    return (Coder){
        .short_cells = cache_new(FIRST_BITS, SHORT_WORDS), .known = known, .style = style};
}

void coder_free(Coder *coder) {
    names_free(&coder->met);
    free(coder->short_cells.slots);
    free(coder->long_cells.slots);
}

int32_t coder_look_up(Coder *coder, Span text) {
    if (coder->tick_box && text.length == 0)
        text = span_of(UNTICKED);
    if (coder->style && cell_is_missing(text, coder->style))
        return CODE_MISSING;
    if (!coder->known || names_find(coder->known, text.text, text.length) == NAMES_ABSENT)
        text = text_unguarded(text);
    size_t code = coder->known ? names_find(coder->known, text.text, text.length)
                               : names_add(&coder->met, text.text, text.length);
    if (code == NAMES_ABSENT && coder->style)
        code = schema_find_level(coder->known, text);
    return code == NAMES_ABSENT ? CODE_UNSEEN : (int32_t)code;
}

static void cache_store(CodeCache *cache, const uint64_t *entry, size_t words) {
    bool found = false;
    memcpy(cache_find(cache, entry, words, &found), entry, (words + 1) * sizeof *entry);
    cache->filled += !found;
}

static void cache_make_room(CodeCache *cache, size_t words) {
    size_t count = cache->slots ? (size_t)1 << cache->bits : 0;
    if (cache->filled < count / (cache->bits <= MOST_SPARSE_BITS ? 4 : 2))
        return;
    CodeCache grown = cache_new(cache->slots ? cache->bits + 1 : FIRST_BITS, words);
    static const uint64_t FREE[LONG_WORDS];
    for (const uint64_t *slot = cache->slots; count > 0; count--, slot += words + 1)
        if (memcmp(slot, FREE, words * sizeof *slot) != 0)
            cache_store(&grown, slot, words);
    free(cache->slots);
    *cache = grown;
}

/* Unseen texts are not remembered, as there may be no end of them. */
int32_t coder_learn(Coder *coder, Span cell) {
    int32_t code = coder_look_up(coder, text_trim(cell));
    if (code == CODE_UNSEEN || cell.length >= LONG_WORDS * sizeof(uint64_t))
        return code;
    size_t words = cell.length < SHORT_WORDS * sizeof(uint64_t) ? SHORT_WORDS : LONG_WORDS;
    CodeCache *cache = words == SHORT_WORDS ? &coder->short_cells : &coder->long_cells;
    uint64_t entry[LONG_WORDS + 1];
    cache_key(cell, words, entry);
    entry[words] = (uint64_t)code;
    cache_make_room(cache, words);
    cache_store(cache, entry, words);
    return code;
}
