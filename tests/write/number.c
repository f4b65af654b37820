#include "write/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "support/suite.h"

/* Check's own assertions write to a pipe each time, which is too slow for these loops. */
static void check_exact(double value) {
    char got[NUMBER_ROOM + 1];
    *number_exact(got, value) = '\0';
    if (strtod(got, NULL) != value)
        ck_abort_msg("%s does not read back as %.17g", got, value);
    char shorter[NUMBER_ROOM];
    snprintf(shorter, sizeof shorter, "%.15g", value);
    if (fabs(value) < 1e15 && strtod(shorter, NULL) == value && strcmp(got, shorter) != 0)
        ck_abort_msg("%s, want %s", got, shorter);
}

static void check_brief(double value) {
    char got[NUMBER_ROOM + 1];
    char want[NUMBER_ROOM];
    *number_brief(got, value) = '\0';
    snprintf(want, sizeof want, "%.6g", value);
    if (strcmp(got, want) != 0)
        ck_abort_msg("%.17g gives %s, want %s", value, got, want);
}

static void check_around(double value) {
    const double near[] = {value, -value, nextafter(value, 0), nextafter(value, INFINITY)};
    for (size_t i = 0; i < LENGTH(near); i++) {
        if (near[i] == 0)
            continue;
        check_exact(near[i]);
        check_brief(near[i]);
    }
}

TEST(agrees_with_libc_on_random_numbers) {
    Random *random = random_new();
    random_seed(random, 1, 0);
    for (int i = 0; i < 30000; i++) {
        check_around(exp(1400 * random_uniform(random) - 700));
        check_around(exp(80 * random_uniform(random) - 35));
        check_around(floor(1e7 * random_uniform(random)) / pow(10, i % 14));
    }
    random_free(random);
}

TEST(agrees_with_libc_at_the_edges) {
    for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG; exponent < DBL_MAX_EXP; exponent++)
        check_around(ldexp(1, exponent));
    for (int exponent = -320; exponent <= DBL_MAX_10_EXP; exponent++) {
        check_around(pow(10, exponent));
        check_around(0.9999995 * pow(10, exponent));
        check_around(0.9999997 * pow(10, exponent));
    }
    check_around(DBL_MAX);
    check_exact(0);
    check_brief(0);
}

TEST(whole_numbers_keep_every_digit) {
    char got[NUMBER_ROOM + 1];
    *number_whole(got, UINT64_MAX) = '\0';
    ck_assert_str_eq(got, "18446744073709551615");
    *number_exact(got, 0x1p53) = '\0';
    ck_assert_str_eq(got, "9007199254740992");
}

static const struct {
    double value, scale;
    const char *text;
} ROUNDED[] = {
    {0.79336, 0.79336, "0.7934"},
    {0.0123456, 0.0123456, "0.0123"},
    {0.00123456, 0.00123456, "0.001235"},
    {1.23456e-9, 1.23456e-9, "1.235e-09"},
    {0, 0, "0.0000"},
    {-1e-9, 1, "0.0000"},
    {-11.32058, 1, "-11.3206"},
    {1234.5678, 1234.5678, "1234.57"},
    {6.666667e13, 6.666667e13, "6.66667e+13"},
    {100000002.00004, 0.8, "100000002.0000"},
    {-31234567890.12345, 1, "-31234567890.12"},
    {-INFINITY, 1, "-inf"},
};

TEST_EACH(rounding_follows_the_scale, LENGTH(ROUNDED)) {
    char got[NUMBER_ROOM + 1];
    *number_rounded(got, ROUNDED[_i].value, ROUNDED[_i].scale) = '\0';
    ck_assert_str_eq(got, ROUNDED[_i].text);
}
