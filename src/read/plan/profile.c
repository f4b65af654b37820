#include "read/plan/profile.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/decimal.h"

enum { ENOUGH_ROWS = 1024, MOST_TEXTS = 64 };

static void note_text(ColumnProfile *column, Span text) {
    size_t known = names_find(&column->texts, text.text, text.length);
    if (known != NAMES_ABSENT)
        column->recurring |= (uint64_t)1 << known;
    else if (column->texts.count < MOST_TEXTS)
        names_add(&column->texts, text.text, text.length);
}

bool profile_recurs(const ColumnProfile *column, Span text) {
    size_t known = names_find(&column->texts, text.text, text.length);
    return known != NAMES_ABSENT && column->recurring >> known & 1;
}

static void note_cell(ColumnProfile *column, Span cell, const Notation *notation) {
    double value = 0;
    cell = text_trim(cell);
    TokenKind kind = token_kind(cell, notation);
    column->kinds[kind]++;
    column->empties += cell.length == 0;
    column->first = column->first ? column->first : text_copy(cell);
    column->sequences |= kind == KIND_TOSSES && cell.length > 2;
    if (kind == KIND_TEXT || kind == KIND_TOSSES)
        note_text(column, cell);
    if (kind != KIND_NUMBER)
        return;
    column->bounds += token_take_inequality(&cell).side != 0;
    bool pointed = decimal_parse(cell, '.', &value);
    bool plain = pointed || decimal_parse(cell, ',', &value);
    if (plain)
        progression_add(&column->numbers, value);
    if (token_thousands_mark(cell))
        return;
    if (text_has(cell, '.'))
        column->points += pointed;
    else if (text_has(cell, ','))
        column->commas += plain;
    else
        column->integers++;
}

/* Past the first rows, only columns that are still empty are worth a look. Tells if any is. */
static bool note_batch(Profile *profile, const Records *records, const Notation *notation) {
    bool empty = false;
    for (size_t c = 0; c < records->width; c++) {
        ColumnProfile *column = &profile->columns[c];
        if (profile->rows >= ENOUGH_ROWS && column->kind != KIND_MISSING && !profile->has_signs)
            continue;
        for (size_t row = 0; row < records->rows; row++)
            note_cell(column, records_row(records, row)[c], notation);
        /* One word among numbers stands for a missing value, however often it comes. */
        column->kind = column->kinds[KIND_NUMBER] > 0 && column->texts.count <= 1
                           ? KIND_NUMBER
                           : token_prevailing_kind(column->kinds);
        empty |= column->kind == KIND_MISSING;
    }
    profile->rows += records->rows;
    return empty || profile->has_signs;
}

Profile profile_new(const Parser *parser) {
    Profile profile = {.width = parser->dialect.width,
                       .columns = NEW(ColumnProfile, parser->dialect.width)};
    Chunk head = {0};
    parser_peek(parser, &head);
    profile.has_signs =
        text_has(buffer_span(&head.text), '<') || text_has(buffer_span(&head.text), '>');
    Records records = records_new(parser->dialect.width);
    parser_start_records(parser, &records, buffer_span(&head.text));
    bool curious = true;
    while (curious && parser_next_records(parser, &records))
        curious = note_batch(&profile, &records, &parser->notation) || profile.rows < ENOUGH_ROWS;
    profile.complete = curious && head.last;
    profile.broken = records.fault.at != NULL;
    if (profile.broken)
        parser_report(parser, &(Position){head.text.bytes, parser->first_line, 0}, &records.fault,
                      &profile.breakage);
    records_free(&records);
    buffer_free(&head.text);
    return profile;
}

void profile_free(Profile *profile) {
    for (size_t column = 0; column < profile->width; column++) {
        free(profile->columns[column].first);
        names_free(&profile->columns[column].texts);
    }
    free(profile->columns);
    *profile = (Profile){0};
}

/* 3.000 is three or three thousand. Numbers such as 0.5 elsewhere can show which; a writer that
 * pads every number to three decimals shows it too, by leaving no plain integers. Semicolons come
 * from locales with decimal commas, so there the point is the suspect. */
static void weigh_marks(const ColumnProfile *all, bool semicolons, Notation *notation) {
    if (all->commas > all->points) {
        notation->marks = notation->doubtful_in_counts = ",";
    } else if (all->points > 0) {
        notation->doubtful_in_counts = semicolons ? "." : "";
    } else if (semicolons) {
        notation->marks = notation->doubtful_in_counts = ".,";
        notation->doubtful_in_reals = all->integers > 0 ? "." : "";
    } else {
        notation->marks = ".,";
        notation->doubtful_in_counts = all->integers > 0 ? ".," : ",";
        notation->doubtful_in_reals = ",";
    }
}

Notation profile_choose_notation(const Profile *profile, const bool *numeric,
                                 const Parser *parser) {
    const Dialect *dialect = &parser->dialect;
    Notation notation = parser->notation;
    if (parser->options->decimal == ',') /* JSON's own numbers have points all the same */
        notation.marks = dialect->form == FORM_CSV ? "," : ".,";
    if (parser->options->decimal || dialect->form != FORM_CSV || dialect->csv.delimiter == ',')
        return notation;
    ColumnProfile all = {0};
    for (size_t column = 0; column < dialect->width; column++) {
        if (!numeric[column])
            continue;
        all.integers += profile->columns[column].integers;
        all.points += profile->columns[column].points;
        all.commas += profile->columns[column].commas;
    }
    weigh_marks(&all, dialect->csv.delimiter == ';', &notation);
    return notation;
}
