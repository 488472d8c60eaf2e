// Values, which are what registers, variables and lists hold.
//
// With error bounds off, a value is just a number. With them on, a marked number is within half a
// unit of its 19th digit, unless it keeps another bound in the bytes that an fxp has to spare
// (bounds/ball.h). lib/fxp knows nothing of those bytes, and C need not copy them. So a value goes
// by pointer, is moved by mx_copy(), and reaches lib/fxp or the embedder only through mx_plain().
// Its coefficient and the flags of its tag can be read as they are.
#ifndef MATHEX_VALUE_H
#define MATHEX_VALUE_H

#include "common.h"

enum { VALUE_SIZE = sizeof(fxp) };

// A 32-bit machine's fxp ends in a word of padding.
enum { HAS_PADDING = sizeof(fxp) == sizeof(uint64_t) + sizeof(intptr_t) + sizeof(uint32_t) };
#ifdef __GNUC__
typedef uint32_t __attribute__((may_alias)) padding;
#else
typedef volatile uint32_t padding;
#endif

FXP_INLINE padding *padding_of(const fxp *value)
{
    return (padding *)(value + 1) - 1;
}

static inline void mx_copy(fxp *to, const fxp *from)
{
    uint32_t rest = HAS_PADDING ? *padding_of(from) : 0;
    to->coefficient = from->coefficient;
    to->tag = from->tag;
    if (HAS_PADDING)
        *padding_of(to) = rest;
}

// Also true of an inf or nan that came of rounded numbers, and so may be wrong.
FXP_INLINE bool mx_is_marked(const fxp *value)
{
    return (value->tag & FXP_TAG_MARKED) != 0;
}

// The number without its bound.
FXP_INLINE fxp mx_plain(const fxp *value)
{
    intptr_t tag = (int16_t)value->tag;
    return (fxp){value->coefficient, tag & FXP_TAG_SPECIAL ? tag & ~FXP_TAG_MARKED : tag};
}

static inline bool is_faulted(const fxp *x)
{
    return fxp_is_special(*x) && fxp_fault_of(*x) != FXP_OK;
}

// Registers and variables go by their offset in bytes, which may be of any type.
#define value_at(base, offset) ((fxp *)(void *)((char *)(base) + (offset)))

// The number that the value has, taken as exact.
FXP_INLINE fxp centre_of(const fxp *value)
{
    return (fxp){value->coefficient, (int16_t)value->tag & ~FXP_TAG_MARKED};
}

// Whether they are exact and equal, though they may have different places. In operators.c.
bool mx_are_equal(const fxp *a, const fxp *b);

// Whether they are the same number with the same bound. Machine code may hand back 1.5 as 1.50.
static inline bool are_identical(const fxp *a, const fxp *b)
{
    bool has_bound = a->tag != (int16_t)a->tag;
    if (MATHEX_MACHINE_CODE && a->tag != b->tag)
        return mx_are_equal(a, b);
    return a->coefficient == b->coefficient && a->tag == b->tag &&
           (!HAS_PADDING || !has_bound || *padding_of(a) == *padding_of(b));
}

// A stand-in is what a variable's slot, or a register, holds when it has no number of its own. It
// is a bit pattern that no fast path of fxp accepts, so the VM needs no test for it. It is one of:
//
//   empty   There is no value.
//   a tie   The number is in the embedder's memory, and this holds its address: see mathex_bind().
//   a link  The number is in the arena's table of variables, and this holds its offset there. Jobs
//           share that number, so it may be used only under the lock: see records.h.
enum { STAND_IN = FXP_TAG_SPECIAL | FXP_TAG_SIGN_CARRY };

static inline fxp tie_to(const fxp *number)
{
    return (fxp){(uint64_t)1 << 63 | (uintptr_t)number >> 1, STAND_IN};
}

static inline fxp link_to(unsigned offset)
{
    return (fxp){(uint64_t)1 << 63, (intptr_t)offset / VALUE_SIZE * FXP_TAG_UNIT | STAND_IN};
}

