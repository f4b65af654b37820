#include "read/table/orientation.h"

#include <strings.h>

#include "base/text.h"
#include "read/table/json.h"
#include "read/table/role_names.h"

/* What an object's members show. */
typedef struct {
    size_t count, strings, numbers;
    bool numbered; /* each key begins with a digit, as row numbers and dates do */
    bool wanted;   /* some key is a column that is known by name */
    const char *first;
} KeySurvey;

static bool is_listed(Span name, const char *list) {
    for (Span item; text_next_item(&list, &item);)
        if (item.length == name.length && strncasecmp(item.text, name.text, name.length) == 0)
            return true;
    return false;
}

static bool is_wanted(Span name, const ReadOptions *options) {
    const Schema *schema = options->schema;
    bool wanted = is_listed(name, options->columns) || is_listed(name, options->by) ||
                  (schema && schema->n_columns > 0 && text_is(name, *schema->columns));
    for (Role role = 0; role < N_ROLES; role++)
        wanted |= is_listed(name, options->roles[role]) ||
                  (schema && is_listed(name, schema->roles[role]));
    return wanted;
}

/* A row may happen to be called Total, so it takes two usual names to show a record of counts. */
static KeySurvey survey_keys(const char *at, const char *end, const ReadOptions *options) {
    enum { MOST_NAMES = 1000 };
    KeySurvey survey = {.numbered = true};
    size_t usual = 0;
    for (Span key; at && (at = json_next_member(at, end, &key)) && at < end;
         at = json_skip_value(at, end)) {
        Span name = {key.text + 1, key.length - strlen("\"\"")};
        bool digit = text_is_digit(*name.text);
        survey.first = survey.first ? survey.first : at;
        survey.strings += *at == '"';
        survey.numbers += text_is_digit(*at) || *at == '-';
        survey.numbered &= digit;
        if (survey.count++ < MOST_NAMES && !digit) {
            survey.wanted |= is_wanted(name, options);
            usual += role_names_find(name) != N_ROLES;
        }
    }
    survey.wanted |= usual > 1;
    return survey;
}

/* One record is a data set only if it shares out trials, and otherwise only a row to score. */
bool orientation_is_series(Span object, const ReadOptions *options, const InputShape *shape) {
    KeySurvey keys = survey_keys(object.text, span_end(object), options);
    if (keys.wanted || (keys.strings > 0 && keys.numbers > 0) ||
        (options->schema && options->schema->n_columns > 1))
        return false;
    if (shape->sized)
        return shape->kind == INPUT_TRIALS && keys.count > 3;
    return keys.count > 1;
}

/* Failing other signs, the members are columns, as by default in pandas, if they are the fewer. */
Orientation orientation_of_frame(Span object, const ReadOptions *options) {
    KeySurvey outer = survey_keys(object.text, span_end(object), options);
    KeySurvey inner = survey_keys(outer.first, span_end(object), options);
    if (outer.wanted != inner.wanted)
        return outer.wanted ? MEMBERS_ARE_COLUMNS : MEMBERS_ARE_ROWS;
    if (inner.numbered)
        return MEMBERS_ARE_COLUMNS;
    if ((inner.strings > 0 && inner.numbers > 0) || (outer.numbered && outer.count >= inner.count))
        return MEMBERS_ARE_ROWS;
    return outer.count < inner.count ? MEMBERS_ARE_COLUMNS : MEMBERS_ARE_EITHER;
}
