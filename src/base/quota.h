/* The share of the machine that Linux's control groups allow, as a container's limit sets it. */
#pragma once

/* How many processors the quota keeps busy, rounded up, or infinity if there is none. /proc and
 * /sys are looked for under `root`, which is "" for the real ones. */
double quota_processors(const char *root);
