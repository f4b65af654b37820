/* Text that is handled a word at a time has its first byte lowest, on every processor. */
#pragma once

#include <stdint.h>

/* To or from that order. */
static inline uint64_t little_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}
