#include "support/suite.h"

#include <gsl/gsl_errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 300 };

static SRunner *runner;

/* Constructors run file by file, so a new name means a new suite. */
void suite_register(const char *file, const TTest *test, int cases) {
    static const char *current_file = "";
    static TCase *current;
    if (!runner)
        runner = srunner_create(NULL);
    if (strcmp(file, current_file) != 0) {
        Suite *suite = suite_create(file);
        current_file = file;
        current = tcase_create(file);
        tcase_set_timeout(current, TIMEOUT_SECONDS);
        suite_add_tcase(suite, current);
        srunner_add_suite(runner, suite);
    }
    tcase_add_loop_test(current, test, 0, cases);
}

int main(void) {
    gsl_set_error_handler_off();
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
