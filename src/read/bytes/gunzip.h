/* Reads a descriptor, and undoes gzip if that is what it holds. zlib's gzread() would do as much,
 * but it drops whatever follows a member, cannot tell that a bgzip file lacks its end, and takes
 * over twice as long as ISA-L. */
#pragma once

#include <stddef.h>

typedef struct Gunzip Gunzip;

/* The descriptor stays the caller's. */
Gunzip *gunzip_new(int descriptor);
void gunzip_free(Gunzip *gunzip);

/* Reads `count` bytes, or fewer at the end. Returns what is wrong, or NULL. */
const char *gunzip_read(Gunzip *gunzip, char *out, size_t count, size_t *got);

/* The bytes of the descriptor that have been used. */
size_t gunzip_offset(const Gunzip *gunzip);
