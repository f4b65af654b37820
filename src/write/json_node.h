/* The pieces that a JSON result is built of. */
#pragma once

#include <cJSON.h>

#include "base/buffer.h"

/* null unless it is finite. */
cJSON *node_number(double value);

/* Takes over text that is JSON already. */
cJSON *node_raw(Buffer *text);

/* For text that need not be UTF-8, such as a file's name or a message that quotes a cell. */
cJSON *node_any_text(Span bytes);

/* null for NULL. Neither this nor node_put() copies its text. */
cJSON *node_string(const char *text);

/* Both return `item`. */
cJSON *node_put(cJSON *object, const char *key, cJSON *item);
cJSON *node_push(cJSON *array, cJSON *item);
