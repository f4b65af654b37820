#include "read/bytes/words.h"

#include "base/text.h"

static bool is_in_word(char byte) {
    return text_is_letter(byte) || text_is_digit(byte) || byte & 0x80;
}

static bool continues_word(const char *at) {
    bool capital = *at != text_lower(*at) && at[-1] == text_lower(at[-1]);
    return is_in_word(*at) && !capital && text_is_digit(*at) == text_is_digit(at[-1]);
}

Words words_of(Span text) {
    Words words = {0};
    const char *end = span_end(text);
    for (const char *at = text.text; at < end;) {
        const char *start = at++;
        if (!is_in_word(*start))
            continue;
        while (at < end && (continues_word(at) || words.count + 1 == MOST_WORDS))
            at++;
        words.word[words.count++] = span_between(start, at);
    }
    return words;
}

bool words_name_identifier(Span name) {
    Words words = words_of(name);
    return words.count > 0 &&
           (text_is(words.word[0], "id") || text_is(words.word[words.count - 1], "id"));
}

static SummaryLabel summary_of_word(Span word) {
    if (text_is_any(word, "total totals subtotal sum summe gesamt insgesamt totale totaal totaux "
                          "totalt somme suma summa"))
        return SUMMARY_TOTAL;
    if (text_is_any(word,
                    "average averages avg mean means median std stdev stddev count stdevp stderr "
                    "deviation variance "
                    "minimum maximum mittelwert durchschnitt standardabweichung moyenne promedio"))
        return SUMMARY_STATISTIC;
    return text_is_any(word, "min max sd se sem st dev standard error var n") ? SUMMARY_PERHAPS
                                                                              : SUMMARY_NONE;
}

/* Two doubtful words, as in Std. Dev., make a sure one. What stands in brackets is a note. */
SummaryLabel words_label_summary(Span cell) {
    static const char COMPANIONS[] =
        "grand sub overall column all of counts result general value s p";
    if (cell.length > 2 && memcmp(cell.text, "__", 2) == 0)
        return span_end(cell)[-1] == '_' ? SUMMARY_NONE : SUMMARY_RESERVED;
    const char *note = memchr(cell.text, '(', cell.length);
    Words words = words_of(note ? span_between(cell.text, note) : cell);
    SummaryLabel label = SUMMARY_NONE;
    for (size_t i = 0; i < words.count; i++) {
        SummaryLabel own = summary_of_word(words.word[i]);
        if (own == SUMMARY_NONE && !text_is_any(words.word[i], COMPANIONS))
            return SUMMARY_NONE;
        if (own == SUMMARY_PERHAPS && label == SUMMARY_PERHAPS)
            own = SUMMARY_STATISTIC;
        label = own > label ? own : label;
    }
    return label;
}
