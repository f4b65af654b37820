#include "read/saved.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/signature.h"
#include "read/saved_design.h"
#include "read/saved_schema.h"
#include "read/saved_values.h"
#include "read/source.h"
#include "read/table/json.h"

enum { BLOCK_BYTES = 1 << 16 };

typedef struct {
    Source *source;
    Buffer head;
    bool only_head; /* need be read */
    Saved *saved;
    FamilyFinder *find_family;
    size_t capacity;  /* of saved->mixtures */
    Model *model;     /* of the object in hand */
    cJSON *first;     /* the first model, which the others must agree with */
    Buffer key, kept; /* room for a group's key, and for the fields of one object */
} Loader;

/* Most of a result is its trace and figures, which are slow to parse and of no use here. */
static cJSON *parse_model_fields(Buffer *kept, const char **cursor, const char *end) {
    static const char FIELDS[] =
        "\"format\" \"group\" \"model\" \"columns\" \"status\" \"size\" "
        "\"truncate\" \"period\" \"na\" \"covariance\" \"absent\" \"held\" \"components\"";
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
    if (at == end || *at != '}')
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
    static const char *const SHARED[] = {"columns", "size", "truncate", "period", "na"};
    for (size_t i = 0; i < LENGTH(SHARED); i++) {
        const cJSON *first = saved_field(loader->first, SHARED[i]);
        const cJSON *field = saved_field(object, SHARED[i]);
        if ((first || field) && !cJSON_Compare(first, field, true))
            return error_set(error, "\"%s\" differs from that of the first model", SHARED[i]);
    }
    return true;
}

static bool read_na(const cJSON *na, Saved *saved, Error *error) {
    Buffer list = {0};
    bool sound = !na || cJSON_IsArray(na);
    for (const cJSON *item = na ? na->child : NULL; sound && item; item = item->next) {
        sound = cJSON_IsString(item) && !strchr(item->valuestring, ',');
        if (sound)
            buffer_add_item(&list, ",", item->valuestring);
    }
    saved->na = list.length > 0 ? memory_string(buffer_string(&list)) : NULL;
    buffer_free(&list);
    return sound || error_set(error, "\"na\" must be an array of strings without commas");
}

enum { MAX_MODELS = 500 };

/* Sets loader->model to the saved one that is like `model`, which is added if there is none. */
static bool find_model(Loader *loader, const Model *model, Error *error) {
    Saved *saved = loader->saved;
    for (size_t i = 0; i < saved->n_models; i++) {
        loader->model = saved->models[i];
        if (formula_equal(&loader->model->formula, &model->formula) &&
            loader->model->structure == model->structure)
            return true;
    }
    if (saved->n_models == MAX_MODELS)
        return error_set(error, "the groups differ in more than the limit of %d models",
                         MAX_MODELS);
    saved->models = memory_resize(saved->models, saved->n_models + 1, sizeof(Model *));
    saved->models[saved->n_models++] = loader->model = memory_copy(model, 1, sizeof *model);
    return true;
}

/* Reads what the groups share, and which model this one has. */
static bool describe(Loader *loader, cJSON *object, Error *error) {
    Saved *saved = loader->saved;
    const char *name = cJSON_GetStringValue(saved_field(object, "model"));
    if (!name)
        return error_set(error, "\"model\" must name a model, such as \"binomial\"");
    Formula formula = {0};
    Error cause;
    if (!formula_extend(&formula, span_of(name), loader->find_family, &cause))
        return error_set(error, "\"model\": %s", cause.message);
    const cJSON *components = saved_field(object, "components");
    if (!cJSON_IsArray(components) || !components->child)
        return error_set(error, "\"components\" must be an array with at least one component");
    Model model = {.formula = formula, .schema = &saved->schema};
    if (!loader->first) {
        loader->first = object;
        if (!saved_schema_read(object, &formula, &saved->schema, error) ||
            !read_na(saved_field(object, "na"), saved, error))
            return false;
    } else if (!formula_check_comparable(&saved->models[0]->formula, &formula, &cause)) {
        return error_set(error, "\"model\" differs from that of the first model, and %s",
                         cause.message);
    }
    return agrees(loader, object, error) && saved_structure_read(object, &model, error) &&
           find_model(loader, &model, error) &&
           saved_schema_extend(object, &formula, &saved->schema, error);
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
    saved->mixtures[count] = (Mixture){0};
    return &saved->mixtures[count];
}

