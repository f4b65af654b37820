#include "read/rows/packing.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "read/limits.h"

enum { WORD_BITS = 64 };
static const uint64_t SIGN = (uint64_t)1 << (WORD_BITS - 1);

/* Adds a field, above all others, for keys that together set the bits of `all`. */
static BitField add_field(Packing *packing, uint64_t all) {
    if (all == 0)
        return (BitField){0};
    int spare = __builtin_clzll(all);
    if (packing->bits[packing->words - 1] > spare)
        packing->words++;
    int *used = &packing->bits[packing->words - 1];
    BitField field = {packing->words - 1, *used, UINT64_MAX >> spare};
    *used += WORD_BITS - spare;
    return field;
}

/* Whole numbers start at -1, for what is missing, so each is keyed by its value plus 1. */
static uint64_t bits_of_codes(const int32_t *codes, size_t rows) {
    uint64_t all = 0;
    for (size_t row = 0; codes && row < rows; row++)
        all |= (uint64_t)(codes[row] + 1);
    return all;
}

Packing packing_new(const RowBuffer *buffer) {
    const size_t width = buffer->data.width;
    const size_t rows = buffer->data.rows;
    uint64_t *restrict all = NEW(uint64_t, width);
    for (const double *row = buffer->data.values, *end = row + rows * width; row < end;
         row += width)
        for (size_t i = 0; i < width; i++)
            all[i] |= row[i] >= -1 && row[i] <= MAX_COUNT && row[i] == (double)(int64_t)row[i]
                          ? (uint64_t)((int64_t)row[i] + 1)
                          : UINT64_MAX;
    Packing packing = {.values = NEW(BitField, width), .words = 1, .bits = NEW(int, width + 2)};
    packing.label = add_field(&packing, bits_of_codes(buffer->data.label, rows));
    for (size_t i = width; i-- > 0;)
        packing.values[i] = add_field(&packing, all[i]);
    packing.group = add_field(&packing, bits_of_codes(buffer->group, rows));
    free(all);
    return packing;
}

void packing_free(Packing *packing) {
    free(packing->values);
    free(packing->bits);
}

/* Bits that ascend as the doubles do. */
static uint64_t key_of_real(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits & SIGN ? ~bits : bits | SIGN;
}

static double real_of_key(uint64_t key) {
    uint64_t bits = key & SIGN ? key ^ SIGN : ~key;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void pack_codes(BitField field, const int32_t *codes, size_t count, uint64_t *keys,
                       size_t stride) {
    for (size_t i = 0; i < count; i++)
        keys[i * stride + field.word] |= (uint64_t)(codes[i] + 1) << field.shift;
}

void packing_pack(const Packing *packing, const RowBuffer *buffer, size_t first, size_t count,
                  uint64_t *keys, size_t stride) {
    const size_t width = buffer->data.width;
    for (size_t word = 0; word < packing->words; word++)
        for (size_t i = 0; i < count; i++)
            keys[i * stride + word] = 0;
    for (size_t column = 0; column < width; column++) {
        const BitField field = packing->values[column];
        const double *values = dataset_row(&buffer->data, first) + column;
        for (size_t i = 0; i < count; i++)
            keys[i * stride + field.word] |= field.mask == UINT64_MAX
                                                 ? key_of_real(values[i * width])
                                                 : (uint64_t)((int64_t)values[i * width] + 1)
                                                       << field.shift;
    }
    if (buffer->data.label)
        pack_codes(packing->label, buffer->data.label + first, count, keys, stride);
    if (buffer->group)
        pack_codes(packing->group, buffer->group + first, count, keys, stride);
}

static int64_t whole_of_key(BitField field, const uint64_t *key) {
    return (int64_t)(key[field.word] >> field.shift & field.mask) - 1;
}

void packing_unpack(const Packing *packing, RowBuffer *buffer, size_t first, size_t count,
                    const uint64_t *keys, size_t stride) {
    const size_t width = buffer->data.width;
    for (size_t column = 0; column < width; column++) {
        const BitField field = packing->values[column];
        double *values = buffer->data.values + first * width + column;
        for (size_t i = 0; i < count; i++)
            values[i * width] = field.mask == UINT64_MAX
                                    ? real_of_key(keys[i * stride + field.word])
                                    : (double)whole_of_key(field, keys + i * stride);
    }
    for (size_t i = 0; buffer->data.label && i < count; i++)
        buffer->data.label[first + i] = (int32_t)whole_of_key(packing->label, keys + i * stride);
    for (size_t i = 0; buffer->group && i < count; i++)
        buffer->group[first + i] = (int32_t)whole_of_key(packing->group, keys + i * stride);
}
