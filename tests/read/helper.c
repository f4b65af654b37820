#include "read/helper.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

const InputShape TRIALS = {INPUT_TRIALS, .whole = true, .support = SUPPORT_NONNEGATIVE,
                           .sized = true};
const InputShape COUNT = {INPUT_NUMBER, .whole = true, .support = SUPPORT_NONNEGATIVE,
                          .exposure = true};
const InputShape COUNTS = {INPUT_NUMBERS, .whole = true, .support = SUPPORT_NONNEGATIVE,
                           .sized = true};
const InputShape REALS = {.kind = INPUT_NUMBERS};
const InputShape ANSWERS = {.kind = INPUT_LEVELS};

bool helper_load(Span bytes, const ReadOptions *options, const InputShape *shape, Loaded *loaded,
                 Error *error) {
    command_write_bytes("in", bytes.text, bytes.length);
    Source *source = source_open(command_path("in"), error);
    ck_assert_ptr_nonnull(source);
    bool done = load_table(source, options, &(RowShape){1, {{*shape, NULL}}}, loaded, error);
    source_close(source);
    return done;
}

static void show_rows(FILE *out, const Schema *schema, const Dataset *data) {
    for (size_t row = 0; row < data->rows; row++) {
        fputs(row ? "," : "", out);
        for (size_t i = 0; i < data->width; i++) {
            double value = dataset_row(data, row)[i];
            if (schema->levels)
                fprintf(out, " %s", value < 0 ? "?" : schema->levels[i].text[(size_t)value]);
            else
                fprintf(out, " %.16g", value);
        }
        if (data->label && data->label[row] != LABEL_UNKNOWN)
            fprintf(out, " @%s", schema->labels.text[data->label[row]]);
        if (dataset_freq(data, row) != 1)
            fprintf(out, " x%.17g", dataset_freq(data, row));
    }
}

static void show_columns(FILE *out, const Schema *schema) {
    for (size_t i = 0; i < schema->n_columns; i++)
        fprintf(out, "%s ", schema->columns[i]);
    for (Role role = 0; role < N_ROLES; role++)
        if (schema->roles[role])
            fprintf(out, "%s=%s ", ROLE_NAMES[role], schema->roles[role]);
    if (schema->size > 0)
        fprintf(out, "size=%g ", schema->size);
}

static char *shown;

const char *helper_show_loaded(const Loaded *loaded) {
    size_t length = 0;
    free(shown);
    FILE *out = open_memstream(&shown, &length);
    show_columns(out, &loaded->schema);
    for (size_t g = 0; g < loaded->groups.keys.count; g++) {
        const LoadedGroup *group = &loaded->group[g];
        fputs(g ? " |" : "|", out);
        for (size_t column = 0; column < loaded->groups.n_columns; column++)
            fprintf(out, " [%s]", groups_text(&loaded->groups, g, column));
        show_rows(out, &loaded->schema, &group->data);
        if (group->rows_skipped)
            fprintf(out, " skipped %zu", group->rows_skipped);
        if (group->error) /* its place: from the line up to the column's colon */
            fprintf(out, " %.*s", (int)strcspn(strstr(group->error, "line"), ":"),
                    strstr(group->error, "line"));
    }
    fputs(loaded->unused_freq ? " (unused)" : "", out);
    fclose(out);
    return shown;
}

const char *helper_show(Span bytes, const ReadOptions *options, const InputShape *shape) {
    Loaded loaded;
    Error error;
    if (helper_load(bytes, options, shape, &loaded, &error)) {
        helper_show_loaded(&loaded);
        load_free(&loaded);
    } else {
        free(shown);
        shown = memory_format("! %s", error.message + strlen(command_path("in")));
    }
    return shown;
}

void helper_check_words(const char *message, const char *words) {
    char *list = memory_string(words);
    char *rest = list;
    for (const char *word; (word = strsep(&rest, "|"));)
        ASSERT_CONTAINS(message, word);
    free(list);
}

void helper_check(const ReadCase *test) {
    const char *got = helper_show(span_of(test->text), &test->options, test->shape);
    if (*test->outcome != '!') {
        ck_assert_msg(strcmp(got, test->outcome) == 0, "\n%.200s\n got %s\nwant %s", test->text,
                      got, test->outcome);
        return;
    }
    ck_assert_msg(*got == '!', "\n%.200s\nwas read as %s", test->text, got);
    helper_check_words(got, test->outcome + 1);
}
