// Values, which are what registers, variables and lists hold.
//
// With error bounds off, a value is just a number. With them on, a marked number is within half a
// unit of its 19th digit, unless it keeps another bound in the bytes that an fxp has to spare
// (bounds/ball.h). lib/fxp knows nothing of those bytes, and C need not copy them. So a value goes
// by pointer, is moved by mx_copy(), and reaches lib/fxp or the embedder only through mx_plain().
// Its coefficient and the flags of its tag can be read as they are.
#ifndef MATHEX_VALUE_H
#define MATHEX_VALUE_H

#include "../mathex.h"
#include "bytecode.h"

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

static inline fxp *value_at(fxp *base, ptrdiff_t offset)
{
    return (void *)((char *)base + offset);
}

// A stand-in is what a variable's slot, or a register, holds when it has no number of its own. It
// is a bit pattern that no fast path of fxp accepts, so the VM needs no test for it. It carries a
// pointer: to the caller's number if the variable is bound, and NULL if it has no value.
static inline fxp stand_in_for(const fxp *bound)
{
    return (fxp){(uint64_t)1 << 63 | (uintptr_t)bound >> 1, FXP_TAG_SPECIAL | FXP_TAG_SIGN_CARRY};
}

static inline bool is_stand_in(fxp value)
{
    return (value.tag & FXP_TAG_SIGN_CARRY) != 0;
}

static inline fxp *bound_number(fxp stand_in)
{
    return (fxp *)(uintptr_t)(stand_in.coefficient << 1);
}

static inline bool is_bound(const fxp *slot)
{
    return is_stand_in(*slot) && bound_number(*slot);
}

// Where the slot's number really is, or NULL if it has none.
static inline fxp *number_in(fxp *slot)
{
    return is_stand_in(*slot) ? bound_number(*slot) : slot;
}

enum operation_on_values {
    VALUE_ADD,
    VALUE_SUB,
    VALUE_MUL,
    VALUE_DIV,
    VALUE_ROOT,  // a = sqrt(b)
    VALUE_COVER, // a keeps its number, and takes the bound of b if that is wider
};

// value.c

// *a = *a (operation) *b. They may be the same value. A fault is left in the result, as by lib/fxp.
void mx_calculate(const struct mathex *mathex, enum operation_on_values operation, fxp *a,
                  const fxp *b);

// The value keeps its number, but nothing is certain of it.
void mx_forget(const struct mathex *mathex, fxp *value);

// Compares the numbers. Unless `sure` is NULL, it is set to false if the bounds allow another
// order, and is otherwise left alone.
enum fxp_order mx_compare(const struct mathex *mathex, const fxp *a, const fxp *b, bool *sure);

// The bound as a number. With bounds off, that of any marked value is inf.
fxp mx_bound_of(const struct mathex *mathex, const fxp *value);

// A C function gets and returns plain numbers. These give it an argument as a value, and let it
// return one: `return mx_result(call, &value)`.
void mx_argument(const struct mathex_call *call, unsigned index, fxp *value);
fxp mx_result(const struct mathex_call *call, const fxp *value);

// Readies a value for a place that outlasts the evaluation: the variable at that offset, or with
// offset 0 any other, such as an element of a list. It may fail the evaluation.
void mx_keep(struct mathex_evaluation *e, const parcel *pc, unsigned offset, fxp *value);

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
    RULE_GENTLE, // its slope in each of one or two arguments is at most 1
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

// The rest of the library reaches bounds/ only through this, so that it is linked only if used.
struct call;
struct bounds {
    bool (*run)(struct mathex_evaluation *e, const parcel *pc, fxp *registers);
    bool (*run_with_lock)(struct mathex_evaluation *e, const parcel *pc, fxp *registers);
    // The marked cases of the calls above.
    void (*calculate)(enum operation_on_values operation, fxp *a, const fxp *b);
    enum fxp_order (*compare)(const fxp *a, const fxp *b, bool *sure);
    void (*forget)(fxp *value);
    fxp (*bound_of)(const fxp *value);
    void (*keep)(struct mathex_evaluation *e, const parcel *pc, unsigned offset, fxp *value);
    void (*argument)(const struct mathex_call *call, unsigned index, fxp *value);
    // Makes the arguments of a C function plain. False if it is not to be called after all: the
    // evaluation has failed, or the result is in place of the first argument already.
    bool (*before_call)(struct call *call, const struct mathex_function *function);
    // Bounds its plain result, which is in e->operand, and puts that in place.
    void (*after_call)(const struct call *call, const struct mathex_function *function);
};

#endif
