/* Whole commands that draw. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"

/* The text of an XPath expression on fit.svg. xmllint refuses a file that is not well formed. */
static const char *in_picture(const char *expression) {
    return command_output("sed 's/ xmlns=\"[^\"]*\"//' fit.svg | xmllint --xpath \"%s\" -",
                          expression);
}

static double number_in_picture(const char *expression) {
    return strtod(in_picture(expression), NULL);
}

static const struct {
    const char *command, *axis;
} KINDS[] = {
    {"emfit data/coins.csv", "heads"},
    {"emfit data/betablocker.csv -k 3 --successes deaths --trials total", "deaths/total"},
    {"emfit data/lirat.csv -m betabinomial --successes dead --trials litter", "dead/litter"},
    {"emfit data/death_notices.csv -m poisson -c notices --freq freq", "notices"},
    {"emfit data/betablocker.csv -m poisson -c deaths --exposure total", "deaths/total"},
    {"emfit data/epil.csv -m negbinomial", "seizures"},
    {"emfit data/housing.csv -m multinomial", "medium"},
    {"emfit data/gss82.csv -m categorical --freq freq -k 1-4", "COOPERAT"},
    {"emfit data/galaxies.csv -m gaussian -k 3", "velocity"},
    {"emfit data/iris.csv -m gaussian -k 3 --covariance spherical", "petal_length"},
    {"emfit data/iris.csv -m gaussian -k 25 --covariance tied --starts 1", "petal_length"},
    {"emfit data/coins.csv --init 0,1e-9 --tol 0 --max-iter 0", "heads"},
    {"printf 'x\\n0\\n' | emfit -m poisson -k 1", "x"},
    {"printf 'x\\n9007199254740992\\n' | emfit -m poisson -k 1", "x"},
    {"printf 'x\\n0\\n1\\n9007199254740992\\n' | emfit -m poisson", "x"},
    {"(echo x; seq -f %ge-150 9) | emfit -m gaussian", "x"},
    {"(echo x; seq -f -%ge150 9) | emfit -m gaussian", "x"},
    {"(echo x; seq -f 100000000.0000%g 9) | emfit -m gaussian", "x"},
    {"printf 'x,w\\n1,1e-9\\n5,3e-9\\n' | emfit -m poisson -c x --freq w -k 1", "x"},
    {"printf 'x,y\\n1,1\\n2,2\\n3,3\\n' | emfit -m gaussian -k 1", "y"},
    {"seq 600 | awk '{printf \"%d%s\", $1 % 7 < 3, $1 % 60 ? \",\" : \"\\n\"}' | "
     "emfit -m categorical --no-header",
     "most telling of 60"},
};

TEST_EACH(every_kind_of_data_gives_a_sound_svg, LENGTH(KINDS)) {
    command_output("%s --plot fit.svg", KINDS[_i].command);
    const char *text = in_picture("//text/text()");
    ASSERT_CONTAINS(text, KINDS[_i].axis);
    ASSERT_CONTAINS(text, "component 1");
    ck_assert_str_eq(command_run("grep -E '[^a-z](nan|inf)|(width|height)=\"-' fit.svg").out, "");
}

TEST_EACH(every_kind_of_data_fits_a_terminal, LENGTH(KINDS)) {
    const char *text = command_output("%s --show plot | tee plot", KINDS[_i].command);
    ASSERT_CONTAINS(text, KINDS[_i].axis);
    ASSERT_CONTAINS(text, "#");
    ck_assert_str_eq(command_run("grep -E '.{81}|nan|inf' plot").out, "");
}

/* Five rows of one coin with p = 0.66 expect 5 * 120 * 0.66^7 * 0.34^3 = 1.286 sevens. */
TEST(the_terminal_shows_rows_beside_fitted_counts) {
    ck_assert_str_eq(command_output("emfit data/coins.csv -k 1 --show plot | "
                                    "awk '$1 == 7 {print $2, $3}'"),
                     "1 1.29\n");
}

TEST(shares_leave_out_missing_answers_and_count_frequencies) {
    command_write("answers.csv", "a,b,w\nyes,x,3\nno,y,1\n,z,4\n");
    const char *shares = command_output("emfit answers.csv -m categorical --freq w -c a,b -k 1 "
                                        "--show plot | awk '/=/ {print $1, $2}' | sort");
    ck_assert_str_eq(shares, "a=yes 0.75\nb=x 0.38\nb=y 0.12\nb=z 0.50\n");
}

/* A 95% ellipse spans 2.4477 standard deviations each way, and these rows lie at 1. */
TEST(an_ellipse_has_the_size_of_its_covariance) {
    command_write("square.csv", "x,y\n-1,-1\n-1,1\n1,-1\n1,1\n");
    command_output("emfit square.csv -m gaussian -k 1 --plot fit.svg");
    double left = number_in_picture("string(/svg/svg/circle[1]/@cx)");
    double right = number_in_picture("string(/svg/svg/circle[4]/@cx)");
    double tip = number_in_picture("string(/svg/svg/polyline/@points)");
    ASSERT_NEAR((tip - (left + right) / 2) / (fabs(right - left) / 2), 2.4477, 2e-3);
}

TEST(a_choice_of_k_shows_its_criterion_in_place_of_the_trace) {
    command_output("emfit data/coins.csv -k 1-3 --criterion aic --plot fit.svg");
    ASSERT_CONTAINS(in_picture("//text/text()"), "AIC");
    command_output("emfit data/coins.csv --plot fit.svg");
    ASSERT_CONTAINS(in_picture("//text/text()"), "iteration");
}

TEST(hostile_names_stay_text) {
    command_write("odd.csv", "</text><script>&,\x1b[31m\xef\xbf\xbf\n1,5\n2,3\n4,4\n9,1\n");
    command_output("emfit odd.csv -m gaussian -k 1 --plot fit.svg");
    ASSERT_CONTAINS(in_picture("string(/)"), "</text><script>&");
    ASSERT_NEAR(number_in_picture("count(//script)"), 0, 0);
    ck_assert_ptr_null(strchr(command_output("emfit odd.csv -m gaussian -k 1 --show plot"), 0x1b));
}

TEST(a_file_name_that_is_not_utf8_leaves_the_svg_well_formed) {
    command_output("cp data/coins.csv 'caf\xe9.csv'; emfit caf*.csv --plot fit.svg");
    ASSERT_CONTAINS(in_picture("string(/)"), "caf\xef\xbf\xbd.csv");
}

TEST(many_rows_are_sampled) {
    command_output("awk 'BEGIN {print \"x,y\"; for (i = 0; i < 20000; i++) print rand() \",\" "
                   "rand()}' | emfit -m gaussian -k 1 --plot fit.svg");
    ASSERT_NEAR(number_in_picture("count(/svg/svg/circle)"), 2500, 0);
    ASSERT_CONTAINS(in_picture("string(/)"), "a sample of rows");
}

TEST(a_batch_draws_its_first_fits_and_counts_the_rest) {
    command_output("(echo g,heads,tails; seq -f %%g,3,7 30) | emfit --by g -k 1 --plot fit.svg");
    ASSERT_NEAR(number_in_picture("count(//text[@class='title'])"), 24, 0);
    ASSERT_CONTAINS(in_picture("string(/)"), "The first 24 of 30 fits");
}
