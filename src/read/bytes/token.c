#include "read/bytes/token.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/decimal.h"
#include "read/limits.h"

Notation notation_new(const char *na) {
    Notation notation = {.marks = ".", .doubtful_in_counts = "", .doubtful_in_reals = ""};
    notation.na_numbers = NEW(double, na ? strlen(na) : 0);
    for (Span item; text_next_item(&na, &item);) {
        names_add(&notation.na, item.text, item.length);
        notation.n_na_numbers +=
            decimal_parse(item, '.', &notation.na_numbers[notation.n_na_numbers]);
    }
    return notation;
}

void notation_free(Notation *notation) {
    names_free(&notation->na);
    free(notation->na_numbers);
}

static bool parse_with(Span cell, const char *marks, double *value) {
    for (; *marks; marks++)
        if (decimal_parse(cell, *marks, value))
            return true;
    return false;
}

static bool is_na_number(const Notation *notation, double value) {
    for (size_t i = 0; i < notation->n_na_numbers; i++)
        if (value == notation->na_numbers[i])
            return true;
    return false;
}

bool token_is_missing(Span cell, const Notation *notation) {
    double value = 0;
    return cell.length == 0 ||
           (cell.length <= strlen("#NULL!") && text_among(*cell.text, "Nn-.#<") &&
            text_is_any(cell, "NA N/A NaN -nan null . #NULL! <NA>")) ||
           names_find(&notation->na, cell.text, cell.length) != NAMES_ABSENT ||
           (notation->n_na_numbers && parse_with(cell, notation->marks, &value) &&
            is_na_number(notation, value));
}

char token_thousands_mark(Span cell) {
    if (cell.length > 0 && text_among(*cell.text, "+-"))
        cell = span_between(cell.text + 1, span_end(cell));
    if (cell.length < strlen("1,000") || cell.length > strlen("999,000") || *cell.text == '0')
        return 0;
    size_t mark = cell.length - strlen(",000");
    for (size_t i = 0; i < cell.length; i++)
        if (i == mark ? !text_among(cell.text[i], ".,") : !text_is_digit(cell.text[i]))
            return 0;
    return cell.text[mark];
}

static bool is_infinity(Span cell) {
    return text_is_any(cell, "inf +inf -inf infinity +infinity -infinity");
}

/* 2^53 + 1 is the one count past the limit that rounds down to it. */
static bool is_past_limit(Span cell, double value) {
    return value > MAX_COUNT ||
           (value == MAX_COUNT && memmem(cell.text, cell.length, "0993", strlen("0993")));
}

static Verdict check_range(Span cell, NumberRange range, double value) {
    if (isinf(value))
        return TOKEN_INFINITE;
    if (range != RANGE_REAL && value < 0)
        return TOKEN_NEGATIVE;
    if (range != RANGE_COUNT)
        return TOKEN_GOOD;
    if (is_past_limit(cell, value))
        return TOKEN_TOO_LARGE;
    return value == (double)(int64_t)value ? TOKEN_GOOD : TOKEN_FRACTION;
}

Inequality token_take_inequality(Span *cell) {
    static const struct {
        const char *text;
        Inequality sign;
    } SIGNS[] = {{"<=", {-1, false}}, {"\u2264", {-1, false}}, {"<", {-1, true}},
                 {">=", {1, false}},  {"\u2265", {1, false}},  {">", {1, true}}};
    for (size_t i = 0; i < LENGTH(SIGNS) && cell->length > 0 && !text_is_digit(*cell->text); i++) {
        size_t length = strlen(SIGNS[i].text);
        double value = 0;
        if (cell->length <= length || memcmp(cell->text, SIGNS[i].text, length) != 0)
            continue;
        Span number = text_trim(span_between(cell->text + length, span_end(*cell)));
        if (!parse_with(number, ".,", &value))
            break;
        *cell = number;
        return SIGNS[i].sign;
    }
    return (Inequality){0};
}

static bool is_bound(Span cell) {
    return token_take_inequality(&cell).side != 0;
}

Verdict token_read_number(Span cell, const Notation *notation, NumberRange range, double *value) {
    if (!parse_with(cell, notation->marks, value)) {
        cell = text_trim(cell);
        if (token_is_missing(cell, notation))
            return TOKEN_MISSING;
        if (!parse_with(cell, notation->marks, value))
            return is_infinity(cell) ? TOKEN_INFINITE
                   : is_bound(cell)  ? TOKEN_BOUND
                                     : TOKEN_NO_NUMBER;
    }
    if (is_na_number(notation, *value))
        return TOKEN_MISSING;
    const char *doubtful =
        range == RANGE_COUNT ? notation->doubtful_in_counts : notation->doubtful_in_reals;
    if (*doubtful && text_among(token_thousands_mark(cell), doubtful))
        return TOKEN_AMBIGUOUS;
    *value += 0.0; /* -0 becomes 0, so that equal values have equal bits */
    return check_range(cell, range, *value);
}

