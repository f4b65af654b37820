#include "read/plan/columns.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/words.h"

static const char EXCLUDE[] = "exclude";

void columns_append(ColumnList *list, size_t column) {
    if ((list->count & (list->count - 1)) == 0)
        list->at = memory_resize(list->at, 2 * list->count, sizeof *list->at);
    list->at[list->count++] = column;
}

static char *fold(Span name) {
    char *folded = text_copy(name);
    for (char *at = folded; *at; at++)
        *at = text_lower(*at);
    return folded;
}

static void index_add(ColumnIndex *index, const char *name, size_t column) {
    size_t known = index->spellings.count;
    size_t spelling = names_add(&index->spellings, name, strlen(name));
    index->column[spelling] = spelling == known ? column : NO_COLUMN;
}

static size_t index_find(const ColumnIndex *index, Span name, bool *shared) {
    size_t spelling = names_find(&index->spellings, name.text, name.length);
    *shared = spelling != NAMES_ABSENT && index->column[spelling] == NO_COLUMN;
    return spelling == NAMES_ABSENT ? NO_COLUMN : index->column[spelling];
}

/* A saved model must find each column again by its name. */
static char *name_uniquely(ColumnIndex *index, const char *name, size_t column) {
    bool shared = false;
    if (*name && index_find(index, span_of(name), &shared) == column)
        return memory_string(name);
    Buffer number = {0};
    buffer_format(&number, "%zu", column + 1);
    while (names_find(&index->spellings, number.bytes, number.length) != NAMES_ABSENT)
        buffer_add_byte(&number, '_');
    index_add(index, buffer_string(&number), column);
    return number.bytes;
}

Columns columns_new(const Parser *parser) {
    size_t width = parser->dialect.width;
    Columns columns = {.parser = parser,
                       .width = width,
                       .profile = profile_new(parser),
                       .exact.column = NEW(size_t, 2 * width),
                       .folded.column = NEW(size_t, width),
                       .names = NEW(char *, width),
                       .taken_by = NEW(const char *, width)};
    for (size_t column = 0; column < width; column++) {
        char *folded = fold(span_of(parser->dialect.names[column]));
        index_add(&columns.exact, parser->dialect.names[column], column);
        index_add(&columns.folded, folded, column);
        size_t commas = 0;
        for (const char *at = folded; *at; at++)
            commas += *at == ',';
        columns.most_commas = commas > columns.most_commas ? commas : columns.most_commas;
        free(folded);
    }
    for (size_t column = 0; column < width; column++)
        columns.names[column] =
            name_uniquely(&columns.exact, parser->dialect.names[column], column);
    return columns;
}

void columns_free(Columns *columns) {
    for (size_t column = 0; column < columns->width; column++)
        free(columns->names[column]);
    free(columns->names);
    free(columns->taken_by);
    names_free(&columns->exact.spellings);
    names_free(&columns->folded.spellings);
    free(columns->exact.column);
    free(columns->folded.column);
    profile_free(&columns->profile);
    *columns = (Columns){0};
}

bool columns_fail(const Columns *columns, Error *error, const char *format, ...) {
    char message[ERROR_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return error_set(error, "%s: %s", source_name(columns->parser->source), message);
}

ColumnNames columns_describe(const Columns *columns, const ColumnList *list) {
    ColumnNames names = {"none"};
    size_t count = list ? list->count : columns->width;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        char *end = names.text + length;
        size_t room = sizeof names.text - length;
        if (room < sizeof(Excerpt) + sizeof ", " + sizeof " and 100000 more") {
            snprintf(end, room, " and %zu more", count - i);
            break;
        }
        size_t column = list ? list->at[i] : i;
        const char *first = columns->profile.columns[column].first;
        Excerpt name = text_excerpt(span_of(columns->names[column]));
        if (first && !columns->parser->dialect.has_header) /* a number alone says little */
            snprintf(name.text, sizeof name.text, "%zu (\"%.20s\")", column + 1, first);
        length += (size_t)snprintf(end, room, "%s%s", i ? ", " : "", name.text);
    }
    return names;
}

bool columns_doubt(const Columns *columns, ColumnList *doubted, const char *question,
                   Error *error) {
    Buffer list = {0};
    for (size_t i = 0; i < doubted->count; i++)
        buffer_add_item(&list, ",", columns->names[doubted->at[i]]);
    bool none = doubted->count == 0 ||
                columns_fail(columns, error, "%s '%s'", question, buffer_string(&list));
    buffer_free(&list);
    free(doubted->at);
    return none;
}

static size_t by_name(const Columns *columns, Span name, bool *shared) {
    size_t column = index_find(&columns->exact, name, shared);
    if (column != NO_COLUMN)
        return column;
    char *folded = fold(name);
    column = index_find(&columns->folded, span_of(folded), shared);
    free(folded);
    return column;
}

static size_t by_number(const Columns *columns, Span text) {
    size_t number = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!text_is_digit(text.text[i]) || number > columns->width)
            return NO_COLUMN;
        number = 10 * number + (size_t)(text.text[i] - '0');
    }
    return number >= 1 && number <= columns->width ? number - 1 : NO_COLUMN;
}

size_t columns_named(const Columns *columns, Span name) {
    bool shared = false;
    return by_name(columns, text_unguarded(text_trim(name)), &shared);
}

bool columns_find_saved(const Columns *columns, const char *name, const char *option,
                        size_t *column, Error *error) {
    *column = columns_named(columns, span_of(name));
    return *column != NO_COLUMN ||
           columns_fail(
               columns, error,
               "the model's column \"%s\" is not among %s; if it has another name here, give --%s",
               text_excerpt(span_of(name)).text, columns_describe(columns, NULL).text, option);
}

