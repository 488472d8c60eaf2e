// The state of an evaluation, shared by the VM, its slow paths and the owner.
#ifndef MATHEX_EVALUATION_H
#define MATHEX_EVALUATION_H

#include "message.h"
#include "symbols.h"

#define TOO_CLOSE_TO_CALL "too close to call"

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
    X(FRACTION, FRACTION, XOR_OF_FRACTION)                                                     \
    X(UNITS_LOST, UNCERTAIN, "no digit is certain: the units digit is lost")                   \
    X(TOO_CLOSE, TOO_CLOSE, TOO_CLOSE_TO_CALL)                                                 \
    X(UNKNOWN_VARIABLE, UNKNOWN_VARIABLE, "unknown variable '%s'")                             \
    X(UNASSIGNED, UNKNOWN_VARIABLE, "unknown value: local '%s' is read before it is assigned") \
    X(UNKNOWN_FUNCTION, UNKNOWN_FUNCTION, "unknown function '%s'")                             \
    X(NO_ORIGINAL, UNKNOWN_FUNCTION, "unknown function: there is nothing under the patch")     \
    X(ARGUMENT_COUNT, ARGUMENT, "%s takes %u")                                                 \
    X(CALL_DEPTH, LIMIT, "call depth: the limit is %u")                                        \
    X(STACK_FULL, LIMIT, "call depth: the stack's limit is %u values")                         \
    X(NO_MEMORY, LIMIT, "out of memory at a call depth of %u")                                 \
    X(MANY_VALUES, LIMIT, "out of memory for so many values at once")                          \
    X(NEWER_VARIABLE, UNKNOWN_VARIABLE, "unknown variable: %s uses one that is too new")       \
    X(NESTED_ORIGINALS, LIMIT, "call depth: the limit is %u patches in C")                     \
    X(STEPS, LIMIT, "too many steps: the limit is %u")                                         \
    X(INTERRUPTED, INTERRUPTED, "interrupted")                                                 \
    X(CANNOT_DEFINE, REFUSED, "a function cannot be defined here")                             \
    X(NO_GLOBALS, REFUSED, "global cannot be used here")                                       \
    X(BUILT_IN, REFUSED, "a built-in function cannot be redefined")                            \
    X(STRAY_RETURN, FAILED, "ret without a call")                                              \
    X(FAILED, FAILED, "") /* from here on, the message is in the stack of values */            \
    X(BAD_LIST, ARGUMENT, "")                                                                  \
    X(LIST_LIMIT, LIMIT, "")

enum problem {
    PROBLEM_NONE,
#define X(name, ...) PROBLEM_##name,
    PROBLEMS(X)
#undef X
};

_Static_assert(PROBLEM_FAILED + 2 == PROBLEM_LIST_LIMIT, "those with no fixed message come last");

enum { MOST_NESTED_ORIGINALS = 8 };

// A pin is a pointer to code that the evaluation is using, and the owner frees no code that a pin
// points to. The evaluation's task stores it and the owner loads it; reclaim.c says in what order.
typedef SHARED(const struct code *) pin;

struct frame {
    pin code; // NULL above the top of the stack
    const parcel *call;
};

struct fault {
    pin code;          // NULL if there is no fault
    uint16_t position; // within the instruction, in parcels from the first
    uint8_t problem;
    uint8_t given;        // for a wrong count of arguments,
    uint16_t least, most; // and the right ones; when memory ran out, `least` is the call depth
};

struct mathex_evaluation {
    // Fixed while it is open, except that the owner keeps `next`.
    struct mathex *mathex;
    struct mathex_evaluation *next;
    void *user;
    uint32_t budget;
    uint16_t call_depth;
    uint8_t mode;
    bool is_in_pool; // its record and its stack are borrowed

    // Its stack: frames, any copy of the variables, and registers. In a pool the owner enlarges and
    // moves this while the evaluation waits in mx_make_room(), and adjusts every pointer into it.
    struct frame *frames, *frames_end;
    fxp *variables;
    fxp *values, *values_end;
    uint16_t copied; // slots
    // The greatest reach of the code that it can enter. While blocks are moving, that is none.
    SHARED(int) reach;

    // Its task's alone.
    // The VM; or else, after a run that left a fault, what forgets that first.
    bool (*run)(struct mathex_evaluation *e, const parcel *pc, fxp *registers);
    uint8_t doubt; // of comparisons; see bounds/doubt.c
    uint8_t nested_originals;
    // It is on the real variables while a job may be using one as global, so it reads and writes
    // them all under the lock. This is fixed when it is opened.
    bool takes_lock;
    uint32_t steps; // still allowed
    const struct code *formula;
    const fxp *arguments;
    fxp *result;
    fxp accumulator, operand, *registers; // the VM's, while it calls out
    struct frame *frame;                  // the first free one

    SHARED(unsigned) interrupted; // orders nothing else

    pin examining; // the patch that a call is looking at
    pin entering;  // the code that it has chosen, until a frame holds that
    struct fault error, warning;
};

// Counts a call or a turn of a loop. False if the evaluation has to stop.
FXP_INLINE bool take_step(struct mathex_evaluation *e)
{
    return (e->steps-- != 0 || e->budget == 0) && !LOAD_RELAXED(e->interrupted);
}

static inline bool has_room(const struct mathex_evaluation *e, const fxp *start, ptrdiff_t bytes)
{
    return bytes <= (const char *)e->values_end - (const char *)start;
}

static inline int full_reach(const struct mathex_evaluation *e)
{
    return e->mode == MATHEX_PRIVATE ? e->copied * VALUE_SIZE : (int)UINT16_MAX;
}

// Stands for the formula in a fault. Its own address would pin whatever takes its place once freed.
static inline const struct code *formula_pin(const struct mathex_evaluation *e)
{
    return (const void *)e;
}

