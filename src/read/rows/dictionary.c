#include "read/rows/dictionary.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/options.h"

/* While a table fits the processor's cache, collisions cost more than empty slots do. */
enum { FIRST_BITS = 3, MOST_SPARSE_BITS = 15 };

static CodeCache cache_new(int bits, size_t words) {
    return (CodeCache){.slots = NEW(uint64_t, (words + 1) << bits), .bits = bits};
}

Dictionary dictionary_new(const Names *known, const Notation *notation) {
    return (Dictionary){
        .short_cells = cache_new(FIRST_BITS, SHORT_WORDS), .known = known, .notation = notation};
}

void dictionary_free(Dictionary *dictionary) {
    names_free(&dictionary->met);
    free(dictionary->short_cells.slots);
    free(dictionary->long_cells.slots);
}

int32_t dictionary_look_up(Dictionary *dictionary, Span text) {
    if (dictionary->tick_box && text.length == 0)
        text = span_of(UNTICKED);
    if (dictionary->notation && token_is_missing(text, dictionary->notation))
        return CODE_MISSING;
    if (!dictionary->known || names_find(dictionary->known, text.text, text.length) == NAMES_ABSENT)
        text = text_unguarded(text);
    size_t code = dictionary->known ? names_find(dictionary->known, text.text, text.length)
                                    : names_add(&dictionary->met, text.text, text.length);
    if (code == NAMES_ABSENT && dictionary->notation)
        code = schema_find_level(dictionary->known, text);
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
int32_t dictionary_learn(Dictionary *dictionary, Span cell) {
    int32_t code = dictionary_look_up(dictionary, text_trim(cell));
    if (code == CODE_UNSEEN || cell.length >= LONG_WORDS * sizeof(uint64_t))
        return code;
    size_t words = cell.length < SHORT_WORDS * sizeof(uint64_t) ? SHORT_WORDS : LONG_WORDS;
    CodeCache *cache = words == SHORT_WORDS ? &dictionary->short_cells : &dictionary->long_cells;
    uint64_t entry[LONG_WORDS + 1];
    cache_key(cell, words, entry);
    entry[words] = (uint64_t)code;
    cache_make_room(cache, words);
    cache_store(cache, entry, words);
    return code;
}
