#include "read/layout.h"

#include <stdlib.h>

#include "base/memory.h"
#include "read/text.h"

static void free_names(Layout *layout) {
    for (size_t column = 0; column < layout->width; column++)
        free(layout->names[column]);
    free(layout->names);
}

void layout_name_columns(Layout *layout, const Span *cells, size_t width) {
    free_names(layout);
    layout->width = width;
    layout->has_header = cells != NULL;
    layout->names = NEW(char *, width);
    for (size_t column = 0; column < width; column++)
        layout->names[column] =
            cells ? text_copy(text_trim(cells[column])) : memory_format("%zu", column + 1);
}

void layout_free(Layout *layout) {
    free_names(layout);
    names_free(&layout->keys);
    free(layout->cursors);
    *layout = (Layout){0};
}
