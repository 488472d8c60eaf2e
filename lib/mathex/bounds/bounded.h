// What an evaluation does differently with error bounds on.
#ifndef MATHEX_BOUNDED_H
#define MATHEX_BOUNDED_H

#include "../internal/evaluation.h"
#include "../internal/lexer.h"
#include "ball.h"
#include "wide.h"

// This follows the record of an evaluation.
struct bounds_record {
    struct locker {
        struct wide number;
        uint32_t ticket;
    } lockers[2];
    const parcel *overdraft;   // the instruction that last put off an overflow
    uint32_t last_number : 15; // on a ticket
    uint32_t next_locker : 1;
    uint32_t first_doubt : 16; // where the formula was at the first doubtful branch, in parcels
};

static inline struct bounds_record *record_of(struct mathex_evaluation *e)
{
    return (void *)(e + 1);
}

// The bits of e->doubt.
enum {
    DOUBT_COMPARISON = 1,
    DOUBT_SHARING = 2,             // for a moment: only what others can read is to be marked
    DOUBT_BRANCH = FXP_TAG_MARKED, // so that it can be tested together with a value's mark
};

// bounds.c

// Gives a plain number that bound or, with bounds off, just a mark.
void mx_set_bound(const struct mathex *mathex, fxp *x, const fxp *bound);

// vm.c

bool mx_bounded_run(struct mathex_evaluation *e, const parcel *pc, fxp *registers);

// operate.c

// The slow paths of that VM, on e->accumulator and e->operand. The first returns false if the
// evaluation has failed, and the others are as in slow.c.
bool mx_bounded_operate(struct mathex_evaluation *e, const parcel *pc, enum token token);
const parcel *mx_bounded_test(struct mathex_evaluation *e, const parcel *otherwise, int mask);
const parcel *mx_bounded_step(struct mathex_evaluation *e, const parcel *pc);
// Short cuts for marked values, which may decline: an operator, and a call to a built-in's `unary`.
// A fault is left in the result.
bool mx_bounded_operate_quickly(struct mathex_evaluation *e, enum token token);
bool mx_bounded_unary(struct mathex_evaluation *e, const struct mathex_function *function);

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

// calls.c, whose functions are described in struct bounds

bool mx_bounded_before_call(struct call *call, const struct mathex_function *function);
void mx_bounded_after_call(const struct call *call, const struct mathex_function *function);
void mx_bounded_argument(const struct mathex_call *call, unsigned index, fxp *value);

// loops.c

// As mx_sum_begin() and its like, for the instruction at `pc`.
bool mx_bounded_turn(struct mathex_evaluation *e, const parcel *pc, fxp *state);

// variables.c

void mx_bounded_keep(struct mathex_evaluation *e, const parcel *pc, unsigned offset, fxp *value);
// A STORE of e->accumulator.
void mx_bounded_store(struct mathex_evaluation *e, const parcel *pc);
// Makes the value plain if it is for a variable that C reads directly.
void mx_fit_for_c(struct mathex *mathex, unsigned offset, fxp *value);
// Takes away the bound of a value that may have come from a variable which has lost its own.
void mx_forget_if_lost(const struct mathex_evaluation *e, fxp *value);

// doubt.c

// Notes a comparison that the bounds cannot decide.
void mx_doubt(struct mathex_evaluation *e, const parcel *pc, unsigned kind);
// Ends a run that took a doubtful branch: nothing is certain of what it may have assigned since.
void mx_doubt_assignments(struct mathex_evaluation *e);
// Hands e->accumulator to the caller.
bool mx_bounded_finish(struct mathex_evaluation *e, const parcel *pc);

#endif
