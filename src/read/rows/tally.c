#include "read/rows/tally.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "read/bytes/scan.h"

enum { FIRST_BITS = 6, SLOTS_PER_ENTRY = 4, MOST_WORDS = 1 << 18, EXTRA_WORDS = 2 };

enum { GRID_SIDE = 256, GRID_CELLS = GRID_SIDE * GRID_SIDE, ROWS_WORTH_A_GRID = 1 << 14 };

static size_t room(const Tally *tally) {
    size_t entries = ((size_t)1 << tally->bits) / SLOTS_PER_ENTRY;
    return entries < tally->limit ? entries : tally->limit;
}

static void allocate(Tally *tally) {
    free(tally->slots);
    tally->slots = NEW(uint32_t, (size_t)1 << tally->bits);
    tally->entries =
        memory_resize(tally->entries, room(tally) * (tally->width + EXTRA_WORDS), sizeof(uint64_t));
}

Tally tally_new(size_t width) {
    Tally tally = {.width = width, .limit = MOST_WORDS / (width + EXTRA_WORDS), .bits = FIRST_BITS};
    allocate(&tally);
    return tally;
}

void tally_free(Tally *tally) {
    free(tally->entries);
    free(tally->grid);
    free(tally->slots);
    *tally = (Tally){0};
}

ALWAYS_INLINE uint64_t word_at(const void *row, size_t index) {
    uint64_t word = 0;
    memcpy(&word, (const char *)row + index * sizeof word, sizeof word);
    return word;
}

/* Small whole numbers differ only in their top bits, so each step folds those down. */
ALWAYS_INLINE uint32_t *find_slot(const Tally *tally, const void *row, size_t width, uint64_t tag) {
    uint64_t hash = tag;
    for (size_t i = 0; i < width; i++) {
        hash ^= word_at(row, i);
        hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15U;
    }
    size_t mask = ((size_t)1 << tally->bits) - 1;
    for (size_t at = hash >> (64 - tally->bits);; at = (at + 1) & mask) {
        uint32_t *slot = &tally->slots[at];
        if (*slot == 0)
            return slot;
        const uint64_t *entry = tally->entries + (*slot - 1);
        uint64_t difference = entry[width] ^ tag;
        for (size_t i = 0; i < width; i++)
            difference |= entry[i] ^ word_at(row, i);
        if (difference == 0)
            return slot;
    }
}

static void grow(Tally *tally) {
    size_t width = tally->width;
    tally->bits++;
    allocate(tally);
    for (size_t i = 0, offset = 0; i < tally->count; i++, offset += width + EXTRA_WORDS) {
        const uint64_t *entry = tally->entries + offset;
        *find_slot(tally, entry, width, entry[width]) = (uint32_t)offset + 1;
    }
}

static bool insert(Tally *tally, const double *row, uint64_t tag) {
    size_t width = tally->width;
    if (tally->count == tally->limit) {
        tally->refused++;
        return false;
    }
    if (tally->count == room(tally))
        grow(tally);
    size_t offset = tally->count++ * (width + EXTRA_WORDS);
    *find_slot(tally, row, width, tag) = (uint32_t)offset + 1;
    uint64_t *entry = memcpy(tally->entries + offset, row, width * sizeof *row);
    entry[width] = tag;
    entry[width + 1] = 1;
    return true;
}

ALWAYS_INLINE void add_rows(Tally *tally, const RowBuffer *rows, size_t first, size_t end,
                            size_t width, RowBuffer *rest) {
    const double *values = rows->data.values;
    const int32_t *label = rows->data.label;
    const int32_t *group = rows->group;
    Tally view = *tally; /* which the counts cannot alias, so it stays in registers */
    for (size_t row = first; row < end; row++) {
        uint64_t tag =
            (group ? (uint64_t)group[row] << 32 : 0) | (label ? (uint32_t)label[row] : 0);
        uint32_t slot = *find_slot(&view, values + row * width, width, tag);
        if (__builtin_expect(slot != 0, 1)) {
            view.entries[slot + width]++;
            continue;
        }
        if (!insert(tally, values + row * width, tag))
            row_buffer_append(rest, rows, row, 1);
        view = *tally;
    }
}

static void add_hashed(Tally *tally, const RowBuffer *rows, size_t first, size_t count,
                       RowBuffer *rest) {
    size_t repeats = tally->offered - tally->refused - tally->count;
    if (tally->count == tally->limit && 2 * repeats < tally->offered) {
        row_buffer_append(rest, rows, first, count);
        return;
    }
    tally->offered += count;
    if (tally->width == 2) /* the commonest, and worth unrolling */
        add_rows(tally, rows, first, first + count, 2, rest);
    else
        add_rows(tally, rows, first, first + count, tally->width, rest);
}

/* Counts pairs up to the first that is off the grid. Returns how many. Adding 2^52 leaves a whole
 * number in the low bits, and rounds any other. */
static size_t add_to_grid(uint64_t *grid, const double *pairs, size_t count) {
    const double shift = 0x1p52;
    const uint64_t zero = word_at(&shift, 0);
    for (size_t row = 0; row < count; row++, pairs += 2) {
        const double shifted[2] = {pairs[0] + shift, pairs[1] + shift};
        uint64_t x = word_at(shifted, 0) - zero;
        uint64_t y = word_at(shifted, 1) - zero;
        if ((x | y) >= GRID_SIDE || shifted[1] - shift != pairs[1])
            return row;
        grid[y * GRID_SIDE + x]++;
    }
    return count;
}

void tally_add(Tally *tally, const RowBuffer *rows, size_t first, size_t count, RowBuffer *rest) {
    if (!tally->grid && tally->offered > ROWS_WORTH_A_GRID && tally->width == 2 && !rows->group &&
        !rows->data.label)
        tally->grid = NEW(uint64_t, GRID_CELLS);
    size_t done =
        tally->grid ? add_to_grid(tally->grid, dataset_row(&rows->data, first), count) : 0;
    add_hashed(tally, rows, first + done, count - done, rest);
}

static void pour_grid(const uint64_t *grid, RowBuffer *buffer) {
    for (size_t y = 0; y < GRID_SIDE; y++) {
        for (size_t x = 0; x < GRID_SIDE; x++) {
            double values[2] = {(double)x, (double)y};
            double freq = (double)grid[y * GRID_SIDE + x];
            if (freq > 0)
                row_buffer_append(buffer, &(RowBuffer){.data = {1, 2, values, &freq, NULL}}, 0, 1);
        }
    }
}

void tally_pour(const Tally *tally, RowBuffer *buffer) {
    size_t width = tally->width;
    Dataset *data = &buffer->data;
    if (tally->grid)
        pour_grid(tally->grid, buffer);
    if (tally->count == 0)
        return;
    row_buffer_reserve(buffer, tally->count);
    row_buffer_ensure_freq(buffer);
    for (size_t i = 0; i < tally->count; i++, data->rows++) {
        const uint64_t *entry = tally->entries + i * (width + EXTRA_WORDS);
        memcpy(data->values + data->rows * width, entry, width * sizeof *entry);
        data->freq[data->rows] = (double)entry[width + 1];
        if (data->label)
            data->label[data->rows] = (int32_t)(uint32_t)entry[width];
        if (buffer->group)
            buffer->group[data->rows] = (int32_t)(entry[width] >> 32);
    }
}
