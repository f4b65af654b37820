#include "cli/batch/batch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "cli/process/progress.h"

/* Files are held in memory a wave at a time. Their fits are made a round at a time, and a round is
 * cut into slices, each of which one thread fits and formats. */
enum {
    WAVE_FILES = 1024,
    WAVE_BYTES = 8 << 20,
    LARGE_FILE_BYTES = 2 << 20,
    ROUND_SLICES = 64,
    SLICE_FITS = 16,
    LARGE_FIT_VALUES = 100000,
};

typedef struct {
    FitJob *fits;
    size_t count;
    bool shared; /* its fits use every thread */
    OutputBuffer buffer;
} Slice;

typedef struct {
    const Options *options;
    BatchCollector *collect;
    void *context;
    bool stopped;
    size_t done;
    FileJob *wave;
    FitJob *fits;                /* [ROUND_SLICES * SLICE_FITS] */
    Slice *slices[ROUND_SLICES]; /* each made when it is first needed */
} Batch;

static bool has_large_fit(const Slice *slice) {
    for (size_t i = 0; i < slice->count; i++) {
        const LoadedGroup *group = fit_job_group(&slice->fits[i]);
        if (group && group->data.rows * group->data.width >= LARGE_FIT_VALUES)
            return true;
    }
    return false;
}

static void run_slice(Slice *slice, const Options *options) {
    for (FitJob *fit = slice->fits; fit < slice->fits + slice->count; fit++) {
        fit_job_run(fit, options, slice->shared ? options->fit.threads : 1);
        output_buffer_add(&slice->buffer, fit, options);
        if (!options->output.plot)
            trace_free(&fit->result.trace);
    }
}

static void run_unshared_slice(void *context, size_t task, size_t worker) {
    Batch *batch = context;
    (void)worker;
    if (!batch->slices[task]->shared)
        run_slice(batch->slices[task], batch->options);
}

static Slice *slice_at(Batch *batch, size_t index) {
    if (!batch->slices[index]) {
        batch->slices[index] = NEW(Slice, 1);
        batch->slices[index]->buffer = output_buffer_new(batch->options->output.format);
    }
    return batch->slices[index];
}

static void run_round(Batch *batch, size_t n_fits, size_t slice_fits) {
    size_t count = 0;
    for (size_t first = 0; first < n_fits; first += slice_fits) {
        Slice *slice = slice_at(batch, count++);
        slice->fits = batch->fits + first;
        slice->count = n_fits - first < slice_fits ? n_fits - first : slice_fits;
        slice->shared = n_fits == 1 || has_large_fit(slice);
        if (slice->shared)
            run_slice(slice, batch->options);
    }
    parallel_for(count, batch->options->fit.threads, run_unshared_slice, batch);
    for (size_t i = 0; i < count && !batch->stopped; i++) {
        Slice *slice = batch->slices[i];
        batch->stopped = !batch->collect(batch->context, slice->fits, slice->count, &slice->buffer);
    }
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

static void load_small_file(void *context, size_t task, size_t worker) {
    Batch *batch = context;
    (void)worker;
    file_job_load(&batch->wave[task], batch->options, 1);
}

static void run_wave(Batch *batch, size_t length) {
    const Options *options = batch->options;
    if (length == 1)
        file_job_load(batch->wave, options, options->read.threads);
    else
        parallel_for(length, options->read.threads, load_small_file, batch);
    fit_wave(batch, batch->wave, length);
    for (FileJob *file = batch->wave; file < batch->wave + length; file++) {
        if (options_show(options, SHOW_ROWS))
            file_job_drop_data(file);
        else
            file_job_free(file);
    }
}

void batch_run(const Options *options, FileJob *files, BatchCollector *collect, void *context) {
    Batch batch = {.options = options, .collect = collect, .context = context, .wave = files};
    batch.fits = NEW(FitJob, options->batch ? ROUND_SLICES * SLICE_FITS : 1);
    for (size_t left = options->arguments->n_files; left > 0 && !batch.stopped;) {
        size_t length = wave_length(batch.wave, left);
        run_wave(&batch, length);
        batch.wave += length;
        left -= length;
    }
    for (size_t i = 0; i < ROUND_SLICES && batch.slices[i]; i++) {
        output_buffer_free(&batch.slices[i]->buffer);
        free(batch.slices[i]);
    }
    free(batch.fits);
}
