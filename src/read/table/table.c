#include "read/table/table.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/signature.h"
#include "read/limits.h"
#include "read/table/csv.h"
#include "read/table/json.h"

/* A chunk and the marks in it fit a core's own cache. The fuzzers set a size that they can pass. */
#ifndef CHUNK_BYTES
#define CHUNK_BYTES (1 << 18)
#endif

enum { HEAD_LINES = 16 };

static const char TOO_LONG[] =
    "the record is past the limit of 16 MiB, or a quote or JSON bracket in it is not closed";

static Span head_of(const Table *table) {
    return padded_from(&table->pending, table->start);
}

/* Doubles the head. */
static bool read_more(Table *table, Error *error) {
    size_t length = head_of(table).length;
    return source_read(table->source, &table->pending, length > CHUNK_BYTES ? length : CHUNK_BYTES,
                       error);
}

static bool can_read_more(const Table *table) {
    return !source_ended(table->source) && head_of(table).length <= MAX_RECORD_BYTES;
}

static bool skip_lines(Table *table, Error *error) {
    for (size_t skipped = 0; skipped < table->options->skip;) {
        Span head = head_of(table);
        const char *next = text_next_line(head.text, span_end(head));
        if (next < span_end(head)) {
            table->start += (size_t)(next - head.text);
            skipped++;
        } else if (!can_read_more(table)) {
            return error_set(error, "%s: there is no data after the %zu lines of --skip",
                             source_name(table->source), table->options->skip);
        } else if (!read_more(table, error)) {
            return false;
        }
    }
    return true;
}

/* Long records and long runs of comments each need a larger head. */
static bool head_is_enough(Span head, const ReadOptions *options) {
    const char *end = span_end(head);
    if (dialect_is_json(head, options)) {
        bool closed = false;
        const char *opener = json_skip_space(head.text, end);
        return *opener != '['
                   ? json_skip_value(opener, end) || head.length > 4 * (size_t)CHUNK_BYTES
                   : json_whole_records(span_between(opener + 1, end), FORM_JSON_ARRAY, &closed) >
                         0;
    }
    size_t lines = 0;
    size_t wanted = HEAD_LINES + options->header_rows + options->footer_rows;
    for (const char *at = head.text; at < end && lines < wanted; at = text_next_line(at, end))
        lines += *at != '#' && !text_is_line_end(*at);
    return lines == wanted;
}

static void end_last_line(Buffer *text) {
    if (text->length > 0 && !text_is_line_end(text->bytes[text->length - 1]))
        padded_add(text, span_of("\n"));
}

static bool find_csv_dialect(Table *table, Fault *fault) {
    if (source_ended(table->source))
        end_last_line(&table->pending);
    Span lines = head_of(table);
    while (lines.length > 0 && !text_is_line_end(span_end(lines)[-1]))
        lines.length--;
    if (lines.length == 0 && !source_ended(table->source))
        return fault_set(fault, lines.text, 0, ": %s", TOO_LONG);
    if (source_ended(table->source))
        lines = csv_without_footer(lines, ',', table->options->footer_rows);
    return dialect_of_csv(lines, table->options, &table->style, &table->dialect, fault);
}

/* JSON has no comments of its own, so those above it are dropped here. */
static void skip_comments_above_json(Table *table) {
    const char *end = span_end(head_of(table));
    const char *at = json_skip_space(head_of(table).text, end);
    while (at < end && (*at == '#' || (at[0] == '/' && at[1] == '/')))
        at = json_skip_space(text_next_line(at, end), end);
    if (dialect_is_json(span_between(at, end), table->options))
        table->start = (size_t)(at - table->pending.bytes);
}

