/* Tells rows from columns in a JSON object that has no arrays. A data frame is saved as an object
 * of columns or of rows, and a series as an object from row to value, which looks like one record.
 */
#pragma once

#include "base/span.h"
#include "read/options.h"

/* For an object of plain values, with nothing after it. */
bool orientation_is_series(Span object, const ReadOptions *options, const InputShape *shape);

typedef enum { MEMBERS_ARE_COLUMNS, MEMBERS_ARE_ROWS, MEMBERS_ARE_EITHER } Orientation;

/* For an object of objects. */
Orientation orientation_of_frame(Span object, const ReadOptions *options);
