/* Runs whole commands with sh, in a scratch folder of the test's own that has data/ in it and the
 * program under test ($EMFIT, else ./emfit) on PATH as `emfit`. The folder, and everything that
 * these functions return, lasts until the test ends: free nothing. */
#pragma once

#include <cJSON.h>
#include <stddef.h>
#include <string.h>

#include "base/error.h"
#include "support/suite.h"

typedef struct {
    const char *command;
    int status; /* 128 + N if signal N ended it */
    const char *out, *err;
} Command;

/* The path of a file in the scratch folder. */
const char *command_path(const char *name);

/* Write and read a file there. */
void command_write(const char *name, const char *text);
void command_write_bytes(const char *name, const void *bytes, size_t length);
const char *command_read(const char *name);

/* Standard input is empty unless the command redirects it. */
PRINTF_LIKE(1) Command command_run(const char *format, ...);

/* The stdout of a command that must exit with 0. */
PRINTF_LIKE(1) const char *command_output(const char *format, ...);

/* The stderr of a command that must exit with `status`, say something, and leave stdout empty. */
PRINTF_LIKE(2) const char *command_refusal(int status, const char *format, ...);

/* An array of the JSON value on each line of `text`. */
const cJSON *json_lines(const char *text);

/* The one line of JSON that a command, which must exit with 0, prints. */
PRINTF_LIKE(1) const cJSON *command_json(const char *format, ...);

/* What is at a path such as "components/0/p", which must exist. */
const cJSON *json_at(const cJSON *json, const char *path);
double json_number_at(const cJSON *json, const char *path);
const char *json_text_at(const cJSON *json, const char *path);

#define ASSERT_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text), *part_ = (part);                                               \
        ck_assert_msg(strstr(text_, part_), "\"%s\" is not in: %.900s", part_, text_);             \
    } while (0)
