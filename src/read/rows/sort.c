/* Rows are packed into keys, which are radix sorted, merged and unpacked in the rows' place. */
#include "read/rows/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/names.h"
#include "base/parallel.h"
#include "read/rows/packing.h"

enum { MOST_DIGIT_BITS = 11, FEW_ROWS = 2048, SMALL_DIGIT_BITS = 6 };

/* More rows than this are shared among threads, and dealt into buckets that fit the cache. */
enum { MANY_ROWS = 1 << 16, BUCKET_BITS = 9 };

/* Rows are packed a column at a time, in blocks that stay in the cache. */
enum { BLOCK_VALUES = 2048, FEWEST_BLOCK_ROWS = 8 };

/* A key of one word, and the bits of its frequency. Longer keys are sorted through such pairs too:
 * a word of the key, and its row. */
typedef uint64_t Pair[2];

/* Leaves the end of each digit's run in ends[1 << bits]. */
static void sort_digit(Pair *from, Pair *to, size_t count, int shift, int bits, size_t *ends) {
    size_t mask = ((size_t)1 << bits) - 1;
    memset(ends, 0, (mask + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[from[i][0] >> shift & mask]++;
    for (size_t digit = 0, start = 0; digit <= mask; digit++) {
        start += ends[digit];
        ends[digit] = start - ends[digit];
    }
    for (size_t i = 0; i < count; i++)
        memcpy(to[ends[from[i][0] >> shift & mask]++], from[i], sizeof(Pair));
}

/* A stable sort by the low `bits` of the keys. Returns whichever array holds the result. */
static Pair *sort_low_bits(Pair *pairs, Pair *spare, size_t count, int bits) {
    size_t ends[1 << MOST_DIGIT_BITS];
    int most = count < FEW_ROWS ? SMALL_DIGIT_BITS : MOST_DIGIT_BITS;
    int passes = count > 1 ? (bits + most - 1) / most : 0;
    for (int pass = 0; pass < passes; pass++) {
        int digit_bits = (bits + passes - 1) / passes;
        sort_digit(pass % 2 ? spare : pairs, pass % 2 ? pairs : spare, count, pass * digit_bits,
                   digit_bits, ends);
    }
    return passes % 2 ? spare : pairs;
}

typedef struct {
    Pair *dealt, *sorted;
    int bits; /* below those that chose the bucket */
    size_t ends[1 << BUCKET_BITS];
} Buckets;

static void sort_bucket(void *context, size_t bucket, size_t worker) {
    (void)worker;
    const Buckets *buckets = context;
    size_t first = bucket ? buckets->ends[bucket - 1] : 0;
    size_t count = buckets->ends[bucket] - first;
    Pair *sorted = buckets->sorted + first;
    memmove(sorted, sort_low_bits(buckets->dealt + first, sorted, count, buckets->bits),
            count * sizeof(Pair));
}

static void sort_pairs(Pair *pairs, Pair *spare, size_t count, int bits, int threads) {
    if (count < MANY_ROWS || bits <= MOST_DIGIT_BITS) {
        memmove(pairs, sort_low_bits(pairs, spare, count, bits), count * sizeof(Pair));
        return;
    }
    Buckets buckets = {spare, pairs, bits - BUCKET_BITS, {0}};
    sort_digit(pairs, spare, count, buckets.bits, BUCKET_BITS, buckets.ends);
    parallel_for(LENGTH(buckets.ends), threads, sort_bucket, &buckets);
}

/* Each entry is a key and its frequency. `spare` has room for as many. */
static void sort_entries(uint64_t *entries, void *spare, size_t count, const Packing *packing,
                         int threads) {
    size_t stride = packing->words + 1;
    if (packing->words == 1) {
        sort_pairs((Pair *)entries, spare, count, packing->bits[0], threads);
        return;
    }
    Pair *order = memory_resize(NULL, count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i][1] = i;
    for (size_t word = 0; word < packing->words; word++) {
        for (size_t i = 0; i < count; i++)
            order[i][0] = entries[order[i][1] * stride + word];
        sort_pairs(order, spare, count, packing->bits[word], threads);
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

typedef struct {
    RowBuffer *buffer;
    Packing packing;
    uint64_t *entries;
    size_t task_rows;
    bool unpacking;
} Transfer;

static void transfer_rows(void *context, size_t task, size_t worker) {
    (void)worker;
    const Transfer *transfer = context;
    const Dataset *data = &transfer->buffer->data;
    size_t words = transfer->packing.words;
    size_t step = FEWEST_BLOCK_ROWS + BLOCK_VALUES / data->width;
    size_t start = task * transfer->task_rows;
    size_t end =
        start + transfer->task_rows < data->rows ? start + transfer->task_rows : data->rows;
    for (size_t first = start; first < end; first += step) {
        size_t count = step < end - first ? step : end - first;
        if (transfer->unpacking) {
            packing_unpack(&transfer->packing, transfer->buffer, first, count,
                           transfer->entries + first * words, words);
            continue;
        }
        uint64_t *entries = transfer->entries + first * (words + 1);
        packing_pack(&transfer->packing, transfer->buffer, first, count, entries, words + 1);
        for (size_t i = 0; i < count; i++)
            memcpy(entries + i * (words + 1) + words, &(double){dataset_freq(data, first + i)},
                   sizeof(double));
    }
}

void sort_and_merge(RowBuffer *buffer, int threads) {
    Dataset *data = &buffer->data;
    Transfer transfer = {.buffer = buffer,
                         .packing = packing_new(buffer),
                         .task_rows = FEWEST_BLOCK_ROWS + 2 * (size_t)MANY_ROWS / data->width};
    size_t each = transfer.task_rows;
    size_t stride = transfer.packing.words + 1;
    transfer.entries = memory_resize(NULL, data->rows * stride, sizeof(uint64_t));
    parallel_for((data->rows + each - 1) / each, threads, transfer_rows, &transfer);
    /* The values are now spare, and fresh memory is slower to get than to sort. */
    if (stride > data->width)
        data->values = memory_resize(data->values, buffer->capacity * stride, sizeof(double));
    sort_entries(transfer.entries, data->values, data->rows, &transfer.packing, threads);
    data->freq = memory_resize(data->freq, buffer->capacity, sizeof(double));
    data->rows = merge_entries(transfer.entries, data->rows, stride - 1, data->freq);
    transfer.unpacking = true;
    parallel_for((data->rows + each - 1) / each, threads, transfer_rows, &transfer);
    free(transfer.entries);
    packing_free(&transfer.packing);
}

static void copy_row(RowBuffer *to, size_t position, const RowBuffer *from, size_t row) {
    size_t width = from->data.width;
    for (size_t i = 0; i < width; i++)
        to->data.values[position * width + i] = from->data.values[row * width + i];
    if (to->data.freq)
        to->data.freq[position] = dataset_freq(&from->data, row);
    if (to->data.label)
        to->data.label[position] = from->data.label[row];
    if (to->group)
        to->group[position] = from->group[row];
}

static void sort_by_code(RowBuffer *buffer, const int32_t *codes, size_t n_codes) {
    size_t *next = NEW(size_t, n_codes + 1);
    for (size_t row = 0; row < buffer->data.rows; row++)
        next[codes[row] + 1]++;
    for (size_t code = 1; code < n_codes; code++)
        next[code] += next[code - 1];
    RowBuffer sorted = row_buffer_new(buffer->data.width, buffer->data.label, buffer->group);
    if (buffer->data.freq)
        row_buffer_ensure_freq(&sorted);
    row_buffer_reserve(&sorted, buffer->data.rows);
    sorted.data.rows = buffer->data.rows;
    for (size_t row = 0; row < buffer->data.rows; row++)
        copy_row(&sorted, next[codes[row]]++, buffer, row);
    free(next);
    row_buffer_free(buffer);
    *buffer = sorted;
}

void sort_by_group(RowBuffer *buffer, size_t n_groups) {
    sort_by_code(buffer, buffer->group, n_groups);
}

bool sort_by_gaps(RowBuffer *buffer) {
    const Dataset *data = &buffer->data;
    if (!values_missing(data->values, data->rows * data->width))
        return false;
    Names patterns = {0};
    size_t bytes = (data->width + 7) / 8;
    uint8_t *pattern = NEW(uint8_t, bytes);
    int32_t *codes = NEW(int32_t, data->rows);
    for (size_t row = 0; row < data->rows; row++) {
        memset(pattern, 0, bytes);
        for (size_t j = 0; j < data->width; j++)
            pattern[j / 8] |= (uint8_t)((isnan(dataset_row(data, row)[j]) != 0) << j % 8);
        codes[row] = (int32_t)names_add(&patterns, (const char *)pattern, bytes);
    }
    sort_by_code(buffer, codes, patterns.count);
    names_free(&patterns);
    free(pattern);
    free(codes);
    return true;
}
