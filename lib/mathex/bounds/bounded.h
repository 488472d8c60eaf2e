// What an evaluation does differently with error bounds on.
#ifndef MATHEX_BOUNDED_H
#define MATHEX_BOUNDED_H

#include "ball.h"
#include "wide.h"

// What an evaluation keeps for bounds, right after its own record. Only its task uses this.
struct bounds_record {
    struct locker {
        struct wide number;
        uint32_t ticket;
    } lockers[2];
    const parcel *deferred_overflow; // the instruction that last put off an overflow
    uint32_t last_serial : 15;       // on a ticket
    uint32_t next_locker : 1;
    uint32_t first_doubt : 16; // where the formula was at the first doubtful branch, in parcels
    uint16_t watched;          // the variable of the latest linear assignment; see linear.c
};

enum { WATCHED_IS_ASSIGNED = 1 };

static inline struct bounds_record *record_of(struct mathex_evaluation *e)
{
    return (void *)(e + 1);
}

// The bits of e->doubt.
enum {
    DOUBT_SEEKING_POLE = 1, // solve is trying all of a root's ball at once, which raises no doubt
    DOUBT_FOUND_POLE = 2,
    DOUBT_BRANCH = FXP_TAG_MARKED, // so that it can be tested together with a value's mark
    DOUBT_FOUND_JUMP = 8,          // a comparison or a staircase changes within that ball
};

// vm.c

bool mx_bounded_run(struct mathex_evaluation *e, const parcel *pc, fxp *registers);

// operate.c

// The slow paths of that VM, on e->accumulator and e->operand. The first returns false if the
// evaluation has failed, and the others are as in slow.c.
bool mx_bounded_operate(struct mathex_evaluation *e, const parcel *pc, enum token token);
const parcel *mx_bounded_test(struct mathex_evaluation *e, const parcel *otherwise, int mask);
const parcel *mx_bounded_step(struct mathex_evaluation *e, const parcel *pc);
bool mx_bounded_resolve(struct mathex_evaluation *e, const parcel *pc, fxp *value);
// As mx_bounded_operate(), but it first tries the short cuts for marked values.
bool mx_bounded_operate_quickly(struct mathex_evaluation *e, const parcel *pc, enum token token);
// A short cut for a call to a built-in's `unary`, which may decline. A fault is left in the result.
bool mx_bounded_unary(struct mathex_evaluation *e, const parcel *pc,
                      const struct mathex_function *function);

// whole.c

// What wide numbers can do besides the operators.
enum {
    WIDE_ORDER = TOKEN_AND, // gives IF_LESS, IF_EQUAL or IF_GREATER
    WIDE_MOD,
    WIDE_IDIV,
};

// Carries out an operator on exact or wide whole numbers, and leaves the result in *a. False if it
// cannot; nothing has changed then.
bool mx_whole_operate(struct mathex_evaluation *e, const parcel *pc, int operation, fxp *a,
                      const fxp *b);
// Keeps the operands of a power that was rounded or overflowed, in case % or a cast follows.
void mx_whole_defer_power(struct mathex_evaluation *e, const parcel *pc, const fxp *operands,
                          fxp *power);
// Replaces a large exact or wide whole number by its low 64 bits.
void mx_whole_wrap(struct mathex_evaluation *e, fxp *value);
// Makes a wide value an ordinary rounded one, and raises any overflow that it had put off.
void mx_whole_release(struct mathex_evaluation *e, const parcel *pc, fxp *value);

static inline void narrow(struct mathex_evaluation *e, const parcel *pc, fxp *value)
{
    if (UNLIKELY(is_wide(value)))
        mx_whole_release(e, pc, value);
}

// calls.c, whose last three are described in struct bounds_hooks

// The registers after a C function's arguments in which their radii wait, if any is marked.
static inline size_t registers_for_radii(size_t count)
{
    return (count * sizeof(magnitude) + VALUE_SIZE - 1) / VALUE_SIZE;
}

// As mx_apply_rule(), but it gives the warning, and tells solve of a pole.
void mx_bound_result(struct mathex_evaluation *e, const parcel *pc, enum rule rule,
                     const struct application *f);
// A short cut for mx_call() to a built-in's `call`, with exact numbers. False if it declines.
bool mx_bounded_call_quickly(struct mathex_evaluation *e, const parcel *pc,
                             const struct mathex_function *function);
bool mx_bounded_before_call(struct call *call, const struct mathex_function *function);
void mx_bounded_after_call(const struct call *call, const struct mathex_function *function);
void mx_bounded_argument(const struct mathex_call *call, unsigned index, fxp *value);

// loops.c

// As mx_take_turn(), for the instruction at `pc`.
bool mx_bounded_turn(struct mathex_evaluation *e, const parcel *pc, fxp *state);

// linear.c

enum { TERM_IS_FIRST = 1, TERM_IS_ELEMENT = 2, TERM_FLAGS = 3 }; // added to the register of a TERM
extern const struct linear_hooks mx_linear_hooks;
const parcel *mx_step_linear(struct mathex_evaluation *e, const parcel *pc);

// variables.c

// Gives a plain number that bound or, with bounds off, just a mark.
void mx_set_bound(const struct mathex *mathex, fxp *x, const fxp *bound);
void mx_bounded_keep(struct mathex_evaluation *e, const parcel *pc, unsigned offset, fxp *value);
// Makes the value plain if it is for a variable that C reads directly.
void mx_fit_for_c(struct mathex *mathex, unsigned offset, fxp *value);
// Takes away the bound of a value that may have come from a variable which has lost its own.
void mx_forget_if_lost(const struct mathex_evaluation *e, fxp *value);

// doubt.c

void mx_add_note(struct mathex_evaluation *e, const parcel *pc, enum problem problem);
// Notes a branch that the bounds cannot decide.
void mx_doubt_branch(struct mathex_evaluation *e, const parcel *pc);
// For an operation that the bounds allow both to fault and not to. Inside a try, that is a branch.
void mx_doubt_fault(struct mathex_evaluation *e, const parcel *pc);
bool mx_bounded_is_surely_whole(struct mathex_evaluation *e, const parcel *pc, const fxp *value);

// After such a branch, marks what the run may have assigned since, or may yet assign.
enum doubt_scope {
    DOUBT_SHARED,  // only what other tasks can read: globals and lists
    DOUBT_ALL,     // the evaluation's own variables too
    DOUBT_CONSOLE, // the console's variables in place of a job's own, which it is handing over
};
void mx_doubt_assignments(struct mathex_evaluation *e, enum doubt_scope scope);

// Hands e->accumulator to the caller.
bool mx_bounded_finish(struct mathex_evaluation *e, const parcel *pc);

#endif
