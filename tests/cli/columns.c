/* Parts, missing cells and the t. The values are SciPy's, or have closed forms. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"

#define TUMOUR "tumour_sim.csv --successes alt1,alt2,alt3,alt4 --trials depth1,depth2,depth3,depth4"
#define PENGUINS "penguins.csv --part gaussian:1-4 --part categorical:sex,island -k 3"

static const struct {
    const char *arguments;
    double loglik, n_params, n;
    const char *kept; /* in tests/cli/saved/, where it is never written anew; or NULL */
} KNOWN[] = {
    {"airquality.csv -m gaussian -k 1", -2326.6973827983, 14, 153, NULL},
    {"airquality.csv -m gaussian -k 2", -2273.5146004409, 29, 153, NULL},
    {TUMOUR " -k 4", -3977.724332906, 19, 400, "binomial_pairs"},
    {"tumour_sim.csv --successes alt1,alt2,alt3,alt4 -k 4", -3977.724332906, 19, 400, NULL},
    {PENGUINS, -5554.2473550545, 53, 344, "parts"},
    {"t_sim.csv -m t", -2286.6513368264, 13, 600, NULL},
    {"t_sim.csv -m t -k 1 -c y --covariates x", -1143.9045105998, 4, 600, NULL},
    {"airquality.csv -m t -k 1 --fix df=inf", -2326.6973827983, 14, 153, "t_infinite"},
};

TEST_EACH(a_fit_reaches_the_maximum_and_predict_gives_it_back, LENGTH(KNOWN)) {
    const cJSON *fit = command_json("emfit data/%s --save m.json -f json", KNOWN[_i].arguments);
    ASSERT_NEAR(json_number_at(fit, "loglik"), KNOWN[_i].loglik, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "n_params"), KNOWN[_i].n_params, 0);
    ASSERT_NEAR(json_number_at(fit, "n"), KNOWN[_i].n, 0);
    if (KNOWN[_i].kept) {
        char *folder = realpath("tests/cli/saved", NULL);
        command_output("cp '%s/%s.json' m.json", folder, KNOWN[_i].kept);
        free(folder);
    }
    const cJSON *rows =
        json_lines(command_output("emfit predict m.json %s -f json", json_text_at(fit, "file")));
    double sum = 0;
    for (const cJSON *row = rows->child; row; row = row->next)
        sum += json_number_at(row, "loglik");
    ASSERT_NEAR(sum, KNOWN[_i].loglik, 1e-5);
}

TEST(errors_allow_for_the_gaps) {
    const cJSON *fit = command_json("emfit data/airquality.csv -m gaussian -k 1 --se -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/mean/0"), 41.871173, 1e-4);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/mean/0"), 2.78249792, 1e-3);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/cov/0/1"), 266.602342, 0.1);
}

/* 3 and 5 events in 1 and 3 years; 2 and 6 in 1 and 1; 7 of 20 trials; and 1 and 3 about 2. */
static const char MIXED[] = "a,b,years,hits,tries,x,colour\n"
                            "3,2,1,1,10,1,red\n"
                            "5,,3,,4,3,\n"
                            ",6,1,6,10,,red\n"
                            ",,1,,5,,blue\n"
                            ",,2,,2,,\n";
#define MIXED_PARTS                                                                                \
    "--part poisson:a,b --exposure years --part binomial:hits --trials tries --part gaussian:x "   \
    "--part categorical:colour -k 1"

TEST(a_missing_cell_drops_only_its_own_factor) {
    command_write("d.csv", MIXED);
    const cJSON *fit = command_json("emfit d.csv " MIXED_PARTS " -f json");
    ASSERT_NEAR(json_number_at(fit, "n"), 4, 0);
    ASSERT_NEAR(json_number_at(fit, "rows_skipped"), 1, 0);
    ASSERT_NEAR(json_number_at(fit, "components/0/parts/0/rate/0"), 2, 1e-12);
    ASSERT_NEAR(json_number_at(fit, "components/0/parts/0/rate/1"), 4, 1e-12);
    ASSERT_NEAR(json_number_at(fit, "components/0/parts/1/p"), 0.35, 1e-12);
    ASSERT_NEAR(json_number_at(fit, "components/0/parts/2/cov/0/0"), 1, 1e-12);
    ASSERT_NEAR(json_number_at(fit, "components/0/parts/3/probs/colour/red"), 2.0 / 3, 1e-12);
    fit = command_json("emfit d.csv " MIXED_PARTS " --show estep -f json");
    ASSERT_NEAR(json_number_at(fit, "estep/4/events.b.1"), 8, 1e-12);
    ASSERT_NEAR(json_number_at(fit, "estep/4/exposure.b.1"), 2, 1e-12);
    ASSERT_NEAR(json_number_at(fit, "estep/4/failures.hits.1"), 13, 1e-12);
}

