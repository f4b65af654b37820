/* Numbers the texts of a column: its levels, labels or groups. One thread uses a coder. */
#pragma once

#include "read/cell.h"
#include "read/number.h"

enum { CODE_MISSING = -1, CODE_UNSEEN = -2 };

/* A short cell is its own key, so most cells need no trimming, hashing or comparing of bytes. */
typedef struct {
    uint64_t key; /* 0 if the slot is free */
    int32_t code;
} CoderSlot;

typedef struct {
    const Names *known;     /* the only texts that have codes, or NULL to collect them in `met` */
    const CellStyle *style; /* or NULL if no text is missing */
    Names met;
    CoderSlot *slots;
    size_t n_filled;
    int bits; /* there are 2^bits slots */
} Coder;

Coder coder_new(const Names *known, const CellStyle *style);
void coder_free(Coder *coder);

int32_t coder_look_up(Coder *coder, Span text);
int32_t coder_learn(Coder *coder, Span cell, uint64_t key);

static inline CoderSlot *coder_slot(const Coder *coder, uint64_t key) {
    size_t mask = ((size_t)1 << coder->bits) - 1;
    size_t at = (key * 0x9e3779b97f4a7c15U) >> (64 - coder->bits);
    while (coder->slots[at].key != key && coder->slots[at].key != 0)
        at = (at + 1) & mask;
    return &coder->slots[at];
}

/* The code of the trimmed cell. Loads eight bytes. */
static inline int32_t coder_code(Coder *coder, Span cell) {
    if (cell.length >= sizeof(uint64_t))
        return coder_learn(coder, cell, 0);
    uint64_t end = (uint64_t)1 << (8 * cell.length);
    uint64_t key = (number_load_word(cell.text) & (end - 1)) | end;
    const CoderSlot *slot = coder_slot(coder, key);
    return slot->key ? slot->code : coder_learn(coder, cell, key);
}
