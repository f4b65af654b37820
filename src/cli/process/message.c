#include "cli/process/message.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/process/output.h"
#include "cli/process/progress.h"
#include "write/cell.h"

static bool silenced;

VPRINTF_LIKE(2) static void print(const char *opening, const char *format, va_list arguments) {
    char *text = memory_vformat(format, arguments);
    Buffer line = {0};
    buffer_add_text(&line, opening);
    cell_escape(&line, span_of(text));
    buffer_add_byte(&line, '\n');
    output_flush(); /* so that the two streams keep their order where they meet */
    progress_print_above(buffer_span(&line));
    buffer_free(&line);
    free(text);
}

void message_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print("emfit: ", format, arguments);
    va_end(arguments);
}

void message_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!silenced && output_is_read())
        print("emfit: warning: ", format, arguments);
    va_end(arguments);
}

ExitStatus message_failure(const Error *error) {
    message_error("%s", error->message);
    return error->usage ? EXIT_USAGE : EXIT_FAILED;
}

void message_silence_warnings(void) {
    silenced = true;
}