static bool read_head(Table *table, Error *error) {
    if (!source_restart(table->source, error) ||
        !source_read(table->source, &table->pending, CHUNK_BYTES, error) ||
        !signature_check(head_of(table), source_name(table->source), error))
        return false;
    table->start = signature_mark_length(head_of(table));
    if (!skip_lines(table, error))
        return false;
    skip_comments_above_json(table);
    while (can_read_more(table) && !head_is_enough(head_of(table), table->options))
        if (!read_more(table, error))
            return false;
    return !dialect_is_json(head_of(table), table->options) ||
           !dialect_needs_whole_json(head_of(table)) ||
           source_read_rest(table->source, &table->pending, error);
}

static bool check_width(const Table *table, Error *error) {
    return table->dialect.width <= MAX_COLUMNS ||
           error_set(error, "%s: the table is past the limit of %d columns",
                     source_name(table->source), MAX_COLUMNS);
}

bool table_open(Table *table, Source *source, const ReadOptions *options, const InputShape *shape,
                Error *error) {
    *table = (Table){
        .source = source, .options = options, .shape = shape, .style = cell_style_new(options->na)};
    if (!read_head(table, error))
        return false;
    Fault fault = {0};
    bool found = dialect_is_json(head_of(table), options)
                     ? dialect_of_json(head_of(table), options, shape, &table->style,
                                       &table->dialect, &fault)
                     : find_csv_dialect(table, &fault);
    if (!found) {
        dialect_free(&table->dialect);
        return table_report(table, &(Place){table->pending.bytes, 1, 0}, &fault, error);
    }
    table->start = (size_t)(table->dialect.data - table->pending.bytes);
    table->first_line = 1 + text_count_lines((Span){table->pending.bytes, table->start});
    return check_width(table, error);
}

void table_close(Table *table) {
    cell_style_free(&table->style);
    dialect_free(&table->dialect);
    buffer_free(&table->pending);
}

/* ---- Chunks. */

/* What may yet turn out to be the footer is held back. */
static size_t whole_records(const Table *table, Span text, bool *closed) {
    const Dialect *dialect = &table->dialect;
    text = csv_without_footer(text, dialect->csv.delimiter, table->options->footer_rows);
    if (source_ended(table->source) && dialect->form != FORM_JSON_ARRAY)
        return text.length;
    return dialect->form == FORM_CSV ? csv_whole_records(text, dialect->csv)
                                     : json_whole_records(text, dialect->form, closed);
}

/* Reads until the chunk holds a whole record. Returns the length of those that it holds. */
static size_t fill_chunk(Table *table, Chunk *chunk, bool *closed) {
    Buffer *bytes = &chunk->text;
    for (size_t size = CHUNK_BYTES;; size *= 2) {
        if (bytes->length < size && !source_ended(table->source))
            chunk->failed =
                !source_read(table->source, bytes, size - bytes->length, &chunk->failure);
        if (chunk->failed)
            return 0;
        if (source_ended(table->source) && table->dialect.form == FORM_CSV)
            end_last_line(bytes);
        size_t length = whole_records(table, buffer_span(bytes), closed);
        if (length > 0 || source_ended(table->source))
            return length;
        if (bytes->length >= MAX_RECORD_BYTES) {
            chunk->problem = TOO_LONG;
            return 0;
        }
    }
}

static void check_tail(Table *table, Chunk *chunk) {
    while (can_read_more(table) && !chunk->failed)
        chunk->failed = !read_more(table, &chunk->failure);
    chunk->problem = json_check_tail(head_of(table), &table->dialect);
}

static void transpose_chunk(Dialect *dialect, const Buffer *document, Chunk *chunk) {
    chunk->problem =
        json_transpose(dialect, document->bytes + document->length, &chunk->text, CHUNK_BYTES);
    chunk->last = chunk->problem || chunk->text.length < CHUNK_BYTES;
}

