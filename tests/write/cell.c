#include "write/cell.h"

#include <math.h>

#include "base/memory.h"
#include "support/suite.h"

static const struct {
    const char *text;
    const char *as[N_FORMATS]; /* text, JSON, CSV, TSV */
} TEXTS[] = {
    {"plain", {"plain", "\"plain\"", "plain", "plain"}},
    {"", {"-", "\"\"", "", ""}},
    {"a b,c", {"a_b,c", "\"a b,c\"", "\"a b,c\"", "a b,c"}},
    {"5\" disk", {"5\"_disk", "\"5\\\" disk\"", "\"5\"\" disk\"", "5\" disk"}},
    {"\"hi", {"\"hi", "\"\\\"hi\"", "\"\"\"hi\"", "\"\"\"hi\""}},
    {"a\tb\nc", {"a\\tb\\nc", "\"a\\tb\\nc\"", "\"a\tb\nc\"", "\"a\tb\nc\""}},
    {"a\\b", {"a\\b", "\"a\\\\b\"", "a\\b", "a\\b"}},
    {"=1", {"=1", "\"=1\"", "'=1", "=1"}},
    {"@a,b", {"@a,b", "\"@a,b\"", "\"'@a,b\"", "@a,b"}},
    {"+f(1)", {"+f(1)", "\"+f(1)\"", "'+f(1)", "+f(1)"}},
    {"-a|b", {"-a|b", "\"-a|b\"", "'-a|b", "-a|b"}},
    {"-a!b", {"-a!b", "\"-a!b\"", "'-a!b", "-a!b"}},
    {"-1.5", {"-1.5", "\"-1.5\"", "-1.5", "-1.5"}},
    {"+/-", {"+/-", "\"+/-\"", "+/-", "+/-"}},
    {"\033[2J", {"\\x1b[2J", "\"\\u001b[2J\"", "\033[2J", "\033[2J"}},
    {"\xC2\x9B", {"\\u009b", "\"\xC2\x9B\"", "\xC2\x9B", "\xC2\x9B"}},
    {"été", {"été", "\"été\"", "été", "été"}},
    {"t\xE9", {"t\\xe9", "\"t\xEF\xBF\xBD\"", "t\xE9", "t\xE9"}},
    {"\xC0\xAF", {"\\xc0\\xaf", "\"\xEF\xBF\xBD\xEF\xBF\xBD\"", "\xC0\xAF", "\xC0\xAF"}},
};

TEST_EACH(text_stays_text, LENGTH(TEXTS)) {
    for (Format format = 0; format < N_FORMATS; format++) {
        Buffer out = {0};
        cell_text(&out, format, span_of(TEXTS[_i].text));
        ck_assert_str_eq(buffer_string(&out), TEXTS[_i].as[format]);
        buffer_free(&out);
    }
}

static const struct {
    double value, scale;
    const char *as[N_FORMATS];
} NUMBERS[] = {
    {NAN, 1, {"-", "null", "", ""}},
    {-INFINITY, 1, {"-inf", "null", "-inf", "-inf"}},
    {0.123456789, 1, {"0.1235", "0.123456789", "0.123456789", "0.123456789"}},
    {1e6, CELL_AS_READ, {"1000000", "1000000", "1000000", "1000000"}},
    {0.30000000000000004,
     CELL_AS_READ,
     {"0.3", "0.30000000000000004", "0.30000000000000004", "0.30000000000000004"}},
};

TEST_EACH(only_text_rounds_numbers, LENGTH(NUMBERS)) {
    for (Format format = 0; format < N_FORMATS; format++) {
        Buffer out = {0};
        cell_number(&out, format, NUMBERS[_i].value, NUMBERS[_i].scale);
        ck_assert_str_eq(buffer_string(&out), NUMBERS[_i].as[format]);
        buffer_free(&out);
    }
}
