#include "cli/batch/fit_job.h"

#include "cli/options/start_options.h"
#include "cli/process/progress.h"
#include "fit/choice.h"
#include "model/adopt.h"

const LoadedGroup *fit_job_group(const FitJob *fit) {
    return fit->file->error ? NULL : &fit->file->loaded.group[fit->group];
}

/* The one with the same formula, and the same structure unless --covariance named another. */
static const Model *model_like(const FileJob *file, const Model *saved) {
    const Model *like = NULL;
    for (const Model *model = file->models; model < file->models + file->n_models; model++)
        if (formula_equal(&model->formula, &saved->formula) &&
            (!like || model->structure == saved->structure))
            like = model;
    return like;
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
    if (!mixture_adopt(model_like(fit->file, saved->mixtures[group].model), &saved->mixtures[group],
                       start, error))
        return false;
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
static size_t k_of_labels(const FitJob *fit, const Options *options) {
    size_t labels = fit->file->loaded.schema.labels.count;
    bool more = labels < DEFAULT_K && has_unlabelled_rows(&fit_job_group(fit)->data);
    size_t k = more || labels == 0 ? DEFAULT_K : labels;
    return k > start_options_fewest_k(options) ? k : start_options_fewest_k(options);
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
        settled.k_min = settled.k_max = k_of_labels(fit, options);
    const Dataset *data = &fit_job_group(fit)->data;
    Result result = options->saved
                        ? fit_dataset(start.model, data, &settled)
                        : fit_choose(fit->file->models, fit->file->n_models, data, &settled);
    mixture_free(&start);
    return result;
}

void fit_job_run(FitJob *fit, const Options *options, int threads) {
    const LoadedGroup *group = fit_job_group(fit);
    if (!group || group->error) {
        fit->result = result_failed(group ? group->error : fit->file->error);
        return;
    }
    if (group->data.rows == 0 && group->rows_skipped + group->rows_outside > 0)
        fit->result = result_failed(
            group->rows_outside
                ? "nothing to fit (n = 0): no row with data is within the range of --truncate"
                : "nothing to fit (n = 0): every row lacks a value in a column that is used");
    else
        fit->result = fit_group(fit, options, threads);
    if (group->rows_skipped > 0)
        summary_warn(&fit->result.summary, WARNING_ROWS_SKIPPED,
                     "%zu row%s skipped for a missing value; --show rows leaves %s results empty",
                     group->rows_skipped, group->rows_skipped == 1 ? " was" : "s were",
                     group->rows_skipped == 1 ? "its" : "their");
    if (fit->file->loaded.unused_freq)
        summary_warn(&fit->result.summary, WARNING_UNUSED_FREQ, "%s",
                     fit->file->loaded.unused_freq);
    if (fit->file->loaded.freq_like_weights &&
        (options->fit.se || options->fit.k_min < options->fit.k_max))
        summary_warn(
            &fit->result.summary, WARNING_FREQ_WEIGHTS,
            "the frequencies look like survey weights, which would make n far too large, standard "
            "errors too small and K too high; if so, give them to --sampling-weights");
    if (fit->file->loaded.lookalikes)
        summary_warn(&fit->result.summary, WARNING_SIMILAR_LEVELS, "%s",
                     fit->file->loaded.lookalikes);
}

Report fit_job_report(const FitJob *fit, const Options *options) {
    const FileJob *file = fit->file;
    const LoadedGroup *group = fit_job_group(fit);
    const Model *model = fit->result.summary.model ? fit->result.summary.model : file->models;
    return (Report){.file = file->input.path,
                    .n_group_columns = file->loaded.groups.n_columns,
                    .group_columns = file->loaded.groups.columns,
                    .group_key = group ? file->loaded.groups.keys.text[fit->group] : "",
                    .model = model,
                    .entries = &file->entries[model - file->models],
                    .several = options->n_choices > 1,
                    .labels = file->labels,
                    .result = &fit->result,
                    .data = group ? &group->data : NULL,
                    .rows_skipped = group ? group->rows_skipped : 0,
                    .rows_outside = group ? group->rows_outside : 0,
                    .na = options->read.na,
                    .criterion = options->fit.criterion,
                    .se = options->fit.se,
                    .resamples = options->fit.bootstrap,
                    .tested = options->fit.test_k > 0,
                    .bound = options->output.bound};
}

char *fit_job_name(const FitJob *fit) {
    const Groups *groups = &fit->file->loaded.groups;
    Buffer name = {0};
    buffer_add_text(&name, input_name(&fit->file->input));
    for (size_t column = 0; column < groups->n_columns; column++) {
        buffer_add_item(&name, ", ", groups->columns[column]);
        buffer_add_item(&name, "=", groups_text(groups, fit->group, column));
    }
    return buffer_string(&name);
}
