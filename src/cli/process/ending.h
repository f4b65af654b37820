/* Sudden endings: a signal, or no more memory. Each leaves no progress line and no partial file. */
#pragma once

void ending_prepare(void);
