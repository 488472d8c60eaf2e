// The VM's instruction set, and the block of memory that holds a piece of compiled code.
//
// The VM has a frame of registers for each call and one accumulator, which the C compiler keeps in
// machine registers. An instruction thus names one operand, and a chain such as x*x+1 never
// touches memory for its partial results.
#ifndef MATHEX_BYTECODE_H
#define MATHEX_BYTECODE_H

#include <stdatomic.h>

#include "mathex.h"

// Where an instruction's operand is, and what its field `a` then holds.
enum mode {
    MODE_REGISTER,  // a byte offset into the frame
    MODE_VARIABLE,  // a byte offset into the variables
    MODE_CONSTANT,  // the distance in bytes to a cell of the pool
    MODE_IMMEDIATE, // the number itself
    MODES,
};

// These come in all four modes. Where `b` is not mentioned it names the operator, as in BINARY.
#define OPERAND_OPCODES(X)                                                    \
    X(LOAD, "load")     /* accumulator = operand */                           \
    X(PUSH, "push")     /* saves the accumulator in register b, then loads */ \
    X(ADD, "add")       /* accumulator += operand */                          \
    X(SUB, "sub")       /* accumulator -= operand */                          \
    X(SUB_FROM, "rsub") /* accumulator = operand - accumulator */             \
    X(MUL, "mul")       /* accumulator *= operand */                          \
    X(BINARY, "")       /* any operator: b is its token */                    \
    X(BINARY_FROM, "r") /* the same with the operand on the left */           \
    X(TEST, "test")     /* skips the ELSE behind it if the comparison is in mask b */

// What the fields `a` and `b` of the other instructions hold. A jump is a distance in bytes.
enum field { FIELD_NONE, FIELD_REGISTER, FIELD_VARIABLE, FIELD_CELL, FIELD_JUMP };

#define PLAIN_OPCODES(X)                                                                \
    X(SAVE, "save", REGISTER, NONE)                                                     \
    X(STORE, "store", VARIABLE, NONE)                                                   \
    X(UNSET, "unset", REGISTER, REGISTER) /* takes the value from registers a to b */   \
    X(CHECK, "check", REGISTER, NONE)     /* fails if the register has no value */      \
    X(NEGATE, "neg", NONE, NONE)                                                        \
    X(NOT, "not", NONE, NONE)                                                           \
    X(COMPLEMENT, "compl", NONE, NONE)                                                  \
    X(APPLY, "", CELL, REGISTER) /* an operator that only assembly has */               \
    X(JUMP, "jump", NONE, JUMP)  /* forward, as are the next three */                   \
    X(ELSE, "else", NONE, JUMP)                                                         \
    X(JUMP_IF, "jumpif", NONE, JUMP)                                                    \
    X(JUMP_UNLESS, "jumpnot", NONE, JUMP)                                               \
    X(LOOP, "loop", NONE, JUMP)   /* any way, and costs a step */                       \
    X(SUM, "sum", REGISTER, JUMP) /* its state starts at a; b leads to its NEXT */      \
    X(SUM_NEXT, "next", REGISTER, JUMP)                                                 \
    X(SOLVE, "solve", REGISTER, JUMP)                                                   \
    X(SOLVE_NEXT, "next", REGISTER, JUMP)                                               \
    X(CALL, "call", CELL, REGISTER) /* the callee's frame starts at b */                \
    X(TAIL_CALL, "tailcall", CELL, REGISTER)                                            \
    X(CALL_ORIGINAL, "original", CELL, REGISTER)                                        \
    X(BEGIN, "begin", NONE, NONE) /* starts the function of the top frame */            \
    X(RETURN, "return", NONE, NONE)                                                     \
    X(GOSUB, "gosub", NONE, JUMP) /* assembly's call and ret */                         \
    X(RESUME, "resume", NONE, NONE)                                                     \
    X(HALT, "halt", NONE, NONE) /* leaves every GOSUB */                                \
    X(DEFINE, "define", CELL, NONE)                                                     \
    X(ENTER, "enter", NONE, NONE)   /* sets up a formula's frame, unless it is small */ \
    X(FINISH, "finish", NONE, NONE) /* returns to C */

// clang-format off
enum opcode {
#define X(name, ...) OP_##name, OP_##name##_VARIABLE, OP_##name##_CONSTANT, OP_##name##_IMMEDIATE,
    OPERAND_OPCODES(X)
#undef X
#define X(name, ...) OP_##name,
    PLAIN_OPCODES(X)
#undef X
    OPCODES,
    OP_FIRST_PLAIN = OP_SAVE,
};
// clang-format on

enum {
    IF_LESS = 1,
    IF_EQUAL = 2,
    IF_GREATER = 4,
    IF_UNORDERED = 8,
    VALUE_SIZE = sizeof(fxp),
    SMALL_FRAME = 8 * VALUE_SIZE, // every evaluation has room for this
};

struct instruction {
    uint16_t handler; // the opcode, scaled to an offset into the VM's table
    uint16_t a;
    int16_t b;
};

#define HANDLER(opcode) ((uint16_t)((size_t)(opcode) * sizeof(void *)))

static inline enum opcode opcode_of(const struct instruction *instruction)
{
    return (enum opcode)(instruction->handler / sizeof(void *));
}

static inline int outcome_of(enum fxp_order order)
{
    return 1 << (order - FXP_LESS);
}

// What field `a` holds, for each opcode. An immediate is FIELD_NONE.
extern const uint8_t mx_field_a[OPCODES];

// An entry of the constant pool.
union cell {
    fxp number;
    struct call_site {
        struct function *function;
        uint16_t last; // the register for the last argument, which arrives in the accumulator
        uint8_t count; // of arguments
        bool unary;    // it gives one number to a built-in's `unary`
    } call;
    struct code *definition;
    const struct extra_operator {
        const char *name;
        fxp (*apply)(fxp a, fxp b);
    } *extra;
};

static inline const union cell *cell_of(const struct instruction *instruction)
{
    return (const void *)((const char *)instruction + instruction->a);
}

static inline const struct instruction *target_of(const struct instruction *instruction)
{
    return (const void *)((const char *)instruction + instruction->b);
}

enum code_kind {
    CODE_FORMULA,
    CODE_FUNCTION, // f(a, b) = ...
    CODE_MACRO,    // $(f, ...), which takes any number of arguments
    CODE_ASSEMBLY, // so does this
    CODE_NATIVE,
};

// A formula, or one version of a function. Bytecode is followed in its block by the instructions,
// the side table of their places in the source, the pool and the source. Evaluations read only
// what is fixed before it is published, and `below`.
struct code {
    struct function *function; // NULL for a formula
    struct patch *patch;
    _Atomic(struct code *) below; // the function's next older patch
    struct code *next;            // in its patch, or else among the retired
    uint32_t serial;              // its patch's number, or 0
    uint32_t size;                // of the block
    uint16_t count;               // of instructions
    uint16_t parameters;
    uint16_t frame_size; // in bytes
    uint16_t source_length;
    uint8_t kind;
    uint8_t holders; // the formula that defines it, and the function while it is the definition
    bool empty, defines, xor_of_literals;
};

struct mathex_formula {
    struct code code;
};

struct native {
    struct code code;
    struct mathex_function function;
    void (*cleanup)(void *context);
};

static inline const struct instruction *instructions_of(const struct code *code)
{
    return (const void *)(code + 1);
}

static inline const uint16_t *places_of(const struct code *code)
{
    return (const void *)(instructions_of(code) + code->count);
}

static inline const char *source_of(const struct code *code)
{
    return (const char *)code + code->size - code->source_length;
}

#endif
