#include "write/rows.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/value_type.h"
#include "model/family.h"
#include "model/fitted.h"
#include "write/report.h"
#include "write/table.h"

/* A table of one row settles the titles, so that they clash and repeat no more than any other's. */
/* Whether every component has one term, which can estimate a row's rate. */
static bool has_estimates(const Model *model) {
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (!term->family->estimate || term->design || term->part > 0 || term->copies > 1)
            return false;
    return true;
}

RowsShape rows_shape_new(Format format, const Names *inputs, size_t k, const Model *model,
                         bool tail) {
    Table table = table_new(format);
    for (size_t i = 0; i < inputs->count; i++)
        table_text(&table, INPUT_NAMED(inputs->text[i]), NULL);
    table_text(&table, NAMED("component"), NULL);
    for (size_t component = 1; component <= k; component++)
        table_text(&table, (Heading){NULL, "posterior", component}, NULL);
    table_text(&table, NAMED("loglik"), NULL);
    if (has_estimates(model))
        table_text(&table, NAMED("estimate"), NULL);
    for (size_t i = 0; i < fitted_count(model); i++) {
        char *title = fitted_count(model) > 1
                          ? memory_format("fitted.%s", *fitted_term(model, i)->columns)
                          : memory_string("fitted");
        table_text(&table, NAMED(title), NULL);
        free(title);
    }
    if (tail)
        table_text(&table, NAMED("tail"), NULL);
    size_t count = table.names.count;
    RowsShape shape = {format,
                       inputs->count,
                       k,
                       has_estimates(model),
                       tail,
                       count,
                       NEW(Buffer, count),
                       fitted_count(model)};
    for (size_t column = 0; column < count; column++)
        cell_text(&shape.titles[column], format, span_of(table_title(&table, column)));
    table_free(&table);
    return shape;
}

void rows_shape_free(RowsShape *shape) {
    for (size_t column = 0; column < shape->n_columns; column++)
        buffer_free(&shape->titles[column]);
    free(shape->titles);
    *shape = (RowsShape){0};
}

void rows_header(Buffer *out, const RowsShape *shape) {
    for (size_t column = 0; shape->format != FORMAT_JSON && column < shape->n_columns; column++) {
        buffer_add(out, buffer_span(&shape->titles[column]));
        buffer_add_byte(out, column + 1 < shape->n_columns ? cell_separator(shape->format) : '\n');
    }
}

static inline void open_cell(Buffer *out, const RowsShape *shape, size_t column) {
    if (shape->format == FORMAT_JSON) {
        buffer_add_byte(out, column == 0 ? '{' : ',');
        buffer_add(out, buffer_span(&shape->titles[column]));
        buffer_add_byte(out, ':');
    } else if (column > 0) {
        buffer_add_byte(out, cell_separator(shape->format));
    }
}

static const char *past_digits(const char *at, const char *end) {
    while (at < end && text_is_digit(*at))
        at++;
    return at;
}

/* Whether a JSON reader would take the cell for a number. Unless JSON is where it came from, it
 * must also lose nothing, as a code too long for a double would; and among text, 1e5 may be a name.
 */
static bool is_json_number(Span cell, ValueType type) {
    enum { MOST_WHOLE_DIGITS = 15, MOST_EXPONENT_DIGITS = 2 };
    const char *end = span_end(cell);
    const char *start = cell.text + (cell.text[0] == '-');
    const char *at = past_digits(start, end);
    if (at == start || (at - start > MOST_WHOLE_DIGITS && type != VALUE_JSON) ||
        (*start == '0' && at - start > 1))
        return false;
    if (end - at > 1 && *at == '.' && text_is_digit(at[1]))
        at = past_digits(at + 1, end);
    if (end - at < 2 || text_lower(*at) != 'e')
        return at == end;
    bool sign = text_among(at[1], "+-");
    Span exponent = span_between(at + 1 + sign, end);
    return text_is_digits(exponent) && (sign || type != VALUE_UNKNOWN) &&
           (exponent.length <= MOST_EXPONENT_DIGITS || type == VALUE_JSON);
}