#define EMPTY ((fxp){(uint64_t)1 << 63, STAND_IN})

FXP_INLINE bool is_stand_in(const fxp *value)
{
    return (value->tag & FXP_TAG_SIGN_CARRY) != 0;
}

// It follows no tie, so it is safe on a slot that another task is half way through writing.
FXP_INLINE bool is_empty(const fxp *slot)
{
    return slot->tag == STAND_IN && slot->coefficient == EMPTY.coefficient;
}

// NULL unless the value is a tie.
FXP_INLINE fxp *tied_number(const fxp *value)
{
    return is_stand_in(value) ? (fxp *)(uintptr_t)(value->coefficient << 1) : NULL;
}

// 0 unless the value is a link.
FXP_INLINE unsigned linked_offset(const fxp *value)
{
    return MATHEX_POOL && is_stand_in(value) ? (unsigned)value->tag / FXP_TAG_UNIT * VALUE_SIZE : 0;
}

// A list that is an argument is a stand-in too: a nan with the offset of the list's slot for its
// exponent. The compiler sees to it that one reaches only parameters, and the calls that take
// lists.
static inline fxp reference_to_list(unsigned offset)
{
    return (fxp){fxp_nan().coefficient, (intptr_t)offset / VALUE_SIZE * FXP_TAG_UNIT | STAND_IN};
}

// 0 if the argument is a number.
FXP_INLINE unsigned referenced_offset(const fxp *argument)
{
    return is_stand_in(argument) ? (uint16_t)argument->tag / (unsigned)FXP_TAG_UNIT * VALUE_SIZE
                                 : 0;
}

// How the error of a library function's result follows from those of its arguments. A row names its
// rule in `context`, and then promises a correctly rounded result for exact arguments, which it
// gets without their marks. Of a function with no rule nothing is certain, once an argument or the
// result is marked, unless it returns through mx_result().
enum rule {
    // Staircases, which are exact between their jumps.
    RULE_NEAREST,  // rounds its first argument to the places in its second, as do the next two
    RULE_DIRECTED, // floor and ceil
    RULE_TRUNC,
    RULE_SIGN,
    RULE_IDIV,
    // From here to RULE_GCD, they need the units digits of their arguments.
    RULE_WORDS,    // it truncates its arguments, as the bit operators do
    RULE_LOW_BITS, // it also ignores all but the low 64 bits of the first
    RULE_REMAINDER,
    RULE_MOD,
    RULE_GCD,
    RULE_WHOLE,  // it has a value only at whole numbers
    RULE_CHOICE, // min and max
    // Smooth functions.
    RULE_POW,
    RULE_LOG,
    RULE_ATAN2,
    RULE_UNIT_SLOPE, // its slope in each of one or two arguments is at most 1
    RULE_SINE,
    RULE_SINE_OF_DEGREES,
    RULE_TAN,
    RULE_TAN_OF_DEGREES,
    RULE_ARCSINE,
    RULE_LEVELLING, // its slope is at most 1, and at most 1/x^2
    RULE_TO_DEGREES,
    RULE_TO_RADIANS,
    RULE_SQRT,
    RULE_CBRT,
    RULE_EXP,
    RULE_HYPERBOLIC,
    RULE_LN,
    RULE_LOG2,
    RULE_LOG10,
    RULE_APPROX, // it sets the bound itself
    RULE_NONE,
};

// Only the addresses matter: no context of an embedder's can be one of them.
extern const char mx_rules[RULE_NONE + 1];
#define RULE(name) ((void *)&mx_rules[RULE_##name])

FXP_INLINE enum rule rule_of(const struct mathex_function *function)
{
    uintptr_t index = (uintptr_t)function->context - (uintptr_t)mx_rules;
    return index < RULE_NONE ? (enum rule)index : RULE_NONE;
}

#endif