void table_take_chunk(Table *table, Chunk *chunk) {
    Buffer *bytes = &chunk->text;
    padded_set_length(bytes, 0);
    if (table->dialect.form == FORM_JSON_COLUMNS) {
        transpose_chunk(&table->dialect, &table->pending, chunk);
        return;
    }
    padded_add(bytes, head_of(table));
    bool closed = false;
    size_t length = fill_chunk(table, chunk, &closed);
    bool ended = source_ended(table->source);
    if (ended && !closed && !chunk->failed && table->dialect.form == FORM_JSON_ARRAY) {
        chunk->problem = "the JSON is truncated";
        length = bytes->length;
    }
    table->start = table->pending.length = 0;
    padded_add(&table->pending, padded_from(bytes, length));
    padded_set_length(bytes, length);
    if (closed)
        check_tail(table, chunk);
    chunk->last = ended || closed || chunk->failed || chunk->problem;
}

bool table_is_small(const Table *table) {
    return source_ended(table->source) && table->pending.length <= CHUNK_BYTES;
}

void table_peek(const Table *table, Chunk *chunk) {
    padded_set_length(&chunk->text, 0);
    if (table->dialect.form == FORM_JSON_COLUMNS) {
        Dialect copy = table->dialect;
        copy.cursors = memory_copy(copy.cursors, copy.n_cursors, sizeof *copy.cursors);
        transpose_chunk(&copy, &table->pending, chunk);
        free(copy.cursors);
        return;
    }
    bool closed = false;
    Span head = head_of(table);
    padded_add(&chunk->text, (Span){head.text, whole_records(table, head, &closed)});
    chunk->last = closed || source_ended(table->source);
}

bool table_keep(Table *table, Error *error) {
    return source_keep_after(table->source, buffer_span(&table->pending), error);
}

bool table_may_widen(const Table *table) {
    return table->dialect.opener == '{' && !source_ended(table->source) && !table->widened;
}

static bool reopen(Table *table, Error *error) {
    table_close(table);
    return table_open(table, table->source, table->options, table->shape, error);
}

bool table_widen(Table *table, Error *error) {
    if (!table_keep(table, error) || !reopen(table, error))
        return false;
    Chunk chunk = {0};
    while (!chunk.last) {
        table_take_chunk(table, &chunk);
        dialect_add_keys(&table->dialect, buffer_span(&chunk.text));
    }
    buffer_free(&chunk.text);
    Dialect wide = table->dialect;
    table->dialect = (Dialect){0};
    bool opened = reopen(table, error);
    dialect_free(&table->dialect);
    table->dialect = wide;
    table->widened = true;
    return opened && check_width(table, error);
}

/* ---- Records. */

void table_start_records(const Table *table, Records *records, Span chunk) {
    records->chunk = chunk;
    records->at = chunk.text;
    records->rows = records->earlier = records->lines = 0;
    records->fault.at = NULL;
    records->decoded.length = 0;
    padded_room(&records->decoded, chunk.length);
    if (table->dialect.form == FORM_CSV)
        csv_start(records, table->dialect.csv);
    else
        records->lines = text_count_lines(chunk);
}

bool table_next_records(const Table *table, Records *records) {
    records->earlier += records->rows;
    records->rows = 0;
    records->decoded.length = 0;
    if (records->fault.at)
        return false;
    if (table->dialect.form == FORM_CSV)
        csv_split(records, table->dialect.csv);
    else
        json_split(records, &table->dialect, &table->style, table->vital_kinds);
    return records->rows > 0;
}

bool table_report(const Table *table, Place *place, const Fault *fault, Error *error) {
    const char *name = source_name(table->source);
    const char *what = fault->error.message;
    if (!fault->at)
        return error_set(error, "%s%s", name, what);
    place->line += text_count_lines(span_between(place->at, fault->at));
    place->at = fault->at;
    size_t record = place->records + fault->record + 1;
    if (table->dialect.form == FORM_JSON_COLUMNS)
        return error_set(error, "%s, row %zu%s", name, record, what);
    if (table->dialect.form == FORM_JSON_ARRAY) /* which is often all on one line */
        return error_set(error, "%s, line %zu, record %zu%s", name, place->line, record, what);
    return error_set(error, "%s, line %zu%s", name, place->line, what);
}
