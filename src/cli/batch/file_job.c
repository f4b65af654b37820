#include "cli/batch/file_job.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cli/options/model_choices.h"
#include "cli/process/message.h"
#include "cli/process/progress.h"
#include "write/plot/plot.h"

static bool check_utf8(const FileJob *file, Span text, Error *error) {
    if (utf8_is_valid(text))
        return true;
    Span rest = text;
    while (utf8_take(&rest) != UTF8_INVALID)
        if (rest.text[-1] == '\0')
            text = rest; /* a group's key has a NUL after each column's text */
    return error_set(error, "%s: '%s' " MESSAGE_NOT_UTF8, input_name(&file->input),
                     text_excerpt(span_of(text.text)).text);
}

static bool check_all_utf8(const FileJob *file, char *const *texts, const size_t *lengths,
                           size_t count, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (texts[i] &&
            !check_utf8(file, (Span){texts[i], lengths ? lengths[i] : strlen(texts[i])}, error))
            return false;
    return true;
}

/* Names that were mended to fit into JSON would no longer match the data. */
static bool check_for_json(const FileJob *file, Error *error) {
    const Schema *schema = &file->loaded.schema;
    const Groups *groups = &file->loaded.groups;
    for (size_t i = 0; schema->levels && i < schema->n_columns; i++)
        if (!check_all_utf8(file, schema->levels[i].text, NULL, schema->levels[i].count, error))
            return false;
    for (size_t role = 0; role < N_PAIR_ROLES; role++)
        if (!check_all_utf8(file, schema->pairs[role].text, NULL, schema->pairs[role].count, error))
            return false;
    for (DesignId id = 0; id < N_DESIGNS; id++)
        for (size_t i = 0; i < schema_design(schema, id)->n_regressors; i++) {
            const Regressor *regressor = &schema_design(schema, id)->regressors[i];
            if (!check_utf8(file, span_of(regressor->name), error) ||
                !check_all_utf8(file, regressor->levels.text, NULL, regressor->levels.count, error))
                return false;
        }
    return check_all_utf8(file, schema->roles, NULL, N_ROLES, error) &&
           check_all_utf8(file, schema->columns, NULL, schema->n_columns, error) &&
           check_all_utf8(file, schema->labels.text, NULL, schema->labels.count, error) &&
           check_all_utf8(file, groups->columns, NULL, groups->n_columns, error) &&
           check_all_utf8(file, groups->keys.text, groups->keys.length, groups->keys.count, error);
}

static bool check_grouping(const FileJob *file, const Options *options, Error *error) {
    const Saved *saved = options->saved;
    const char *lacking = saved ? groups_lacking(&file->loaded.groups, &saved->groups) : NULL;
    return !lacking ||
           error_set(error,
                     "%s: the fits in %s are grouped by '%s', so --by must include that column",
                     input_name(&file->input), options->arguments->model_path,
                     text_excerpt(span_of(lacking)).text);
}

/* With one column, many structures are the same. Of those, the family's first will do. */
static bool repeats(const Model *model, const Model *other) {
    bool same = formula_equal(&model->formula, &other->formula) && model->size == other->size;
    for (size_t p = 0; same && p < model->n_params; p++)
        same = model->params[p].shared == other->params[p].shared && !model->params[p].manifold &&
               !other->params[p].manifold;
    return same;
}

static void add_model(FileJob *file, const Options *options, size_t index) {
    Model *model = &file->models[file->n_models++];
    *model = model_choices_get(options, index, &file->loaded.schema);
    model_init(model);
}

static void free_models(FileJob *file) {
    while (file->n_models > 0)
        model_free(&file->models[--file->n_models]);
}

static bool add_models(FileJob *file, const Options *options, Error *error) {
    for (size_t i = 0; i < options->n_choices; i++) {
        add_model(file, options, i);
        Model *model = &file->models[file->n_models - 1];
        if (!model_check_terms(model, error) ||
            !output_options_suit(&options->output, model, error) ||
            !model_check_size(model, formula_fewest_components(&model->formula), error) ||
            !model_constrain(model, options->choices[i].constraints,
                             options->choices[i].n_constraints, error))
            return false;
        for (Model *other = file->models; !options->saved && other < model; other++)
            if (repeats(model, other)) {
                model_free(model->structure < other->structure ? other : model);
                *other = model->structure < other->structure ? *model : *other;
                file->n_models--;
                break;
            }
    }
    return true;
}

static bool check_loaded(FileJob *file, const Options *options, Error *error) {
    Error cause;
    if (!check_grouping(file, options, error))
        return false;
    file->loaded.schema.period = options->period;
    if (!add_models(file, options, &cause) ||
        !plot_check(&options->output.picture, file->models, &cause))
        return error_set(error, "%s: %s", input_name(&file->input), cause.message);
    bool json = options->output.format == FORMAT_JSON || options->output.save;
    const char *na = options->read.na;
    return !json || (check_for_json(file, error) && (!na || check_utf8(file, span_of(na), error)));
}

static bool read_file(FileJob *file, const Options *options, const ReadOptions *read,
                      Error *error) {
    Source *source = input_open(&file->input, options_show(options, SHOW_ROWS), error);
    bool loaded = source && load_table(source, read, &options->input, &file->loaded, error);
    input_close(&file->input);
    return loaded;
}

static bool load(FileJob *file, const Options *options, int threads, Error *error) {
    ReadOptions read = options->read;
    read.threads = threads;
    read.progress = threads == options->read.threads ? progress_note_bytes : NULL;
    read.progress_context = "reading";
    bool loaded = read_file(file, options, &read, error);
    if (file->loaded.late_bound && input_can_reopen(file->input.path)) {
        load_free(&file->loaded);
        read.censored = true;
        loaded = read_file(file, options, &read, error);
    }
    if (loaded && check_loaded(file, options, error))
        return true;
    if (loaded)
        load_free(&file->loaded);
    file->loaded = (Loaded){0};
    return false;
}

void file_job_load(FileJob *file, const Options *options, int threads) {
    Error error;
    file->models = NEW(Model, options->n_choices);
    if (!load(file, options, threads, &error)) {
        file->error = memory_string(error.message);
        free_models(file);
        add_model(file, options, 0);
    }
    file->entries = NEW(Entries, file->n_models);
    for (size_t i = 0; i < file->n_models; i++)
        file->entries[i] = entries_new(&file->models[i]);
    file->n_fits = file->error ? 1 : file->loaded.groups.keys.count;
    file->labels = options->saved && !file->loaded.schema.roles[ROLE_LABEL]
                       ? &options->saved->schema.labels
                       : &file->loaded.schema.labels;
    if (options_show(options, SHOW_ROWS))
        file->mixtures = NEW(Mixture, file->n_fits);
}

void file_job_drop_data(FileJob *file) {
    dataset_free(&file->loaded.all);
}

void file_job_free(FileJob *file) {
    for (size_t group = 0; file->mixtures && group < file->n_fits; group++)
        mixture_free(&file->mixtures[group]);
    free(file->mixtures);
    for (size_t i = 0; i < file->n_models; i++)
        entries_free(&file->entries[i]);
    free(file->entries);
    free_models(file);
    free(file->models);
    load_free(&file->loaded);
    free(file->error);
    input_free(&file->input);
    *file = (FileJob){.input = file->input};
}
