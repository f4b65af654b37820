#include "read/saved.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "read/json.h"
#include "read/saved_schema.h"
#include "read/saved_values.h"
#include "read/signature.h"
#include "read/source.h"
#include "read/text.h"

typedef struct {
    Saved *saved;
    FamilyFinder *find_family;
    size_t capacity;  /* of saved->mixtures */
    cJSON *first;     /* the first model, which the others must agree with */
    Buffer key, kept; /* room for a group's key, and for the fields of one object */
} Loader;

/* Most of a result is its trace and figures, which are slow to parse and of no use here. */
static cJSON *parse_model_fields(Buffer *kept, const char **cursor, const char *end) {
    static const char FIELDS[] = "\"format\" \"group\" \"model\" \"columns\" \"status\" \"size\" "
                                 "\"covariance\" \"held\" \"components\"";
    const char *at = *cursor;
    kept->length = 0;
    padded_add(kept, span_of("{\"\":0"));
    Span key;
    for (const char *value; (value = json_next_member(at, end, &key));) {
        const char *stop = json_skip_value(value, end);
        if (!stop || stop == value || (at != *cursor && *json_skip_space(at, end) != ','))
            return NULL;
        if (text_is_any(key, FIELDS)) {
            padded_add(kept, span_of(","));
            padded_add(kept, span_between(key.text, stop));
        }
        at = stop;
    }
    at = json_skip_space(at + (at == *cursor), end);
    if (*at != '}')
        return NULL;
    *cursor = at + 1;
    padded_add(kept, span_of("}"));
    return cJSON_ParseWithLength(kept->bytes, kept->length);
}

static bool check_format(const cJSON *format, Error *error) {
    double number = format ? cJSON_GetNumberValue(format) : SAVED_FORMAT;
    if (number > SAVED_FORMAT)
        return error_set(error,
                         "the model has \"format\" %g, from a newer emfit; this one reads up to "
                         "format %d",
                         number, SAVED_FORMAT);
    return (number >= 1 && number == floor(number)) ||
           error_set(error, "\"format\" must be a whole number from 1");
}

static bool has_failed(const cJSON *object) {
    const char *status = cJSON_GetStringValue(saved_field(object, "status"));
    return status && strcmp(status, "failed") == 0;
}

static bool agrees(const Loader *loader, const cJSON *object, Error *error) {
    static const char *const SHARED[] = {"model", "columns", "size", "covariance"};
    for (size_t i = 0; i < LENGTH(SHARED); i++) {
        const cJSON *first = saved_field(loader->first, SHARED[i]);
        const cJSON *field = saved_field(object, SHARED[i]);
        if ((first || field) && !cJSON_Compare(first, field, true))
            return error_set(error, "\"%s\" differs from that of the first model", SHARED[i]);
    }
    return true;
}

/* Reads what the groups share. */
static bool describe(Loader *loader, cJSON *object, Error *error) {
    Saved *saved = loader->saved;
    const char *name = cJSON_GetStringValue(saved_field(object, "model"));
    if (!name)
        return error_set(error, "\"model\" must name a model, such as \"binomial\"");
    const Family *family = loader->find_family(name);
    if (!family)
        return error_set(error, "\"model\": there is no model \"%s\"; --help lists them",
                         text_excerpt(span_of(name)).text);
    const cJSON *components = saved_field(object, "components");
    if (!cJSON_IsArray(components) || !components->child)
        return error_set(error, "\"components\" must be an array with at least one component");
    if (!saved->model.family) {
        saved->model = (Model){.family = family, .schema = &saved->schema};
        loader->first = object;
        if (!saved_schema_read(object, &saved->model, &saved->schema, error))
            return false;
    }
    return agrees(loader, object, error) &&
           saved_schema_extend(object, family, &saved->schema, error);
}

static bool read_key(Loader *loader, const cJSON *group, Error *error) {
    Groups *groups = &loader->saved->groups;
    size_t count = (size_t)cJSON_GetArraySize(group);
    if (group && !cJSON_IsObject(group))
        return error_set(error, "\"group\" must be an object from column name to text");
    if (!groups->columns) {
        groups->columns = NEW(char *, count);
        for (const cJSON *item = group ? group->child : NULL; item; item = item->next)
            groups->columns[groups->n_columns++] = memory_string(item->string);
    }
    padded_set_length(&loader->key, 0);
    size_t column = 0;
    for (const cJSON *item = NULL; count == groups->n_columns && column < count; column++) {
        item = saved_column(group, item, groups->columns[column]);
        if (!cJSON_IsString(item))
            break;
        groups_extend_key(&loader->key, column, span_of(item->valuestring));
    }
    return (column == count && count == groups->n_columns) ||
           error_set(error, "\"group\" must give a string for the same columns in every model");
}

