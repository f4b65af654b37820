#include "read/plan/pairing.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/table/role_names.h"

static RoleName name_of(const Columns *columns, size_t column) {
    return role_names_parse(span_of(columns->parser->dialect.names[column]));
}

static void take_n_as_sample(RoleName *name) {
    size_t length = strlen(name->sample);
    if (name->n && length + strlen(" n ") < sizeof name->sample)
        memcpy(name->sample + (length ? length - 1 : 0), " n ", sizeof " n ");
    name->n = false;
}

/* alt_freq is no count, so it makes no sample. */
static bool is_count(const Columns *columns, const RoleName *names, size_t column) {
    const ColumnProfile *profile = &columns->profile.columns[column];
    return names[column].role != N_ROLES && profile->kind == KIND_NUMBER &&
           (!*names[column].sample || profile->numbers.fractions == 0);
}

/* n_ names a sample where another prefix has the same role, or the given column has one. */
static bool n_is_sample(const Columns *columns, const RoleName *names, size_t given) {
    unsigned roles[2] = {0};
    for (size_t column = 0; column < columns->width; column++)
        if (is_count(columns, names, column))
            roles[names[column].n] |= 1U << names[column].role;
    if (roles[0] & roles[1] || given == NO_COLUMN)
        return roles[0] & roles[1];
    const char *sample = names[given].sample;
    bool initial = strlen(sample) > strlen(" t ") && sample[2] == ' ' && sample[1] != 'n';
    return names[given].role == N_ROLES ? initial : *sample && !names[given].n;
}

/* Whether each word of `part` is one of `whole`. */
static bool has_words(const char *whole, const char *part) {
    for (const char *end; *part && (end = strchr(part + 1, ' ')); part = end)
        if (!memmem(whole, strlen(whole), part, (size_t)(end + 1 - part)))
            return false;
    return true;
}

/* The sample that shares the most words with the given column. One with no prefix lends its trials
 * unless they go with a column of its own that has the given one's role. */
static const char *sample_of_given(const Columns *columns, const RoleName *names, size_t given) {
    const char *own = names[given].sample;
    const char *best = "";
    bool rival = false;
    for (size_t column = 0; column < columns->width; column++) {
        const char *sample = names[column].sample;
        if (!is_count(columns, names, column) || !columns_is_free(columns, column))
            continue;
        if (strlen(sample) > strlen(best) && has_words(own, sample))
            best = sample;
        rival |= !*sample && names[column].role == names[given].role;
    }
    return !*best && rival ? own : best;
}

static bool only_pair(const ColumnPlan *plan, const RoleName *names, const char **sample,
                      Error *error) {
    const Columns *columns = &plan->columns;
    Names samples = {0};
    unsigned *roles = NEW(unsigned, columns->width + 1);
    size_t *lead = NEW(size_t, columns->width + 1); /* each sample's successes, or else failures */
    roles[names_add(&samples, "", 0)] = plan->size > 0 ? 1U << ROLE_TRIALS : 0;
    for (size_t column = 0; column < columns->width; column++) {
        const RoleName *name = &names[column];
        if (!is_count(columns, names, column) || !columns_is_free(columns, column))
            continue;
        size_t i = names_add(&samples, name->sample, strlen(name->sample));
        if ((roles[i] & ((2U << name->role) - 1)) == 0)
            lead[i] = column;
        roles[i] |= 1U << name->role;
    }
    ColumnList pairs = {0};
    for (size_t i = 0; i < samples.count; i++)
        if (roles[i] & (roles[i] - 1))
            columns_append(&pairs, lead[i]);
    *sample = pairs.count > 0 ? names[*pairs.at].sample : "";
    bool clear = pairs.count <= 1 || columns_fail(columns, error,
                                                  "the table has counts of several samples, in %s; "
                                                  "choose one or more with --successes LIST",
                                                  columns_describe(columns, &pairs).text);
    free(pairs.at);
    free(lead);
    free(roles);
    names_free(&samples);
    return clear;
}

bool pairing_find_roles(const ColumnPlan *plan, Role *roles, Error *error) {
    const Columns *columns = &plan->columns;
    size_t given = NO_COLUMN;
    for (Role role = 0; (int)role < N_PAIR_ROLES && given == NO_COLUMN; role++)
        given = plan->role[role];
    RoleName *names = NEW(RoleName, columns->width);
    for (size_t column = 0; column < columns->width; column++)
        names[column] = name_of(columns, column);
    bool prefixed = n_is_sample(columns, names, given);
    for (size_t column = 0; prefixed && column < columns->width; column++)
        take_n_as_sample(&names[column]);
    const char *sample = given == NO_COLUMN ? "" : sample_of_given(columns, names, given);
    bool clear = given != NO_COLUMN || only_pair(plan, names, &sample, error);
    for (size_t column = 0; column < columns->width; column++)
        roles[column] = strcmp(names[column].sample, sample) == 0 ? names[column].role : N_ROLES;
    free(names);
    return clear;
}

size_t pairing_partner(const Columns *columns, size_t given, Role role) {
    RoleName own = name_of(columns, given);
    take_n_as_sample(&own);
    size_t partner = NO_COLUMN, count = 0;
    for (size_t column = 0; *own.sample && column < columns->width; column++) {
        RoleName name = name_of(columns, column);
        take_n_as_sample(&name);
        if (name.role == role && strcmp(name.sample, own.sample) == 0 &&
            columns_is_free(columns, column) &&
            columns->profile.columns[column].numbers.fractions == 0 &&
            columns->profile.columns[column].kind == KIND_NUMBER) {
            partner = column;
            count++;
        }
    }
    return count == 1 ? partner : NO_COLUMN;
}

bool pairing_is_mismatch(const Columns *columns, size_t first, size_t second) {
    RoleName a = name_of(columns, first);
    RoleName b = name_of(columns, second);
    take_n_as_sample(&a);
    take_n_as_sample(&b);
    return a.role != N_ROLES && b.role != N_ROLES && *a.sample && *b.sample &&
           strcmp(a.sample, b.sample) != 0;
}
