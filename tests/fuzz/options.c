/* Any command line: a word a line, where a byte from 128 up stands for an option's name. Those
 * that are accepted then choose the columns of a small table. */
#include "cli/options/options.h"

#include "base/memory.h"
#include "family/table.h"
#include "harness.h"
#include "read/load.h"

enum { MAX_WORDS = 24 };

static const char MODEL[] = "{\"model\":\"binomial\",\"components\":[{\"p\":0.2},{\"p\":0.6}]}";
static const char TABLE[] = "g,heads,tails,a-b\nx,5,5,1\ny,9,1,2\nx,8,2,2\n";

static int split_words(char *text, char **words) {
    int count = 0;
    words[count++] = memory_string("emfit");
    for (char *word; count < MAX_WORDS && (word = strsep(&text, "\n"));) {
        unsigned char first = (unsigned char)*word;
        words[count++] = first < 128
                             ? memory_string(word)
                             : memory_format("--%s%s%s", OPTION_TABLE[first % N_OPTIONS].name,
                                             word[1] ? "=" : "", word + 1);
    }
    return count;
}

static void read_table(const Options *options) {
    Error error;
    Loaded loaded;
    ReadOptions read = options->read;
    Source *source = source_open(harness_file(span_of(""), span_of(TABLE)), &error);
    read.progress = NULL;
    if (load_table(source, &read, &options->input, &loaded, &error))
        load_free(&loaded);
    source_close(source);
}

static void settle(const Arguments *arguments) {
    Error error = {0};
    Options options;
    Saved *saved = arguments->model_path
                       ? saved_read(harness_file(span_of(""), span_of(MODEL)), family_named, &error)
                       : NULL;
    if (options_settle(arguments, saved, &options, &error))
        read_table(&options);
    else
        REQUIRE(*error.message);
    options_free(&options);
    saved_free(saved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(NEW(char, size + 1), data, size);
    char *words[MAX_WORDS + 1] = {0};
    int count = split_words(text, words);
    Arguments arguments;
    Error error;
    if (arguments_parse(count, words, &arguments, &error) && !arguments_ask_for_text(&arguments))
        settle(&arguments);
    arguments_free(&arguments);
    for (int i = 0; i < count; i++)
        free(words[i]);
    free(text);
    return 0;
}