// Where the fault was; NULL if there is none.
static inline const struct code *code_at_fault(const struct mathex_evaluation *e,
                                               const struct fault *fault)
{
    const struct code *code = LOAD_RELAXED(fault->code);
    return code == formula_pin(e) ? e->formula : code;
}

static inline bool has_failed(const struct mathex_evaluation *e)
{
    return LOAD_RELAXED(e->error.code) != NULL;
}

// The record of the first warning holds a note until there is one.
static inline bool has_warned(const struct mathex_evaluation *e)
{
    return LOAD_RELAXED(e->warning.code) && e->warning.problem != PROBLEM_TOO_CLOSE;
}

// The bytes of an evaluation's record, and of what error bounds keep right after it.
static inline size_t record_size_in(const struct mathex *mathex)
{
    return sizeof(struct mathex_evaluation) + (mathex->bounds ? MATHEX_BOUNDS_SIZE : 0);
}

static inline void push_frame(struct mathex_evaluation *e, const struct code *code,
                              const parcel *call)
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

bool mx_vm_run(struct mathex_evaluation *e, const parcel *pc, fxp *registers);

// evaluation.c

// Sets up a blank record, all but its stack, and puts it among the arena's evaluations.
void mx_evaluation_link(struct mathex *mathex, struct mathex_evaluation *e,
                        const struct mathex_options *options, uint16_t call_depth);
// Copies the first `count` slots to e->variables; that is none unless the evaluation is private.
void mx_copy_variables(struct mathex_evaluation *e, unsigned count);

// The code that a fault would be raised in.
const struct code *mx_running_bytecode(const struct mathex_evaluation *e);
// Records the first error, or the first warning, at an instruction of the code that is running.
// `pc` may point anywhere into that.
void mx_raise(struct mathex_evaluation *e, const parcel *pc, enum problem problem);
// Raises and clears the fault that a result carries, if any. False if the evaluation has failed.
bool mx_take_fault(struct mathex_evaluation *e, const parcel *pc, fxp *result);

// Sees to it that there is room for `frames` more frames and for `bytes` from e->registers on, and
// that code of this reach can be entered. That may move the stack. False after raising an error.
bool mx_make_room(struct mathex_evaluation *e, const parcel *pc, unsigned frames, ptrdiff_t bytes,
                  unsigned reach);

// Raises whatever made take_step() false.
void mx_raise_stop(struct mathex_evaluation *e, const parcel *pc);
void mx_unwind(struct mathex_evaluation *e, const struct frame *first_free);

// message.c

// False if the record is empty.
bool mx_describe(const struct mathex_evaluation *e, const struct fault *fault,
                 struct mathex_diagnostic *diagnostic);

// host.c

// Runs `work` as the owner, while the evaluation waits. False if there is no way to reach the
// owner.
bool mx_ask_owner(struct mathex_evaluation *e, void (*work)(void *context), void *context);

// slow.c

// Carries out one instruction on e->accumulator and e->registers, and returns the next.
const parcel *mx_step_slowly(struct mathex_evaluation *e, const parcel *pc);
// Ends a TEST of e->accumulator and e->operand, and returns the instruction after its ELSE or at
// that one's target.
const parcel *mx_test_slowly(struct mathex_evaluation *e, const parcel *otherwise, int mask);
// Follows a step of sum or solve, and returns the next instruction.
const parcel *mx_end_turn(struct mathex_evaluation *e, const parcel *pc, bool goes_on);

// Warns if e->accumulator or e->operand, which a ^ is about to take, has a fraction.
void mx_check_xor(struct mathex_evaluation *e, const parcel *pc);

// call.c

// One call on its way from the VM to the code that will run.
struct call {
    struct mathex_call public;
    const parcel *pc; // where faults are reported
    struct function *function;
    uint32_t ceiling;    // patches from this number on are passed over, to reach an original
    uint16_t depth;      // the frames in use while a C function runs
    uint8_t spare;       // registers after the arguments, which hold their radii if any is marked
    bool is_tail : 1;    // the callee takes over the caller's frame
    bool gave_bound : 1; // the C function has left its result, with a bound, in e->accumulator
};

// The source from the name of the function that is being called on.
struct span mx_source_of_call(const struct mathex_call *call);

// Makes any call, whose arguments start at e->registers. Returns true if bytecode is to run, in the
// top frame and on e->registers; `pc` may then be gone. Otherwise the evaluation has failed, or a C
// function has left its result in place of the first argument. The stack may have moved.
bool mx_call(struct mathex_evaluation *e, const parcel *pc);

// The patch's version of the function, or NULL if it does not cover that.
static inline const struct code *version_in(const struct patch *patch,
                                            const struct function *function)
{
    const struct code *version = patch->versions;
    while (version && version->function != function)
        version = version->next;
    return version;
}

// loops.c

// sum and solve keep their state in registers, so that they nest and recurse on the VM's stack.
// The first is the user's variable, and the second holds the lower bound at the start.
enum { LOOP_VARIABLE, LOOP_START, LOOP_RESULT, SUM_REGISTERS = 4, SOLVE_REGISTERS = 12 };

static inline fxp *loop_state(const struct mathex_evaluation *e, const parcel *pc)
{
    return value_at(e->registers, halfword_at(pc + 1 + PARCELS_JUMP));
}

// Each returns true if the body is to run once more, and otherwise leaves LOOP_RESULT.
bool mx_sum_begin(fxp *state, const fxp *to);
bool mx_sum_next(fxp *state, const fxp *term);
bool mx_solve_begin(struct mathex_evaluation *e, fxp *state, const fxp *high);
bool mx_solve_next(struct mathex_evaluation *e, fxp *state, const fxp *height);

#endif
