#include "model/family.h"

#include "base/text.h"

bool family_find_structure(const Family *family, Span name, size_t *structure) {
    for (*structure = 0; family->structures[*structure].name; ++*structure)
        if (text_is(name, family->structures[*structure].name) ||
            text_is(name, family->structures[*structure].alias))
            return true;
    return false;
}
