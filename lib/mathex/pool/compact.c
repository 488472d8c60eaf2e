// Chooses the blocks to move, so that the free memory is in one piece, or is where it is needed.
#include "pool.h"

// What the lock may be held for. Anything longer that has to move at one go stays where it is.
enum { MOST_MOVED_AT_ONCE = 512 * GRAIN, MOST_FRAMES_SEARCHED = 256 };

static bool has_few_frames(const struct mathex *mathex)
{
    unsigned frames = 0;
    for (const struct mathex_evaluation *e = mathex->evaluations; e; e = e->next)
        frames += e->frame_count;
    return frames <= MOST_FRAMES_SEARCHED;
}

// A formula points to a definition in it, and to that one's name, for as long as it lives.
static bool is_only_in_its_function(const struct mathex *mathex, const struct code *code)
{
    return LOAD_RELAXED(*mx_link_to_version(mathex, code->function, code)) == code &&
           code->holders <= 1;
}

static bool may_move(const struct mathex *mathex, const uint8_t *block,
                     const struct in_hand *in_hand)
{
    size_t size = mx_block_size(block);
    if (block == in_hand->block)
        return size <= MOST_MOVED_AT_ONCE || moves_in_pieces(mathex, block);
    if ((uintptr_t)in_hand->text - (uintptr_t)block < size || *block == CODE_FORMULA ||
        (size > MOST_MOVED_AT_ONCE && !moves_in_pieces(mathex, block)))
        return false;
    if (*block == SYMBOL_FUNCTION) { // a formula that defines the function points to this name
        unsigned number = ((const struct symbol *)block)->number;
        const struct code *definition = mx_definition_of(mathex, number);
        return function_at(mathex, number)->claims <= (definition && definition->holders == 1);
    }
    if (*block == BLOCK_BORROWED) {
        const struct borrowed *borrowed = (const struct borrowed *)block;
        return borrowed->use < MATHEX_FOR_DEVICES &&
               !(borrowed->holder == (void **)&mathex->variables && is_line_open(mathex));
    }
    const struct code *code = code_behind(block);
    return !code || (is_only_in_its_function(mathex, code) && has_few_frames(mathex) &&
                     !mx_is_pinned(mathex, code, false));
}

// Moves a block into the hole, or slides it across one that it touches. False if it has to stay.
static bool move_to_hole(struct mathex *mathex, uint8_t *block, struct hole **link,
                         struct in_hand *in_hand)
{
    size_t size = mx_block_size(block), room = (*link)->size;
    uint8_t *hole = mx_arena_unlink(mathex, link), *to = block < hole ? block + room : hole;
    if (!mx_move(mathex, block, to)) {
        mx_arena_give(mathex, hole, room);
        return false;
    }
    in_hand->block = block == in_hand->block ? to : in_hand->block;
    if (block <= hole + room) {
        mx_arena_give(mathex, block < hole ? block : hole + size, room);
    } else {
        mx_arena_give(mathex, hole + size, room - size);
        mx_arena_give(mathex, block, size);
    }
    return true;
}

// The table of variables cannot make way while a line runs. So it must not come to lie between the
// free memory and a long list, which may have no room to grow but by staying where it is.
static bool would_wall_in_list(const struct mathex *mathex, const uint8_t *block, const void *hole)
{
    if (block + GRAIN != (const uint8_t *)mathex->variables)
        return false;
    for (unsigned slot = 0; slot < mathex->slots_used.end; slot++) {
        const struct list *list = any_list_at(mathex, slot * VALUE_SIZE);
        if (list && (const void *)list < hole && size_of_borrowed(&list->block) > PLENTY)
            return true;
    }
    return false;
}

// Moves into the hole the block that is next to it, or else the first that fits it.
static bool fill(struct mathex *mathex, struct hole **link, struct in_hand *in_hand)
{
    uint8_t *after = (uint8_t *)*link + (*link)->size;
    const struct hole *next_hole = (*link)->next;
    for (uint8_t *block = after; (block = mx_block_from(mathex, block, &next_hole));
         block += mx_block_size(block))
        if ((block == after || mx_block_size(block) <= (*link)->size) &&
            may_move(mathex, block, in_hand) && !would_wall_in_list(mathex, block, *link))
            return move_to_hole(mathex, block, link, in_hand);
    return false;
}

bool mx_compact(struct mathex *mathex, size_t wanted, struct in_hand *in_hand)
{
    const struct hole *largest = *mx_arena_largest(mathex);
    if (largest && largest->size >= wanted)
        return false;
    for (struct hole **link = &mathex->holes; *link && (*link)->size < wanted;)
        if (!fill(mathex, link, in_hand))
            link = &(*link)->next;
    return true;
}

// The last block has to go first, and blocks can be walked only forward. So each walk keeps the
// last few that it has passed.
void mx_make_way(struct mathex *mathex, uint8_t *start, struct hole **link, struct in_hand *in_hand)
{
    enum { FEW = 8 };
    for (uint8_t *block = start; block < (uint8_t *)*link; block += mx_block_size(block))
        if (!may_move(mathex, block, in_hand))
            return;
    while (start < (uint8_t *)*link) {
        uint8_t *last[FEW];
        unsigned count = 0;
        for (uint8_t *block = start; block < (uint8_t *)*link; block += mx_block_size(block))
            last[count++ % FEW] = block;
        for (unsigned moved = 0; moved < FEW && count > 0; moved++)
            if (!move_to_hole(mathex, last[--count % FEW], link, in_hand))
                return;
    }
}

// A formula cannot move once it runs, so this is the last chance to put it above the free memory.
// It may lie in a gap below, or under the records and names that compiling took from the top.
struct code *mx_pool_settle(struct compiler *c, struct code *formula)
{
    struct mathex *mathex = c->mathex;
    size_t size = size_of_code(formula);
    struct in_hand in_hand = {&formula->kind, c->text};
    if (!may_move(mathex, in_hand.block, &in_hand))
        return formula;
    struct hole **link = mx_arena_largest(mathex);
    if (*link && (char *)*link > (char *)formula && (*link)->size >= size) {
        in_hand.block = mx_arena_cut(mathex, link, (*link)->size - size, size);
        mx_move(mathex, &formula->kind, in_hand.block);
        mx_arena_give(mathex, formula, size);
    }
    mx_compact(mathex, PLENTY, &(struct in_hand){.text = c->text});
    for (link = &mathex->holes; *link && (uint8_t *)*link != in_hand.block + size;)
        link = &(*link)->next;
    if (*link)
        move_to_hole(mathex, in_hand.block, link, &in_hand);
    return (struct code *)in_hand.block;
}
