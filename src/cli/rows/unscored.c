#include "cli/rows/unscored.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cli/process/message.h"

static const struct {
    const char *code; /* of a warning, or NULL for an error */
    const char *why;
} CAUSES[N_CAUSES] = {
    [UNSCORED_SKIPPED] = {"rows-skipped", "a value is missing"},
    [UNSCORED_OUTSIDE] = {"outside-range", "the value is outside the range of --truncate"},
    [UNSCORED_UNSEEN] = {"unseen-level", "the model has not seen a level or label"},
    [UNSCORED_IMPOSSIBLE] = {"impossible-row", "the model makes the values impossible"},
    [UNSCORED_BAD] = {NULL, "a cell is bad"},
    [UNSCORED_NO_MODEL] = {NULL, "there is no model for the group"},
};

void unscored_add(Unscored *unscored, Cause cause, size_t rows, const char *first) {
    if (rows > 0 && first && unscored->rows[cause] == 0)
        unscored->first[cause] = memory_string(first);
    unscored->rows[cause] += rows;
}

void unscored_join(Unscored *unscored, Unscored *part) {
    for (Cause cause = 0; cause < N_CAUSES; cause++)
        unscored_add(unscored, cause, part->rows[cause], part->first[cause]);
    unscored_free(part);
}

void unscored_free(Unscored *unscored) {
    for (Cause cause = 0; cause < N_CAUSES; cause++)
        free(unscored->first[cause]);
    *unscored = (Unscored){0};
}

ExitStatus unscored_report(const Unscored *unscored, const Options *options) {
    ExitStatus status = EXIT_OK;
    for (Cause cause = 0; cause < N_CAUSES; cause++) {
        size_t rows = unscored->rows[cause];
        const char *first = unscored->first[cause];
        if (rows == 0 ||
            (options->arguments->command == COMMAND_FIT && cause != UNSCORED_IMPOSSIBLE))
            continue;
        char *text = memory_format("%zu row%s no component, because %s%s%s", rows,
                                   rows == 1 ? " has" : "s have", CAUSES[cause].why,
                                   first ? "; the first is " : "", first ? first : "");
        if (CAUSES[cause].code)
            message_warning("%s: %s", CAUSES[cause].code, text);
        else
            message_error("%s", text);
        free(text);
        status = status_worse(status, !CAUSES[cause].code ? EXIT_FAILED
                                      : options->strict   ? EXIT_DOUBTFUL
                                                          : EXIT_OK);
    }
    return status;
}
