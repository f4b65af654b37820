/* Reads and fits every file and group. Small files and small fits each go whole to one thread, and
 * large ones are shared among all. How the work is cut up does not depend on the threads. */
#pragma once

#include "cli/batch/output_buffer.h"

/* Takes the next fits, in order, with their output. It is called on the caller's thread, and may
 * take the results' mixtures. Returns false to stop the batch. */
typedef bool BatchCollector(void *context, FitJob *fits, size_t count, OutputBuffer *buffer);

/* `files` have their inputs set. Each is freed once it is done with, unless --show rows needs it.
 */
void batch_run(const Options *options, FileJob *files, BatchCollector *collect, void *context);