/* Returns the group's mixture, which is still empty, or NULL. */
static Mixture *add_group(Loader *loader, const cJSON *object, Error *error) {
    Saved *saved = loader->saved;
    size_t count = saved->groups.keys.count;
    if (!read_key(loader, saved_field(object, "group"), error))
        return NULL;
    if (names_add(&saved->groups.keys, loader->key.bytes, loader->key.length) != count) {
        error_set(error, "this is a second model for the same \"group\"; keep one line for each");
        return NULL;
    }
    if (count == loader->capacity) {
        loader->capacity = 2 * count + 1;
        saved->mixtures = memory_resize(saved->mixtures, loader->capacity, sizeof(Mixture));
    }
    saved->mixtures[count] = (Mixture){.model = &saved->model};
    return &saved->mixtures[count];
}

/* A file that failed whole has no group. */
static bool read_model(Loader *loader, cJSON *object, Error *error) {
    Model *model = &loader->saved->model;
    if (has_failed(object))
        return !saved_field(object, "group") || add_group(loader, object, error);
    if (!describe(loader, object, error))
        return false;
    size_t k = (size_t)cJSON_GetArraySize(saved_field(object, "components"));
    model_init(model);
    Mixture *mixture = model_check_size(model, k, error) ? add_group(loader, object, error) : NULL;
    if (!mixture)
        return false;
    *mixture = mixture_new(model, k);
    return saved_values_read(object, mixture, error);
}

/* Levels set the layout of every mixture, so they are all collected first. */
static bool collect_levels(Loader *loader, cJSON *object, Error *error) {
    return has_failed(object) || describe(loader, object, error);
}

typedef bool Visitor(Loader *loader, cJSON *object, Error *error);

static bool visit_object(Loader *loader, const char **at, const char *end, Visitor *visit,
                         Error *error) {
    if (**at != '{')
        return error_set(error, "this is not a model: a JSON object with \"model\" and "
                                "\"components\", as --save writes");
    cJSON *object = parse_model_fields(&loader->kept, at, end);
    if (!object)
        return error_set(error, "the model is not valid JSON, or is truncated");
    bool read = check_format(saved_field(object, "format"), error) && visit(loader, object, error);
    if (object != loader->first)
        cJSON_Delete(object);
    return read;
}

static bool visit_objects(Loader *loader, Span text, const char *name, Visitor *visit,
                          Error *error) {
    const char *end = span_end(text);
    const Model *model = &loader->saved->model;
    for (const char *at = text.text; (at = json_skip_space(at, end)) < end;) {
        const char *start = at;
        Error cause;
        if (!visit_object(loader, &at, end, visit, &cause))
            return error_set(error, "%s, line %zu: %s", name,
                             1 + text_count_lines(span_between(text.text, start)), cause.message);
        if (visit == collect_levels && model->family && !model->schema->levels)
            break;
    }
    return model->family ||
           error_set(error, "%s: there is no model, as the file is empty or its fit failed", name);
}

static void forget_mere_numbers(Schema *schema) {
    bool numbered = !schema->roles[ROLE_LABEL];
    for (size_t k = 0; k < schema->labels.count && numbered; k++) {
        char *number = memory_format("%zu", k + 1);
        numbered = strcmp(schema->labels.text[k], number) == 0;
        free(number);
    }
    if (numbered)
        names_free(&schema->labels);
}

static Saved *parse(Span text, const char *name, FamilyFinder *find_family, Error *error) {
    Loader loader = {.saved = NEW(Saved, 1), .find_family = find_family};
    text = span_between(text.text + signature_mark_length(text), span_end(text));
    if (visit_objects(&loader, text, name, collect_levels, error) &&
        visit_objects(&loader, text, name, read_model, error)) {
        forget_mere_numbers(&loader.saved->schema);
    } else {
        saved_free(loader.saved);
        loader.saved = NULL;
    }
    cJSON_Delete(loader.first);
    buffer_free(&loader.key);
    buffer_free(&loader.kept);
    return loader.saved;
}

/* Data given in a model's place is refused from its head, however long it is. */
static bool read_text(Source *source, Buffer *text, Error *error) {
    enum { HEAD_BYTES = 1 << 16 };
    if (!source_read(source, text, HEAD_BYTES, error) ||
        !signature_check(buffer_span(text), source_name(source), error))
        return false;
    Span head = padded_from(text, signature_mark_length(buffer_span(text)));
    return *json_skip_space(head.text, span_end(head)) != '{' ||
           source_read_rest(source, text, error);
}

Saved *saved_read(const char *path, FamilyFinder *find_family, Error *error) {
    Source *source = source_open(path, error);
    Buffer text = {0};
    Saved *saved = source && read_text(source, &text, error)
                       ? parse(buffer_span(&text), source_name(source), find_family, error)
                       : NULL;
    buffer_free(&text);
    source_close(source);
    return saved;
}

void saved_free(Saved *saved) {
    if (!saved)
        return;
    for (size_t group = 0; group < saved->groups.keys.count; group++)
        mixture_free(&saved->mixtures[group]);
    free(saved->mixtures);
    groups_free(&saved->groups);
    schema_free(&saved->schema);
    free(saved);
}