/* A file that failed whole has no group. */
static bool read_model(Loader *loader, cJSON *object, Error *error) {
    if (has_failed(object))
        return !saved_field(object, "group") || add_group(loader, object, error);
    if (!describe(loader, object, error))
        return false;
    Model *model = loader->model;
    size_t k = (size_t)cJSON_GetArraySize(saved_field(object, "components"));
    if (!model->terms)
        model_init(model);
    Mixture *mixture = model_check_terms(model, error) && model_check_size(model, k, error)
                           ? add_group(loader, object, error)
                           : NULL;
    if (!mixture)
        return false;
    *mixture = mixture_new(model, k);
    return saved_absent_read(object, &loader->saved->groups, error) &&
           saved_values_read(object, mixture, error);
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

static bool wants_more(const Loader *loader, Visitor *visit) {
    const Saved *saved = loader->saved;
    return visit != collect_levels || saved->n_models == 0 || saved->schema.levels;
}

/* `line` is that of the text's start. */
static bool visit_objects(Loader *loader, Span text, size_t line, Visitor *visit, Error *error) {
    const char *end = span_end(text);
    for (const char *at = text.text;
         wants_more(loader, visit) && (at = json_skip_space(at, end)) < end;) {
        const char *start = at;
        Error cause;
        if (!visit_object(loader, &at, end, visit, &cause))
            return error_set(error, "%s, line %zu: %s", source_name(loader->source),
                             line + text_count_lines(span_between(text.text, start)),
                             cause.message);
    }
    return true;
}

/* Data given in a model's place is refused from its head, however long it is. */
static bool read_head(Loader *loader, Error *error) {
    Buffer *head = &loader->head;
    if (!source_read(loader->source, head, BLOCK_BYTES, error) ||
        !signature_check(buffer_span(head), source_name(loader->source), error))
        return false;
    Span text = padded_from(head, signature_mark_length(buffer_span(head)));
    loader->only_head =
        source_ended(loader->source) || *json_skip_space(text.text, span_end(text)) != '{';
    return loader->only_head || source_keep_after(loader->source, buffer_span(head), error);
}

/* Holds only a block of whole objects at a time, as the traces of many groups are large. */
static bool visit_blocks(Loader *loader, Visitor *visit, Error *error) {
    Source *source = loader->source;
    Buffer text = {0};
    size_t line = 1;
    bool sound =
        source_restart(source, error) &&
        source_read(source, &text, signature_mark_length(buffer_span(&loader->head)), error);
    for (text.length = 0; sound && !source_ended(source) && wants_more(loader, visit);) {
        bool closed = false;
        sound = source_read(source, &text, text.length + BLOCK_BYTES, error);
        Span whole = buffer_span(&text);
        if (!source_ended(source))
            whole.length = json_whole_records(whole, FORM_JSON_LINES, &closed);
        sound = sound && visit_objects(loader, whole, line, visit, error);
        line += text_count_lines(whole);
        text.length -= whole.length;
        memmove(text.bytes, span_end(whole), text.length);
    }
    buffer_free(&text);
    return sound;
}

static bool visit_file(Loader *loader, Visitor *visit, Error *error) {
    Span head = padded_from(&loader->head, signature_mark_length(buffer_span(&loader->head)));
    if (!(loader->only_head ? visit_objects(loader, head, 1, visit, error)
                            : visit_blocks(loader, visit, error)))
        return false;
    return loader->saved->n_models > 0 ||
           error_set(error, "%s: there is no model, as the file is empty or its fit failed",
                     source_name(loader->source));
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

Saved *saved_read(const char *path, FamilyFinder *find_family, Error *error) {
    Loader loader = {
        .saved = NEW(Saved, 1), .find_family = find_family, .source = source_open(path, error)};
    if (loader.source && read_head(&loader, error) && visit_file(&loader, collect_levels, error) &&
        visit_file(&loader, read_model, error)) {
        forget_mere_numbers(&loader.saved->schema);
    } else {
        saved_free(loader.saved);
        loader.saved = NULL;
    }
    source_close(loader.source);
    cJSON_Delete(loader.first);
    buffer_free(&loader.head);
    buffer_free(&loader.key);
    buffer_free(&loader.kept);
    return loader.saved;
}

void saved_free(Saved *saved) {
    if (!saved)
        return;
    for (size_t group = 0; group < saved->groups.keys.count; group++)
        mixture_free(&saved->mixtures[group]);
    free(saved->mixtures);
    free(saved->na);
    groups_free(&saved->groups);
    for (size_t i = 0; i < saved->n_models; i++) {
        model_free(saved->models[i]);
        free(saved->models[i]);
    }
    free(saved->models);
    schema_free(&saved->schema);
    free(saved);
}
