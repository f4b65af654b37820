#include "read/bytes/decimal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "support/suite.h"

enum { DRAWS = 100000 };

/* From a block of the exact size, so that a sanitizer sees any read outside the text. */
static void check_against_strtod(const char *text) {
    char *end = NULL;
    double want = strtod(text, &end);
    double got = 0;
    char *exact = memory_copy(text, strlen(text), 1);
    bool read = decimal_parse((Span){exact, strlen(text)}, '.', &got);
    free(exact);
    if (read != (*text && !*end) || (read && (got != want || signbit(got) != signbit(want))))
        ck_abort_msg("\"%s\" gives %d, %a, and strtod %a", text, read, got, want);
}

TEST(printed_doubles_read_as_strtod_reads_them) {
    Random *random = random_new();
    random_seed(random, 1, 0);
    for (int i = 0; i < DRAWS; i++) {
        char text[400];
        double spread = i % 8 ? 30 : 600;
        double value =
            (random_uniform(random) - 0.5) * pow(10, spread * (random_uniform(random) - 0.5));
        int digits = (int)(22 * random_uniform(random));
        snprintf(text, sizeof text, i % 3 ? "%.*g" : i % 2 ? "%.*e" : "%.*f", digits, value);
        check_against_strtod(text);
    }
    random_free(random);
}

/* Rounding twice goes wrong only beside the midpoint of two doubles. */
TEST(numbers_beside_a_midpoint_round_correctly) {
    Random *random = random_new();
    random_seed(random, 2, 0);
    for (int i = 0; i < DRAWS; i++) {
        char text[64];
        double low = random_uniform(random) * pow(10, 24 * random_uniform(random) - 6);
        snprintf(text, sizeof text, "%.18Le", ((long double)low + nextafter(low, DBL_MAX)) / 2);
        check_against_strtod(text);
    }
    random_free(random);
}

TEST(the_same_strings_are_numbers) {
    static const char BYTES[] = "00011234567899..eE+-";
    Random *random = random_new();
    random_seed(random, 3, 0);
    for (int i = 0; i < DRAWS; i++) {
        char text[32] = {0};
        for (int length = (int)(24 * random_uniform(random)); length-- > 0;)
            text[length] = BYTES[(size_t)(random_uniform(random) * (sizeof BYTES - 1))];
        check_against_strtod(text);
    }
    random_free(random);
}

TEST(short_counts_are_digits_and_nothing_else) {
    for (size_t length = 1; length <= 8; length++) {
        for (size_t place = 0; place < length; place++) {
            for (int byte = 0; byte < 256; byte++) {
                char text[16] = "907654321";
                double value = 0;
                text[place] = (char)byte;
                bool read = decimal_parse_short((Span){text, length}, &value);
                text[length] = '\0';
                if (read != (byte >= '0' && byte <= '9') || (read && value != strtod(text, NULL)))
                    ck_abort_msg("\"%s\" gives %d, %g", text, read, value);
            }
        }
    }
}
