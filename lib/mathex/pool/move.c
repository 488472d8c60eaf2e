// Moves one block under running evaluations, and holds none of them up for long.
//
// Code finds functions and variables by their numbers, so only a few pointers lead to any block.
// The block is copied and those are changed under the lock. A long list or table goes a piece at a
// time, and between the pieces follow() tells an evaluation which side each part of it is on.
#include "pool.h"

// No piece may split a value, or a list's header. Values start a grain into a table and a few
// grains into a list, so the pieces are cut a grain past each multiple of this size.
enum { PIECE = 1024 };
_Static_assert((offsetof(struct list, elements) - GRAIN) % VALUE_SIZE == 0,
               "cuts miss the elements");

// newlib's memmove() goes byte by byte, and the lock is held meanwhile.
static void copy_words(uint8_t *to, const uint8_t *from, size_t size)
{
    volatile uintptr_t *target = (void *)to;
    const uintptr_t *source = (const void *)from;
    size_t count = size / sizeof *source;
    if (to < from)
        for (size_t i = 0; i < count; i += 2)
            target[i] = source[i], target[i + 1] = source[i + 1];
    else
        for (size_t i = count; i > 0; i -= 2)
            target[i - 1] = source[i - 1], target[i - 2] = source[i - 2];
}

// The pointers that lead to a block, which are found before it moves. Any may be NULL.
static void find_links(struct mathex *mathex, uint8_t *block, void **links[2])
{
    struct code *code = (struct code *)block;
    struct symbol *symbol = (struct symbol *)block;
    if (*block == SYMBOL_VARIABLE || *block == SYMBOL_FUNCTION) {
        struct list *list = *block == SYMBOL_VARIABLE ? any_list_at(mathex, symbol->offset) : NULL;
        links[0] = (void **)mx_link_to_symbol(mathex, symbol);
        links[1] = *block == SYMBOL_FUNCTION ? (void **)&function_at(mathex, symbol->number)->name
                   : list                    ? (void **)&list->block.name
                          : (void **)&mathex->list_or_name[symbol->offset / VALUE_SIZE];
    } else if (*block == BLOCK_LIST) {
        links[0] =
            (void **)&mathex->list_or_name[((struct borrowed *)block)->name->offset / VALUE_SIZE];
    } else if (*block == BLOCK_PATCH) {
        for (links[0] = (void **)&mathex->patches; *links[0] != block;)
            links[0] = (void **)&((struct patch *)*links[0])->next;
    } else if (is_code(block) && *block != CODE_FORMULA) {
        links[0] = (void **)mx_link_to_version(mathex, code->function, code);
        for (links[1] = is_of_patch(code) ? (void **)&patch_of(code)->versions : NULL;
             links[1] && *links[1] != block;)
            links[1] = (void **)&((struct code *)*links[1])->next;
    }
}

static void relink(struct mathex *mathex, uint8_t *block, void **links[2])
{
    for (int i = 0; i < 2 && links[i]; i++)
        *links[i] = block;
    if (*block == BLOCK_BORROWED) {
        *((struct borrowed *)block)->holder = block + GRAIN;
    } else if (*block == BLOCK_PATCH) {
        for (struct code *code = ((struct patch *)block)->versions; code; code = code->next)
            cover_of(code)->patch = (struct patch *)block;
    } else if (*block == SYMBOL_VARIABLE) {
        unsigned offset = ((struct symbol *)block)->offset;
        if ((offset = linked_offset(value_at(mathex->variables, offset))))
            STORE_RELAXED(mathex->list_or_name[offset / VALUE_SIZE], block);
    }
}

bool mx_move(struct mathex *mathex, uint8_t *from, uint8_t *to)
{
    void **links[2] = {NULL, NULL};
    size_t size = mx_block_size(from), piece = moves_in_pieces(mathex, from) ? PIECE : size;
    const void *pinnable = code_behind(from);
    find_links(mathex, from, links);
    mx_claim(mathex, to, size);
    if (is_code(from))
        mx_forget_code(mathex, (struct code *)from);
    for (size_t done = 0, start, end; done < size; done += end - start) {
        if (to < from) {
            start = done;
            end = (done > 0 ? done : GRAIN) + piece;
            end = end < size ? end : size;
        } else {
            end = size - done;
            start = end > GRAIN + piece ? GRAIN + (end - GRAIN - 1) / piece * piece : 0;
        }
        bool is_last = done + end - start == size;
        mx_lock(mathex);
        mx_publish(mathex);
        if (pinnable && mx_is_pinned(mathex, pinnable, false)) {
            mx_unlock(mathex);
            return false;
        }
        copy_words(to + start, from + start, end - start);
        mathex->moved.start = (uintptr_t)from + (to < from ? 0 : start);
        mathex->moved.size = is_last ? 0 : done + end - start;
        mathex->moved.distance = to - from;
        if (is_last)
            relink(mathex, to, links);
        mx_unlock(mathex);
    }
    return true;
}
