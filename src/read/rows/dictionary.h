/* Numbers the texts of a column: its levels, labels or groups. One thread uses a dictionary. */
#pragma once

#include "read/bytes/decimal.h"
#include "read/bytes/scan.h"
#include "read/bytes/token.h"

enum { CODE_MISSING = -1, CODE_UNSEEN = -2 };

/* A cell that fits a few words is its own key, so it needs no trimming, and its code is found with
 * one access to memory. */
enum { SHORT_WORDS = 1, LONG_WORDS = 3 };

typedef struct {
    uint64_t *slots; /* [2^bits][words + 1]: a key, or zeros, and then its code */
    int bits;
    size_t filled;
} CodeCache;

typedef struct {
    CodeCache short_cells, long_cells;
    const Names *known;       /* the only texts that have codes, or NULL to collect them in `met` */
    const Notation *notation; /* or NULL if no text is missing */
    bool tick_box;            /* an empty cell is the text UNTICKED */
    Names met;
} Dictionary;

Dictionary dictionary_new(const Names *known, const Notation *notation);
void dictionary_free(Dictionary *dictionary);

/* The code of a trimmed text. */
int32_t dictionary_look_up(Dictionary *dictionary, Span text);

/* The same for any cell, which must be padded. dictionary_code() is quicker for short ones. */
int32_t dictionary_learn(Dictionary *dictionary, Span cell);

/* The cell's bytes and then a 1, so that no key is all zeros. */
ALWAYS_INLINE void cache_key(Span cell, size_t words, uint64_t *key) {
    size_t last = words == 1 ? 0 : cell.length / sizeof *key;
    uint64_t end = (uint64_t)1 << (cell.length % sizeof *key * 8);
    for (size_t i = 0; i < words; i++) {
        uint64_t word = decimal_load_word(cell.text + i * sizeof *key);
        key[i] = i == last ? (word & (end - 1)) | end : word * (i < last);
    }
}

/* The slot that holds the key, or the free one where it belongs. */
ALWAYS_INLINE uint64_t *cache_find(const CodeCache *cache, const uint64_t *key, size_t words,
                                   bool *found) {
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++)
        hash = (hash ^ (hash >> 32) ^ key[i] ^ (key[i] >> 29)) * 0x9e3779b97f4a7c15U;
    size_t mask = ((size_t)1 << cache->bits) - 1;
    for (size_t at = hash >> (64 - cache->bits);; at = (at + 1) & mask) {
        uint64_t *slot = cache->slots + at * (words + 1);
        uint64_t difference = 0;
        uint64_t content = 0;
        for (size_t i = 0; i < words; i++) {
            difference |= slot[i] ^ key[i];
            content |= slot[i];
        }
        *found = difference == 0;
        if (*found || content == 0)
            return slot;
    }
}

ALWAYS_INLINE bool cache_recall(const CodeCache *cache, Span cell, size_t words, int32_t *code) {
    uint64_t key[LONG_WORDS];
    bool found = false;
    cache_key(cell, words, key);
    *code = (int32_t)cache_find(cache, key, words, &found)[words];
    return found;
}

ALWAYS_INLINE int32_t dictionary_code(Dictionary *dictionary, Span cell) {
    int32_t code = 0;
    bool found = cell.length < SHORT_WORDS * sizeof(uint64_t)
                     ? cache_recall(&dictionary->short_cells, cell, SHORT_WORDS, &code)
                     : cell.length < LONG_WORDS * sizeof(uint64_t) &&
                           dictionary->long_cells.slots &&
                           cache_recall(&dictionary->long_cells, cell, LONG_WORDS, &code);
    return found ? code : dictionary_learn(dictionary, cell);
}
