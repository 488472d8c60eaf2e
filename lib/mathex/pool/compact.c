// Moves blocks together, under running evaluations, so that the free memory is in one piece.
//
// The owner first closes a gate, after which no evaluation enters any code that it is not in
// already. Those that are in the middle of something run on, so whatever they can reach is pinned:
// the code that they are inside (reclaim.c), and the names that this mentions. The rest is moved, a
// run of blocks at a time, and a walk of the pool then adjusts every pointer into that run.
#include <string.h>

#include "pool.h"

// The lock waits out an evaluation that is half way through a shared number. The fence pairs with
// that of a call, as reclaim.c describes: the call sees the gate, or the owner sees its pin.
void mx_close_gate(struct mathex *mathex)
{
    if (!mathex->host)
        return;
    mx_lock(mathex);
    STORE_RELAXED(mathex->generation, LOAD_RELAXED(mathex->generation) + 1);
    mx_unlock(mathex);
    for (struct mathex_evaluation *e = mathex->evaluations; e; e = e->next)
        STORE_RELAXED(e->reach, -1);
    FULL_FENCE();
}

void mx_open_gate(struct mathex *mathex)
{
    if (!mathex->host)
        return;
    for (struct mathex_evaluation *e = mathex->evaluations; e; e = e->next)
        STORE_RELEASE(e->reach, full_reach(e));
    STORE_RELEASE(mathex->generation, LOAD_RELAXED(mathex->generation) + 1);
}

// ---- What has to stay ----

static bool is_pinned(const uint8_t *block)
{
    return is_code(block)             ? ((const struct code *)block)->pinned
           : *block == BLOCK_BORROWED ? ((const struct borrowed *)block)->pinned
           : *block == BLOCK_PATCH    ? ((const struct patch *)block)->pinned
                                      : ((const struct symbol *)block)->pinned;
}

static bool must_stay(const struct mathex *mathex, const struct borrowed *block,
                      const struct grip *grip)
{
    if (block->holder && block->holder == grip->follow) // it is being resized
        return false;
    for (const struct mathex_evaluation *e = mathex->evaluations; e; e = e->next)
        if (block == block_of(e->variables) && e->mode != MATHEX_PRIVATE)
            return true;
    return block->use >= MATHEX_FOR_JOBS ||
           (uintptr_t)grip->stay - (uintptr_t)block < size_of_borrowed(block);
}

// No frame says whether a formula is running, and the embedder has its address anyway.
static void pin_if_in_use(const struct mathex *mathex, uint8_t *block, const struct grip *grip)
{
    struct code *code = (struct code *)block;
    struct patch *patch = (struct patch *)block;
    if (*block == CODE_FORMULA)
        code->pinned = code != grip->follow;
    else if (is_code(block))
        code->pinned = mx_code_in_use(mathex, code, false);
    else if (*block == BLOCK_PATCH)
        patch->pinned = mx_code_in_use(mathex, patch->versions, false);
    else if (*block == BLOCK_BORROWED)
        ((struct borrowed *)block)->pinned = must_stay(mathex, (struct borrowed *)block, grip);
    else
        ((struct symbol *)block)->pinned = false;
}

static bool refers_to_block(const parcel *pc)
{
    return layout_of(pc)->a == FIELD_CALLEE || layout_of(pc)->a == FIELD_BLOCK;
}

static void pin_mentions(const struct mathex *mathex, struct code *code)
{
    if (code->function)
        code->function->symbol.pinned = true;
    EACH_INSTRUCTION(pc, code) {
        if (opcode_of(pc) == OP_DEFINE) {
            struct code *definition = block_at(mathex, field_a(pc));
            definition->pinned = definition->function->symbol.pinned = true;
        } else if (refers_to_block(pc)) {
            ((struct symbol *)block_at(mathex, field_a(pc)))->pinned = true;
        }
    }
}

// ---- Following a move ----

struct move {
    uintptr_t from;
    size_t size;
    ptrdiff_t distance;
};

static void *moved(const struct move *move, const void *pointer)
{
    return (uintptr_t)pointer - move->from < move->size ? (char *)pointer + move->distance
                                                        : (void *)pointer;
}

// Nothing is stored that has not changed, since evaluations are reading the blocks that stay.
#define FOLLOW(pointer)                                \
    do {                                               \
        if (moved(move, pointer) != (void *)(pointer)) \
            (pointer) = moved(move, pointer);          \
    } while (0)

