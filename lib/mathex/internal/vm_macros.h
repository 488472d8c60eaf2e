// The words that vm.c's handlers are written in. The macros use that function's variables and
// labels, so that all of its state can stay in registers.
#ifndef MATHEX_VM_MACROS_H
#define MATHEX_VM_MACROS_H

#include "../bounds/bounded.h"

#ifndef BOUNDED
#define BOUNDED 0
#endif

// The flag that sends a value to bounds/, if any does.
enum { MARKED = BOUNDED ? FXP_TAG_MARKED : 0 };
// The flags of a variable that cannot simply be loaded. A stand-in is also special.
enum { UNUSUAL = BOUNDED ? FXP_TAG_MARKED | FXP_TAG_SPECIAL : FXP_TAG_SIGN_CARRY };

// ---- Moving values ----

FXP_INLINE fxp *near_value(fxp *base, parcel field)
{
    return value_at(base, (ptrdiff_t)field * NEAR_STEP);
}

// Numbers move field by field. GCC keeps one in memory once it is passed or assigned whole, and
// when it builds for size it moves it with memcpy.
FXP_INLINE fxp load(const fxp *place)
{
    return (fxp){place->coefficient, place->tag};
}

FXP_INLINE void store(fxp *place, fxp x)
{
    place->coefficient = x.coefficient;
    place->tag = x.tag;
}

FXP_INLINE uint32_t rest_of(const fxp *place)
{
    return BOUNDED && HAS_PADDING ? *padding_of(place) : 0;
}

FXP_INLINE uint32_t anything(void)
{
    uint32_t word = 0;
#ifdef __GNUC__
    if (BOUNDED && HAS_PADDING)
        __asm__ volatile("" : "=r"(word));
#endif
    return word;
}

FXP_INLINE void store_with_rest(fxp *place, fxp x, uint32_t rest)
{
    store(place, x);
    if (BOUNDED && HAS_PADDING)
        *padding_of(place) = rest;
}

FXP_INLINE void swap_words(uint32_t *a, uint32_t *b)
{
    uint32_t first = *a;
    *a = *b;
    *b = first;
}

FXP_INLINE void swap(fxp *a, fxp *b)
{
    fxp first = load(a);
    store(a, load(b));
    store(b, first);
}

// ---- Dispatch ----

#if defined(__GNUC__) && !defined(MATHEX_SWITCH)
#pragma GCC diagnostic ignored "-Wpedantic" // computed goto is an extension
#define LABEL_IN_MODE(mode, ending, a, can_fail, name) &&op_##name##ending,
#define OPERAND_LABELS(name, ...) OPERAND_MODES(LABEL_IN_MODE, name)
#define PLAIN_LABEL(name, ...) &&op_##name,
#define OP(name) op_##name:
#define USE_LOCKING_TABLE() (table = (const char *)locking)
// An evaluation that takes the lock has a table of its own, so that no other pays for the test. It
// sends each use of a variable the long way round. Only the console has a lock, and it has bounds.
#define LOCKING_LABEL_IN_MODE(mode, ending, a, can_fail, name) \
    MODE_##mode == MODE_VARIABLE ? &&op_##name##_FAR : &&op_##name##ending,
#define LOCKING_OPERAND_LABELS(name, ...) OPERAND_MODES(LOCKING_LABEL_IN_MODE, name)
#define LOCKING_PLAIN_LABEL(name, ...) OP_##name == OP_STORE ? &&slowly : &&op_##name,
// The empty asms hide values from GCC. It would otherwise work the table's address out at each
// dispatch, keep a copy of `pc` to read the next opcode early, and clear an accumulator that no
// code reads before it has loaded it.
#define HANDLERS                                                                     \
    static const void *const handlers[] = {OPERAND_OPCODES(OPERAND_LABELS)           \
                                               PLAIN_OPCODES(PLAIN_LABEL)};          \
    static const void *const locking[] = {OPERAND_OPCODES(LOCKING_OPERAND_LABELS)    \
                                              PLAIN_OPCODES(LOCKING_PLAIN_LABEL)};   \
    const char *table = (const char *)handlers;                                      \
    __asm__("" : "+r"(table), "=r"(accumulator.coefficient), "=r"(accumulator.tag)); \
    dispatch:                                                                        \
    __asm__("" : "+r"(pc));                                                          \
    goto **(const void *const *)(table + *pc * (sizeof(void *) / OPCODE_STEP));
#else
#define HANDLERS \
    dispatch:    \
    switch ((unsigned)opcode_of(pc))
#define OP(name) case OP_##name:
#define USE_LOCKING_TABLE() MX_CHECK(false)
#endif
#define DISPATCH() goto dispatch

// ---- Pieces of handlers ----

// clang-format off
#define GO_TO(instruction) do { pc = (instruction); DISPATCH(); } while (0)
#define NEXT(name) GO_TO(pc + SIZE_##name)

