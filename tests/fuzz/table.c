/* Any bytes as a table. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    harness_read_table("", data, size);
    return 0;
}
