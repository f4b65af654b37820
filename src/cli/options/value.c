#include "cli/options/value.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* NAN unless the text is one finite decimal number. Something that no number holds follows it. */
static double parse(Span text) {
    char *end = NULL;
    double number = strtod(text.text, &end);
    bool decimal = strspn(text.text, "0123456789+-.eE") >= text.length;
    return text.length > 0 && decimal && end == span_end(text) && isfinite(number) ? number + 0.0
                                                                                   : NAN;
}

bool value_number(OptionId id, Span text, double lowest, double highest, double *number,
                  Error *error) {
    const char *name = OPTION_TABLE[id].name;
    Excerpt typed = text_excerpt(text);
    *number = parse(text);
    if (isnan(*number))
        return error_usage(error, "--%s: '%s' is not a number", name, typed.text);
    if (*number < lowest)
        return error_usage(error, "--%s: %s is below %g", name, typed.text, lowest);
    if (*number > highest)
        return error_usage(error, "--%s: %s is above %g", name, typed.text, highest);
    return true;
}

bool value_fraction(OptionId id, Span text, double *number, Error *error) {
    const char *slash = memchr(text.text, '/', text.length);
    *number = slash ? parse(span_between(text.text, slash)) /
                          parse(span_between(slash + 1, span_end(text)))
                    : parse(text);
    return isfinite(*number) || error_usage(error, "--%s: '%s' is not a number",
                                            OPTION_TABLE[id].name, text_excerpt(text).text);
}

static bool parse_whole(Span text, uint64_t *number) {
    if (text.length > 0 && strspn(text.text, "0123456789") == text.length) {
        errno = 0;
        *number = strtoull(text.text, NULL, 10);
        return errno == 0;
    }
    double real = parse(text);
    bool whole = real >= 0 && real <= 0x1p53 && real == floor(real);
    *number = whole ? (uint64_t)real : 0;
    return whole;
}

bool value_whole(OptionId id, Span text, uint64_t lowest, uint64_t highest, uint64_t *number,
                 Error *error) {
    if (parse_whole(text, number) && *number >= lowest && *number <= highest)
        return true;
    return error_usage(error,
                       "--%s: '%s' is not a whole number from %" PRIu64 " to the limit of %" PRIu64,
                       OPTION_TABLE[id].name, text_excerpt(text).text, lowest, highest);
}

bool value_choice(OptionId id, Span text, size_t *index, Error *error) {
    Choices *choices = OPTION_TABLE[id].choices;
    for (*index = 0; choices(*index); ++*index)
        if (text_is(text, choices(*index)))
            return true;
    Buffer names = {0};
    option_list_choices(&names, choices);
    error_usage(error, "--%s: '%s' is not one of %s", OPTION_TABLE[id].name,
                text_excerpt(text).text, buffer_string(&names));
    buffer_free(&names);
    return false;
}
