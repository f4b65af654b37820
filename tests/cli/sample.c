#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"

static void write_model(const char *family, const char *first, const char *second) {
    char *text = memory_format("{\"model\": \"%s\", \"components\": [{\"weight\": 0.3, %s}, "
                               "{\"weight\": 0.7, %s}]}",
                               family, first, second);
    command_write("m.json", text);
    free(text);
}

static const struct {
    const char *family, *first, *second, *size;
    const char *path; /* of a number in the second component */
    double value, tolerance;
} MODELS[] = {
    {"binomial", "\"p\": 0.2", "\"p\": 0.6", "--size 20", "p", 0.6, 0.01},
    {"binomial", "\"p\": 0.2", "\"p\": 0.6", "--size 1e12", "p", 0.6, 1e-7},
    {"betabinomial", "\"p\": 0.1, \"rho\": 0", "\"p\": 0.7, \"rho\": 0.05", "--size 40", "rho",
     0.05, 0.01},
    {"poisson", "\"rate\": 2", "\"rate\": 1e11", "", "rate", 1e11, 2e4},
    {"negbinomial", "\"mean\": 2, \"dispersion\": 0", "\"mean\": 60, \"dispersion\": 0.1", "",
     "dispersion", 0.1, 0.01},
    {"multinomial", "\"probs\": [0.1, 0.1, 0.8]", "\"probs\": [0.5, 0.3, 0.2]", "--size 15",
     "probs/1", 0.3, 0.01},
    {"categorical",
     "\"probs\": {\"a\": {\"n\": 0.1, \"y, z\": 0.9}, \"b\": {\"n\": 0.1, \"y\": 0.9}, "
     "\"c\": {\"n\": 0.1, \"y\": 0.9}}",
     "\"probs\": {\"a\": {\"n\": 0.8, \"y, z\": 0.2}, \"b\": {\"n\": 0.9, \"y\": 0.1}, "
     "\"c\": {\"n\": 0.9, \"y\": 0.1}}",
     "", "probs/a/y, z", 0.2, 0.03},
    {"gaussian", "\"mean\": [0, 0], \"cov\": [[1, 0], [0, 1]]",
     "\"mean\": [9, 3], \"cov\": [[2, -1], [-1, 2]]", "", "cov/0/1", -1, 0.15},
};

TEST_EACH(a_sample_fits_back_to_its_model, LENGTH(MODELS)) {
    write_model(MODELS[_i].family, MODELS[_i].first, MODELS[_i].second);
    const cJSON *fit = command_json("emfit sample m.json -n 1e4 %s | emfit -m %s -f json",
                                    MODELS[_i].size, MODELS[_i].family);
    ASSERT_NEAR(json_number_at(fit, "n"), 10000, 0);
    ASSERT_NEAR(json_number_at(fit, "components/1/weight"), 0.7, 0.03);
    ASSERT_NEAR(json_number_at(json_at(fit, "components/1"), MODELS[_i].path), MODELS[_i].value,
                MODELS[_i].tolerance);
}

TEST_EACH(threads_change_no_prediction, LENGTH(MODELS)) {
    write_model(MODELS[_i].family, MODELS[_i].first, MODELS[_i].second);
    command_output("emfit sample m.json -n 60000 %s >in.csv && emfit predict m.json in.csv >out",
                   MODELS[_i].size);
    const char *format = _i % 2 ? "csv" : "json";
    ck_assert_str_eq(
        command_output("emfit predict m.json in.csv -f %s -j 1 | cksum", format),
        command_output("cat in.csv | emfit predict m.json -f %s -j 3 | cksum", format));
}

TEST(the_seed_alone_decides_the_rows) {
    write_model("poisson", "\"rate\": 2", "\"rate\": 9");
    const char *sum = command_output("emfit sample m.json -n 70000 -j 1 | cksum");
    ck_assert_str_eq(command_output("emfit sample m.json -n 70000 -j 3 | cksum"), sum);
    ck_assert_str_eq(command_output("emfit sample m.json -n 90000 | head -70001 | cksum"), sum);
    ck_assert_str_ne(command_output("emfit sample m.json -n 70000 --seed 2 | cksum"), sum);
}

TEST(source_names_the_component) {
    write_model("binomial", "\"p\": 0", "\"p\": 1");
    ck_assert_str_eq(command_output("emfit sample m.json -n 99 --size 4 | LC_ALL=C sort -u"),
                     "0,4,1\n4,4,2\nsuccesses,trials,source\n");
}

TEST(the_size_comes_from_the_option_or_the_model) {
    write_model("binomial", "\"p\": 0", "\"p\": 1");
    ASSERT_CONTAINS(command_refusal(2, "emfit sample m.json -n 5"), "--size");
    ASSERT_CONTAINS(command_refusal(2, "emfit sample m.json --size 5"), "-n");
    ck_assert_str_eq(
        command_output("echo '[7,7]' | emfit --size 7 -k 1 --save m.json >/dev/null && "
                       "emfit sample m.json -n 1 -f tsv --omit-header"),
        "7\t7\t1\n");
}

TEST(each_group_gets_its_rows) {
    command_write("in.csv", "g,heads,tails\nlow,0,3\nhigh,3,0\n");
    ck_assert_str_eq(command_output("emfit in.csv --by g -k 1 --save m.json >/dev/null && "
                                    "emfit sample m.json -n 1 --size 2"),
                     "g,successes,trials,source\nlow,0,2,1\nhigh,2,2,1\n");
}