TEST(every_kind_of_gap_is_filled) {
    command_write("d.csv", MIXED);
    command_output("emfit d.csv " MIXED_PARTS " --save m.json");
    ck_assert_str_eq(command_output("emfit predict m.json d.csv --impute -f text | sed 1d | "
                                    "awk '{print $1, $2, $4, $6, $7}'"),
                     "3 2 1 1 red\n5 12 1.4 3 red\n2 6 6 2 red\n2 4 1.75 2 blue\n4 8 0.7 2 red\n");
    command_write("m.json",
                  "{\"model\": \"multinomial\", \"components\": [{\"probs\": [1, 1, 2]}]}");
    command_write("d.csv", "a,b,c\n3,,3\n1,1,1\n");
    ASSERT_NEAR(
        json_number_at(json_lines(command_output("emfit predict m.json d.csv --impute -f json")),
                       "0/b"),
        2, 1e-12);
}

/* The mean of a Weibull of shape 1/2 is twice its scale, and of a lognormal exp(meanlog + 1/2). */
static const struct {
    const char *model, *components, *more_columns;
    double filled;
} EXPECTED[] = {
    {"exponential", "{'rate': 2}, {'rate': 1}", "", 0.75},
    {"gamma", "{'mean': 3, 'shape': 2}", "", 3},
    {"lognormal", "{'meanlog': 0.5, 'sdlog': 1}", "", M_E},
    {"weibull", "{'scale': 3, 'shape': 0.5}", "", 6},
    {"beta", "{'mean': 0.3, 'precision': 2}", "", 0.3},
    {"zero+negbinomial", "{}, {'mean': 3, 'dispersion': 1}", "", 1.5},
    {"vonmises",
     "{'weight': 2, 'direction': 3, 'concentration': 9}, {'weight': 1, 'direction': -3, "
     "'concentration': 9}",
     "", 3},
    {"uniform+gaussian",
     "{'min': [0, 0], 'max': [4, 4]}, {'mean': [8, 8], 'cov': [[1, 0], [0, 1]]}", ",z", 5},
};

TEST_EACH(a_row_with_no_data_gets_the_mean_of_the_mixture, LENGTH(EXPECTED)) {
    command_output("echo \"{'model': '%s', 'components': [%s]}\" | tr \"'\" '\"' > m.json",
                   EXPECTED[_i].model, EXPECTED[_i].components);
    const cJSON *row =
        command_json("printf 'y,z\\nNA,NA\\n' | emfit predict m.json -c y%s --impute -f json",
                     EXPECTED[_i].more_columns);
    ASSERT_NEAR(json_number_at(row, "y"), EXPECTED[_i].filled, 1e-12);
}

TEST(a_row_with_no_data_has_no_tail) {
    command_write("m.json", "{\"model\": \"poisson\", \"components\": [{\"rate\": 2}]}");
    const cJSON *row = command_json("printf 'y\\nNA\\n' | emfit predict m.json --tail -f json");
    ck_assert(cJSON_IsNull(json_at(row, "tail")));
}

TEST(a_value_outside_the_support_of_its_part_is_named) {
    command_write("d.csv", "x,y\n-1,2\n3,\n2,0\n5,1\n");
    ASSERT_CONTAINS(command_refusal(1, "emfit d.csv --part gaussian:x --part gamma:y"),
                    "line 4, column y: \"0\"");
    command_output("emfit d.csv --part gaussian:x --part exponential+gamma:y");
}

