#include "cli/options/rough_options.h"

#include <math.h>

#include "cli/options/value.h"

/* An empty end is left as it is. */
static bool read_end(Span text, double *end, Error *error) {
    text = text_trim(text);
    return text.length == 0 || value_number(OPTION_TRUNCATE, text, -INFINITY, INFINITY, end, error);
}

static bool read_range(const char *text, Bounds *seen, Error *error) {
    const char *colon = strchr(text, ':');
    *seen = (Bounds){-INFINITY, INFINITY};
    if (colon && !(read_end(span_between(text, colon), &seen->low, error) &&
                   read_end(span_of(colon + 1), &seen->high, error)))
        return false;
    return (seen->low < seen->high && (isfinite(seen->low) || isfinite(seen->high))) ||
           error_usage(error, "--truncate: '%s' is not a rising range such as 1:24, 8: or :500",
                       text_excerpt(span_of(text)).text);
}

bool rough_options_settle(Options *options, Error *error) {
    char *const *given = options->arguments->given;
    ReadOptions *read = &options->read;
    if (!given[OPTION_LOWER] != !given[OPTION_UPPER])
        return error_usage(error,
                           "--lower and --upper go together; leave a cell empty for an open end");
    if (given[OPTION_LOWER] && given[OPTION_EVENT])
        return error_usage(error,
                           "--event and --lower both say which values are exact; use one of them");
    read->censored = given[OPTION_CENSORED];
    if (read->schema) {
        read->truncated = read->schema->truncated;
        read->seen = read->schema->seen;
    }
    read->truncated |= given[OPTION_TRUNCATE] != NULL;
    if (read->truncated && (given[OPTION_UNIT] || (read->schema && read->schema->roles[ROLE_UNIT])))
        return error_usage(error, "--truncate does not go with --unit");
    return !given[OPTION_TRUNCATE] || read_range(given[OPTION_TRUNCATE], &read->seen, error);
}
