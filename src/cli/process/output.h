/* Standard output, and what to do when it fails or its reader leaves, as `head` does. */
#pragma once

#include <stdio.h>

#include "base/span.h"
#include "cli/process/status.h"

/* From here on, a reader that leaves does not end the process before output_close(). */
void output_open(void);

/* The stream, to print results to. Call output_ok() straight after. */
FILE *output_stream(void);

/* False once any write has failed. */
bool output_ok(void);
bool output_write(Span text);
void output_flush(void);

/* False once the reader has left. */
bool output_is_read(void);

/* Whether headers may be bold. */
bool output_is_decorated(void);

/* Reports a failed write, and returns the exit status. If the reader has left, ends the process
 * quietly, by SIGPIPE. */
ExitStatus output_close(ExitStatus status);
