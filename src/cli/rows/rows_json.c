#include "cli/rows/rows_json.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cli/process/output.h"

typedef struct {
    Buffer waiting;
    size_t rows;
} GroupText;

typedef struct {
    size_t n_groups;
    GroupText *groups;
    bool printed; /* some of the first group is out */
} Gatherer;

static Span take_line(Span *lines) {
    Span line = span_between(lines->text, memchr(lines->text, '\n', lines->length));
    *lines = span_between(span_end(line) + 1, span_end(*lines));
    return line;
}

static void gather(void *context, const RowsShape *shape, Span lines, const size_t *groups) {
    Gatherer *gatherer = context;
    (void)shape;
    for (; lines.length > 0; groups++) {
        Span line = take_line(&lines);
        if (*groups >= gatherer->n_groups)
            continue;
        GroupText *group = &gatherer->groups[*groups];
        buffer_repeat(&group->waiting, ',', group->rows++ > 0);
        buffer_add(&group->waiting, line);
    }
    output_write(buffer_span(&gatherer->groups[0].waiting));
    gatherer->groups[0].waiting.length = 0;
    gatherer->printed = true;
}

static bool print_file(const Options *options, const ScoredFile *file, Span *fits,
                       Unscored *unscored) {
    Gatherer gatherer = {.n_groups = file->n_groups, .groups = NEW(GroupText, file->n_groups)};
    for (GroupText *group = gatherer.groups; group < gatherer.groups + file->n_groups; group++) {
        Span object = take_line(fits);
        buffer_add(&group->waiting, (Span){object.text, object.length - strlen("}")});
        buffer_add_text(&group->waiting, ",\"rows\":[");
    }
    RowsColumns columns = {0};
    scoring_widen(&columns, options, file, false);
    bool whole = !file->input || scoring_run(options, file, &columns, unscored, gather, &gatherer);
    /* An object that lacks some of its rows is left unclosed, so that it cannot pass for whole. */
    output_write(span_of(!whole && gatherer.printed ? "\n" : ""));
    for (GroupText *group = gatherer.groups; group < gatherer.groups + file->n_groups; group++) {
        buffer_add_text(&group->waiting, "]}\n");
        if (whole)
            output_write(buffer_span(&group->waiting));
        buffer_free(&group->waiting);
    }
    scoring_columns_free(&columns);
    free(gatherer.groups);
    return whole;
}

ExitStatus rows_json_print(const Options *options, const ScoredFile *files, size_t count,
                           Span fits) {
    Unscored unscored = {0};
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < count && output_ok(); i++)
        if (!print_file(options, &files[i], &fits, &unscored))
            status = EXIT_FAILED;
    status = status_worse(status, unscored_report(&unscored, options));
    unscored_free(&unscored);
    return status;
}
