#include "write/json_node.h"

#include <math.h>

#include "base/memory.h"
#include "write/cell.h"
#include "write/number.h"

/* cJSON's printer would change the last digit of many doubles, so numbers go in as raw text. */
cJSON *node_number(double value) {
    char text[NUMBER_ROOM + 1];
    if (!isfinite(value))
        return cJSON_CreateNull();
    *number_exact(text, value) = '\0';
    return cJSON_CreateRaw(text);
}

cJSON *node_raw(Buffer *text) {
    cJSON *item = cJSON_CreateRaw(buffer_string(text));
    buffer_free(text);
    return item;
}

cJSON *node_any_text(Span bytes) {
    Buffer text = {0};
    cell_text(&text, FORMAT_JSON, bytes);
    return node_raw(&text);
}

cJSON *node_string(const char *text) {
    return text ? cJSON_CreateStringReference(text) : cJSON_CreateNull();
}

cJSON *node_put(cJSON *object, const char *key, cJSON *item) {
    cJSON_AddItemToObjectCS(object, key, memory_checked(item));
    return item;
}

cJSON *node_push(cJSON *array, cJSON *item) {
    cJSON_AddItemToArray(array, memory_checked(item));
    return item;
}