TEST(a_row_with_gaps_has_the_marginal_density_and_the_conditional_mean) {
    command_write(
        "m.json",
        "{\"model\": \"t\", \"components\": [{\"weight\": 0.3, \"mean\": [1, 2, 3], \"df\": 3,"
        "\"scale\": [[2, 0.5, 0.1], [0.5, 1, -0.3], [0.1, -0.3, 4]]},"
        "{\"weight\": 0.7, \"mean\": [0, 0, 5], \"df\": null,"
        "\"scale\": [[1, 0, 0], [0, 2, 0], [0, 0, 3]]}]}");
    command_write("d.csv", "x,y,z\n0,2.5,7\n0,,7\nNA,NA,7\n");
    const cJSON *rows = json_lines(command_output("emfit predict m.json d.csv --impute -f json"));
    ASSERT_NEAR(json_number_at(rows, "0/loglik"), -6.080128806887797, 1e-13);
    ASSERT_NEAR(json_number_at(rows, "1/loglik"), -3.361754707918611, 1e-13);
    ASSERT_NEAR(json_number_at(rows, "2/loglik"), -2.376177804296769, 1e-13);
    ASSERT_NEAR(json_number_at(rows, "1/y"), 0.06761695, 1e-8);
    ASSERT_NEAR(json_number_at(rows, "2/x"), 0.11989768, 1e-8);
    ASSERT_NEAR(json_number_at(rows, "2/y"), 0.18529641, 1e-8);
}

TEST(each_group_keeps_its_own_rows_with_gaps) {
    command_write("d.csv", "g,x,y\na,1,\nb,10,20\na,3,4\nb,,40\na,,8\nb,30,\n");
    const cJSON *fits =
        json_lines(command_output("emfit d.csv -m gaussian -k 1 --covariance diag --by g -f json"));
    ASSERT_NEAR(json_number_at(fits, "0/components/0/mean/1"), 6, 1e-5);
    ASSERT_NEAR(json_number_at(fits, "0/components/0/cov/1/1"), 4, 1e-5);
    ASSERT_NEAR(json_number_at(fits, "1/components/0/mean/0"), 20, 1e-5);
}

TEST(a_sample_of_parts_can_be_fitted_again) {
    command_write("d.csv", MIXED);
    command_output("emfit d.csv " MIXED_PARTS " --save m.json");
    const cJSON *fit = command_json("emfit sample m.json -n 20000 --size 7 | sed 's/$/,1/; "
                                    "1s/1$/years/' | emfit --init-from m.json -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/parts/0/rate/1"), 4, 0.06);
    ASSERT_NEAR(json_number_at(fit, "components/0/parts/1/p"), 0.35, 0.006);
    ASSERT_NEAR(json_number_at(fit, "components/0/parts/3/probs/colour/red"), 2.0 / 3, 0.015);
}

TEST(pairs_are_matched_by_name_in_any_order) {
    command_output("emfit data/" TUMOUR
                   " --save m.json; emfit predict m.json data/tumour_sim.csv > own; "
                   "emfit predict m.json data/tumour_sim.csv --successes alt4,alt2,alt3,alt1 "
                   "--trials depth4,depth2,depth3,depth1 | cmp - own");
}

static const char *const REFUSED[][2] = {
    {"--successes a,b --trials 3-5", "3 columns, but there are 2 pairs"},
    {"--successes a,b", "line 2, column a"},
    {"--part poisson:a --part binomial", "--successes"},
    {"--part poisson:a --part gaussian:a", "used twice"},
    {"--part poisson:a --part gaussian:colour", "line 2, column colour"},
    {"--part poisson", "FAMILY:COLUMNS"},
    {"--part poisson:a -m poisson", "--model"},
    {"-m gaussian -c a,x --na 1,3", "'x' has no values"},
    {"-m t -c a --fix df=0", "above 0"},
    {"-m gaussian -c a --fix mean.1=inf", "finite"},
};

TEST_EACH(mistakes_are_named, LENGTH(REFUSED)) {
    command_write("d.csv", MIXED);
    Command command = command_run("emfit d.csv %s", REFUSED[_i][0]);
    ck_assert(command.status == 1 || command.status == 2);
    ASSERT_CONTAINS(command.err, REFUSED[_i][1]);
}

/* Evenly spaced values have lighter tails than any t. */
TEST_EACH(an_infinite_df_is_an_ordinary_answer, 2) {
    const cJSON *fit =
        command_json("seq 21 | emfit -m t -k 1 --se %s -f json", _i ? "--plain" : "");
    ck_assert(cJSON_IsNull(json_at(fit, "components/0/df")));
    ck_assert_str_eq(json_text_at(fit, "status"), "converged");
    ASSERT_NEAR(json_number_at(fit, "components/0/scale/0/0"), 110.0 / 3, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "components/0/se/mean/0"), sqrt(110.0 / 63), 1e-4);
    ASSERT_NEAR(json_number_at(fit, "n_params"), 3, 0);
}

