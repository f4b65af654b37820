#include "read/table/records.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

/* A batch's cells and their values should stay in the nearest caches. */
enum { BATCH_CELLS = 4096, FEWEST_ROWS = 8 };

bool fault_set(Fault *fault, const char *at, size_t record, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->error.message, sizeof fault->error.message, format, arguments);
    va_end(arguments);
    fault->at = at;
    fault->record = record;
    return false;
}

Span records_empty_cell(void) {
    static const char NOTHING[PADDING];
    return (Span){NOTHING, 0};
}

Records records_new(size_t width) {
    size_t capacity = FEWEST_ROWS;
    while (capacity < BATCH_ROWS && 2 * capacity * width <= BATCH_CELLS)
        capacity *= 2;
    return (Records){.width = width,
                     .capacity = capacity,
                     .cells = memory_resize(NULL, capacity * width, sizeof(Span))};
}

void records_free(Records *records) {
    free(records->cells);
    free(records->marks);
    free(records->members.keys);
    free(records->members.values);
    buffer_free(&records->decoded);
}
