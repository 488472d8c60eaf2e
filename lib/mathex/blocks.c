// Walks the blocks of an arena in order of address.
#include "internal/symbols.h"

size_t mx_block_size(const uint8_t *block)
{
    if (is_code(block))
        return size_of_code((const struct code *)block);
    if (*block == BLOCK_BORROWED)
        return (size_t)((const struct borrowed *)block)->grains * GRAIN;
    if (*block == BLOCK_PATCH)
        return round_to_grain(sizeof(struct patch));
    MX_CHECK(*block == SYMBOL_VARIABLE || *block == SYMBOL_FUNCTION);
    return mx_symbol_size((const struct symbol *)block);
}

uint8_t *mx_block_from(const struct mathex *mathex, uint8_t *place, const struct hole **next_hole)
{
    if (*next_hole && place == (const uint8_t *)*next_hole) {
        place += (*next_hole)->size;
        *next_hole = (*next_hole)->next;
    }
    MX_CHECK(place <= (const uint8_t *)mathex + mathex->capacity);
    MX_CHECK(!*next_hole || place < (const uint8_t *)*next_hole);
    return place < (const uint8_t *)mathex + mathex->capacity ? place : NULL;
}
