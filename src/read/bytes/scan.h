/* Finds a few kinds of byte, 64 bytes at a time. The text must be padded: see padded.h. */
#pragma once

#include <stdint.h>

#include "base/span.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { SCAN_BLOCK = 64, SCAN_LANES = 16 };

typedef signed char ScanVector __attribute__((vector_size(SCAN_LANES)));

/* A bit for each lane, which is 0 or all ones. */
ALWAYS_INLINE uint64_t scan_lane_bits(ScanVector lanes) {
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8((__m128i)lanes);
#else
    /* Each lane keeps its own bit, and a multiplication sums eight lanes into the top byte. */
    lanes &= (ScanVector){1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    return (halves[0] * 0x0101010101010101U >> 56) | (halves[1] * 0x0101010101010101U >> 56 << 8);
#endif
}

/* Bit i is set if at[i] is in `set`, and before `end`. */
ALWAYS_INLINE uint64_t scan_block(const char *at, const char *end, Span set) {
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t part = 0; part < SCAN_BLOCK; part += SCAN_LANES) {
        ScanVector bytes;
        ScanVector found = {0};
        memcpy(&bytes, at + part, sizeof bytes);
#pragma GCC unroll 8
        for (size_t i = 0; i < set.length; i++)
            found |= (ScanVector)(bytes == (signed char)set.text[i]);
        bits |= scan_lane_bits(found) << part;
    }
    return end - at < SCAN_BLOCK ? bits & (((uint64_t)1 << (end - at)) - 1) : bits;
}

typedef struct {
    const char *block, *end;
    Span set;
    uint64_t bits;
} Scanner;

ALWAYS_INLINE Scanner scan_start(Span text, Span set) {
    return (Scanner){text.text, span_end(text), set, scan_block(text.text, span_end(text), set)};
}

/* The next byte that is in the set, or NULL. */
ALWAYS_INLINE const char *scan_next(Scanner *scanner) {
    while (!scanner->bits) {
        if (scanner->end - scanner->block <= SCAN_BLOCK)
            return NULL;
        scanner->block += SCAN_BLOCK;
        scanner->bits = scan_block(scanner->block, scanner->end, scanner->set);
    }
    const char *found = scanner->block + __builtin_ctzll(scanner->bits);
    scanner->bits &= scanner->bits - 1;
    return found;
}
