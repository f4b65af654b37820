#include "read/lookalike.h"

#include <ctype.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

enum { LONGEST_CODE = 2 };

static void fold(Span text, Buffer *folded) {
    bool is_code =
        text.length <= LONGEST_CODE && strncasecmp(text.text, "no", text.length + 1) != 0;
    folded->length = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.text[i];
        if (strncmp(text.text + i, "\u00a0", 2) == 0)
            i++;
        else if (byte != ' ' && (byte != '.' || i + 1 < text.length))
            buffer_add_byte(folded, (char)(is_code ? byte : tolower((unsigned char)byte)));
    }
}

static char *describe(const Names *levels, const char *column) {
    Names seen = {0};
    Buffer folded = {0};
    char *message = NULL;
    for (size_t i = 0; i < levels->count && !message; i++) {
        fold((Span){levels->text[i], levels->length[i]}, &folded);
        size_t first = names_add(&seen, buffer_string(&folded), folded.length);
        if (first < i)
            message = memory_format("column \"%s\" has both \"%s\" and \"%s\", which count "
                                    "as different; if they are one, spell them alike",
                                    text_excerpt(span_of(column)).text,
                                    text_excerpt(span_of(levels->text[first])).text,
                                    text_excerpt(span_of(levels->text[i])).text);
    }
    buffer_free(&folded);
    names_free(&seen);
    return message;
}

char *lookalike_message(const Schema *schema) {
    char *message = describe(&schema->labels, schema->roles[ROLE_LABEL]);
    for (size_t i = 0; schema->levels && i < schema->n_columns && !message; i++)
        message = describe(&schema->levels[i], schema->columns[i]);
    return message;
}