Verdict token_read_tosses(Span cell, const Notation *notation, double size, double counts[2]) {
    cell = text_trim(cell);
    if (token_is_missing(cell, notation))
        return TOKEN_MISSING;
    size_t heads = 0;
    size_t tails = 0;
    size_t spaces = 0;
    for (size_t i = 0; i < cell.length; i++) {
        heads += (size_t)((cell.text[i] == 'H') | (cell.text[i] == 'h'));
        tails += (size_t)((cell.text[i] == 'T') | (cell.text[i] == 't'));
        spaces += cell.text[i] == ' ';
    }
    counts[0] = (double)heads;
    counts[1] = (double)(heads + tails);
    if (heads + tails + spaces != cell.length)
        return TOKEN_NO_TOSSES;
    return size == 0 || size == counts[1] ? TOKEN_GOOD : TOKEN_OTHER_SIZE;
}

bool token_is_spreadsheet_error(Span cell) {
    return cell.length > 2 && *cell.text == '#' &&
           (text_among(span_end(cell)[-1], "!?") || memcmp(cell.text, "###", 3) == 0 ||
            text_is_any(cell, "#N/A #NV #ERROR"));
}

/* The length of a separator, sign or currency symbol at `at`, or 0. */
static size_t ornament_length(const char *at, const char *end) {
    static const char *const WIDE[] = {"\u00a0", "\u202f", "\u2009", "\u2019",
                                       "\u2212", "\u20ac", "\u00a3", "\u00a5"};
    for (size_t i = 0; i < LENGTH(WIDE) && *at & 0x80; i++)
        if ((size_t)(end - at) >= strlen(WIDE[i]) && memcmp(at, WIDE[i], strlen(WIDE[i])) == 0)
            return strlen(WIDE[i]);
    return text_among(*at, ".,' %$()<>");
}

/* Digits among separators and symbols. A date has hyphens or slashes inside, or two points. */
static bool is_dressed_number(Span cell) {
    const char *end = span_end(cell);
    const char *point = memchr(cell.text, '.', cell.length);
    if (point && end - point > 3 && (point[2] == '.' || point[3] == '.'))
        return false;
    bool digits = false;
    for (const char *at = cell.text; at < end;) {
        bool sign = text_among(*at, "+-") && (!digits || at + 1 == end);
        size_t length = text_is_digit(*at) || sign ? 1 : ornament_length(at, end);
        if (length == 0)
            return false;
        digits |= text_is_digit(*at);
        at += length;
    }
    return digits;
}

TokenKind token_kind(Span cell, const Notation *notation) {
    double values[2];
    cell = text_trim(cell);
    if (token_is_missing(cell, notation))
        return KIND_MISSING;
    if (parse_with(cell, ".,", values) || is_dressed_number(cell) || is_infinity(cell) ||
        is_bound(cell) || token_is_spreadsheet_error(cell))
        return KIND_NUMBER;
    return token_read_tosses(cell, notation, 0, values) == TOKEN_GOOD ? KIND_TOSSES : KIND_TEXT;
}

TokenKind token_prevailing_kind(const size_t counts[N_KINDS]) {
    size_t filled = counts[KIND_NUMBER] + counts[KIND_TOSSES] + counts[KIND_TEXT];
    if (filled == 0)
        return KIND_MISSING;
    if (2 * counts[KIND_NUMBER] >= filled)
        return KIND_NUMBER;
    return 2 * counts[KIND_TOSSES] >= filled ? KIND_TOSSES : KIND_TEXT;
}

char token_packing(Span cell) {
    char separator = text_has(cell, ' ') ? ' ' : ',';
    size_t numbers = 0;
    double value = 0;
    for (const char *at = cell.text, *end = at; end < span_end(cell); at = end + 1, numbers++) {
        end = memchr(at, separator, (size_t)(span_end(cell) - at));
        end = end ? end : span_end(cell);
        Span part = span_between(at, end);
        if (separator == ',' ? !text_is_digits(part) : !decimal_parse(part, '.', &value))
            return 0;
    }
    return (char)(numbers > 1 ? separator : 0);
}

const char *token_unpacking_advice(char packing) {
    return packing == ' ' ? "if spaces separate cells too, give --delimiter space"
                          : "if these are counts such as ref,alt, give each its own column first, "
                            "as with tr , '\\t' and two names in the header";
}
