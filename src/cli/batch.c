#include "cli/batch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cli/progress.h"

/* Files are held in memory a wave at a time. Their fits are made a round at a time, and a round is
 * cut into slices, each of which one thread fits and drafts. */
enum {
    WAVE_FILES = 1024,
    WAVE_BYTES = 8 << 20,
    LARGE_FILE_BYTES = 2 << 20,
    ROUND_SLICES = 64,
    SLICE_FITS = 16,
    LARGE_FIT_VALUES = 100000,
};

typedef struct {
    const Options *options;
    BatchCollector *collect;
    void *context;
    bool stopped;
    size_t done;
    FitJob *fits;                /* [ROUND_SLICES * SLICE_FITS] */
    Draft *drafts[ROUND_SLICES]; /* made when first needed */
} Batch;

typedef struct {
    FitJob *fits;
    size_t count;
    bool shared; /* its fits use every thread */
} Slice;

static bool has_large_fit(const Slice *slice) {
    for (size_t i = 0; i < slice->count; i++) {
        const LoadedGroup *group = job_group(&slice->fits[i]);
        if (group && group->data.rows * group->data.width >= LARGE_FIT_VALUES)
            return true;
    }
    return false;
}

static void run_slice(const Batch *batch, const Slice *slice, Draft *draft) {
    const Options *options = batch->options;
    for (FitJob *fit = slice->fits; fit < slice->fits + slice->count; fit++) {
        job_fit(fit, options, slice->shared ? options->fit.threads : 1);
        draft_add(draft, fit, options);
        if (!options->output.plot)
            trace_free(&fit->result.trace);
    }
}

static void run_slices(const Batch *batch, const Slice *slices, size_t count) {
    int unshared = 0;
    for (size_t i = 0; i < count; i++) {
        if (slices[i].shared)
            run_slice(batch, &slices[i], batch->drafts[i]);
        else
            unshared++;
    }
    if (unshared == 0)
        return;
    int threads = batch->options->fit.threads;
#pragma omp parallel for schedule(dynamic) num_threads(unshared < threads ? unshared : threads)
    for (size_t i = 0; i < count; i++)
        if (!slices[i].shared)
            run_slice(batch, &slices[i], batch->drafts[i]);
}

static void run_round(Batch *batch, size_t n_fits, size_t slice_fits) {
    Slice slices[ROUND_SLICES];
    size_t count = 0;
    for (size_t first = 0; first < n_fits; first += slice_fits, count++) {
        Slice *slice = &slices[count];
        slice->fits = batch->fits + first;
        slice->count = n_fits - first < slice_fits ? n_fits - first : slice_fits;
        slice->shared = n_fits == 1 || has_large_fit(slice);
        if (!batch->drafts[count]) {
            batch->drafts[count] = NEW(Draft, 1);
            *batch->drafts[count] = draft_new(batch->options->output.format);
        }
    }
    run_slices(batch, slices, count);
    for (size_t i = 0; i < count && !batch->stopped; i++)
        batch->stopped =
            !batch->collect(batch->context, slices[i].fits, slices[i].count, batch->drafts[i]);
    for (size_t i = 0; i < n_fits; i++)
        result_free(&batch->fits[i].result);
    batch->done += n_fits;
}

static void fit_wave(Batch *batch, FileJob *files, size_t n_files) {
    size_t total = 0;
    for (size_t i = 0; i < n_files; i++)
        total += files[i].n_fits;
    size_t slice_fits = total / ROUND_SLICES < SLICE_FITS ? total / ROUND_SLICES + 1 : SLICE_FITS;
    size_t known = batch->done + total;
    size_t n_fits = 0;
    for (FileJob *file = files; file < files + n_files; file++) {
        for (size_t group = 0; group < file->n_fits && !batch->stopped; group++) {
            batch->fits[n_fits++] = (FitJob){.file = file, .group = group};
            if (n_fits == ROUND_SLICES * slice_fits || batch->done + n_fits == known) {
                progress_note("fitting, %zu of %zu done", batch->done, known);
                run_round(batch, n_fits, slice_fits);
                n_fits = 0;
            }
        }
    }
}

/* A large file, or a pipe, whose size is unknown, is a wave by itself. */
static size_t wave_length(const FileJob *files, size_t n_files) {
    size_t length = 0;
    for (off_t bytes = 0; length < n_files && length < WAVE_FILES && bytes < WAVE_BYTES; length++) {
        struct stat status;
        if (!input_stat(files[length].input.path, &status))
            continue;
        if (!S_ISREG(status.st_mode) || status.st_size >= LARGE_FILE_BYTES)
            return length > 0 ? length : 1;
        bytes += status.st_size;
    }
    return length;
}

static void load_wave(const Options *options, FileJob *files, size_t n_files) {
    if (n_files == 1) {
        job_load(files, options, options->read.threads);
        return;
    }
#pragma omp parallel for schedule(dynamic) num_threads(options->read.threads)
    for (size_t i = 0; i < n_files; i++)
        job_load(&files[i], options, 1);
}

void batch_run(const Options *options, FileJob *files, BatchCollector *collect, void *context) {
    Batch batch = {.options = options, .collect = collect, .context = context};
    batch.fits =
        memory_resize(NULL, options->batch ? ROUND_SLICES * SLICE_FITS : 1, sizeof(FitJob));
    for (size_t left = options->arguments->n_files; left > 0 && !batch.stopped;) {
        size_t length = wave_length(files, left);
        load_wave(options, files, length);
        fit_wave(&batch, files, length);
        for (; length > 0; length--, left--, files++)
            (options_show(options, SHOW_ROWS) ? job_drop_data : job_free)(files);
    }
    for (size_t i = 0; i < ROUND_SLICES && batch.drafts[i]; i++) {
        draft_free(batch.drafts[i]);
        free(batch.drafts[i]);
    }
    free(batch.fits);
}