/* Python's NaN and Infinity are no JSON, so they become null. */
static void add_json_word(Buffer *out, Span word) {
    if (is_json_number(word, VALUE_JSON) || text_is_any(word, "true false null"))
        buffer_add(out, word);
    else
        cell_number(out, FORMAT_JSON, strtod(word.text, NULL), CELL_AS_READ);
}

/* Copies a value that a reader has checked onto one line. */
static void add_json(Buffer *out, Span value) {
    const char *end = span_end(value);
    bool quoted = false;
    for (const char *at = value.text, *stop; at < end; at = stop) {
        stop = at + 1 + (*at == '\\');
        quoted ^= *at == '"';
        if (quoted && (unsigned char)*at < ' ') {
            buffer_format(out, "\\u%04x", *at);
        } else if (quoted || text_among(*at, "\"{}[]:,")) {
            buffer_add(out, span_between(at, stop));
        } else if (*at > ' ') {
            while (stop < end && !text_among(*stop, ",]} \t\r\n"))
                stop++;
            add_json_word(out, span_between(at, stop));
        }
    }
}

void rows_write_inputs(Buffer *out, const RowsShape *shape, const Span *cells,
                       const uint8_t *types) {
    bool json = shape->format == FORMAT_JSON;
    for (size_t column = 0; column < shape->n_inputs; column++) {
        Span cell = cells[column];
        ValueType type = json ? types[column] : VALUE_UNKNOWN;
        open_cell(out, shape, column);
        if (type == VALUE_NULL || (cell.length == 0 && type != VALUE_STRING))
            cell_none(out, shape->format);
        else if (json && type != VALUE_STRING && is_json_number(cell, type))
            buffer_add(out, cell);
        else if (type == VALUE_JSON)
            add_json(out, cell);
        else
            cell_text(out, shape->format, cell);
    }
}

static inline void put_number(Buffer *out, const RowsShape *shape, size_t column, double value,
                              double scale) {
    open_cell(out, shape, column);
    if (isfinite(value) && (shape->format == FORMAT_CSV || shape->format == FORMAT_TSV))
        buffer_commit(out, number_brief(buffer_room(out, NUMBER_ROOM), value));
    else
        cell_number(out, shape->format, value, scale);
}

static double share(const RowScore *score, size_t k) {
    return score->posterior ? score->posterior[k] : score->weights[k];
}

static void put_component(Buffer *out, const RowsShape *shape, const RowScore *score, size_t k) {
    open_cell(out, shape, shape->n_inputs);
    if (k == 0 || !score->posterior) {
        cell_none(out, shape->format);
        return;
    }
    size_t best = 0;
    for (size_t other = 1; other < k; other++)
        best = score->posterior[other] > score->posterior[best] ? other : best;
    report_write_label(out, shape->format, score->labels, best);
}

/* A component that cannot have made the row has no estimate for it, and is not asked for one. */
static double mean_estimate(const RowScore *score, size_t count) {
    double estimate = count > 0 ? 0 : NAN;
    for (size_t k = 0; k < count; k++) {
        const Term *term = score->mixture->model->terms;
        while (!term_covers(term, k))
            term++;
        if (share(score, k) > 0)
            estimate += !term->family->estimate
                            ? NAN
                            : share(score, k) *
                                  term->family->estimate(mixture_params(score->mixture, k, term),
                                                         score->row);
    }
    return estimate;
}

void rows_write_score(Buffer *out, const RowsShape *shape, const RowScore *score) {
    size_t count = score->mixture && score->loglik > -INFINITY ? score->mixture->k : 0;
    size_t column = shape->n_inputs + 1;
    put_component(out, shape, score, count);
    for (size_t k = 0; k < shape->k; k++)
        put_number(out, shape, column++, k < count ? share(score, k) : NAN, 1);
    put_number(out, shape, column++, score->mixture ? score->loglik : NAN, 1);
    if (shape->estimate) {
        double estimate = mean_estimate(score, count);
        put_number(out, shape, column++, estimate, estimate);
    }
    for (size_t i = 0; i < shape->n_fitted; i++) {
        double mean = score->fitted ? score->fitted[i] : NAN;
        put_number(out, shape, column++, mean, mean);
    }
    if (shape->tail)
        put_number(out, shape, column, score->tail, score->tail);
    if (shape->format == FORMAT_JSON)
        buffer_add_byte(out, '}');
    buffer_add_byte(out, '\n');
}
