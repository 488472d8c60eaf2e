// Fills a list from a column: a long literal that holds only plain numbers.
//
// An ordinary literal has an instruction and a register for each element, which together take twice
// the memory of the list. A column has neither. Its numbers stay in the source, which the code
// keeps anyway, and are read again from there straight into the list.
#include "lists.h"

bool mx_column_read(struct lexer *lexer, fxp *number)
{
    bool is_negative = lexer->token == TOKEN_MINUS;
    if (is_sign(lexer->token))
        mx_lexer_next(lexer);
    if (lexer->token != TOKEN_NUMBER || is_faulted(&lexer->number))
        return false;
    *number = lexer->number;
    if (is_negative)
        mx_apply_prefix(OP_NEGATE, number);
    mx_lexer_next(lexer);
    return lexer->after_newline || lexer->token == TOKEN_COMMA ||
           lexer->token == TOKEN_CLOSE_SQUARE;
}

struct column {
    struct view *view;
    struct span text; // from its first number on
    size_t count;
    bool replaces;
    size_t capacity; // of the list, once it has been filled; until then 0
};

static NOT_INLINE void store_numbers(const struct column *column, struct list *list, size_t first)
{
    const struct view *view = column->view;
    struct lexer lexer;
    mx_lexer_start(&lexer, column->text.text, column->text.length);
    for (size_t i = 0; i < column->count; i++) {
        fxp *number = &view->e->operand;
        mx_column_read(&lexer, number);
        if (lexer.token == TOKEN_COMMA)
            mx_lexer_next(&lexer);
        mx_keep(view->e, view->pc, view->offset, number);
        mx_lock(view->mathex);
        mx_list_store(view, list, first + i, number);
        mx_unlock(view->mathex);
    }
}

// Reading the numbers takes too long to hold a pool's lock for. So they are staged behind the last
// element, and take the place of the old ones in one hold. Meanwhile the list seems to be full, so
// that a task which pushes has to ask the owner, and waits. If there is no memory for both the old
// elements and the new, the old ones go first, and a task that reads the list waits too.
static void fill_as_owner(void *context)
{
    struct column *column = context;
    struct view *view = column->view;
    struct mathex *mathex = view->mathex;
    const struct list *old = mx_list_hold(view);
    size_t length = old ? old->length : 0;
    bool is_staged = is_pool(mathex) && old && !old->array;
    let_go(view);
    if (is_staged && column->replaces && length > 0)
        mx_list_resize(mathex, view->offset, length + column->count);

    struct list *list = mx_list_hold(view);
    size_t kept = list && !column->replaces ? list->length : 0;
    if (!list || column->count > list->capacity - kept) {
        let_go(view);
        return;
    }
    column->capacity = list->capacity;
    if (is_staged && column->count > list->capacity - list->length) {
        list->length = 0;
        list->is_refilling = true;
        mx_list_rearrange(mathex, list);
    }
    size_t first = is_staged ? (list->capacity = list->length) : kept;
    list->has_lost_bounds &= !column->replaces;
    mx_unlock(mathex);

    store_numbers(column, list, first);

    mx_lock(mathex);
    kept = is_staged && !column->replaces ? list->length : kept;
    for (size_t i = 0; kept != first && i < column->count; i++)
        mx_copy(element_at(view, kept + i), element_at(view, first + i));
    list->capacity = column->capacity;
    list->is_refilling = false;
    if (column->replaces)
        list->doubts_elements = list->doubts_length = false;
    mx_list_end_put(view, list, kept, column->count);
}

// Only the owner can keep a pool's list in place. Elsewhere the list's pin is enough, so any
// evaluation does the work itself. That call goes through a pointer too, so that a check of the
// stacks can tell that a pool's evaluations never make it.
static void fill(struct column *column)
{
    struct view *view = column->view;
    void (*volatile work)(void *context) = fill_as_owner;
    if (!is_pool(view->mathex))
        work(column);
    else if (!mx_ask_owner(view->e, fill_as_owner, column))
        mx_list_refuse(view, PROBLEM_LIST_LIMIT, NOT_ENLARGED_HERE, 0);
    else if (is_interrupted(view->e))
        mx_raise(view->e, view->pc, PROBLEM_INTERRUPTED);
}

void mx_column_put(struct view *view, bool replaces)
{
    struct mathex_evaluation *e = view->e;
    const struct code *code = mx_running_bytecode(e);
    size_t place = e->accumulator.coefficient % COLUMN_COUNT_UNIT;
    struct column column = {view,
                            {source_of(code) + place, code->source_length - place},
                            (size_t)(e->accumulator.coefficient / COLUMN_COUNT_UNIT),
                            replaces,
                            0};
    for (fill(&column); column.capacity == 0 && !has_failed(e);) {
        const struct list *list = replaces ? mx_list_hold(view) : mx_view_hold(view);
        if (!has_failed(e))
            mx_list_make_room(view, list, column.count, replaces);
        if (!has_failed(e))
            fill(&column);
    }
    if (replaces && column.capacity > column.count)
        mx_list_shrink(view);
}
