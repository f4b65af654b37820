#include "read/coder.h"

#include <stdlib.h>

#include "base/memory.h"
#include "read/text.h"

enum { FIRST_BITS = 3 };

Coder coder_new(const Names *known, const CellStyle *style) {
    return (Coder){.known = known,
                   .style = style,
                   .slots = NEW(CoderSlot, 1 << FIRST_BITS),
                   .bits = FIRST_BITS};
}

void coder_free(Coder *coder) {
    names_free(&coder->met);
    free(coder->slots);
}

int32_t coder_look_up(Coder *coder, Span text) {
    if (coder->style && cell_is_missing(text, coder->style))
        return CODE_MISSING;
    size_t code = coder->known ? names_find(coder->known, text.text, text.length)
                               : names_add(&coder->met, text.text, text.length);
    return code == NAMES_ABSENT ? CODE_UNSEEN : (int32_t)code;
}

static void grow(Coder *coder) {
    CoderSlot *old = coder->slots;
    size_t count = (size_t)1 << coder->bits++;
    coder->slots = NEW(CoderSlot, 2 * count);
    for (size_t i = 0; i < count; i++)
        if (old[i].key)
            *coder_slot(coder, old[i].key) = old[i];
    free(old);
}

/* Unseen texts are not remembered, as there may be no end of them. */
int32_t coder_learn(Coder *coder, Span cell, uint64_t key) {
    int32_t code = coder_look_up(coder, text_trim(cell));
    if (key && code != CODE_UNSEEN) {
        if (2 * ++coder->n_filled > (size_t)1 << coder->bits)
            grow(coder);
        *coder_slot(coder, key) = (CoderSlot){key, code};
    }
    return code;
}
