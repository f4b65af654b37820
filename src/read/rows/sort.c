/* Rows are packed into keys, which are radix sorted, merged and unpacked in the rows' place. */
#include "read/rows/sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "read/rows/packing.h"

enum { MOST_DIGIT_BITS = 11, FEW_ROWS = 4096, SMALL_DIGIT_BITS = 6 };

/* Rows are packed a column at a time, in blocks that stay in the cache. */
enum { BLOCK_VALUES = 2048, FEWEST_BLOCK_ROWS = 8 };

/* A key of one word, and the bits of its frequency. Longer keys are sorted through such pairs too:
 * a word of the key, and its row. */
typedef uint64_t Pair[2];

static void sort_digit(Pair *from, Pair *to, size_t count, int shift, int bits) {
    size_t mask = ((size_t)1 << bits) - 1;
    size_t next[(1 << MOST_DIGIT_BITS) + 1];
    memset(next, 0, (mask + 2) * sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[(from[i][0] >> shift & mask) + 1]++;
    for (size_t digit = 1; digit <= mask; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++)
        memcpy(to[next[from[i][0] >> shift & mask]++], from[i], sizeof(Pair));
}

/* A stable sort by the low `bits` of the keys. */
static void sort_pairs(Pair *pairs, Pair *spare, size_t count, int bits) {
    int most = count < FEW_ROWS ? SMALL_DIGIT_BITS : MOST_DIGIT_BITS;
    int passes = (bits + most - 1) / most;
    for (int pass = 0; pass < passes; pass++) {
        int digit_bits = (bits + passes - 1) / passes;
        sort_digit(pass % 2 ? spare : pairs, pass % 2 ? pairs : spare, count, pass * digit_bits,
                   digit_bits);
    }
    if (passes % 2)
        memcpy(pairs, spare, count * sizeof *pairs);
}

/* Each entry is a key and its frequency. `spare` has room for as many. */
static void sort_entries(uint64_t *entries, void *spare, size_t count, const Packing *packing) {
    size_t stride = packing->words + 1;
    if (packing->words == 1) {
        sort_pairs((Pair *)entries, spare, count, packing->bits[0]);
        return;
    }
    Pair *order = memory_resize(NULL, count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i][1] = i;
    for (size_t word = 0; word < packing->words; word++) {
        for (size_t i = 0; i < count; i++)
            order[i][0] = entries[order[i][1] * stride + word];
        sort_pairs(order, spare, count, packing->bits[word]);
    }
    for (size_t i = 0; i < count; i++)
        memcpy((uint64_t *)spare + i * stride, entries + order[i][1] * stride,
               stride * sizeof *entries);
    memcpy(entries, spare, count * stride * sizeof *entries);
    free(order);
}

/* Moves the distinct keys to the front, and writes their frequencies. Returns their count. */
static size_t merge_entries(uint64_t *entries, size_t count, size_t words, double *freq) {
    size_t distinct = 0;
    const uint64_t *entry = entries;
    for (size_t i = 0; i < count; i++, entry += words + 1) {
        uint64_t *key = entries + distinct * words;
        double value = 0;
        memcpy(&value, entry + words, sizeof value);
        size_t same = 0;
        while (distinct > 0 && same < words && (key - words)[same] == entry[same])
            same++;
        if (same == words) {
            freq[distinct - 1] += value;
            continue;
        }
        for (size_t word = 0; word < words; word++)
            key[word] = entry[word];
        freq[distinct++] = value;
    }
    return distinct;
}

static size_t block_rows(const Dataset *data, size_t first) {
    size_t rows = FEWEST_BLOCK_ROWS + BLOCK_VALUES / data->width;
    return rows < data->rows - first ? rows : data->rows - first;
}

void sort_and_merge(Pile *pile) {
    Dataset *data = &pile->data;
    Packing packing = packing_new(pile);
    size_t words = packing.words;
    size_t stride = words + 1;
    uint64_t *entries = memory_resize(NULL, data->rows * stride, sizeof *entries);
    pile_ensure_freq(pile);
    for (size_t first = 0; first < data->rows; first += block_rows(data, first)) {
        size_t count = block_rows(data, first);
        packing_pack(&packing, pile, first, count, entries + first * stride, stride);
        for (size_t row = first; row < first + count; row++)
            memcpy(entries + row * stride + words, &data->freq[row], sizeof(double));
    }
    /* The values are now spare, and fresh memory is slower to get than to sort. */
    if (stride > data->width)
        data->values = memory_resize(data->values, pile->capacity * stride, sizeof(double));
    sort_entries(entries, data->values, data->rows, &packing);
    data->rows = merge_entries(entries, data->rows, words, data->freq);
    for (size_t first = 0; first < data->rows; first += block_rows(data, first))
        packing_unpack(&packing, pile, first, block_rows(data, first), entries + first * words,
                       words);
    free(entries);
    packing_free(&packing);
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
