#include "read/table/parser.h"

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

static Span head_of(const Parser *parser) {
    return padded_from(&parser->pending, parser->start);
}

/* Doubles the head. */
static bool read_more(Parser *parser, Error *error) {
    size_t length = head_of(parser).length;
    return source_read(parser->source, &parser->pending,
                       length > CHUNK_BYTES ? length : CHUNK_BYTES, error);
}

static bool can_read_more(const Parser *parser) {
    return !source_ended(parser->source) && head_of(parser).length <= MAX_RECORD_BYTES;
}

static bool skip_lines(Parser *parser, Error *error) {
    for (size_t skipped = 0; skipped < parser->options->skip;) {
        Span head = head_of(parser);
        const char *next = text_next_line(head.text, span_end(head));
        if (next < span_end(head)) {
            parser->start += (size_t)(next - head.text);
            skipped++;
        } else if (!can_read_more(parser)) {
            return error_set(error, "%s: there is no data after the %zu lines of --skip",
                             source_name(parser->source), parser->options->skip);
        } else if (!read_more(parser, error)) {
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

static bool find_csv_dialect(Parser *parser, Fault *fault) {
    if (source_ended(parser->source))
        end_last_line(&parser->pending);
    Span lines = head_of(parser);
    while (lines.length > 0 && !text_is_line_end(span_end(lines)[-1]))
        lines.length--;
    if (lines.length == 0 && !source_ended(parser->source))
        return fault_set(fault, lines.text, 0, ": %s", TOO_LONG);
    if (source_ended(parser->source))
        lines = csv_without_footer(lines, ',', parser->options->footer_rows);
    return dialect_of_csv(lines, parser->options, &parser->notation, &parser->dialect, fault);
}

/* JSON has no comments of its own, so those above it are dropped here. */
static void skip_comments_above_json(Parser *parser) {
    const char *end = span_end(head_of(parser));
    const char *at = json_skip_space(head_of(parser).text, end);
    while (at < end && (*at == '#' || (at[0] == '/' && at[1] == '/')))
        at = json_skip_space(text_next_line(at, end), end);
    if (dialect_is_json(span_between(at, end), parser->options))
        parser->start = (size_t)(at - parser->pending.bytes);
}

static bool read_head(Parser *parser, Error *error) {
    if (!source_restart(parser->source, error) ||
        !source_read(parser->source, &parser->pending, CHUNK_BYTES, error) ||
        !signature_check(head_of(parser), source_name(parser->source), error))
        return false;
    parser->start = signature_mark_length(head_of(parser));
    if (!skip_lines(parser, error))
        return false;
    skip_comments_above_json(parser);
    while (can_read_more(parser) && !head_is_enough(head_of(parser), parser->options))
        if (!read_more(parser, error))
            return false;
    return !dialect_is_json(head_of(parser), parser->options) ||
           !dialect_needs_whole_json(head_of(parser)) ||
           source_read_rest(parser->source, &parser->pending, error);
}

static bool check_width(const Parser *parser, Error *error) {
    return parser->dialect.width <= MAX_COLUMNS ||
           error_set(error, "%s: the table is past the limit of %d columns",
                     source_name(parser->source), MAX_COLUMNS);
}

static bool start_reading(Parser *parser, Error *error) {
    const ReadOptions *options = parser->options;
    if (!read_head(parser, error))
        return false;
    Fault fault = {0};
    bool found = dialect_is_json(head_of(parser), options)
                     ? dialect_of_json(head_of(parser), options, &parser->shape->parts->input,
                                       &parser->notation, &parser->dialect, &fault)
                     : find_csv_dialect(parser, &fault);
    if (!found) {
        dialect_free(&parser->dialect);
        return parser_report(parser, &(Position){parser->pending.bytes, 1, 0}, &fault, error);
    }
    parser->start = (size_t)(parser->dialect.data - parser->pending.bytes);
    parser->first_line = 1 + text_count_lines((Span){parser->pending.bytes, parser->start});
    return check_width(parser, error);
}

bool parser_open(Parser *parser, Source *source, const ReadOptions *options, const RowShape *shape,
                 Error *error) {
    *parser = (Parser){.source = source,
                       .options = options,
                       .shape = shape,
                       .notation = notation_new(options->na)};
    return start_reading(parser, error);
}

void parser_close(Parser *parser) {
    notation_free(&parser->notation);
    dialect_free(&parser->dialect);
    buffer_free(&parser->pending);
}

/* ---- Chunks. */

/* What may yet turn out to be the footer is held back. */
static size_t whole_records(const Parser *parser, Span text, bool *closed) {
    const Dialect *dialect = &parser->dialect;
    text = csv_without_footer(text, dialect->csv.delimiter, parser->options->footer_rows);
    if (source_ended(parser->source) && dialect->form != FORM_JSON_ARRAY)
        return text.length;
    return dialect->form == FORM_CSV ? csv_whole_records(text, dialect->csv)
                                     : json_whole_records(text, dialect->form, closed);
}

/* Reads until the chunk holds a whole record. Returns the length of those that it holds. */
static size_t fill_chunk(Parser *parser, Chunk *chunk, bool *closed) {
    Buffer *bytes = &chunk->text;
    for (size_t size = CHUNK_BYTES;; size *= 2) {
        if (bytes->length < size && !source_ended(parser->source))
            chunk->failed =
                !source_read(parser->source, bytes, size - bytes->length, &chunk->failure);
        if (chunk->failed)
            return 0;
        if (source_ended(parser->source) && parser->dialect.form == FORM_CSV)
            end_last_line(bytes);
        size_t length = whole_records(parser, buffer_span(bytes), closed);
        if (length > 0 || source_ended(parser->source))
            return length;
        if (bytes->length >= MAX_RECORD_BYTES) {
            chunk->problem = TOO_LONG;
            return 0;
        }
    }
}

static void check_tail(Parser *parser, Chunk *chunk) {
    while (can_read_more(parser) && !chunk->failed)
        chunk->failed = !read_more(parser, &chunk->failure);
    chunk->problem = json_check_tail(head_of(parser), &parser->dialect);
}

static void transpose_chunk(Dialect *dialect, const Buffer *document, Chunk *chunk) {
    chunk->problem =
        json_transpose(dialect, document->bytes + document->length, &chunk->text, CHUNK_BYTES);
    chunk->last = chunk->problem || chunk->text.length < CHUNK_BYTES;
}

void parser_take_chunk(Parser *parser, Chunk *chunk) {
    Buffer *bytes = &chunk->text;
    padded_set_length(bytes, 0);
    if (parser->dialect.form == FORM_JSON_COLUMNS) {
        transpose_chunk(&parser->dialect, &parser->pending, chunk);
        return;
    }
    padded_add(bytes, head_of(parser));
    bool closed = false;
    size_t length = fill_chunk(parser, chunk, &closed);
    bool ended = source_ended(parser->source);
    if (ended && !closed && !chunk->failed && parser->dialect.form == FORM_JSON_ARRAY) {
        chunk->problem = "the JSON is truncated";
        length = bytes->length;
    }
    parser->start = parser->pending.length = 0;
    padded_add(&parser->pending, padded_from(bytes, length));
    padded_set_length(bytes, length);
    if (closed)
        check_tail(parser, chunk);
    chunk->last = ended || closed || chunk->failed || chunk->problem;
}

bool parser_is_small(const Parser *parser) {
    return source_ended(parser->source) && parser->pending.length <= CHUNK_BYTES;
}

void parser_peek(const Parser *parser, Chunk *chunk) {
    padded_set_length(&chunk->text, 0);
    if (parser->dialect.form == FORM_JSON_COLUMNS) {
        Dialect copy = parser->dialect;
        copy.cursors = memory_copy(copy.cursors, copy.n_cursors, sizeof *copy.cursors);
        transpose_chunk(&copy, &parser->pending, chunk);
        free(copy.cursors);
        return;
    }
    bool closed = false;
    Span head = head_of(parser);
    padded_add(&chunk->text, (Span){head.text, whole_records(parser, head, &closed)});
    chunk->last = closed || source_ended(parser->source);
}

/* Keys that were found past the head stay. Cursors would point into the old head. */
static bool restart(Parser *parser, Error *error) {
    Dialect known = parser->dialect;
    parser->dialect = (Dialect){0};
    parser->pending.length = parser->start = 0;
    bool started = start_reading(parser, error);
    if (known.form != FORM_JSON_COLUMNS) {
        Dialect fresh = parser->dialect;
        parser->dialect = known;
        known = fresh;
    }
    dialect_free(&known);
    return started;
}

bool parser_read_ahead(Parser *parser, ChunkVisitor *visit, void *context, Error *error) {
    if (!source_keep_after(parser->source, buffer_span(&parser->pending), error) ||
        !restart(parser, error))
        return false;
    Chunk chunk = {0};
    do
        parser_take_chunk(parser, &chunk);
    while (visit(context, &chunk) && !chunk.last);
    buffer_free(&chunk.text);
    return restart(parser, error);
}

bool parser_may_widen(const Parser *parser) {
    return parser->dialect.opener == '{' && !source_ended(parser->source) && !parser->widened;
}

static bool add_keys(void *dialect, const Chunk *chunk) {
    dialect_add_keys(dialect, buffer_span(&chunk->text));
    return true;
}

bool parser_widen(Parser *parser, Error *error) {
    parser->widened = true;
    return parser_read_ahead(parser, add_keys, &parser->dialect, error) &&
           check_width(parser, error);
}

/* ---- Records. */

void parser_start_records(const Parser *parser, Records *records, Span chunk) {
    records->chunk = chunk;
    records->at = chunk.text;
    records->rows = records->earlier = records->lines = 0;
    records->fault.at = NULL;
    records->decoded.length = 0;
    padded_room(&records->decoded, chunk.length);
    if (parser->dialect.form == FORM_CSV)
        csv_start(records, parser->dialect.csv);
    else
        records->lines = text_count_lines(chunk);
}

bool parser_next_records(const Parser *parser, Records *records) {
    records->earlier += records->rows;
    records->rows = 0;
    records->decoded.length = 0;
    if (records->fault.at)
        return false;
    if (parser->dialect.form == FORM_CSV)
        csv_split(records, parser->dialect.csv);
    else
        json_split(records, &parser->dialect, &parser->notation);
    return records->rows > 0;
}

bool parser_report(const Parser *parser, Position *position, const Fault *fault, Error *error) {
    const char *name = source_name(parser->source);
    const char *what = fault->error.message;
    if (!fault->at)
        return error_set(error, "%s%s", name, what);
    position->line += text_count_lines(span_between(position->at, fault->at));
    position->at = fault->at;
    size_t record = position->records + fault->record + 1;
    if (parser->dialect.form == FORM_JSON_COLUMNS)
        return error_set(error, "%s, row %zu%s", name, record, what);
    if (parser->dialect.form == FORM_JSON_ARRAY) /* which is often all on one line */
        return error_set(error, "%s, line %zu, record %zu%s", name, position->line, record, what);
    return error_set(error, "%s, line %zu%s", name, position->line, what);
}
