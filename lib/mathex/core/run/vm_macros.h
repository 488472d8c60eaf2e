// The words that vm.c's handlers are written in. The macros use that function's variables and
// labels, so that all of its state can stay in registers.
#ifndef MATHEX_VM_MACROS_H
#define MATHEX_VM_MACROS_H

#include "../../bounds/bounded.h"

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

#ifdef MATHEX_TABLE_OF_JUMPS
// For a RISC-V chip that caches its code but not its constants: the table is code too, a jump for
// each opcode. It is assembled behind the function, in a subsection.
#define IN_TABLE(text) \
    ".subsection 1\n.option push\n.option norvc\n" text "\n.option pop\n.previous"
#define JUMP_TO(label) __asm__ volatile(IN_TABLE("j %0")::"X"(&&label));
#define JUMP_IN_MODE(mode, ending, a, can_fail, name) JUMP_TO(op_##name##ending)
#define OPERAND_JUMPS(name, ...) OPERAND_MODES(JUMP_IN_MODE, name)
#define PLAIN_JUMP(name, ...) JUMP_TO(op_##name)
#define FIND_TABLE                                                            \
    const char *table;                                                        \
    __asm__ volatile("lla %0, .Ljumps\n" IN_TABLE(".Ljumps:") : "=r"(table)); \
    OPERAND_OPCODES(OPERAND_JUMPS) PLAIN_OPCODES(PLAIN_JUMP)
#define HANDLER_OF(pc) (table + *(pc) * (sizeof(uint32_t) / OPCODE_STEP))
#else
#define FIND_TABLE                                                          \
    static const void *const handlers[] = {OPERAND_OPCODES(OPERAND_LABELS)  \
                                               PLAIN_OPCODES(PLAIN_LABEL)}; \
    const char *table = (const char *)handlers;
#define HANDLER_OF(pc) *(const void *const *)(table + *(pc) * (sizeof(void *) / OPCODE_STEP))
#endif

// The empty asms hide values from GCC. It would otherwise work the table's address out at each
// dispatch, keep a copy of `pc` to read the next opcode early, and clear an accumulator that no
// code reads before it has loaded it.
#define HANDLERS                                                                     \
    FIND_TABLE                                                                       \
    __asm__("" : "+r"(table), "=r"(accumulator.coefficient), "=r"(accumulator.tag)); \
    dispatch:                                                                        \
    __asm__("" : "+r"(pc));                                                          \
    goto *HANDLER_OF(pc);
#else
#define HANDLERS \
    dispatch:    \
    switch ((unsigned)opcode_of(pc))
#define OP(name) case OP_##name:
#endif
#define DISPATCH() goto dispatch

// ---- Pieces of handlers ----

// clang-format off
#define GO_TO(instruction) do { pc = (instruction); DISPATCH(); } while (0)
#define NEXT(name) GO_TO(pc + SIZE_##name)
// As DISPATCH(), at a point where machine code may take over.
#define LOOK_UP(is_turn)                                                              \
    do {                                                                              \
        if (MATHEX_MACHINE_CODE && UNLIKELY(e->steps == 0)) {                         \
            b = (is_turn);                                                            \
            goto look_up;                                                             \
        }                                                                             \
        DISPATCH();                                                                   \
    } while (0)
// Leaves out the handler of an instruction that this build never emits.
#define ONLY_IF(option) do { if (!(option)) goto fail; } while (0)

// These move `accumulator` or `operand`, and the padding in which a bound may be.
#define GET(to, from)   (source = (from), (to) = load(source), to##_rest = rest_of(source))
#define PUT(to, from)   store_with_rest(to, from, from##_rest)
#define SWAP()          (swap(&accumulator, &operand), swap_words(&accumulator_rest, &operand_rest))

// A plain number's padding may be anything. Saying so saves keeping the old one across calls.
#define SET(to, number) ((to) = (number), to##_rest = anything())

// Ends a TEST, by passing over the ELSE at `pc` or taking its jump.
#define BRANCH(left, right)                                                           \
    do {                                                                              \
        if (b & ((left) < (right) ? IF_LESS : (left) == (right) ? IF_EQUAL : IF_GREATER)) \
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

// Leaves the fast paths, unless both operands are plain numbers that lib/fxp can take.
#define TAKE_OPERANDS(token)                                                          \
    do {                                                                              \
        if (UNLIKELY((operand.tag | (accumulator.tag & MARKED)) & (FXP_TAG_SIGN_CARRY | MARKED))) { \
            b = (token);                                                              \
            goto unusual_operands;                                                    \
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
        CALL_ON_FIELDS(function, BOUNDED ? &result_tag : &e->accumulator.tag);        \
        b = (token);                                                                  \
        goto check_width;                                                             \
    } while (0)
// clang-format on

#endif
