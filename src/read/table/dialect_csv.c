/* Reads the head of a text table with each delimiter in turn, and keeps the most regular. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/limits.h"
#include "read/table/dialect.h"
#include "read/table/head_checks.h"
#include "read/table/role_names.h"

/* The head as one delimiter splits it. */
typedef struct {
    char delimiter;
    Quotes quotes;
    Preview preview;
    Preview comment;      /* the last comment above the first row, if any */
    const char *unparsed; /* where the preview stops */
    bool too_wide;
    Buffer decoded;
    Header header;
} Reading;

static void reading_free(Reading *reading) {
    if (!reading)
        return;
    preview_clear(&reading->preview);
    preview_clear(&reading->comment);
    buffer_free(&reading->decoded);
    free(reading);
}

static size_t count_numbers(const Span *cells, size_t count, const Notation *notation) {
    size_t numbers = 0;
    for (size_t column = 0; column < count; column++)
        numbers += token_kind(cells[column], notation) == KIND_NUMBER;
    return numbers;
}

/* A row such as "#7,5,5" or "#N/A,5" is data, whereas "# 7 coins" is a comment. */
static bool is_hashed_data(const Reading *reading, CsvRecord record, const Span *cells) {
    if (record.open_quote || record.count > MAX_COLUMNS)
        return false;
    if (token_is_spreadsheet_error(text_trim(*cells)) && cells->text[1] != '#' &&
        !text_has(*cells, ' '))
        return true;
    if (cells->length < 2 || text_among(cells->text[1], " #"))
        return false;
    size_t numbers = count_numbers(cells + 1, record.count - 1, reading->preview.notation);
    return numbers > 0 && (reading->delimiter != CSV_SPACES || numbers == record.count - 1);
}

static void add_row(Reading *reading, const char *start, CsvRecord record, const Span *cells) {
    Preview *preview = &reading->preview;
    bool all_hashed = preview->rows > 0 && *start != '#';
    for (size_t row = 0; row < preview->rows && all_hashed; row++)
        all_hashed = *preview->row[row].start == '#';
    if (all_hashed && count_numbers(cells, record.count, preview->notation) == 0)
        preview_clear(preview); /* they stand above a header, so they were comments after all */
    preview_add(preview, start, record, cells);
}

static void take_preview(Reading *reading, Span head) {
    size_t capacity = head.length < MAX_COLUMNS ? head.length : MAX_COLUMNS;
    Span *cells = memory_resize(NULL, capacity, sizeof *cells);
    const char *at = head.text;
    const char *lead = at;
    while (at < span_end(head) && !preview_is_full(&reading->preview)) {
        bool hashed = *at == '#';
        const char *end = hashed ? text_next_line(at, span_end(head)) : span_end(head);
        CsvCursor cursor = {
            at, end, {reading->delimiter, reading->quotes, false}, &reading->decoded};
        CsvRecord record = csv_read_record(&cursor, cells, capacity);
        bool sound = !record.open_quote && record.count <= capacity;
        if (hashed && !is_hashed_data(reading, record, cells)) {
            if (sound && reading->preview.rows == 0) {
                preview_clear(&reading->comment);
                preview_add(&reading->comment, at, record, cells);
            }
        } else if (!sound) {
            reading->too_wide = record.count > capacity;
            break;
        } else if (!record.blank) {
            add_row(reading, at, record, cells);
            reading->preview.row[reading->preview.rows - 1].lead = lead;
        }
        at = hashed ? end : cursor.at;
        lead = record.blank ? lead : at;
    }
    reading->unparsed = at;
    free(cells);
}

static Reading *reading_new(Span head, char delimiter, const ReadOptions *options,
                            const Notation *notation) {
    Reading *reading = NEW(Reading, 1);
    reading->delimiter = delimiter;
    reading->quotes = options->quotes;
    reading->preview.header_rows = options->header_rows;
    reading->preview.notation = reading->comment.notation = notation;
    padded_room(&reading->decoded, head.length);
    take_preview(reading, head);
    if (reading->preview.rows > 0)
        reading->header = header_find(&reading->preview, delimiter, options);
    if (delimiter == options->decimal && reading->header.rows == 0)
        reading->header.grade = GRADE_NONE;
    if (reading->too_wide && reading->preview.rows == 0)
        reading->header.grade = GRADE_STRAINED;
    return reading;
}

/* Spaces occur in every kind of table, so they separate only where nothing else does. */
static Reading *best_reading(Span head, const ReadOptions *options, const Notation *notation) {
    Reading *best = NULL;
    for (const char *delimiter = "\t;, "; *delimiter; delimiter++) {
        Grade to_beat = best ? best->header.grade : GRADE_NONE;
        if (to_beat >= (*delimiter == CSV_SPACES ? GRADE_RAGGED : GRADE_REGULAR))
            break;
        if (!text_has(head, *delimiter) && !(*delimiter == CSV_SPACES && text_has(head, '\t')))
            continue;
        Reading *reading = reading_new(head, *delimiter, options, notation);
        if (reading->header.grade > to_beat) {
            reading_free(best);
            best = reading;
        } else {
            reading_free(reading);
        }
    }
    return best ? best : reading_new(head, CSV_ONE_COLUMN, options, notation);
}

/* Takes Excel's "sep=;" line off the head. Returns the delimiter that it names, or 0. */
static char take_separator_line(Span *head) {
    const char *next = text_next_line(head->text, span_end(*head));
    const char *word = head->text + (*head->text == '"');
    size_t length = strlen("sep=");
    if (word + length >= next || !text_is((Span){word, length}, "sep=") ||
        text_is_line_end(word[length]) || word[length] == '"')
        return 0;
    char delimiter = word[length];
    for (const char *at = word + length + 1; at < next; at++)
        if (*at != delimiter && !text_among(*at, "\",; \t\r\n"))
            return 0;
    *head = span_between(next, span_end(*head));
    return delimiter;
}

