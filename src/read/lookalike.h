/* Answers such as "Yes" and "yes " may be one level typed in two ways. They may also be two, so
 * they stay apart, and the user is told. */
#pragma once

#include "model/schema.h"

/* A message about the first two levels or labels that differ only in case, spaces or a final full
 * stop; or NULL. Codes of one or two letters, such as the genotypes Aa and aa, may differ in case.
 */
char *lookalike_message(const Schema *schema);
