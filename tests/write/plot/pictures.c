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
     "most telling of 120"},
    {"emfit data/iris.csv -m t -k 2 --se", "petal"},
    {"emfit data/lirat.csv --part poisson:dead --part categorical:litter -k 2 --se", "litter"},
    {"emfit data/faithful.csv -m gaussian,t --covariance diag,full -k 1-2", "waiting"},
    {"emfit data/epil.csv -m negbinomial --plot-log x,y", "seizures"},
    {"emfit data/death_notices.csv -m poisson -c notices --freq freq --truncate 1:6", "notices"},
    {"emfit data/faithful.csv -m gaussian -c waiting --covariates eruptions --se", "waiting"},
    {"emfit data/faithful.csv -m gaussian -c waiting --weight-covariates eruptions", "waiting"},
    {"printf 'x\\n<2\\n3\\n4\\n>9\\n6\\n' | emfit -m gaussian -k 1", "x"},
    {"printf 'x\\n-1\\n-2\\n-4\\n' | emfit -m gaussian -k 1 --plot-log x,y", "x"},
    {"emfit data/faithful.csv -m uniform+gaussian -k 3 --se", "waiting"},
    {"emfit data/faithful.csv -m gamma -c 1,2 --plot-log x", "waiting"},
    {"emfit data/faithful.csv -m vonmises -c 1,2 --period 24", "waiting"},
    {"emfit data/epil.csv -m zero+negbinomial --se", "seizures"},
    {"emfit data/housing.csv -m dirichletmultinomial -k 1 --se", "medium"},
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
    ck_assert_str_eq(shares, "a=no 0.25\na=yes 0.75\nb=x 0.38\nb=y 0.12\nb=z 0.50\n");
}

/* The rows lie one unit of scale from the centre. A 95% ellipse spans sqrt(qchisq(0.95, 2)) of
 * those each way, and for a t with 4 degrees of freedom, sqrt(2 qf(0.95, 2, 4)). */
TEST_EACH(an_ellipse_holds_95_percent, 2) {
    command_write("square.csv", "x,y\n-1,-1\n-1,1\n1,-1\n1,1\n");
    command_output("emfit square.csv -m %s -k 1 --plot fit.svg", _i ? "t --fix df=4" : "gaussian");
    double left = number_in_picture("string(/svg/circle[1]/@cx)");
    double right = number_in_picture("string(/svg/circle[4]/@cx)");
    double tip = number_in_picture("string(/svg/svg/polyline/@points)");
    ASSERT_NEAR((tip - (left + right) / 2) / (fabs(right - left) / 2), _i ? 3.7267 : 2.4477, 3e-3);
}

/* The height of a point on the first line. */
static double height_on_line(int point) {
    return strtod(command_output("grep -m1 '<polyline' fit.svg | tr ' \"' '\\n\\n' | grep , | "
                                 "sed -n %dp | cut -d, -f2",
                                 point),
                  NULL);
}

/* The rows are 1 above and below y = x^2, for x from 1 to 5. */
TEST(a_fitted_curve_carries_a_covariates_square_along) {
    command_output(
        "(echo x,xx,y; seq 5 | awk '{for (e = -1; e < 2; e += 2) print $1 \",\" $1^2 "
        "\",\" $1^2 + e}') | emfit -m gaussian -c y --covariates x,xx -k 1 --plot fit.svg "
        "--plot-panels data");
    ASSERT_NEAR(number_in_picture("count(/svg/svg)"), 1, 0);
    double start = height_on_line(1);
    ASSERT_NEAR((height_on_line(61) - start) / (height_on_line(121) - start), 8.0 / 24, 2e-3);
}

/* The groups have means of 2 and 6, so 4 rows expect 2 e^-2 + 2 e^-6 = 0.276 zeros. */
TEST(expected_counts_follow_each_rows_covariates) {
    command_write("two.csv", "g,y\na,0\na,4\nb,5\nb,7\n");
    ck_assert_str_eq(
        command_output("emfit two.csv -m poisson -c y --covariates g -k 1 --show plot | "
                       "awk '$1 == 0 {print $2, $3}'"),
        "1 0.28\n");
}

TEST(angles_are_wrapped_into_one_turn) {
    command_write("hours.csv", "hour\n23\n24\n0\n1\n25\n47\n");
    ck_assert_str_eq(
        command_output(
            "emfit hours.csv -m vonmises --period 24 -k 1 --show plot | awk "
            "'$2 + 0 {printf \"%%s:%%s \", $1, $2} {n += $3} END {printf \"%%.1f\", n}'"),
        "0:2 1:2 23:2 6.0");
}