static size_t by_name_or_number(const Columns *columns, Span col, bool *shared) {
    col = text_unguarded(text_trim(col));
    size_t column = col.length > 0 ? by_name(columns, col, shared) : NO_COLUMN;
    return column != NO_COLUMN ? column : by_number(columns, col);
}

static const char *hint_at_absence(const Columns *columns, const char *option, Span col) {
    if (strcmp(option, ROLE_NAMES[ROLE_TRIALS]) == 0 && col.length > 0 && text_is_digit(*col.text))
        return "; to give every row that many trials, use --size";
    return columns->parser->dialect.has_header ? "" : ", as there is no header";
}

bool columns_find(const Columns *columns, const char *option, Span col, size_t *column,
                  Error *error) {
    bool shared = false;
    *column = by_name_or_number(columns, col, &shared);
    if (*column != NO_COLUMN)
        return true;
    if (shared)
        return columns_fail(columns, error,
                            "--%s: several columns are called \"%s\"; give a number", option,
                            text_excerpt(col).text);
    return columns_fail(columns, error, "--%s: there is no column \"%s\"; the columns are %s%s",
                        option, text_excerpt(col).text, columns_describe(columns, NULL).text,
                        hint_at_absence(columns, option, col));
}

/* Either end may be a number or a name, and a name may hold hyphens of its own. */
static bool find_range(const Columns *columns, Span item, size_t *first, size_t *last) {
    bool shared = false;
    *first = *last = by_name_or_number(columns, item, &shared);
    for (const char *at = item.text; at < span_end(item); at++) {
        if (*first != NO_COLUMN && *last != NO_COLUMN)
            break;
        if (*at != '-')
            continue;
        *first = by_name_or_number(columns, span_between(item.text, at), &shared);
        *last = by_name_or_number(columns, span_between(at + 1, span_end(item)), &shared);
    }
    return *first != NO_COLUMN && *last != NO_COLUMN;
}

/* Takes the next item off a list. That is the longest run of items that is one column's name. */
static bool next_item(const Columns *columns, const char **items, Span *item) {
    const char *start = *items;
    if (!text_next_item(items, item))
        return false;
    const char *rest = *items;
    Span part;
    for (size_t commas = 0; commas < columns->most_commas && text_next_item(&rest, &part);
         commas++) {
        Span run = span_between(start, span_end(part));
        if (columns_named(columns, run) != NO_COLUMN) {
            *item = run;
            *items = rest;
        }
    }
    return true;
}

bool columns_find_list(const Columns *columns, const char *option, const char *items,
                       ColumnList *list, Error *error) {
    for (Span item; next_item(columns, &items, &item);) {
        size_t first = 0;
        size_t last = 0;
        if (!find_range(columns, item, &first, &last))
            return columns_find(columns, option, item, &first, error);
        if (last < first)
            return columns_fail(columns, error, "--%s: the range %s runs backwards", option,
                                text_excerpt(item).text);
        for (size_t column = first; column <= last; column++)
            columns_append(list, column);
    }
    return true;
}

bool columns_take(Columns *columns, size_t column, const char *option, Error *error) {
    if (columns->taken_by[column])
        return columns_fail(columns, error, "column \"%s\" is used twice, for --%s and for --%s",
                            text_excerpt(span_of(columns->names[column])).text,
                            columns->taken_by[column], option);
    columns->taken_by[column] = option;
    return true;
}

bool columns_exclude(Columns *columns, const char *items, Error *error) {
    ColumnList excluded = {0};
    bool found = columns_find_list(columns, EXCLUDE, items, &excluded, error);
    for (size_t i = 0; i < excluded.count; i++)
        if (!columns->taken_by[excluded.at[i]])
            columns->taken_by[excluded.at[i]] = EXCLUDE;
    free(excluded.at);
    return found;
}

bool columns_is_excluded(const Columns *columns, size_t column) {
    return columns->taken_by[column] == EXCLUDE;
}

bool columns_take_list(Columns *columns, ColumnList *list, const char *option, Error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!columns_is_excluded(columns, list->at[i]))
            list->at[kept++] = list->at[i];
    list->count = kept;
    for (size_t i = 0; i < kept; i++)
        if (!columns_take(columns, list->at[i], option, error))
            return false;
    return true;
}

bool columns_is_called(const Columns *columns, size_t column, const char *names) {
    return text_is_any(span_of(columns->parser->dialect.names[column]), names);
}

bool columns_is_identifier(const Columns *columns, size_t column) {
    const Progression *numbers = &columns->profile.columns[column].numbers;
    return numbers->count > 0 && numbers->fractions == 0 &&
           words_name_identifier(span_of(columns->parser->dialect.names[column]));
}

bool columns_is_free(const Columns *columns, size_t column) {
    const char *name = columns->parser->dialect.names[column];
    bool unnamed = !*name || strcmp(name, "Unnamed: 0") == 0 || strcmp(name, "#") == 0;
    return !columns->taken_by[column] && !(column == 0 && unnamed && columns->width > 1) &&
           !columns_is_called(columns, column, "id index source") &&
           !(progression_is_monotone(&columns->profile.columns[column].numbers) &&
             columns_is_identifier(columns, column));
}

ColumnList columns_of_kind(const Columns *columns, unsigned kinds) {
    ColumnList list = {0};
    for (size_t column = 0; column < columns->width; column++)
        if (columns_is_free(columns, column) && kinds >> columns->profile.columns[column].kind & 1)
            columns_append(&list, column);
    return list;
}
