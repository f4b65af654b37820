#include "model/units.h"

#include <string.h>

#include "model/observations.h"

/* The members of a block of units. */
static BlockRange members_of(const Encoded *encoded, size_t index) {
    const size_t *first = encoded->observed->first + index * BLOCK_ROWS;
    return (BlockRange){first[0], first[encoded_block_rows(encoded, index)]};
}

BlockRange units_member_blocks(const Encoded *encoded, size_t index) {
    BlockRange members = members_of(encoded, index);
    return (BlockRange){members.first / BLOCK_ROWS, blocks_for(members.end)};
}

static BlockRange members_within(const Encoded *encoded, size_t index, size_t rows) {
    BlockRange members = members_of(encoded, index);
    size_t first = rows * BLOCK_ROWS;
    return (BlockRange){members.first > first ? members.first : first,
                        members.end < first + BLOCK_ROWS ? members.end : first + BLOCK_ROWS};
}

void units_sum(const Estep *estep, size_t index, size_t rows, const Workspace *workspace) {
    const Observations *observed = estep->encoded->observed;
    BlockRange members = members_within(estep->encoded, index, rows);
    for (size_t i = members.first; i < members.end; i++)
        for (size_t k = 0; k < estep->mixture->k; k++)
            workspace->cells[k * BLOCK_ROWS + observed->unit[i] % BLOCK_ROWS] +=
                observed->repeats[i] * workspace->member_cells[k * BLOCK_ROWS + i % BLOCK_ROWS];
}

void units_spread(const Estep *estep, size_t index, size_t rows, const Workspace *workspace) {
    const Observations *observed = estep->encoded->observed;
    BlockRange members = members_within(estep->encoded, index, rows);
    memset(workspace->member_cells, 0, estep->mixture->k * BLOCK_ROWS * sizeof(double));
    for (size_t k = 0; k < estep->mixture->k; k++)
        for (size_t i = members.first; i < members.end; i++)
            workspace->member_cells[k * BLOCK_ROWS + i % BLOCK_ROWS] =
                observed->repeats[i] *
                workspace->cells[k * BLOCK_ROWS + observed->unit[i] % BLOCK_ROWS];
}
