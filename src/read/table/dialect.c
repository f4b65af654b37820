#include "read/table/dialect.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

static void free_names(Dialect *dialect) {
    for (size_t column = 0; column < dialect->width; column++)
        free(dialect->names[column]);
    free(dialect->names);
}

/* A name is a C string, so it ends at a stray NUL. */
static char *name_of(Span cell) {
    return text_copy(text_unguarded(text_trim((Span){cell.text, strnlen(cell.text, cell.length)})));
}

void dialect_name_columns(Dialect *dialect, const Span *cells, size_t width) {
    free_names(dialect);
    dialect->width = width;
    dialect->has_header = cells != NULL;
    dialect->names = NEW(char *, width);
    for (size_t column = 0; column < width; column++)
        dialect->names[column] = cells ? name_of(cells[column]) : memory_format("%zu", column + 1);
}

void dialect_free(Dialect *dialect) {
    free_names(dialect);
    names_free(&dialect->keys);
    free(dialect->cursors);
    *dialect = (Dialect){0};
}
