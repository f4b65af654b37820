#include "read/rows/survey.h"

#include "base/text.h"

/* 62 bits of a hash, as a number from 0 to 2. It needs no dictionary, so it is the same in every
 * thread and every reading. Among ten million names, the odds that any two share one are 1e-5. */
static double key_of(Span name) {
    uint64_t bits = 0;
    for (size_t i = 0; i < name.length; i++) {
        bits = (bits + (unsigned char)name.text[i] + 1) * 0x9e3779b97f4a7c15U;
        bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
        bits ^= bits >> 29;
    }
    bits >>= 2;
    double key = 0;
    memcpy(&key, &bits, sizeof key);
    return key;
}

static void read_keys(Converter *converter, const Records *records, size_t column, double *keys) {
    for (size_t row = 0; row < records->rows; row++, keys += converter->data.width) {
        Span name =
            column == NO_COLUMN ? span_of("") : text_trim(records_row(records, row)[column]);
        *keys = key_of(text_without_zero_fraction(name));
        if (column != NO_COLUMN && token_is_missing(name, converter->notation))
            converter_mark(converter, row, ROW_SKIPPED);
    }
}

/* Scoring needs only the unit. */
void survey_read(Converter *converter, const Records *records) {
    const size_t *role = converter->plan->role;
    size_t width = converter->data.width;
    double *values = converter->data.values + width - SURVEY_WIDTH;
    bool weighted = role[ROLE_SAMPLING_WEIGHTS] != NO_COLUMN && !converter->scoring;
    read_keys(converter, records, role[ROLE_UNIT], values + SURVEY_UNIT);
    read_keys(converter, records, converter->scoring ? NO_COLUMN : role[ROLE_CLUSTER],
              values + SURVEY_CLUSTER);
    if (weighted)
        converter_read_required(converter, records, role[ROLE_SAMPLING_WEIGHTS], RANGE_NONNEGATIVE,
                                values + SURVEY_WEIGHT, width);
    for (size_t row = 0; row < records->rows; row++, values += width)
        if (!weighted)
            values[SURVEY_WEIGHT] = 1;
        else if (values[SURVEY_WEIGHT] == 0)
            converter_mark(converter, row, ROW_EMPTY);
}
