// What follows from a comparison that the bounds cannot decide.
//
// A branch on one may have gone the wrong way, so nothing is certain of the result, nor of any
// variable that was assigned, or might have been, from there on. A marked index or address would be
// refused, so the variables are marked only when the run ends or waits, unless a job may read them.
#include "../internal/list_hooks.h"
#include "bounded.h"

// The first instruction that can run after that one, which is earlier if it is in a loop.
static const parcel *earliest_after(const struct code *code, const parcel *start)
{
    EACH_INSTRUCTION(pc, code)
        if (next_of(pc) > start && layout_of(pc)->b == FIELD_JUMP && target_of(pc) < start)
            start = target_of(pc);
    return start;
}

static void forget_variable(struct mathex_evaluation *e, const parcel *store)
{
    bool is_on_copy = e->mode == MATHEX_PRIVATE && opcode_of(store) == OP_STORE;
    int offset = (int)halfword_at(field_a(store));
    if (is_on_copy && (offset >= e->copied * VALUE_SIZE || (e->doubt & DOUBT_SHARING)))
        return;
    if (!is_on_copy && e->mode == MATHEX_PRIVATE && !e->mathex->host)
        return; // it could not have stored there
    mx_lock(e->mathex);
    fxp *number = number_in(value_at(is_on_copy ? e->variables : e->mathex->variables, offset));
    if (number) {
        *number = mx_plain(number);
        mx_set_radius(number, RADIUS_INFINITE);
        if (!is_on_copy)
            mx_fit_for_c(e->mathex, (unsigned)offset, number);
    }
    mx_unlock(e->mathex);
}

// Returns whether that part of the code also calls a function that formulas can define.
static bool forget_stores(struct mathex_evaluation *e, const struct code *code, const parcel *start)
{
    bool calls = false;
    EACH_INSTRUCTION(pc, code) {
        if (next_of(pc) <= start)
            continue;
        if (opcode_of(pc) == OP_STORE || opcode_of(pc) == OP_STORE_GLOBAL)
            forget_variable(e, pc);
        else if (e->mathex->list_hooks)
            e->mathex->list_hooks->doubt(e->mathex, pc);
        calls |= opcode_of(pc) == OP_CALL && LOAD_RELAXED(callee_of(e->mathex, pc)->versions);
    }
    return calls;
}

static const parcel *start_of_doubt(struct mathex_evaluation *e)
{
    return earliest_after(e->formula, instructions_of(e->formula) + record_of(e)->first_doubt);
}

// Marks the functions that this part of the code calls. Returns whether any was not marked before.
static bool reach_callees(const struct mathex *mathex, const struct code *code, const parcel *start)
{
    bool any_new = false;
    EACH_INSTRUCTION(pc, code) {
        if (next_of(pc) > start && layout_of(pc)->a == FIELD_CALLEE) {
            struct symbol *callee = &callee_of(mathex, pc)->symbol;
            any_new |= !callee->reached;
            callee->reached = true;
        }
    }
    return any_new;
}

// Goes through each version of each marked function. The last pass takes the marks off again.
static bool follow_calls(struct mathex_evaluation *e, bool is_last_pass)
{
    bool any_new = false;
    for (unsigned i = 0; i <= e->mathex->bucket_mask; i++) {
        for (struct symbol *symbol = e->mathex->buckets[i]; symbol; symbol = symbol->next) {
            if (symbol->kind != SYMBOL_FUNCTION || !symbol->reached)
                continue;
            symbol->reached = !is_last_pass;
            const struct code *code = LOAD_RELAXED(((struct function *)symbol)->versions);
            for (; code; code = is_of_patch(code) ? LOAD_RELAXED(cover_of(code)->below) : NULL) {
                if (is_last_pass)
                    forget_stores(e, code, instructions_of(code));
                else
                    any_new |= reach_callees(e->mathex, code, instructions_of(code));
            }
        }
    }
    return any_new;
}

static void forget_callees_as_owner(void *evaluation)
{
    struct mathex_evaluation *e = evaluation;
    reach_callees(e->mathex, e->formula, start_of_doubt(e));
    while (follow_calls(e, false))
        continue;
    follow_calls(e, true);
}

void mx_doubt_assignments(struct mathex_evaluation *e)
{
    if (forget_stores(e, e->formula, start_of_doubt(e)))
        mx_ask_owner(e, forget_callees_as_owner, e);
}

static void share_doubt(struct mathex_evaluation *e)
{
    e->doubt |= DOUBT_SHARING;
    mx_doubt_assignments(e);
    e->doubt ^= DOUBT_SHARING;
}

void mathex_share_doubt(const struct mathex_call *call)
{
    if (call->evaluation->doubt & DOUBT_BRANCH)
        share_doubt(call->evaluation);
}

// Whether another task may read what this evaluation assigns, before it ends.
static bool is_watched(const struct mathex_evaluation *e)
{
    bool shares_lists = e->next && e->mathex->lists.holders;
    return e->mathex->host && (e->mode == MATHEX_PRIVATE || e->takes_lock || shares_lists);
}

void mx_doubt(struct mathex_evaluation *e, const parcel *pc, unsigned kind)
{
    bool is_first_branch = kind == DOUBT_BRANCH && !(e->doubt & DOUBT_BRANCH);
    if (is_first_branch) {
        const parcel *outermost = e->frame > e->frames ? e->frames[0].call : pc;
        size_t position =
            ((uintptr_t)outermost - (uintptr_t)instructions_of(e->formula)) / sizeof *pc;
        record_of(e)->first_doubt = position & UINT16_MAX;
    }
    if (!LOAD_RELAXED(e->warning.code))
        mx_raise(e, pc, PROBLEM_TOO_CLOSE);
    e->doubt |= (uint8_t)kind;
    if (is_first_branch && is_watched(e))
        share_doubt(e);
}

bool mx_bounded_finish(struct mathex_evaluation *e, const parcel *pc)
{
    fxp *result = &e->accumulator;
    narrow(e, pc, result);
    if (has_failed(e))
        return false;
    if ((e->doubt & DOUBT_BRANCH) && e->nested_originals == 0) {
        mx_doubt_assignments(e);
        *result = mx_plain(result);
        mx_set_radius(result, RADIUS_INFINITE);
    }
    *e->result = mx_plain(result);
    return true;
}

bool mathex_note(const struct mathex_evaluation *evaluation, struct mathex_diagnostic *note)
{
    const struct mathex_evaluation *e = evaluation;
    if (e->doubt == 0)
        return false;
    // The note shares its record with the first warning, and gives way to that.
    if (has_warned(e) || !mx_describe(e, &e->warning, note)) {
        *note = (struct mathex_diagnostic){.kind = MATHEX_TOO_CLOSE, .source = ""};
        mx_append(note->message, TOO_CLOSE_TO_CALL, NO_NAME, 0);
    }
    return true;
}
