// The state of an evaluation, shared by the VM, its slow paths and the owner.
#ifndef MATHEX_EVALUATION_H
#define MATHEX_EVALUATION_H

#include "store.h"

// What can go wrong at run time: its name, its kind and its message, in which %s is the word of the
// source at the fault. The first five follow enum fxp_fault.
#define PROBLEMS(X)                                                                            \
    X(OVERFLOW, OVERFLOW, "overflow: the result is 1e1000 or more")                            \
    X(DIVISION_BY_ZERO, DIVISION_BY_ZERO, "division by zero")                                  \
    X(DOMAIN, DOMAIN, "domain: %s has no value there")                                         \
    X(WORD_OVERFLOW, OVERFLOW, "overflow: bit operations work below 2^64")                     \
    X(NEGATIVE_SHIFT, ARGUMENT, "negative shift count")                                        \
    X(NO_ROOT, DOMAIN, "domain: solve needs a sign change through zero between its bounds")    \
    X(PATCHED, PATCHED, "a patch still covers this function")                                  \
    X(UNKNOWN_VARIABLE, UNKNOWN_VARIABLE, "unknown variable '%s'")                             \
    X(UNASSIGNED, UNKNOWN_VARIABLE, "unknown value: local '%s' is read before it is assigned") \
    X(UNKNOWN_FUNCTION, UNKNOWN_FUNCTION, "unknown function '%s'")                             \
    X(NO_ORIGINAL, UNKNOWN_FUNCTION, "unknown function: there is nothing under the patch")     \
    X(ARGUMENT_COUNT, ARGUMENT, "%s takes %u")                                                 \
    X(CALL_DEPTH, LIMIT, "call depth: the limit is %u")                                        \
    X(STACK_FULL, LIMIT, "call depth: the stack's limit is %u values")                         \
    X(NESTED_ORIGINALS, LIMIT, "call depth: the limit is %u patches in C")                     \
    X(STEPS, LIMIT, "too many steps: the limit is %u")                                         \
    X(INTERRUPTED, INTERRUPTED, "interrupted")                                                 \
    X(CANNOT_DEFINE, REFUSED, "a function cannot be defined here")                             \
    X(BUILT_IN, REFUSED, "a built-in function cannot be redefined")                            \
    X(STRAY_RETURN, FAILED, "ret without a call")                                              \
    X(FAILED, FAILED, "")

enum problem {
    PROBLEM_NONE,
#define X(name, ...) PROBLEM_##name,
    PROBLEMS(X)
#undef X
};

enum { MOST_NESTED_ORIGINALS = 8 };

// A pin is a pointer to code that the evaluation is using, and the owner frees no code that a pin
// points to. The evaluation's task stores it and the owner loads it; reclaim.c says in what order.
typedef _Atomic(const struct code *) pin;

struct frame {
    pin code; // NULL above the top of the stack
    const struct instruction *call;
};

struct fault {
    pin code;       // NULL if there is no fault
    uint16_t index; // of the instruction
    uint8_t problem;
    uint8_t given;        // for a wrong count of arguments,
    uint16_t least, most; // and the right ones
};

struct mathex_evaluation {
    // Fixed while it is open, except that the owner keeps `next`.
    struct mathex *mathex;
    struct mathex_evaluation *next;
    fxp *variables;
    fxp *values, *values_end;
    struct frame *frames_end;
    void *user;
    uint32_t budget;
    uint8_t mode;

    // Its task's alone.
    bool has_fault;
    uint8_t nested_originals;
    uint32_t steps; // still allowed
    const struct code *formula;
    const fxp *arguments;
    fxp *result;
    fxp accumulator, operand; // the VM's, while it calls out
    struct frame *frame;      // the first free one

    atomic_uint interrupted; // orders nothing else

    pin examining; // the patch that a call is looking at
    pin entering;  // the code that it has chosen, until a frame holds that
    struct fault error, warning;
    struct frame frames[];
};

// Counts a call or a turn of a loop. False if the evaluation has to stop.
static inline bool take_step(struct mathex_evaluation *e)
{
    return (e->steps-- != 0 || e->budget == 0) && !LOAD_RELAXED(e->interrupted);
}

static inline bool has_room(const struct mathex_evaluation *e, const fxp *start, size_t bytes)
{
    return bytes <= (size_t)((const char *)e->values_end - (const char *)start);
}

// Stands for the formula in a fault. Its own address would pin whatever takes its place once freed.
static inline const struct code *formula_pin(const struct mathex_evaluation *e)
{
    return (const void *)e;
}

static inline bool has_failed(const struct mathex_evaluation *e)
{
    return LOAD_RELAXED(e->error.code) != NULL;
}

static inline void push_frame(struct mathex_evaluation *e, const struct code *code,
                              const struct instruction *call)
{
    e->frame->call = call;
    STORE_RELEASE(e->frame->code, code);
    e->frame++;
}

static inline void pop_frame(struct mathex_evaluation *e)
{
    e->frame--;
    STORE_RELEASE(e->frame->code, NULL);
}

// vm.c

bool mx_vm_run(struct mathex_evaluation *e, const struct instruction *pc, fxp *registers);

// evaluation.c

// Records the first error, or the first warning, at an instruction of the code that is running.
void mx_raise(struct mathex_evaluation *e, const struct instruction *pc, enum problem problem);
// Raises and clears the fault that a result carries, if any. False if the evaluation has failed.
bool mx_take_fault(struct mathex_evaluation *e, const struct instruction *pc, fxp *result);

// Raises whatever made take_step() false.
void mx_raise_stop(struct mathex_evaluation *e, const struct instruction *pc);
void mx_unwind(struct mathex_evaluation *e, const struct frame *first_free);

// host.c

// Runs `work` as the owner, while the evaluation waits. False if there is no way to reach the
// owner.
bool mx_ask_owner(struct mathex_evaluation *e, void (*work)(void *context), void *context);

// slow.c

// Carries out one instruction on e->accumulator and e->operand, and returns the next.
const struct instruction *mx_step_slowly(struct mathex_evaluation *e, const struct instruction *pc,
                                         fxp *registers);

// call.c

// Makes any call, with its arguments in place. If bytecode is to run, in the top frame, it returns
// its registers, and `pc` may be gone. Otherwise the evaluation has failed, or a C function has
// left its result in place of the first argument.
fxp *mx_call(struct mathex_evaluation *e, const struct instruction *pc, fxp *registers);

static inline bool patch_covers(const struct patch *patch, const struct function *function)
{
    const struct code *version = patch->versions;
    while (version && version->function != function)
        version = version->next;
    return version != NULL;
}

// loops.c

// sum and solve keep their state in registers, so that they nest and recurse on the VM's stack.
// The first is the user's variable, and the second holds the lower bound at the start.
enum { LOOP_VARIABLE, LOOP_START, LOOP_RESULT, SUM_REGISTERS = 4, SOLVE_REGISTERS = 12 };

// Each returns true if the body is to run once more, and otherwise leaves LOOP_RESULT.
bool mx_sum_begin(fxp *state, const fxp *to);
bool mx_sum_next(fxp *state, const fxp *term);
bool mx_solve_begin(fxp *state, const fxp *high);
bool mx_solve_next(fxp *state, const fxp *height);

#endif