/* A word and then only name=value, as in `track type=bedGraph name="a b"`. */
static bool is_settings(Span line) {
    size_t words = 0;
    size_t settings = 0;
    bool quoted = false;
    for (const char *at = line.text; at < span_end(line); at++) {
        quoted ^= *at == '"';
        if (quoted)
            continue;
        words += *at != ' ' && at > line.text && at[-1] == ' ';
        if (*at == '=' && words > 0)
            settings += settings < words;
        if (settings == 0 && text_among(*at, "\t,;"))
            return false;
    }
    return words > 0 && settings == words && !text_has(line, '\t');
}

/* A line of settings above a row with numbers is neither a header nor a title, however many words
 * it has. Nor are the sentences above it. */
static void take_settings(Span *head, const Notation *notation) {
    enum { MOST_LINES = 16, MOST_CELLS = 8 };
    CsvCursor cursor = {head->text, span_end(*head), {CSV_SPACES, QUOTES_NO, false}, NULL};
    const char *below = NULL;
    for (size_t lines = 0; lines < MOST_LINES && cursor.at < cursor.end; lines++) {
        Span cells[MOST_CELLS];
        const char *start = cursor.at;
        CsvRecord record = csv_read_record(&cursor, cells, MOST_CELLS);
        Span line = text_trim(span_between(start, cursor.at));
        if (*start == '#' || record.blank)
            continue;
        if (is_settings(line)) {
            below = cursor.at;
        } else if (text_has(line, '\t') ||
                   count_numbers(cells, record.count < MOST_CELLS ? record.count : MOST_CELLS,
                                 notation) > 0) {
            if (below && record.count > 1)
                *head = span_between(below, cursor.end);
            return;
        } else if (below || text_has(line, ',') || text_has(line, ';')) {
            return;
        }
    }
}

/* numpy and many genomics tools write the header as a comment. Since any sentence splits at its
 * spaces, one that does so must name a role. */
static bool name_from_comment(Reading *reading, Dialect *dialect) {
    if (reading->comment.rows == 0)
        return false;
    Span *cells = reading->comment.row->cells;
    size_t count = reading->comment.row->record.count;
    if (reading->delimiter == CSV_SPACES && cells->length == 1) {
        cells++;
        count--;
    } else if (cells->length > 1) {
        *cells = span_between(cells->text + 1, span_end(*cells));
    }
    if (count != reading->header.width)
        return false;
    bool role = false;
    bool words = count > 1 && reading->delimiter != CSV_SPACES;
    for (size_t column = 0; column < count; column++) {
        Span name = text_trim(cells[column]);
        if (token_kind(name, reading->preview.notation) == KIND_NUMBER)
            return false;
        role |= role_names_find(name) != N_ROLES;
        words &= name.length > 0 && !text_has(name, ' ');
    }
    if (role || words)
        dialect_name_columns(dialect, cells, count);
    return role || words;
}

/* Returns the first row of data. */
static size_t name_columns(Reading *reading, const ReadOptions *options, Dialect *dialect) {
    const Header *header = &reading->header;
    const PreviewRow *row = &reading->preview.row[header->row];
    size_t first = header->row + header->rows;
    bool doubtful = header->rows > 0 && header->row == 0 && header->look == LOOKS_LIKE_EITHER;
    if ((header->rows == 0 || doubtful) && !options->no_header &&
        name_from_comment(reading, dialect)) {
        first = 0;
    } else if (header->rows > 0) {
        Span *cells = NEW(Span, header->width);
        *cells = records_empty_cell();
        memcpy(cells + header->row_names, row->cells,
               (header->width - header->row_names) * sizeof *cells);
        dialect_name_columns(dialect, cells, header->width);
        free(cells);
    } else {
        dialect_name_columns(dialect, NULL, header->width);
    }
    return first;
}

static bool refuse(const Reading *reading, Span head, Fault *fault) {
    if (reading->too_wide)
        return fault_set(fault, reading->unparsed, 0, ": the row is past the limit of %d columns",
                         MAX_COLUMNS);
    if (reading->unparsed < span_end(head))
        return fault_set(fault, reading->unparsed, 0,
                         ": a quote opens here and is not closed; if quotes are ordinary text, "
                         "give --quotes no");
    return fault_set(fault, NULL, 0, ": there is no data; the file is empty");
}

static bool has_tick_boxes(const ReadOptions *options) {
    const Schema *schema = options->schema;
    for (size_t i = 0; schema && schema->levels && i < schema->n_columns; i++)
        if (has_unticked(&schema->levels[i]))
            return true;
    return options->tick_boxes;
}

bool dialect_of_csv(Span head, const ReadOptions *options, const Notation *notation,
                    Dialect *dialect, Fault *fault) {
    char delimiter = take_separator_line(&head);
    take_settings(&head, notation);
    if (options->delimiter)
        delimiter = options->delimiter;
    Reading *reading = delimiter ? reading_new(head, delimiter, options, notation)
                                 : best_reading(head, options, notation);
    bool found = reading->preview.rows > 0 || refuse(reading, head, fault);
    if (found) {
        const Preview *preview = &reading->preview;
        size_t first = name_columns(reading, options, dialect);
        dialect->csv = (CsvSyntax){reading->delimiter, options->quotes, has_tick_boxes(options)};
        dialect->data = first < preview->rows ? preview->row[first].lead : reading->unparsed;
        found = head_checks_pass(preview, first, dialect->has_header, reading->delimiter, options,
                                 fault);
    }
    reading_free(reading);
    return found;
}
