#include "read/saved.h"

#include <stdlib.h>

#include "base/memory.h"
#include "family/table.h"
#include "read/helper.h"

static Error error;

/* Apostrophes stand for quotes. */
static Saved *try_model(const char *text) {
    char *json = memory_string(text);
    for (char *at = json; (at = strchr(at, '\''));)
        *at = '"';
    command_write("model", json);
    free(json);
    return saved_read(command_path("model"), family_named, &error);
}

static Saved *model(const char *text) {
    Saved *saved = try_model(text);
    ck_assert_msg(saved, "%s", error.message);
    return saved;
}

static void check_values(const Mixture *mixture, const double *want, size_t count) {
    ck_assert_uint_eq(mixture->k * mixture->model->size, count);
    for (size_t i = 0; i < count; i++)
        ASSERT_NEAR(mixture->values[i], want[i], 0);
}

#define CHECK_VALUES(mixture, ...)                                                                 \
    check_values(mixture, (double[]){__VA_ARGS__}, LENGTH(((double[]){__VA_ARGS__})))

TEST(a_full_result_loads_exactly) {
    Saved *saved =
        model("{'format':1,'group':null,'model':'binomial','columns':{'successes':'h','label':'c'},"
              "'size':10,'held':['weight.1','p.2'],'trace':[{'p.1':'}'}],'components':["
              "{'label':'A','weight':0.1,'p':0.30000000000000004},{'label':'B','weight':0.7,'p':1},"
              "{'label':'3','weight':0.2,'p':5e-324}]}\n");
    CHECK_VALUES(saved->mixtures, 0.1, 0.30000000000000004, 0.7, 1, 0.2, 5e-324);
    const uint8_t freedom[] = {VALUE_HELD, VALUE_FREE, VALUE_FREE,
                               VALUE_HELD, VALUE_FREE, VALUE_FREE};
    ck_assert_mem_eq(saved->mixtures->freedom, freedom, sizeof freedom);
    ck_assert_str_eq(saved->schema.roles[ROLE_SUCCESSES], "h");
    ck_assert_str_eq(saved->schema.labels.text[1], "B");
    ASSERT_NEAR(saved->schema.size, 10, 0);
    ck_assert_uint_eq(saved->groups.keys.count, 1);
    saved_free(saved);
}

TEST(hand_written_models_are_completed) {
    Saved *saved =
        model("\xef\xbb\xbf{\n'model': 'poisson',\n'components': [{'rate':1},{'rate':2}]\n}");
    CHECK_VALUES(saved->mixtures, 0.5, 1, 0.5, 2);
    ck_assert(saved->schema.unnamed && saved->schema.labels.count == 0);
    saved_free(saved);
    saved = model("{'model':'multinomial','components':[{'weight':3,'probs':[1,3]}]}");
    CHECK_VALUES(saved->mixtures, 1, 0.25, 0.75);
    saved_free(saved);
    saved = model("{'model':'gaussian','components':[{'mean':-1,'cov':4}]}");
    CHECK_VALUES(saved->mixtures, 1, -1, 4);
    saved_free(saved);
    saved = model("{'model':'gaussian','covariance':'diag','components':[{'mean':[1,2],"
                  "'cov':[[3,0],[0,4]]}]}");
    CHECK_VALUES(saved->mixtures, 1, 1, 2, 3, 4);
    saved_free(saved);
}

TEST(groups_share_levels_and_failed_fits_have_no_model) {
    Saved *saved = model(
        "{'group':{'g':'a','h':'1'},'model':'categorical','status':'failed','error':'x'}\n"
        "{'group':{'g':'b','h':'1'},'model':'categorical','components':[{'probs':{'q':{'y':1}}}]}\n"
        "{'group':{'h':'2','g':'b'},'model':'categorical','components':[{'probs':{'q':{'n':1}}}]}"
        "\n");
    ck_assert_uint_eq(saved->mixtures[0].k, 0);
    CHECK_VALUES(&saved->mixtures[1], 1, 1, 0);
    CHECK_VALUES(&saved->mixtures[2], 1, 0, 1);
    Loaded data;
    ck_assert(helper_load(span_of("h,i,G,x\n2,u,b,1\n2,u,a,1\n"), &(ReadOptions){.by = "1-3"},
                          &COUNT, &data, &error));
    ck_assert_uint_eq(groups_match(&data.groups, 0, &saved->groups), 2);
    ck_assert_uint_eq(groups_match(&data.groups, 1, &saved->groups), NAMES_ABSENT);
    load_free(&data);
    saved_free(saved);
}

