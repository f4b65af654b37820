#include "base/memory.h"
#include "cli/options/option_table.h"
#include "family/table.h"
#include "support/command.h"

static const struct {
    const char *arguments, *said;
} MISUSES[] = {
    {"--inti 0.5", "did you mean --init?"},
    {"--max_iter=5", "did you mean --max-iter?"},
    {"--ini 0.5", "--init or --init-weights or --init-from?"},
    {"--quartz-clock", "--help"},
    {"--freq a --freq b", "twice"},
    {"--save --se", "--save=--se"},
    {"--plot -k3", "looks like an option"},
    {"--label --se", "looks like an option"},
    {"--by -q", "looks like an option"},
    {"-x", "'-x'"},
    {"--init", "needs a value"},
    {"--plain=1", "takes no value"},
    {"--by ''", "empty"},
    {"-m poison", "poisson"},
    {"-f xml", "tsv"},
    {"--show param", "params"},
    {"--criterion dic", "icl"},
    {"-k 0", "'0'"},
    {"-k 3-2", "rising"},
    {"-k 1001", "1000"},
    {"-k 2.5", "'2.5'"},
    {"--init 0.6,1.5", "1.5"},
    {"--init 0.6,", "not a number"},
    {"--init nan,0.5", "nan"},
    {"--init 0.6,0.5 -k 3", "2 components"},
    {"--init 0.6,0.5 -k auto", "range"},
    {"--init 0.6,0.5 --starts 5", "--starts"},
    {"--init 0.6,0.5 --init-weights 1,2,3", "3 components"},
    {"--init 0.6,0.5 --init-from m.json", "one of them"},
    {"--init-weights 1,2 -k 2-3", "range"},
    {"--init-weights 0,0", "sum"},
    {"--init-weights -1,2", "-1"},
    {"--init-from m.json -k 3", "2 components"},
    {"--init-from m.json -m poisson", "binomial"},
    {"-m poisson --init -1,2", "0 or more"},
    {"-m multinomial --init 0.5,0.5", "does not apply"},
    {"-m gaussian -c a,b --init 1,2", "one column"},
    {"--covariance diag", "does not apply"},
    {"--exposure t", "does not apply"},
    {"-c a", "does not apply"},
    {"-c 5,6", "--successes"},
    {"-m betabinomial --exclude id", "--successes"},
    {"-m poisson --successes a", "--columns"},
    {"-m poisson --size 5", "does not apply"},
    {"-m gaussian --successes a", "does not apply"},
    {"--size 10 --trials n", "one of them"},
    {"--size 0", "'0'"},
    {"--fix p", "no value to hold"},
    {"-m betabinomial --init 0.6,0.5 --fix rho", "no value to hold"},
    {"--fix rate=1", "weights, p"},
    {"--fix p.3=0.5 -k 2", "component 3"},
    {"--equal rate", "weights, p"},
    {"--ratio p=1", "each component"},
    {"--ratio p=1:2 -k 3", "2 components"},
    {"--ratio p=1:-2", "from 0 to 1"},
    {"--ratio p=1:2 --equal p", "another way"},
    {"--ratio p=1:3 --fix p.1=1/2", "1.5"},
    {"--equal p --fix p.1=0.1,p.2=0.2", "both"},
    {"--fix p.1=1/0", "not a number"},
    {"--fix p.2=0.5 -k 1-3", "component 2"},
    {"--fix p.0=0.5", "number"},
    {"--fix p.1=2", "from 0 to 1"},
    {"--fix p=0.1,p.1=0.2", "both"},
    {"--fix weight.1=0.3,weight.2=0.3", "sum"},
    {"--fix weight.1=0.7,weight.2=0.7 -k 3", "sum"},
    {"--fix weights,weight.1=0.3", "every weight"},
    {"-m categorical --fix probs=0.5", "not one number"},
    {"-m gaussian --covariance tied --fix cov.1=1", "share"},
    {"-m gaussian --fix cov=0", "above 0"},
    {"--prior 2", "Beta"},
    {"--prior 0.5,2", "0.5"},
    {"--weight-prior 0.5", "0.5"},
    {"--tol -1", "-1"},
    {"--max-iter -1", "-1"},
    {"--seed 18446744073709551616", "limit"},
    {"-j 0", "'0'"},
    {"-d ab", "'ab'"},
    {"--header-rows 2 --no-header", "one of them"},
    {"--quotes maybe", "yes, no"},
    {"--tick-boxes a", "does not apply"},
    {"--decimal x", "'x'"},
    {"--show trace,params -f csv", "one table"},
    {"--show plot -f json", "text"},
    {"--plot fit.png", "SVG"},
    {"--save a --plot a", "same file"},
    {"--save a --plot ./a", "same file"},
    {"--save m.json --plot ./m.json", "same file"},
    {"- -", "only once"},
    {"-n 5", "fit command"},
    {"predict m.json -k 2", "predict command"},
    {"predict m.json --show params", "only rows"},
    {"predict m.json --exposure t", "does not apply"},
    {"sample m.json -n 5 --size 5", "no data"},
};

