#include "base/utf8.h"

/* Refuses overlong forms, surrogates and what lies past Unicode's end. */
static uint32_t decode(const char *bytes, size_t length) {
    static const uint32_t LOWEST[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    uint32_t code = (unsigned char)bytes[0] & (0xFFU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!utf8_is_continuation(bytes[i]))
            return UTF8_INVALID;
        code = code << 6 | ((unsigned char)bytes[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < LOWEST[length] || code > 0x10FFFF || surrogate ? UTF8_INVALID : code;
}

uint32_t utf8_take(Span *text) {
    uint32_t code = (unsigned char)text->text[0];
    size_t length = code >= 0xF0 ? 4 : code >= 0xE0 ? 3 : code >= 0xC0 ? 2 : 1;
    if (code >= 0x80)
        code = length > 1 && length <= text->length ? decode(text->text, length) : UTF8_INVALID;
    *text = span_between(text->text + (code == UTF8_INVALID ? 1 : length), span_end(*text));
    return code;
}

bool utf8_is_valid(Span text) {
    while (text.length > 0)
        if (utf8_take(&text) == UTF8_INVALID)
            return false;
    return true;
}

size_t utf8_count(Span text) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !utf8_is_continuation(text.text[i]);
    return count;
}
