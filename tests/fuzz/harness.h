/* What the fuzz targets share. A broken promise aborts, which the fuzzer reports. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/span.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* The path of a file that holds `first` and then `second`, until the next call. */
const char *harness_file(Span first, Span second);

/* Loads and streams `opening` followed by the input, whose first two bytes pick the family and the
 * options. Checks that the two agree, and that the rows are fit for the family. */
void harness_read_table(const char *opening, const uint8_t *data, size_t size);
