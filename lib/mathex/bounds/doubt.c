// What follows from a comparison that the bounds cannot decide, and the other notes on bounds.
//
// A branch on such a comparison may have gone the wrong way. So nothing is certain of the result,
// nor of any variable or list that was assigned from there on, or that might have been. The VM
// stores an exact number without asking, so those are marked when the run ends. What another task
// can read before then is marked at once, and again whenever the run waits.
#include "../mathex_pool.h"
#include "bounded.h"

static void forget_number(fxp *place)
{
    if (!is_stand_in(place))
        mx_set_radius(place, RADIUS_INFINITE);
}

static void forget_variable(struct mathex *mathex, unsigned offset)
{
    mx_lock(mathex);
    fxp *place = mx_place_of_value(mathex, offset);
    forget_number(place);
    mx_fit_for_c(mathex, offset, place);
    mx_unlock(mathex);
}

struct doubting {
    struct mathex_evaluation *e;
    enum doubt_scope scope;
    bool changes_parameter; // a list may be changed through a parameter
};

// A global is not, if it is only in code that has been visited though it cannot run.
static NOT_INLINE bool is_shared(const struct mathex *mathex, unsigned offset)
{
    mx_lock(mathex);
    unsigned second = linked_offset(follow(mathex, value_at(mathex->variables, offset)));
    mx_unlock(mathex);
    return second != 0;
}

// A list takes the place of a number of its name, and the other way round.
static void doubt_instruction(void *context, const parcel *pc)
{
    struct doubting *doubting = context;
    struct mathex_evaluation *e = doubting->e;
    bool makes_list = opcode_of(pc) == OP_LIST, is_private = e->mode == MATHEX_PRIVATE;
    unsigned offset = variable_used_by(pc) < 0 ? SLOT_NOWHERE : (unsigned)variable_used_by(pc);
    fxp *slot = offset < e->variables_end ? value_at(e->variables, offset) : NULL;
    if (opcode_of(pc) == OP_GLOBAL && is_private && slot && is_shared(e->mathex, offset))
        *slot = link_to(offset);
    bool is_own = slot && has_own_copy(e, offset) && doubting->scope != DOUBT_CONSOLE;
    bool is_due = doubting->scope != DOUBT_SHARED || !slot || linked_offset(slot);
    if ((is_store(pc) || makes_list) && is_due && is_own)
        forget_number(slot);
    else if (is_due && (is_store(pc) || (makes_list && !is_private)))
        forget_variable(e->mathex, offset);
    if (e->mathex->features.lists && !(is_store(pc) && is_own))
        doubting->changes_parameter |= e->mathex->features.lists->doubt(e, pc, false);
}

static void doubt_passed_list(void *evaluation, const parcel *pc)
{
    struct mathex_evaluation *e = evaluation;
    e->mathex->features.lists->doubt(e, pc, true);
}

void mx_doubt_assignments(struct mathex_evaluation *e, enum doubt_scope scope)
{
    const parcel *start = instructions_of(e->formula) + record_of(e)->first_doubt;
    struct doubting doubting = {e, scope, false};
    mx_visit_reachable(e->mathex, &e->entering, e->formula, start, doubt_instruction, &doubting);
    if (doubting.changes_parameter) // it may have been passed before the branch
        mx_visit_reachable(e->mathex, &e->entering, e->formula, instructions_of(e->formula),
                           doubt_passed_list, e);
}

// A job may save the console's variables while the line at the prompt waits.
void mathex_share_doubt(const struct mathex_call *call)
{
    struct mathex_evaluation *e = call->evaluation;
    if (e->doubt & DOUBT_BRANCH)
        mx_doubt_assignments(e, e->mode == MATHEX_PRIVATE ? DOUBT_SHARED : DOUBT_ALL);
}

// A run has one note. A later one takes its place only if it says more.
void mx_add_note(struct mathex_evaluation *e, const parcel *pc, enum problem problem)
{
    enum problem old = LOAD_RELAXED(e->note.code) ? e->note.problem : PROBLEM_NONE;
    if ((e->doubt & DOUBT_SEEKING_POLE) && problem != PROBLEM_OUTGROWN)
        e->doubt |= DOUBT_FOUND_JUMP;
    if (old == problem || old == PROBLEM_CLOSE_AND_OUTGROWN || (e->doubt & DOUBT_SEEKING_POLE) ||
        (old != PROBLEM_NONE && problem == PROBLEM_WHOLE_IN_DOUBT))
        return;
    take_back(&e->note);
    bool has_both = old == PROBLEM_TOO_CLOSE || old == PROBLEM_OUTGROWN;
    mx_raise(e, pc, has_both ? PROBLEM_CLOSE_AND_OUTGROWN : problem);
}

void mx_doubt_branch(struct mathex_evaluation *e, const parcel *pc)
{
    mx_add_note(e, pc, PROBLEM_TOO_CLOSE);
    if (e->doubt & (DOUBT_BRANCH | DOUBT_SEEKING_POLE))
        return;
    const parcel *outermost = e->frame > e->frames ? e->frames[0].call : pc;
    size_t position = ((uintptr_t)outermost - (uintptr_t)instructions_of(e->formula)) / sizeof *pc;
    record_of(e)->first_doubt = position & UINT16_MAX;
    e->doubt |= DOUBT_BRANCH;
    if (is_pool(e->mathex) && (e->mode == MATHEX_PRIVATE || e->next))
        mx_doubt_assignments(e, DOUBT_SHARED);
}

void mx_doubt_fault(struct mathex_evaluation *e, const parcel *pc)
{
    if (MATHEX_TRY && mx_is_tried(e, pc))
        mx_doubt_branch(e, pc);
}

bool mx_bounded_is_surely_whole(struct mathex_evaluation *e, const parcel *pc, const fxp *value)
{
    bool is_sure = is_smaller(mx_radius_of(value), RADIUS_HALF);
    if (!is_sure) {
        mx_add_note(e, pc, PROBLEM_WHOLE_IN_DOUBT);
        mx_doubt_fault(e, pc);
    }
    return is_sure;
}

bool mx_bounded_finish(struct mathex_evaluation *e, const parcel *pc)
{
    fxp *result = &e->accumulator;
    narrow(e, pc, result);
    if (has_failed(e))
        return false;
    if ((e->doubt & DOUBT_BRANCH) && e->nested_originals == 0) {
        mx_doubt_assignments(e, DOUBT_ALL);
        mx_set_radius(result, RADIUS_INFINITE);
    }
    *e->result = mx_plain(result);
    return true;
}
