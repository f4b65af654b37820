/* Any bytes after the opening of each form of JSON table. */
#include "base/memory.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const OPENINGS[] = {
        "{",
        "[",
        "[[1,2,3],",
        "[{\"heads\":1,\"tails\":2},",
        "[1,2,3]\n",
        "{\"a\":[1,",
        "{\"a\":1,\"b\":2}\n",
        "{\"data\":[{\"a\":1}",
        "{\"a\":{\"0\":1",
    };
    if (size > 0)
        harness_read_table(OPENINGS[data[0] % LENGTH(OPENINGS)], data + 1, size - 1);
    return 0;
}
