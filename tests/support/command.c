#include "support/command.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

static char folder[] = "/tmp/emfit-test-XXXXXX";
static void **kept;
static size_t n_kept;

/* What stays reachable is no leak. */
static void *keep(void *allocation) {
    ck_assert_ptr_nonnull(allocation);
    kept = memory_resize(kept, n_kept + 1, sizeof *kept);
    return kept[n_kept++] = allocation;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static const char *in_folder(const char *name) {
    return keep(memory_format("%s/%s", folder, name));
}

static void make_folder(void) {
    const char *program = getenv("EMFIT") ? getenv("EMFIT") : "emfit";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    atexit(remove_folder);
    ck_assert_int_eq(mkdir(in_folder(".bin"), 0700), 0);
    ck_assert_int_eq(symlink(keep(realpath(program, NULL)), in_folder(".bin/emfit")), 0);
    ck_assert_int_eq(symlink(keep(realpath("data", NULL)), in_folder("data")), 0);
}

const char *command_path(const char *name) {
    if (n_kept == 0)
        make_folder();
    return in_folder(name);
}

void command_write_bytes(const char *name, const void *bytes, size_t length) {
    FILE *file = fopen(command_path(name), "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, length, file), length);
    ck_assert_int_eq(fclose(file), 0);
}

void command_write(const char *name, const char *text) {
    command_write_bytes(name, text, strlen(text));
}

const char *command_read(const char *name) {
    struct stat status;
    FILE *file = fopen(command_path(name), "rb");
    ck_assert_msg(file && fstat(fileno(file), &status) == 0, "cannot read %s", name);
    char *text = keep(NEW(char, status.st_size + 1));
    ck_assert_uint_eq(fread(text, 1, status.st_size, file), status.st_size);
    fclose(file);
    return text;
}

static Command run(const char *format, va_list arguments) {
    char *command = NULL;
    ck_assert_int_ge(vasprintf(&command, format, arguments), 0);
    command_write(".script", command);
    keep(command);
    int status = system(keep(memory_format(
        "cd %s && PATH=$PWD/.bin:$PATH sh .script </dev/null >.stdout 2>.stderr", folder)));
    return (Command){command, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     command_read(".stdout"), command_read(".stderr")};
}

static Command expect(int status, Command done) {
    ck_assert_msg(done.status == status, "`%.600s` exits with %d, want %d: %.900s", done.command,
                  done.status, status, done.err);
    return done;
}

Command command_run(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Command done = run(format, arguments);
    va_end(arguments);
    return done;
}

const char *command_output(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Command done = expect(0, run(format, arguments));
    va_end(arguments);
    return done.out;
}

const char *command_refusal(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Command done = expect(status, run(format, arguments));
    va_end(arguments);
    ck_assert_msg(!*done.out, "`%.600s` wrote to stdout: %.900s", done.command, done.out);
    ck_assert_msg(*done.err, "`%.600s` gave no message", done.command);
    return done.err;
}

const cJSON *json_lines(const char *text) {
    cJSON *lines = keep(cJSON_CreateArray());
    while (*text) {
        const char *line = text;
        cJSON *value = cJSON_ParseWithLengthOpts(line, strcspn(line, "\n"), &text, false);
        ck_assert_msg(value && *text == '\n', "not a line of JSON: %.900s", line);
        cJSON_AddItemToArray(lines, value);
        text++;
    }
    return lines;
}

const cJSON *command_json(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const cJSON *lines = json_lines(expect(0, run(format, arguments)).out);
    va_end(arguments);
    ck_assert_int_eq(cJSON_GetArraySize(lines), 1);
    return lines->child;
}

const cJSON *json_at(const cJSON *json, const char *path) {
    char *steps = memory_string(path);
    char *rest = steps;
    for (char *step; (step = strsep(&rest, "/"));) {
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, atoi(step))
                                   : cJSON_GetObjectItemCaseSensitive(json, step);
        ck_assert_msg(json, "no %s in %s", step, path);
    }
    free(steps);
    return json;
}

double json_number_at(const cJSON *json, const char *path) {
    ck_assert_msg(cJSON_IsNumber(json_at(json, path)), "%s is not a number", path);
    return json_at(json, path)->valuedouble;
}

const char *json_text_at(const cJSON *json, const char *path) {
    ck_assert_msg(cJSON_IsString(json_at(json, path)), "%s is not a string", path);
    return json_at(json, path)->valuestring;
}