TEST(the_strongest_covariates_are_drawn) {
    command_output(
        "awk 'BEGIN {print \"a,b,c,d,strong,y\"; for (i = 0; i < 200; i++) {e = rand(); print "
        "rand() \",\" rand() \",\" rand() \",\" rand() \",\" e \",\" 9 * e + rand()}}' | "
        "emfit -m gaussian -k 1 -c y --covariates a,b,c,d,strong --plot fit.svg");
    ASSERT_CONTAINS(in_picture("//text/text()"), "strong");
}

TEST(sampling_weights_weigh_the_bars) {
    command_write("survey.csv", "y,w\n0,30\n1,10\n");
    ck_assert_str_eq(command_output("emfit survey.csv -m poisson -c y --sampling-weights w -k 1 "
                                    "--show plot | awk '$1 == 0 {print $2}'"),
                     "1.50\n");
}

TEST(shares_are_not_joined_and_have_intervals_under_se) {
    const char *fit =
        "emfit data/housing.csv -m multinomial -k 1 --plot fit.svg --plot-panels data";
    command_output("%s", fit);
    ASSERT_NEAR(number_in_picture("count(//polyline)"), 1, 0); /* in the legend */
    command_output("%s --se", fit);
    ASSERT_NEAR(number_in_picture("count(//polyline)"), 1 + 3, 0);
}

TEST(the_column_of_an_outlier_is_drawn) {
    command_output(
        "awk 'BEGIN {print \"a,b,odd\"; for (i = 0; i < 6000; i++) print i %% 2 * 9 + rand() "
        "\",\" i %% 2 * 9 + rand() \",\" (i == 77 ? 6 : rand())}' | "
        "emfit -m gaussian --covariance tied --plot fit.svg --plot-panels data");
    ASSERT_CONTAINS(in_picture("//text/text()"), "odd");
    ASSERT_CONTAINS(in_picture("//text/text()"), "ringed: off the axes");
}

/* BIC is 285 above the lowest at K = 1, and 11 or more at K = 3. */
TEST(one_component_does_not_flatten_the_criterion) {
    command_output(
        "emfit data/faithful.csv -m gaussian -k 1-3 --plot fit.svg --plot-panels selection");
    double y[3];
    for (int k = 0; k < 3; k++)
        y[k] = number_in_picture((const char *[]){
            "string(//circle[1]/@cy)", "string(//circle[2]/@cy)", "string(//circle[3]/@cy)"}[k]);
    ck_assert_double_gt((y[1] - y[2]) / (y[1] - y[0]), 0.25);
}

TEST(the_user_chooses_title_columns_and_panels) {
    command_output("emfit data/iris.csv -m gaussian -k 1 --plot fit.svg --plot-title 'Irises <&>' "
                   "--plot-columns sepal_width,sepal_length --plot-panels histogram,scatter");
    ck_assert_str_eq(in_picture("string(//text[@class='title'])"), "Irises <&>\n");
    ck_assert_str_eq(in_picture("//text[@class='upright']/text()"), "rows\nrows\nsepal_length\n");
    command_output("emfit data/coins.csv --plot fit.svg --plot-title ' '");
    ASSERT_NEAR(number_in_picture("count(//text[@class='title'])"), 0, 0);
}

TEST(choices_that_cannot_be_drawn_are_refused) {
    const char *fit = "emfit data/galaxies.csv -m gaussian";
    ASSERT_CONTAINS(command_refusal(2, "%s --plot-log x", fit), "--plot-log needs --plot");
    ASSERT_CONTAINS(command_refusal(2, "%s --plot a.svg --plot-panels pie", fit), "histogram");
    ASSERT_CONTAINS(command_refusal(1, "%s --plot a.svg --plot-panels scatter", fit),
                    "two columns");
    ASSERT_CONTAINS(command_refusal(1, "%s --show plot --plot-columns mass", fit), "'mass'");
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
    ASSERT_NEAR(number_in_picture("count(/svg/circle[@opacity < 1])"), 2500, 0);
    ASSERT_CONTAINS(in_picture("string(/)"), "a sample of rows");
}

TEST(a_batch_draws_its_first_fits_and_counts_the_rest) {
    command_output("(echo g,heads,tails; seq -f %%g,3,7 30) | emfit --by g -k 1 --plot fit.svg");
    ASSERT_NEAR(number_in_picture("count(//text[@class='title'])"), 24, 0);
    ASSERT_CONTAINS(in_picture("string(/)"), "The first 24 of 30 fits");
}
