#include "read/table/role_names.h"

#include "base/memory.h"
#include "base/text.h"
#include "read/bytes/words.h"

enum { MOST_ROLE_WORDS = 4 }; /* number of alt reads */

/* In lower case, with only their letters. */
static const char *const USUAL_NAMES[N_PAIR_ROLES] = {
    [ROLE_SUCCESSES] = "successes success heads head hits hit alt alts wins correct positives "
                       "methylated meth conversions",
    [ROLE_FAILURES] = "failures failure fails tails tail misses miss ref refs losses incorrect "
                      "negatives unmethylated unmeth",
    [ROLE_TRIALS] = "trials tosses flips total depth attempts throws coverage dp",
};
static const char *const PREFIXES[] = {"", "n", "num", "number", "numberof", "count", "total"};
static const char *const SUFFIXES[] = {"", "count", "counts", "reads", "depth"};

static Role role_of_stem(Span stem) {
    Role role = 0;
    while ((int)role < N_PAIR_ROLES && !text_is_any(stem, USUAL_NAMES[role]))
        role++;
    return (int)role < N_PAIR_ROLES ? role : N_ROLES;
}

/* n_heads, altCount and "Total reads" are all usual names. */
Role role_names_find(Span name) {
    char letters[32] = {0};
    size_t length = 0;
    for (size_t i = 0; i < name.length && length < sizeof letters; i++)
        if (!text_among(name.text[i], " _.-#"))
            letters[length++] = text_lower(name.text[i]);
    for (size_t p = 0; p < LENGTH(PREFIXES); p++) {
        for (size_t s = 0; s < LENGTH(SUFFIXES); s++) {
            size_t before = strlen(PREFIXES[p]);
            size_t after = strlen(SUFFIXES[s]);
            if (before + after >= length || memcmp(letters, PREFIXES[p], before) != 0 ||
                memcmp(letters + length - after, SUFFIXES[s], after) != 0)
                continue;
            Role role = role_of_stem((Span){letters + before, length - before - after});
            if (role != N_ROLES)
                return role;
        }
    }
    return N_ROLES;
}

static void add_to_sample(RoleName *parsed, Span word) {
    size_t length = strlen(parsed->sample);
    if (length + word.length + strlen("  ") >= sizeof parsed->sample)
        return;
    char *end = parsed->sample + (length ? length - 1 : 0);
    *end++ = ' ';
    for (size_t i = 0; i < word.length; i++)
        *end++ = text_lower(word.text[i]);
    *end = ' ';
}

/* The role is that of the longest run of words that has one. */
RoleName role_names_parse(Span name) {
    Words words = words_of(name);
    RoleName parsed = {.role = N_ROLES};
    size_t first = 0;
    size_t end = 0;
    for (size_t i = 0; i < words.count; i++) {
        for (size_t j = i + (end - first) + 1; j <= words.count && j <= i + MOST_ROLE_WORDS; j++) {
            Role role =
                role_names_find(span_between(words.word[i].text, span_end(words.word[j - 1])));
            if (role != N_ROLES) {
                parsed.role = role;
                first = i;
                end = j;
            }
        }
    }
    parsed.n = end > first + 1 && text_is(words.word[first], "n");
    for (size_t i = 0; i < words.count; i++)
        if (i < first || i >= end)
            add_to_sample(&parsed, words.word[i]);
    return parsed;
}