static void follow_in_code(const struct mathex *mathex, struct code *code, const struct move *move)
{
    FOLLOW(code->function);
    FOLLOW(code->next);
    if (is_of_patch(code)) {
        FOLLOW(cover_of(code)->patch);
        FOLLOW(cover_of(code)->below);
    }
    EACH_INSTRUCTION(pc, code) {
        parcel *field = (parcel *)field_a(pc);
        void *block = refers_to_block(pc) ? block_at(mathex, field) : NULL;
        if (moved(move, block) != block) {
            MX_CHECK(code->kind != CODE_FORMULA || !code->pinned);
            unsigned reference = reference_to(mathex, moved(move, block));
            put_halfword(field, reference);
            field[HALFWORD] = (parcel)(reference >> 16);
        }
    }
}

static void follow_in_block(const struct mathex *mathex, uint8_t *block, const struct move *move)
{
    if (is_code(block)) {
        follow_in_code(mathex, (struct code *)block, move);
    } else if (*block == BLOCK_PATCH) {
        FOLLOW(((struct patch *)block)->next);
        FOLLOW(((struct patch *)block)->versions);
    } else if (*block == BLOCK_BORROWED) {
        struct borrowed *borrowed = (struct borrowed *)block;
        FOLLOW(borrowed->holder);
        if (borrowed->holder && *borrowed->holder != block + GRAIN)
            *borrowed->holder = block + GRAIN;
    } else {
        FOLLOW(((struct symbol *)block)->next);
        if (*block == SYMBOL_FUNCTION)
            FOLLOW(((struct function *)block)->versions);
    }
}

void mx_redirect(struct mathex *mathex, const void *from, const void *to, size_t size,
                 struct grip *grip)
{
    const struct move *move =
        &(struct move){(uintptr_t)from, size, (const char *)to - (const char *)from};
    EACH_BLOCK(block, mathex)
        follow_in_block(mathex, block, move);
    FOLLOW(grip->follow);
    FOLLOW(mathex->retired);
    FOLLOW(mathex->patches);
    FOLLOW(mathex->owners);
    for (unsigned i = 0; i < mathex->slots_used; i++)
        FOLLOW(mathex->owners[i]);
    for (unsigned i = 0; i <= mathex->bucket_mask; i++)
        FOLLOW(mathex->buckets[i]);
}

// ---- Moving ----

// Moves into the hole the first run of blocks that is next to it, or else fits it. The blocks of a
// run follow each other with no hole between them. False if there is none.
static bool fill(struct mathex *mathex, struct hole **link, struct grip *grip)
{
    uint8_t *hole = (uint8_t *)*link, *run = NULL;
    size_t room = (*link)->size, size = 0;
    const struct hole *next_hole = *link;
    for (uint8_t *block = hole; (block = mx_block_from(mathex, block, &next_hole));) {
        size_t length = mx_block_size(block);
        bool can_slide = (run ? run : block) == hole + room;
        if (!is_pinned(block) && (!run || block == run + size) &&
            (can_slide || size + length <= room)) {
            run = run ? run : block;
            size += length;
        } else if (run) {
            break;
        }
        block += length;
    }
    if (!run)
        return false;
    mx_arena_cut(mathex, link, 0, room);
    memmove(hole, run, size);
    if (run == hole + room) {
        mx_arena_give(mathex, hole + size, room);
    } else {
        mx_arena_give(mathex, hole + size, room - size);
        mx_arena_give(mathex, run, size);
    }
    mx_redirect(mathex, run, hole, size, grip);
    return true;
}

void mx_compact(struct mathex *mathex, size_t wanted, struct grip *grip)
{
    EACH_BLOCK(block, mathex)
        pin_if_in_use(mathex, block, grip);
    EACH_BLOCK(block, mathex)
        if (is_code(block) && is_pinned(block))
            pin_mentions(mathex, (struct code *)block);
    for (struct hole **link = &mathex->holes; *link && (*link)->size < wanted;)
        if (!fill(mathex, link, grip))
            link = &(*link)->next;
}

bool mx_lengthen(struct mathex *mathex, struct borrowed *block, size_t more, struct grip *grip)
{
    uint8_t *run = (uint8_t *)block + size_of_borrowed(block), *end = run;
    struct hole **link = &mathex->holes;
    while (*link && (uint8_t *)*link < run)
        link = &(*link)->next;
    if (!*link || !mx_can_spare(mathex, *link, more, block->use))
        return false;
    for (; end < (uint8_t *)*link; end += mx_block_size(end))
        if (is_pinned(end))
            return false;
    mx_arena_cut(mathex, link, 0, more);
    memmove(run + more, run, (size_t)(end - run));
    set_size(block, size_of_borrowed(block) + more);
    mx_redirect(mathex, run, run + more, (size_t)(end - run), grip);
    return true;
}