// These move `accumulator` or `operand`, and the padding in which a bound may be.
#define GET(to, from)   (source = (from), (to) = load(source), to##_rest = rest_of(source))
#define PUT(to, from)   store_with_rest(to, from, from##_rest)
#define SWAP()          (swap(&accumulator, &operand), swap_words(&accumulator_rest, &operand_rest))

// A plain number's padding may be anything. Saying so saves keeping the old one across calls.
#define SET(to, number) ((to) = (number), to##_rest = anything())

// Ends a TEST, by passing over the ELSE at `pc` or taking its jump.
#define BRANCH(left, right)                                                           \
    do {                                                                              \
        if (b & ((left) > (right) ? IF_GREATER : (left) < (right) ? IF_LESS : IF_EQUAL)) \
            NEXT(ELSE);                                                               \
        GO_TO(target_of(pc));                                                         \
    } while (0)

// Each of these reads an operand in one mode into `to`, and moves `pc` past the instruction. From
// then on a fault is raised at pc - 1. `a` is where field a starts.
#define FETCH(name, to, a)           GET(to, near_value(registers, pc[a])), pc += SIZE_##name
#define FETCH_VARIABLE(name, to, a)  GET(to, near_value(e->variables, pc[a])), pc += SIZE_##name##_VARIABLE
#define FETCH_IMMEDIATE(name, to, a) SET(to, fxp_whole(pc[a])), pc += SIZE_##name##_IMMEDIATE
#define FETCH_SHORT(name, to, a)     SET(to, short_at(pc + (a))), pc += SIZE_##name##_SHORT

// Handlers that fetch the operand, and field b if `a` leaves room for one, and share the code that
// follows. The label for an immediate comes before them, where whole numbers may take a short cut.
#define OP_WITH_OPERAND(name, a)                                                      \
                        b = pc[1], FETCH_IMMEDIATE(name, operand, a); goto do_##name; \
    OP(name##_SHORT)    b = pc[1], FETCH_SHORT(name, operand, a);     goto do_##name; \
    OP(name)            b = pc[1], FETCH(name, operand, a);           goto do_##name; \
    OP(name##_VARIABLE) b = pc[1], FETCH_VARIABLE(name, operand, a);                  \
    do_##name:

// The modes that are rare share one handler, which then goes on to the code of its own family.
#define OP_RARE_MODES(name, ...) OP(name##_CONSTANT) OP(name##_FAR)
#define CASE_OF_FAMILY(name, ...) case OP_##name / (unsigned)MODES: goto do_##name;

// LOAD and PUSH, in one mode.
#define OP_LOAD_AND_PUSH(mode, then)                                                  \
    OP(LOAD##mode) FETCH##mode(LOAD, accumulator, 1); then;                           \
    OP(PUSH##mode) PUT(near_value(registers, pc[1]), accumulator);                    \
                   FETCH##mode(PUSH, accumulator, 2); then

// Puts the bound number in place of a stand-in. SUB may have turned its sign over.
#define RESOLVE(value)                                                                \
    do {                                                                              \
        if (UNLIKELY(is_stand_in(value))) {                                           \
            if (!bound_number(value))                                                 \
                goto unknown;                                                         \
            intptr_t sign = (value).tag & FXP_TAG_NEGATIVE;                           \
            (value) = load(bound_number(value));                                      \
            (value).tag ^= sign;                                                      \
        }                                                                             \
    } while (0)

// Readies the operands for lib/fxp, unless one has a bound.
#define TAKE_OPERANDS(token)                                                          \
    do {                                                                              \
        if (UNLIKELY((operand.tag | (accumulator.tag & MARKED)) & (FXP_TAG_SIGN_CARRY | MARKED))) { \
            RESOLVE(operand);                                                         \
            b = (token);                                                              \
            if ((accumulator.tag | operand.tag) & MARKED)                             \
                goto operate_with_bounds;                                             \
        }                                                                             \
    } while (0)

// Exact operands are kept, in case their result turns out to be a whole number past 2^64.
#define KEEP_OPERANDS()                                                               \
    do {                                                                              \
        if (BOUNDED)                                                                  \
            store(&e->accumulator, accumulator), store(&e->operand, operand);         \
    } while (0)

// One of fxp's calls on fields, which keep both numbers in registers.
#define CALL_ON_FIELDS(function, tag_place)                                           \
    (accumulator.coefficient = function(accumulator.coefficient, accumulator.tag,     \
                                        operand.coefficient, operand.tag, tag_place), \
     accumulator.tag = *(tag_place), accumulator_rest = anything())

// Ends a sum or a product.
#define CALCULATE(function, token)                                                    \
    do {                                                                              \
        TAKE_OPERANDS(token);                                                         \
        KEEP_OPERANDS();                                                              \
        CALL_ON_FIELDS(function, BOUNDED ? &result.tag : &e->accumulator.tag);        \
        b = (token);                                                                  \
        goto check_width;                                                             \
    } while (0)
// clang-format on

#endif
