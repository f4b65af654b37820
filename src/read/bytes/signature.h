/* Recognises files that are not UTF-8 text by their first bytes. */
#pragma once

#include "base/error.h"
#include "base/span.h"

/* Fails with what the file called `name` is, and how to convert it. */
MUST_USE bool signature_check(Span head, const char *name, Error *error);

/* The length of the UTF-8 byte order mark that opens `head`, or 0. */
size_t signature_mark_length(Span head);
