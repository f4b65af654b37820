#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "family/table.h"
#include "read/load.h"
#include "read/stream.h"

const char *harness_file(Span first, Span second) {
    static char path[32];
    static int file;
    if (!*path) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    REQUIRE(ftruncate(file, 0) == 0);
    REQUIRE(pwrite(file, first.text, first.length, 0) >= 0);
    REQUIRE(pwrite(file, second.text, second.length, (off_t)first.length) >= 0);
    return path;
}

static ReadOptions choose_options(uint8_t choice, const InputShape *shape) {
    static const ReadOptions CHOICES[] = {
        {.threads = 1},        {.by = "1"},
        {.by = "2,1"},         {.roles[ROLE_LABEL] = "1"},
        {.no_header = true},   {.skip = 1},
        {.decimal = ','},      {.roles[ROLE_FREQ] = "2"},
        {.delimiter = ' '},    {.na = "9,-1,."},
        {.exclude = "1"},      {.delimiter = ';'},
        {.header_rows = 2},    {.footer_rows = 2, .footer_known = true},
        {.quotes = QUOTES_NO}, {.tick_boxes = "1"},
    };
    ReadOptions options = CHOICES[choice / 2 % LENGTH(CHOICES)];
    if (choice % 2 && shape->kind == INPUT_TRIALS)
        options.size = 7;
    else if (choice % 2 && shape->exposure)
        options.roles[ROLE_EXPOSURE] = "3";
    else if (choice % 2)
        options.columns = "2-3";
    return options;
}

static void check_row(const Loaded *loaded, const InputShape *shape, size_t row) {
    const double *values = dataset_row(&loaded->all, row);
    REQUIRE(dataset_freq(&loaded->all, row) > 0);
    if (loaded->schema.censored) {
        REQUIRE(values[0] < INFINITY);
        return;
    }
    bool gaps = loaded->schema.n_columns > 1;
    if (shape->kind == INPUT_TRIALS && !(gaps && isnan(values[0])))
        REQUIRE(values[0] <= values[1] && values[1] > 0);
    for (size_t i = 0; i < loaded->all.width; i++) {
        if (gaps && isnan(values[i]))
            continue;
        REQUIRE(isfinite(values[i]));
        REQUIRE(!loaded->schema.levels || values[i] < (double)loaded->schema.levels[i].count);
        REQUIRE(shape->support == SUPPORT_REAL || shape->kind == INPUT_LEVELS || values[i] >= 0);
    }
}

static size_t add_up(void *total, int thread, const StreamRows *rows) {
    for (size_t row = 0; row < rows->data.rows; row++)
        if (rows->state[row] == ROW_USABLE)
            *(double *)total += dataset_freq(&rows->data, row);
    return (size_t)thread;
}

static bool deliver(void *total, int thread, Error *error) {
    (void)total, (void)thread, (void)error;
    return true;
}

static void check_stream(Source *source, ReadOptions options, const InputShape *shape,
                         const Loaded *loaded) {
    double total = 0;
    StreamReport report;
    Error error;
    options.schema = &loaded->schema;
    options.groups = &loaded->groups;
    RowShape row = {1, {{*shape, NULL}}};
    Stream *stream = stream_open(source, &options, &row, &error);
    if (!stream ||
        !stream_run(stream, &(StreamSink){&total, add_up, deliver, true}, &report, &error)) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    stream_close(stream);
    REQUIRE(fabs(total - dataset_total(&loaded->all)) <= 1e-9 * total);
}

void harness_read_table(const char *opening, const uint8_t *data, size_t size) {
    if (size < 2)
        return;
    const InputShape *shape = &FAMILIES[data[0] % N_FAMILIES]->input;
    ReadOptions options = choose_options(data[1], shape);
    Error error = {0};
    Loaded loaded;
    Source *source = source_open(
        harness_file(span_of(opening), (Span){(const char *)data + 2, size - 2}), &error);
    REQUIRE(source);
    if (load_table(source, &options, &(RowShape){1, {{*shape, NULL}}}, &loaded, &error)) {
        for (size_t row = 0; row < loaded.all.rows; row++)
            check_row(&loaded, shape, row);
        check_stream(source, options, shape, &loaded);
        load_free(&loaded);
    } else {
        REQUIRE(*error.message);
    }
    source_close(source);
}
