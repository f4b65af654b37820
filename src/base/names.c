#include "base/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* FNV-1a, with the well-mixed high bits folded down to where the mask takes them. */
static size_t hash(const char *text, size_t length) {
    uint64_t state = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++)
        state = (state ^ (unsigned char)text[i]) * 0x100000001b3U;
    return (size_t)(state ^ (state >> 32));
}

/* The slot that holds `text`, or the free one where it belongs. */
static uint32_t *slot_of(const Names *names, const char *text, size_t length) {
    for (size_t at = hash(text, length);; at++) {
        uint32_t *slot = &names->slots[at & (names->n_slots - 1)];
        if (!*slot || (names->length[*slot - 1] == length &&
                       memcmp(names->text[*slot - 1], text, length) == 0))
            return slot;
    }
}

static void grow(Names *names) {
    names->n_slots = names->n_slots ? 2 * names->n_slots : 8;
    names->text = memory_resize(names->text, names->n_slots / 2, sizeof *names->text);
    names->length = memory_resize(names->length, names->n_slots / 2, sizeof *names->length);
    free(names->slots);
    names->slots = NEW(uint32_t, names->n_slots);
    for (size_t i = 0; i < names->count; i++)
        *slot_of(names, names->text[i], names->length[i]) = (uint32_t)i + 1;
}

size_t names_add(Names *names, const char *text, size_t length) {
    if (2 * names->count == names->n_slots)
        grow(names);
    uint32_t *slot = slot_of(names, text, length);
    if (!*slot) {
        names->text[names->count] = text_copy((Span){text, length});
        names->length[names->count] = length;
        *slot = (uint32_t)++names->count;
    }
    return *slot - 1;
}

size_t names_find(const Names *names, const char *text, size_t length) {
    uint32_t slot = names->count ? *slot_of(names, text, length) : 0;
    return slot ? slot - 1 : NAMES_ABSENT;
}

void names_free(Names *names) {
    for (size_t i = 0; i < names->count; i++)
        free(names->text[i]);
    free(names->text);
    free(names->length);
    free(names->slots);
    *names = (Names){0};
}
