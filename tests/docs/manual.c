/* The README and the manual say what the program does. */
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "family/table.h"
#include "support/command.h"

static const char *const DOCUMENTS[] = {
    "README.md",           "man/emfit.1",        "man/emfit-json.5",    "man/emfit-input.7",
    "man/emfit-methods.7", "man/emfit-models.7", "man/emfit-recipes.7", "man/emfit-tutorial.7",
    "man/emfit-peers.7",   "man/emfit-jobs.7"};

/* An instruction set that the processor lacks gives way to the best that it has. */
static const char *const KERNELS[] = {"avx512", "avx2", "portable"};

static const char *root(void) {
    static char path[PATH_MAX];
    ck_assert_ptr_nonnull(getcwd(path, sizeof path));
    return path;
}

/* A page as a reader sees it, with no bold or underlining. */
static const char *rendered(const char *page) {
    return command_output("mandoc -T ascii '%s/man/%s' | sed 's/.\b//g'", root(), page);
}

static Command check_examples(const char *options, const char *document) {
    return command_run("EMFIT=$(command -v emfit) python3 '%s/tests/docs/examples.py' %s '%s'",
                       root(), options, document);
}

TEST_EACH(examples_print_what_they_show, LENGTH(DOCUMENTS) * LENGTH(KERNELS)) {
    const char *document = DOCUMENTS[(size_t)_i / LENGTH(KERNELS)];
    const char *kernel = KERNELS[(size_t)_i % LENGTH(KERNELS)];
    char *path = memory_format("%s/%s", root(), document);
    setenv("EMFIT_KERNEL", kernel, 1);
    Command check = check_examples("", path);
    free(path);
    ck_assert_msg(check.status == 0, "with %s: %.2500s%.900s", kernel, check.out, check.err);
}

TEST(a_wrong_example_fails_and_can_be_rewritten) {
    command_write("page.7", ".EX\n$ seq \\-1 \\e\n  5\n\\-1\n\\&...\n4\n.EE\n");
    ck_assert_int_eq(check_examples("", "page.7").status, 1);
    ck_assert_int_eq(check_examples("--rewrite", "page.7").status, 0);
    ck_assert_str_eq(command_read("page.7"), ".EX\n$ seq \\-1 \\e\n  5\n\\-1\n\\&...\n5\n.EE\n");
    ck_assert_int_eq(check_examples("", "page.7").status, 0);

    command_write("page.md", "```console\n$ false\n```\n");
    ck_assert_int_eq(check_examples("--rewrite", "page.md").status, 1);
}

TEST(every_page_is_checked_and_listed) {
    glob_t pages;
    ck_assert_int_eq(glob("man/*.[1-9]", 0, NULL, &pages), 0);
    ck_assert_uint_eq(pages.gl_pathc, LENGTH(DOCUMENTS) - 1);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        ASSERT_CONTAINS(command_output("cat '%s/README.md'", root()), pages.gl_pathv[i]);
    globfree(&pages);
}

TEST(pages_lint) {
    Command lint = command_run("mandoc -T lint -W warning '%s'/man/*.[1-9]", root());
    ck_assert_msg(lint.status == 0, "%.3000s%.500s", lint.out, lint.err);
}

TEST(every_option_is_in_the_manual) {
    command_write("page", rendered("emfit.1"));
    command_output("emfit --help | grep -oE -- '--[a-z][a-z-]*' | sort -u >options");
    ASSERT_CONTAINS(command_read("options"), "--init-weights\n");
    ck_assert_str_eq(command_output("grep -oE -- '--[a-z][a-z-]*' page | sort -u | "
                                    "comm -23 options -"),
                     "");
}

TEST(every_family_is_in_the_manual) {
    command_write("emfit.1", rendered("emfit.1"));
    command_write("emfit-models.7", rendered("emfit-models.7"));
    for (size_t i = 0; i < N_FAMILIES; i++)
        ck_assert_str_eq(command_output("grep -lw %s emfit.1 emfit-models.7 '%s/README.md' | wc -l",
                                        FAMILIES[i]->name, root()),
                         "3\n");
}
