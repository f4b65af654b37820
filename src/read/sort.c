/* A radix sort. Each field of a row takes only the bits that its range needs, so that the whole
 * key is usually one word. */
#include "read/sort.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "read/limits.h"

enum { WORD_BITS = 64, MOST_DIGIT_BITS = 11, FEW_ROWS = 4096, SMALL_DIGIT_BITS = 6 };

/* The fields of a row are its group, its values and its label. */
typedef struct {
    bool whole; /* then it is keyed by its value plus 1, else by its bits */
    int bits;
} Field;

typedef struct {
    uint64_t key;
    size_t row;
} Item;

static int bits_for(uint64_t largest) {
    return largest ? WORD_BITS - __builtin_clzll(largest) : 0;
}

static int bits_for_codes(const int32_t *codes, size_t rows) {
    uint64_t all = 0;
    for (size_t row = 0; codes && row < rows; row++)
        all |= (uint64_t)(codes[row] + 1);
    return bits_for(all);
}

static Field *measure_fields(const Pile *pile) {
    const Dataset *data = &pile->data;
    uint64_t *all = NEW(uint64_t, data->width);
    for (size_t row = 0; row < data->rows; row++) {
        for (size_t i = 0; i < data->width; i++) {
            double value = dataset_row(data, row)[i];
            bool whole = value >= -1 && value <= MAX_COUNT && value == (double)(int64_t)value;
            all[i] |= whole ? (uint64_t)((int64_t)value + 1) : UINT64_MAX;
        }
    }
    Field *fields = NEW(Field, data->width + 2);
    fields[0].bits = bits_for_codes(pile->group, data->rows);
    for (size_t i = 0; i < data->width; i++)
        fields[i + 1] = (Field){all[i] != UINT64_MAX, bits_for(all[i])};
    fields[data->width + 1].bits = bits_for_codes(data->label, data->rows);
    free(all);
    return fields;
}

/* Bits that ascend as the doubles do. */
static uint64_t ordered_bits(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> (WORD_BITS - 1) ? ~bits : bits | (uint64_t)1 << (WORD_BITS - 1);
}

/* Packs the fields from `first` up to `end`, which fit one word. */
static uint64_t pack(const Pile *pile, size_t row, const Field *fields, size_t first, size_t end) {
    uint64_t key = 0;
    for (size_t f = first; f < end; f++) {
        if (fields[f].bits == 0)
            continue;
        int64_t value = 0;
        if (f == 0)
            value = pile->group[row];
        else if (f > pile->data.width)
            value = pile->data.label[row];
        else if (fields[f].whole)
            value = (int64_t)dataset_row(&pile->data, row)[f - 1];
        else
            return ordered_bits(dataset_row(&pile->data, row)[f - 1]);
        key = key << fields[f].bits | (uint64_t)(value + 1);
    }
    return key;
}

/* Sorts by the low `bits` of the keys. The two arrays may change places. */
static void sort_items(Item **items, Item **spare, size_t count, int bits) {
    int most = count < FEW_ROWS ? SMALL_DIGIT_BITS : MOST_DIGIT_BITS;
    int passes = (bits + most - 1) / most;
    for (int pass = 0; pass < passes; pass++) {
        int digit_bits = (bits + passes - 1) / passes;
        int shift = pass * digit_bits;
        size_t mask = ((size_t)1 << digit_bits) - 1;
        size_t next[(1 << MOST_DIGIT_BITS) + 1];
        memset(next, 0, (mask + 2) * sizeof *next);
        Item *from = *items;
        Item *to = *spare;
        for (size_t i = 0; i < count; i++)
            next[((from[i].key >> shift) & mask) + 1]++;
        for (size_t digit = 1; digit <= mask; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[next[(from[i].key >> shift) & mask]++] = from[i];
        *items = to;
        *spare = from;
    }
}

static Item *find_order(const Pile *pile) {
    size_t count = pile->data.rows;
    Field *fields = measure_fields(pile);
    Item *items = memory_resize(NULL, count, sizeof *items);
    Item *spare = memory_resize(NULL, count, sizeof *spare);
    for (size_t row = 0; row < count; row++)
        items[row].row = row;
    for (size_t end = pile->data.width + 2, first = end; end > 0; end = first) {
        int bits = 0;
        while (first > 0 && bits + fields[first - 1].bits <= WORD_BITS)
            bits += fields[--first].bits;
        for (size_t i = 0; i < count; i++)
            items[i].key = pack(pile, items[i].row, fields, first, end);
        sort_items(&items, &spare, count, bits);
    }
    free(fields);
    free(spare);
    return items;
}

static void copy_row(Pile *to, size_t place, const Pile *from, size_t row) {
    size_t width = from->data.width;
    for (size_t i = 0; i < width; i++)
        to->data.values[place * width + i] = from->data.values[row * width + i];
    if (to->data.freq)
        to->data.freq[place] = dataset_freq(&from->data, row);
    if (to->data.label)
        to->data.label[place] = from->data.label[row];
    if (to->group)
        to->group[place] = from->group[row];
}

static bool rows_equal(const Pile *pile, size_t a, size_t b) {
    const Dataset *data = &pile->data;
    return memcmp(dataset_row(data, a), dataset_row(data, b), data->width * sizeof(double)) == 0 &&
           (!data->label || data->label[a] == data->label[b]) &&
           (!pile->group || pile->group[a] == pile->group[b]);
}

void sort_and_merge(Pile *pile) {
    Item *items = find_order(pile);
    Pile sorted = pile_new(pile->data.width, pile->data.label, pile->group);
    pile_ensure_freq(&sorted);
    pile_reserve(&sorted, pile->data.rows);
    for (size_t i = 0; i < pile->data.rows; i++) {
        size_t row = items[i].row;
        if (i > 0 && items[i].key == items[i - 1].key && rows_equal(pile, row, items[i - 1].row))
            sorted.data.freq[sorted.data.rows - 1] += dataset_freq(&pile->data, row);
        else
            copy_row(&sorted, sorted.data.rows++, pile, row);
    }
    free(items);
    pile_free(pile);
    *pile = sorted;
}

void sort_by_group(Pile *pile, size_t n_groups) {
    size_t *next = NEW(size_t, n_groups + 1);
    for (size_t row = 0; row < pile->data.rows; row++)
        next[pile->group[row] + 1]++;
    for (size_t group = 1; group < n_groups; group++)
        next[group] += next[group - 1];
    Pile sorted = pile_new(pile->data.width, pile->data.label, pile->group);
    if (pile->data.freq)
        pile_ensure_freq(&sorted);
    pile_reserve(&sorted, pile->data.rows);
    sorted.data.rows = pile->data.rows;
    for (size_t row = 0; row < pile->data.rows; row++)
        copy_row(&sorted, next[pile->group[row]]++, pile, row);
    free(next);
    pile_free(pile);
    *pile = sorted;
}
