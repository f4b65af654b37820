/* Declares tests so that they register themselves. A file is a suite, named by its path:
 * `CK_RUN_SUITE=tests/base/names.c make test` runs one. Tests run from the project's root. */
#pragma once

#include <check.h>

void suite_register(const char *file, const TTest *test, int cases);

/* Runs its body for each `_i` from 0 up to `cases`. */
#define TEST_EACH(name, cases)                                                                     \
    static void name##_body(int _i);                                                               \
    __attribute__((constructor)) static void name##_register(void) {                               \
        static const TTest test = {#name, name##_body, __FILE__, __LINE__};                        \
        suite_register(__FILE__, &test, (int)(cases));                                             \
    }                                                                                              \
    static void name##_body(int _i __attribute__((unused)))

#define TEST(name) TEST_EACH(name, 1)

/* Fails on NaN too. */
#define ASSERT_NEAR(got, want, tolerance)                                                          \
    do {                                                                                           \
        double got_ = (got), want_ = (want);                                                       \
        if (!(got_ == want_ || __builtin_fabs(got_ - want_) <= (tolerance)))                       \
            ck_abort_msg("%s is %.17g, want %.17g", #got, got_, want_);                            \
    } while (0)