/* Many blocks, with a level that only the last one has, and then an error there. */
TEST(a_long_file_is_read_in_blocks) {
    enum { GROUPS = 3000 };
    Buffer text = {0};
    for (int group = 1; group <= GROUPS; group++) {
        char *line = memory_format("{'group':{'g':'%d'},'model':'categorical',\n"
                                   "'components':[{'probs':{'q':{'%c':1}}}]}\n",
                                   group, group < GROUPS ? 'y' : 'n');
        buffer_add_text(&text, line);
        free(line);
    }
    Saved *saved = model(buffer_string(&text));
    ck_assert_uint_eq(saved->groups.keys.count, GROUPS);
    CHECK_VALUES(&saved->mixtures[0], 1, 1, 0);
    CHECK_VALUES(&saved->mixtures[GROUPS - 1], 1, 0, 1);
    saved_free(saved);
    buffer_add_text(&text, "{'group':");
    ck_assert_ptr_null(try_model(buffer_string(&text)));
    ASSERT_CONTAINS(error.message, "line 6001");
    buffer_free(&text);
}

#define COIN "'model':'binomial','components':[{'p':0.5}]"
#define NORMAL(fields) "{'model':'gaussian'," fields "}]}"

static const char *const MALFORMED[][2] = {
    {"", "no model"},
    {"heads,tails\n5,5\n", "not a model"},
    {"{" COIN, "JSON|truncated"},
    {"{" COIN ",}", "JSON"},
    {"{" COIN "} x", "not a model"},
    {"{'format':3,'model':'future'}", "format|3|newer"},
    {"{'format':'1'," COIN "}", "format"},
    {"{'components':[]}", "\"model\""},
    {"{'model':'cauchy','components':[{}]}", "cauchy"},
    {"{'model':'binomial','components':[]}", "components"},
    {"{'model':'binomial','components':[3]}", "components"},
    {"{'model':'binomial','components':[{'P':0.5}]}", "\"p\" is missing"},
    {"{'model':'binomial','components':[{'p':0.5},{'p':1.5}]}", "component 2|\"p\""},
    {"{'model':'binomial','components':[{'p':'0.5'}]}", "\"p\""},
    {"{'model':'poisson','components':[{'rate':1e999}]}", "rate|finite"},
    {"{'model':'poisson','components':[{'rate':1,'weight':0}]}", "weight"},
    {"{'model':'poisson','components':[{'rate':1,'weight':1},{'rate':1}]}", "component 2|weight"},
    {"{'model':'poisson','components':[{'rate':1,'label':'a'},{'rate':1,'label':'a'}]}", "label"},
    {"{'model':'multinomial','components':[{'probs':[1,1]},{'probs':[1]}]}", "component 2|probs"},
    {"{'model':'multinomial','components':[{'probs':[0,0]}]}", "probs|sum"},
    {"{'model':'categorical','components':[{'probs':[1]}]}", "probs"},
    {"{'model':'categorical','components':[{'probs':{'q':{'y':1}}},{'probs':[1]}]}", "component 2"},
    {"{'model':'categorical','components':[{'probs':{'q':{}}}]}", "probs"},
    {NORMAL("'components':[{'mean':[0,0],'cov':[[1,2],[2,1]]"), "cov|definite"},
    {NORMAL("'components':[{'mean':[0,0],'cov':[[1,0.5],[0,1]]"), "cov|symmetric"},
    {NORMAL("'components':[{'mean':[0,0],'cov':[[1]]"), "cov|square"},
    {NORMAL("'covariance':'spherical','components':[{'mean':[0,0],'cov':[[1,0],[0,2]]"),
     "structure"},
    {NORMAL("'covariance':'tied','components':[{'mean':0,'cov':1},{'mean':0,'cov':2"), "tied"},
    {NORMAL("'covariance':'round','components':[{'mean':0,'cov':1"), "covariance"},
    {NORMAL("'columns':{'data':['a','a']},'components':[{'mean':0,'cov':1"), "data"},
    {"{'held':['p.2']," COIN "}", "held"},
    {"{'size':-1," COIN "}", "size"},
    {"{'columns':{'trials':3}," COIN "}", "trials"},
    {"{" COIN "}\n{" COIN "}", "line 2|same"},
    {"{'group':{'g':'a'}," COIN "}\n{'group':{'h':'a'}," COIN "}", "line 2|group"},
    {"{'group':{'g':'a'}," COIN "}\n{'group':{'g':'b'},'size':3," COIN "}", "line 2|size"},
    {"{'model':'binomial','status':'failed'}", "failed"},
};

TEST_EACH(malformed_models_name_the_field, LENGTH(MALFORMED)) {
    ck_assert_msg(!try_model(MALFORMED[_i][0]), "%s was read", MALFORMED[_i][0]);
    helper_check_words(error.message, MALFORMED[_i][1]);
}