/* The file does not exist, so a status of 2 shows that no data was read. */
TEST_EACH(misuse_is_refused_before_any_reading, LENGTH(MISUSES)) {
    const char *arguments = MISUSES[_i].arguments;
    command_write("m.json", "{\"model\": \"binomial\", \"components\": "
                            "[{\"weight\": 0.5, \"p\": 0.2}, {\"weight\": 0.5, \"p\": 0.7}]}");
    const char *said = strcmp(arguments, "--init") == 0
                           ? command_refusal(2, "emfit absent.csv %s", arguments)
                           : command_refusal(2, "emfit %s absent.csv", arguments);
    ASSERT_CONTAINS(said, MISUSES[_i].said);
    ck_assert_str_eq(strchr(said, '\n'), "\n");
}

TEST(a_message_cannot_act_on_the_terminal) {
    ASSERT_CONTAINS(command_refusal(2, "emfit -m '\033[2J'"), "'\\x1b[2J'");
}

TEST(a_list_option_may_be_repeated) {
    const cJSON *fit =
        command_json("emfit data/coins.csv --init '0.6, 0.5' --fix weights --fix p.2 -f json");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "held")), 3);
}

TEST(a_value_may_begin_with_a_dash) {
    command_write("gaps.csv", "x\n1\n-9\n--\n3\n");
    command_output("emfit gaps.csv -m gaussian -k 1 --na -9 --na -- --save=--se");
    ASSERT_NEAR(json_number_at(json_lines(command_read("--se")), "0/n"), 2, 0);
}

TEST(k_follows_the_start) {
    const cJSON *fit = command_json("emfit fit data/coins.csv --init-weights 1,1,2 --tol 0 "
                                    "--max-iter 0 --init 0.2,0.5,0.8 -f json");
    ASSERT_NEAR(json_number_at(fit, "k"), 3, 0);
    ASSERT_NEAR(json_number_at(fit, "components/2/weight"), 0.5, 0);
}

TEST(k_follows_the_labels) {
    command_write("three.csv", "c,heads,tails\nx,1,9\ny,5,5\nz,9,1\n");
    command_write("one.csv", "c,heads,tails\n2,1,9\n,8,2\n,9,1\n");
    ASSERT_NEAR(json_number_at(command_json("emfit three.csv --label c -f json"), "k"), 3, 0);
    const cJSON *fit = command_json("emfit one.csv --label c -f json");
    ck_assert_str_eq(json_text_at(fit, "components/0/label"), "2");
    ck_assert_str_eq(json_text_at(fit, "components/1/label"), "3");
}

TEST(help_opens_with_examples_and_names_everything) {
    const char *help = command_output("emfit --help");
    ck_assert(strstr(help, "emfit coins.csv --init") < strstr(help, "Usage:"));
    for (size_t id = 0; id < N_OPTIONS; id++)
        ASSERT_CONTAINS(help, OPTION_TABLE[id].name);
    for (size_t i = 0; i < N_FAMILIES; i++)
        ASSERT_CONTAINS(help, FAMILIES[i]->name);
    ck_assert_str_eq(command_output("emfit -h | awk 'length > 80'"), "");
    ck_assert(strcmp(command_output("emfit help predict"), help) == 0);
    ASSERT_CONTAINS(command_output("emfit -V"), "emfit 2.");
}

static const struct {
    const char *words, *offered;
} COMPLETIONS[] = {
    {"--init-", "--init-weights --init-from\n"},
    {"-m p", "poisson\n"},
    {"--model = g", "gaussian gamma\n"},
    {"--show trace,b", "trace,bound\n"},
    {"pre", "predict\n"},
};

TEST_EACH(bash_completes, LENGTH(COMPLETIONS)) {
    ck_assert_str_eq(command_output("bash -c 'source <(emfit --completion bash); "
                                    "COMP_WORDS=(emfit %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                                    "_emfit; echo \"${COMPREPLY[@]}\"'",
                                    COMPLETIONS[_i].words),
                     COMPLETIONS[_i].offered);
}

/* zsh's own quoting rules would be broken by these. */
TEST(help_texts_are_safe_in_zsh) {
    for (size_t id = 0; id < N_OPTIONS; id++)
        ck_assert_ptr_null(strpbrk(OPTION_TABLE[id].help, "[]\"$`\\"));
    ASSERT_CONTAINS(command_output("emfit --completion zsh >_emfit && zsh -n _emfit && cat _emfit"),
                    "{-m+,--model=}");
}