TEST(df_leaves_infinity_and_can_be_held_or_shared) {
    command_output("emfit data/t_sim.csv -m t --fix df=inf --save m.json");
    const cJSON *fit = command_json("emfit data/t_sim.csv --init-from m.json -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -2286.6513368264, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "components/0/df"), 2.8966062, 1e-3);
    fit = command_json("emfit data/t_sim.csv -m t --fix df=49 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/1/df"), 49, 0);
    fit = command_json("emfit data/t_sim.csv -m t --equal df --se -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -2292.5589565, 1e-5);
    ASSERT_NEAR(json_number_at(fit, "components/1/df"), 3.58886, 1e-3);
    ASSERT_NEAR(json_number_at(fit, "components/1/se/df"), 0.43065, 1e-3);
}

/* The known fit has a df of 2.897, and on 380 rows its error is about an eighth of that. */
TEST(every_table_shows_df_and_not_its_reciprocal) {
    const cJSON *fit =
        command_json("emfit data/t_sim.csv -m t --bootstrap 200 --show estimates -f json");
    ck_assert_str_eq(json_text_at(fit, "estimates/6/parameter"), "df");
    ASSERT_NEAR(json_number_at(fit, "estimates/6/estimate"), 2.8966062, 1e-3);
    ASSERT_NEAR(json_number_at(fit, "estimates/6/lower"), 2.25, 0.25);
    ASSERT_NEAR(json_number_at(fit, "estimates/6/upper"), 3.74, 0.5);
}

/* In many columns a t can pile any density on one row by letting df fall. */
TEST(a_spike_on_one_row_does_not_win) {
    for (int seed = 1; seed <= 3; seed++) {
        const cJSON *fit =
            command_json("emfit data/iris.csv -m t --starts 100 --seed %d -f json", seed);
        ASSERT_NEAR(json_number_at(fit, "smallest"), 1.0 / 3, 1e-3);
    }
}

TEST(a_t_takes_bounds) {
    const cJSON *fit = command_json("awk -F, 'NR > 1 && $2 < -3 {$2 = \"<-3\"} {print $2}' "
                                    "data/t_sim.csv | emfit -m t -k 1 -f json");
    ASSERT_NEAR(json_number_at(fit, "loglik"), -1152.898792856, 1e-5);
}

static const double TAILS[][3] = {
    {0.5, 0.3, -0.86173252994745}, {0.5, 40, -2.98173272680747},  {3, 3, -3.54618467545091},
    {50, 0.3, -0.960476606735351}, {50, 40, -90.2778530112011},   {999, 3, -6.58321954980428},
    {1001, 3, -6.58326823445009},  {1001, 40, -482.056933590592}, {1e5, 3, -6.60748000329726},
    {1e9, 0.3, -0.96210281808725},
};

TEST_EACH(the_tails_of_t, LENGTH(TAILS)) {
    const double *tail = TAILS[_i];
    command_output("echo '{\"model\": \"t\", \"components\": [{\"mean\": 0, \"scale\": 1, \"df\": "
                   "%g}]}' > m.json",
                   tail[0]);
    const cJSON *rows = json_lines(command_output(
        "printf 'a,b\\n%g,\\n,%g\\n' | emfit predict m.json --lower a --upper b -f json", tail[1],
        tail[1]));
    ASSERT_NEAR(json_number_at(rows, "0/loglik"), tail[2], 1e-10);
    ASSERT_NEAR(json_number_at(rows, "1/loglik"), log1p(-exp(tail[2])), 1e-10);
}

TEST(listed_successes_pair_only_within_their_samples) {
    const cJSON *fit = command_json("printf 'n_ref,n_alt,t_ref,t_alt\\n9,1,2,6\\n' | emfit -k 1 "
                                    "--successes t_alt,n_alt -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/p/0"), 0.75, 1e-9);
    ASSERT_NEAR(json_number_at(fit, "components/0/p/1"), 0.1, 1e-9);
    fit = command_json(
        "printf 'q1,q2,total\\n1,1,2\\n0,1,1\\n' | emfit -k 1 --successes q1,q2 -f json");
    ASSERT_NEAR(json_number_at(fit, "components/0/p/0"), 0.5, 1e-9);
}

TEST(the_report_calls_a_numbered_column_a_column) {
    ASSERT_CONTAINS(command_output("printf '3 20\\n5 7\\n' | emfit -m poisson -k 1 -c 1 --freq 2"),
                    "to column 1 in 27 cases counted by column 2.");
}
