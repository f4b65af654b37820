#include "cli/job.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cli/holds.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/start_options.h"
#include "fit/fit.h"
#include "model/adopt.h"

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

static bool check_loaded(FileJob *file, const Options *options, Error *error) {
    Error cause;
    if (!check_grouping(file, options, error))
        return false;
    model_init(&file->model);
    if (!model_check_size(&file->model, 1, &cause) ||
        !holds_check_model(&options->fit, &file->model, &cause))
        return error_set(error, "%s: %s", input_name(&file->input), cause.message);
    bool json = options->output.format == FORMAT_JSON || options->output.save;
    const char *na = options->read.na;
    return !json || (check_for_json(file, error) && (!na || check_utf8(file, span_of(na), error)));
}

static bool load(FileJob *file, const Options *options, int threads, Error *error) {
    ReadOptions read = options->read;
    read.threads = threads;
    read.progress = threads == options->read.threads ? progress_note_bytes : NULL;
    read.progress_context = "reading";
    Source *source = input_open(&file->input, options_show(options, SHOW_ROWS), error);
    bool loaded =
        source && load_table(source, &read, &options->model.family->input, &file->loaded, error);
    input_close(&file->input);
    if (loaded && check_loaded(file, options, error))
        return true;
    if (loaded)
        load_free(&file->loaded);
    file->loaded = (Loaded){0};
    return false;
}

void job_load(FileJob *file, const Options *options, int threads) {
    Error error;
    file->model = options->model;
    file->model.schema = &file->loaded.schema;
    if (!load(file, options, threads, &error)) {
        file->error = memory_string(error.message);
        model_init(&file->model);
    }
    file->n_entries = model_entries_new(&file->model, &file->entries);
    file->n_fits = file->error ? 1 : file->loaded.groups.keys.count;
    file->labels = options->saved && !file->loaded.schema.roles[ROLE_LABEL]
                       ? &options->saved->schema.labels
                       : &file->loaded.schema.labels;
    if (options_show(options, SHOW_ROWS))
        file->mixtures = NEW(Mixture, file->n_fits);
}

void job_drop_data(FileJob *file) {
    dataset_free(&file->loaded.all);
}

void job_free(FileJob *file) {
    for (size_t group = 0; file->mixtures && group < file->n_fits; group++)
        mixture_free(&file->mixtures[group]);
    free(file->mixtures);
    model_entries_free(file->entries, file->n_entries);
    load_free(&file->loaded);
    free(file->error);
    input_free(&file->input);
    *file = (FileJob){.input = file->input};
}

const LoadedGroup *job_group(const FitJob *fit) {
    return fit->file->error ? NULL : &fit->file->loaded.group[fit->group];
}

static bool start_from_saved(const FitJob *fit, const Options *options, FitOptions *settled,
                             Mixture *start, Error *error) {
    const Saved *saved = options->saved;
    const char *path = options->arguments->model_path;
    size_t group = groups_match(&fit->file->loaded.groups, fit->group, &saved->groups);
    if (group == NAMES_ABSENT || saved->mixtures[group].k == 0)
        return error_set(error, "%s has no model for this group", path);
    size_t k = saved->mixtures[group].k;
    if (settled->k_min > 0 && settled->k_min != k)
        return error_set(error, "%s has %zu components for this group, but the options ask for %zu",
                         path, k, settled->k_min);
    if (!model_check_size(&fit->file->model, k, error) ||
        !mixture_adopt(&fit->file->model, &saved->mixtures[group], start, error))
        return false;
    for (size_t component = 0; settled->init_weights && component < k; component++)
        *mixture_component(start, component) = settled->init_weights[component];
    settled->init_weights = NULL;
    settled->k_min = settled->k_max = k;
    settled->start = start;
    return true;
}

static bool has_unlabelled_rows(const Dataset *data) {
    for (size_t row = 0; data->label && row < data->rows; row++)
        if (data->label[row] == LABEL_UNKNOWN)
            return true;
    return !data->label;
}

/* One label among unlabelled rows marks one component of a mixture, not the only one. */
static size_t k_of_labels(const FitJob *fit) {
    size_t labels = fit->file->loaded.schema.labels.count;
    bool more = labels < DEFAULT_K && has_unlabelled_rows(&job_group(fit)->data);
    return more || labels == 0 ? DEFAULT_K : labels;
}

static void note_stage(const char *stage, size_t k, size_t count) {
    progress_note("K=%zu, %s %zu", k, stage, count);
}

static Result fit_group(const FitJob *fit, const Options *options, int threads) {
    FitOptions settled = options->fit;
    Mixture start = {0};
    Error error;
    settled.threads = threads;
    settled.progress = options->batch ? NULL : note_stage;
    if (options->saved && !start_from_saved(fit, options, &settled, &start, &error))
        return result_failed(error.message);
    if (settled.k_min == 0)
        settled.k_min = settled.k_max = k_of_labels(fit);
    Result result = holds_check_k(&settled, &error)
                        ? fit_dataset(&fit->file->model, &job_group(fit)->data, &settled)
                        : result_failed(error.message);
    mixture_free(&start);
    return result;
}

void job_fit(FitJob *fit, const Options *options, int threads) {
    const LoadedGroup *group = job_group(fit);
    if (!group || group->error) {
        fit->result = result_failed(group ? group->error : fit->file->error);
        return;
    }
    fit->result = fit_group(fit, options, threads);
    if (group->rows_skipped > 0)
        summary_warn(&fit->result.summary, WARNING_ROWS_SKIPPED,
                     "%zu row%s skipped for a missing value; --show rows leaves %s results empty",
                     group->rows_skipped, group->rows_skipped == 1 ? " was" : "s were",
                     group->rows_skipped == 1 ? "its" : "their");
    if (fit->file->loaded.unused_freq)
        summary_warn(&fit->result.summary, WARNING_UNUSED_FREQ, "%s",
                     fit->file->loaded.unused_freq);
    if (fit->file->loaded.lookalikes)
        summary_warn(&fit->result.summary, WARNING_SIMILAR_LEVELS, "%s",
                     fit->file->loaded.lookalikes);
}

Report job_report(const FitJob *fit, const Options *options) {
    const FileJob *file = fit->file;
    const LoadedGroup *group = job_group(fit);
    return (Report){.file = file->input.path,
                    .n_group_columns = file->loaded.groups.n_columns,
                    .group_columns = file->loaded.groups.columns,
                    .group_key = group ? file->loaded.groups.keys.text[fit->group] : "",
                    .model = &file->model,
                    .entries = file->entries,
                    .n_entries = file->n_entries,
                    .labels = file->labels,
                    .result = &fit->result,
                    .data = group ? &group->data : NULL,
                    .rows_skipped = group ? group->rows_skipped : 0,
                    .na = options->read.na,
                    .criterion = options->fit.criterion,
                    .se = options->fit.se,
                    .bound = options->output.bound};
}

char *job_name(const FitJob *fit) {
    const Groups *groups = &fit->file->loaded.groups;
    Buffer name = {0};
    buffer_add_text(&name, input_name(&fit->file->input));
    for (size_t column = 0; column < groups->n_columns; column++) {
        buffer_add_item(&name, ", ", groups->columns[column]);
        buffer_add_item(&name, "=", groups_text(groups, fit->group, column));
    }
    return buffer_string(&name);
}
