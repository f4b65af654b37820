#include "read/bytes/signature.h"

#include "base/memory.h"

enum { INSPECTED_BYTES = 4096 };

#define BYTES(literal)                                                                             \
    { literal, sizeof(literal) - 1 }
#define UTF16_ADVICE "UTF-16 text; save it as UTF-8, or pipe it through iconv -f UTF-16 -t UTF-8"
#define UTF32_ADVICE "UTF-32 text; save it as UTF-8, or pipe it through iconv -f UTF-32 -t UTF-8"

static const struct {
    size_t offset;
    Span bytes;
    const char *advice;
} SIGNATURES[] = {
    {0, BYTES("\xff\xfe\0\0"), UTF32_ADVICE},
    {0, BYTES("\0\0\xfe\xff"), UTF32_ADVICE},
    {0, BYTES("\xff\xfe"), UTF16_ADVICE},
    {0, BYTES("\xfe\xff"), UTF16_ADVICE},
    {0, BYTES("PK\3\4"),
     "an Excel (xlsx) or OpenDocument workbook, or a zip archive; save the sheet as CSV, or "
     "pipe the archive through unzip -p"},
    {0, BYTES("\xd0\xcf\x11\xe0"), "an Excel (xls) workbook; save the sheet as CSV"},
    {4, BYTES("1AY&SY"), "compressed with bzip2; pipe it through bzip2 -dc"},
    {0, BYTES("\3757zXZ"), "compressed with xz; pipe it through xz -dc"},
    {0, BYTES("\x28\xb5\x2f\xfd"), "compressed with zstd; pipe it through zstd -dc"},
    {0, BYTES("\x04\x22\x4d\x18"), "compressed with lz4; pipe it through lz4 -dc"},
    {0, BYTES("7z\xbc\xaf"), "a 7-Zip archive; pipe it through 7z e -so"},
    {0, BYTES("\x1f\x8b"), "compressed with gzip twice; pipe it through gzip -dc"},
    {257, BYTES("ustar\0"), "a tar archive; pipe the table in it through tar -xOf"},
    {257, BYTES("ustar  \0"), "a tar archive; pipe the table in it through tar -xOf"},
    {0, BYTES("PAR1\x15"), "a Parquet file; export it as CSV"},
    {0, BYTES("ARROW1\0"), "an Arrow file; export it as CSV"},
    {0, BYTES("SQLite format 3\0"), "an SQLite database; export a table with sqlite3 -csv -header"},
    {0, BYTES("\x93NUMPY"), "a NumPy array; write it with numpy.savetxt"},
    {0, BYTES("%PDF-"), "a PDF document; export the table as CSV"},
    {0, BYTES("{\\rtf"), "rich text (RTF); save it as plain text"},
    {0, BYTES("```"), "in a Markdown code fence; remove the lines of backquotes"},
    {0, BYTES("<?xml"), "XML; export the table as CSV"},
    {0, BYTES("<!DOCTYPE"), "a web page (HTML); export the table as CSV"},
    {0, BYTES("<html"), "a web page (HTML); export the table as CSV"},
};

static bool holds_at(Span head, size_t offset, Span bytes) {
    return head.length >= offset + bytes.length &&
           memcmp(head.text + offset, bytes.text, bytes.length) == 0;
}

/* Text has line ends and tabs, and perhaps a few other control characters as separators. */
static bool has_many_controls(Span head) {
    enum { MOST_KINDS = 12 };
    unsigned kinds = 0;
    for (size_t i = 0; i < head.length && i < INSPECTED_BYTES; i++)
        if ((unsigned char)head.text[i] < ' ')
            kinds |= 1U << head.text[i];
    return __builtin_popcount(kinds) > MOST_KINDS;
}

bool signature_check(Span head, const char *name, Error *error) {
    for (size_t i = 0; i < LENGTH(SIGNATURES); i++)
        if (holds_at(head, SIGNATURES[i].offset, SIGNATURES[i].bytes))
            return error_set(error, "%s: this is %s", name, SIGNATURES[i].advice);
    if (has_many_controls(head))
        return error_set(error, "%s: this is binary data, not text; export the table as CSV", name);
    if (memchr(head.text, 0, head.length < INSPECTED_BYTES ? head.length : INSPECTED_BYTES))
        return error_set(error,
                         "%s: this has NUL bytes, so it is binary or UTF-16, not UTF-8 text; save "
                         "it as CSV in UTF-8 (iconv converts text)",
                         name);
    return true;
}

size_t signature_mark_length(Span head) {
    Span mark = BYTES("\xef\xbb\xbf");
    return holds_at(head, 0, mark) ? mark.length : 0;
}
