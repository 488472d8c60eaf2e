// What the VM, its slow paths and the features share while an evaluation runs. The record itself
// is in memory/records.h.
#ifndef MATHEX_EVALUATION_H
#define MATHEX_EVALUATION_H

#include "../memory/memory.h"

#define OUTGROWN "the error bound has outgrown the value in this loop"

// A message that only a pool can give.
#if MATHEX_POOL
#define IN_POOL(message) message
#else
#define IN_POOL(message) ""
#endif

// What can go wrong at run time: its name, its kind and its message, in which %s is the word of the
// source at the fault. The first five follow enum fxp_fault. Then come the other warnings, the
// notes, and the other errors.
#define PROBLEMS(X)                                                                               \
    X(OVERFLOW, OVERFLOW, "overflow: the result is 1e1000 or more")                               \
    X(DIVISION_BY_ZERO, DIVISION_BY_ZERO, "division by zero")                                     \
    X(DOMAIN, DOMAIN, "domain: %s has no value there")                                            \
    X(WORD_OVERFLOW, OVERFLOW, "overflow: bit operations work below 2^64")                        \
    X(NEGATIVE_SHIFT, ARGUMENT, "negative shift count")                                           \
    X(NO_ROOT, DOMAIN, "domain: solve needs a sign change through zero between its bounds")       \
    X(FLAT, DOMAIN,                                                                               \
      "domain: solve found 0 all around one end, as a false comparison is; subtract")             \
    X(PATCHED, PATCHED, "a patch still covers this function")                                     \
    X(FRACTION, FRACTION, XOR_OF_FRACTION)                                                        \
    X(UNITS_LOST, UNCERTAIN, "no digit is certain: the units digit is lost")                      \
    X(TOO_CLOSE, TOO_CLOSE, "too close to call")                                                  \
    X(WHOLE_IN_DOUBT, IN_DOUBT, "this whole number is in doubt, and is taken by its value")       \
    X(OUTGROWN, IN_DOUBT, OUTGROWN)                                                               \
    X(CLOSE_AND_OUTGROWN, TOO_CLOSE, "too close to call, and " OUTGROWN)                          \
    X(UNKNOWN_VARIABLE, UNKNOWN_VARIABLE, "unknown variable '%s'")                                \
    X(UNASSIGNED, UNKNOWN_VARIABLE, "unknown value: local '%s' is read before it is assigned")    \
    X(UNKNOWN_FUNCTION, UNKNOWN_FUNCTION, "unknown function '%s'")                                \
    X(NO_ORIGINAL, UNKNOWN_FUNCTION, "unknown function: there is nothing under the patch")        \
    X(ARGUMENT_COUNT, ARGUMENT, "%s takes %u")                                                    \
    X(CALL_DEPTH, LIMIT, "call depth: the limit is %u")                                           \
    X(STACK_FULL, LIMIT, "call depth: the stack's limit is %u values")                            \
    X(NO_MEMORY, LIMIT, IN_POOL("out of memory at a call depth of %u"))                           \
    X(MANY_VALUES, LIMIT, IN_POOL("out of memory for so many values at once"))                    \
    X(NEWER_VARIABLE, UNKNOWN_VARIABLE, IN_POOL("unknown variable: %s uses one that is too new")) \
    X(NESTED_ORIGINALS, LIMIT, "call depth: the limit is %u patches in C")                        \
    X(STEPS, LIMIT, "too many steps: the limit is %u")                                            \
    X(INTERRUPTED, INTERRUPTED, "interrupted")                                                    \
    X(CANNOT_DEFINE, REFUSED, "a function cannot be defined here")                                \
    X(CLEARED, REFUSED, "this name has just been cleared")                                        \
    X(NO_GLOBALS, REFUSED, "global cannot be used here")                                          \
    X(BUILT_IN, REFUSED, "a built-in function cannot be redefined")                               \
    X(STRAY_RETURN, FAILED, "ret without a call")                                                 \
    X(FAILED, FAILED, "") /* from here on, the message is at message_of() */                      \
    X(BAD_LIST, ARGUMENT, "")                                                                     \
    X(LIST_LIMIT, LIMIT, "")                                                                      \
    X(LIST_MEMORY, LIMIT, "")                                                                     \
    X(RETHROWN, FAILED, "") /* the fault's `most` is its true kind, and `given` its topic */

enum problem {
    PROBLEM_NONE,
#define X(name, ...) PROBLEM_##name,
    PROBLEMS(X)
#undef X
};

// A warning or a note may be taken back, until the evaluation's task has made it PUBLISHED for the
// owner to read while the run goes on. The owner then makes it TAKEN.
enum { FAULT_PRIVATE, FAULT_PUBLISHED, FAULT_TAKEN };

enum { MOST_NESTED_ORIGINALS = 8 };

FXP_INLINE bool is_interrupted(const struct mathex_evaluation *e)
{
    return LOAD_RELAXED(e->interrupted) < RUN_GOES_ON;
}

// After take_step() has given false: whether that was just for mathex_request_pause().
FXP_INLINE bool is_only_paused(const struct mathex_evaluation *e)
{
    return MATHEX_POOL && e->budget == 0 && !is_interrupted(e);
}

// And if it was not, why.
FXP_INLINE enum problem reason_to_stop(const struct mathex_evaluation *e)
{
    return is_interrupted(e) ? PROBLEM_INTERRUPTED : PROBLEM_STEPS;
}

// take_step() counts a call or a turn of a loop. It gives false if the evaluation has to stop, or
// to pause.
#if MATHEX_MACHINE_CODE

// Most of the budget is held back, so that the VM's one count also tells it when to look up from
// its work. Until it has, e->steps stays at 0.
FXP_INLINE bool take_step(struct mathex_evaluation *e)
{
    if (UNLIKELY(e->steps == 0))
        return (e->steps_held_back-- != 0 || e->budget == 0) && !LOAD_RELAXED(e->interrupted);
    e->steps--;
    return !LOAD_RELAXED(e->interrupted);
}

static inline void release_steps(struct mathex_evaluation *e, uint32_t most)
{
    e->steps = e->budget == 0 || most < e->steps_held_back ? most : e->steps_held_back;
    e->steps_held_back -= e->steps;
}

FXP_INLINE void renew_steps(struct mathex_evaluation *e)
{
    e->steps_held_back = e->budget - e->steps;
}

static inline uint32_t steps_taken(const struct mathex_evaluation *e)
{
    return e->budget - e->steps - e->steps_held_back;
}

#else

FXP_INLINE bool take_step(struct mathex_evaluation *e)
{
    return (e->steps-- != 0 || e->budget == 0) && !LOAD_RELAXED(e->interrupted);
}

FXP_INLINE void renew_steps(struct mathex_evaluation *e)
{
    e->steps = e->budget;
}

static inline uint32_t steps_taken(const struct mathex_evaluation *e)
{
    return e->budget - e->steps;
}

#endif

static inline bool has_room(const struct mathex_evaluation *e, const fxp *start, ptrdiff_t bytes)
{
    return bytes <= (const char *)e->values_end - (const char *)start;
}

// Whether the evaluation has its own copy of that variable, which it does not share as a global.
static inline bool has_own_copy(const struct mathex_evaluation *e, unsigned offset)
{
    return e->mode == MATHEX_PRIVATE && !linked_offset(value_at(e->variables, offset));
}

// Where an error's own message is kept: at the far end of the stack, away from the outer calls.
static inline char *message_of(const struct mathex_evaluation *e)
{
    _Static_assert((int)LINE_SIZE <= SMALL_FRAME, "a message fits the smallest stack");
    return (char *)e->values_end - LINE_SIZE;
}

// Where the fault was; NULL if there is none. The evaluation's own address stands for the formula,
// whose address would pin whatever takes its place once it is freed.
static inline const struct code *code_at_fault(const struct mathex_evaluation *e,
                                               const struct fault *fault)
{
    const void *code = LOAD_RELAXED(fault->code);
    return code == e ? e->formula : code;
}

static inline bool has_failed(const struct mathex_evaluation *e)
{
    return LOAD_RELAXED(e->error.code) != NULL;
}

static inline bool has_warned(const struct mathex_evaluation *e)
{
    return LOAD_RELAXED(e->warning.code) != NULL;
}

static inline void take_back(struct fault *fault)
{
    if (LOAD_RELAXED(fault->state) == FAULT_PRIVATE)
        STORE_RELEASE(fault->code, NULL);
}

// The bytes of an evaluation's record, and of what error bounds keep right after it.
static inline size_t record_size_in(const struct mathex *mathex)
{
    return sizeof(struct mathex_evaluation) +
           (HAS_FEATURE(mathex, bounds) ? MATHEX_BOUNDS_SIZE : 0);
}

static inline const struct code *code_in(const struct frame *frame)
{
    return LOAD_RELAXED(frame->code);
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

// The offset of the slot that a field of the kind FAR names: a variable's, or that of the list
// which a parameter has been given. It is SLOT_NOWHERE if that has a number.
FXP_INLINE unsigned slot_named_by(unsigned field, fxp *registers)
{
    return field & FAR_VARIABLE ? field - FAR_VARIABLE
                                : referenced_offset(value_at(registers, field));
}

// ---- try.c ----

// A point in the run: an instruction, and the count of frames that are in use while it runs.
struct point {
    const parcel *pc;
    size_t depth;
};

// Finds the TRY that would catch an error at that point, or gives NULL. The point is moved out to
// the code that the TRY is in.
const parcel *mx_find_try(const struct mathex_evaluation *e, struct point *point);
// Whether a division by zero or a domain fault at that instruction is an error, for a try.
bool mx_is_tried(const struct mathex_evaluation *e, const parcel *pc);

// ---- forget.c ----

// Empties the records of the error, the warning and the note, for another run.
void mx_forget_faults(struct mathex_evaluation *e);
// Takes the VM's place in e->run after a run that left a fault, and does that first.
vm_function mx_run_after_fault;

// ---- faults.c ----

// The code that a fault would be raised in.
const struct code *mx_running_bytecode(const struct mathex_evaluation *e);
// Records the run's first error, warning or note, at an instruction of the code that is running.
// `pc` may point anywhere into that.
void mx_raise(struct mathex_evaluation *e, const parcel *pc, enum problem problem);
// Raises and clears the fault that a result carries, if any. False if the evaluation has failed.
bool mx_take_fault(struct mathex_evaluation *e, const parcel *pc, fxp *result);
// Raises whatever made take_step() false, or else makes the pause.
void mx_raise_stop(struct mathex_evaluation *e, const parcel *pc);
// Puts a fault into words. False if the record is empty.
bool mx_describe(const struct mathex_evaluation *e, const struct fault *fault,
                 struct mathex_diagnostic *diagnostic);

// ---- evaluation.c ----

// Sets up a blank record, all but its stack, and puts it among the arena's evaluations.
void mx_evaluation_link(struct mathex *mathex, struct mathex_evaluation *e,
                        const struct mathex_options *options, uint16_t call_depth);
// Copies the first `count` slots to e->variables; that is none unless the evaluation is private.
void mx_copy_variables(struct mathex_evaluation *e, unsigned count);
// Sees to it that there is room for `frames` more frames and for `bytes` from e->registers on, and
// that any copy of the variables is long enough. That may move the stack. False after an error.
bool mx_make_room(struct mathex_evaluation *e, const parcel *pc, unsigned frames, ptrdiff_t bytes,
                  unsigned variables_end);
void mx_unwind(struct mathex_evaluation *e, const struct frame *first_free);

// ---- catch.c ----

// What a catch keeps of its error, in registers, so that fail() can raise it again.
struct caught {
    char message[LINE_SIZE];
    uint16_t position; // as in struct fault
    uint8_t kind, topic;
};

enum { CAUGHT_REGISTERS = (sizeof(struct caught) + VALUE_SIZE - 1) / VALUE_SIZE };

// After an error: returns the instruction at which a catch goes on, with e->registers set for it.
// NULL if this run of the VM has none.
const parcel *mx_catch(struct mathex_evaluation *e);
// As mx_step_slowly(), for TRY, END_TRY and RETHROW.
const parcel *mx_step_try(struct mathex_evaluation *e, const parcel *pc);

// ---- call.c ----

// One call on its way from the VM to the code that will run.
struct call {
    struct mathex_call public;
    const parcel *pc; // where faults are reported
    const struct mathex_function *built_in;
    uint32_t ceiling; // patches from this number on are passed over, to reach an original
    uint16_t function;
    uint16_t depth;   // the frames in use while a C function runs
    uint8_t spare;    // registers after the arguments, which hold their radii if any is marked
    bool is_tail;     // the callee takes over the caller's frame
    bool gave_bound;  // the C function has left its result, with a bound, in e->accumulator
    bool has_lists;   // among its arguments
    bool read_marked; // the C function has read a marked element of one; set up by the hook `pass`
};

// The source from the name of the function that is being called on.
struct span mx_source_of_call(const struct mathex_call *call);

// Makes any call, whose arguments start at e->registers. Returns true if bytecode is to run, in the
// top frame and on e->registers; `pc` may then be gone. Otherwise the evaluation has failed, or a C
// function has left its result in place of the first argument. The stack may have moved.
// If a list is among the arguments, e->passes_list must be set; the step is then counted here.
bool mx_call(struct mathex_evaluation *e, const parcel *pc);

// The number of the code's patch, or 0.
static inline uint32_t patch_number_of(const struct code *code)
{
    return code && is_of_patch(code) ? patch_of(code)->number : 0;
}

// ---- reachable.c ----

// Visits each instruction that a run may yet reach: those of the code that can follow `start`, and
// all those of each function that these can call. An evaluation's task passes a pin of its own that
// is free, and the owner passes NULL.
void mx_visit_reachable(struct mathex *mathex, pin *place, const struct code *code,
                        const parcel *start, void (*visit)(void *context, const parcel *pc),
                        void *context);

// ---- slow.c ----

// Puts the number that a variable's stand-in stands for in its place. False after an error.
bool mx_resolve(struct mathex_evaluation *e, const parcel *pc, fxp *value);
// Applies an operator to e->accumulator and e->operand, which are numbers, and leaves any fault in
// the result. The second also takes a stand-in, raises the fault, and gives false after an error.
void mx_apply_operator(struct mathex_evaluation *e, const parcel *pc, enum token token);
bool mx_operate(struct mathex_evaluation *e, const parcel *pc, enum token token);
// Warns if e->accumulator or e->operand, which a ^ is about to take, has a fraction.
void mx_check_xor(struct mathex_evaluation *e, const parcel *pc);
// Ends a TEST of e->accumulator and e->operand, and returns the instruction after its ELSE or at
// that one's target.
const parcel *mx_test_slowly(struct mathex_evaluation *e, const parcel *otherwise, int mask);
// Follows a step of sum or solve, and returns the next instruction.
const parcel *mx_end_turn(struct mathex_evaluation *e, const parcel *pc, bool goes_on);
// As the hook look_up, with machine code or without.
const parcel *mx_look_up(struct mathex_evaluation *e, const parcel *pc, bool is_turn);
// Carries out one instruction on e->accumulator and e->registers, and returns the next.
const parcel *mx_step_slowly(struct mathex_evaluation *e, const parcel *pc);

// ---- vm.c ----

vm_function mx_vm_run;

// ---- value.c: for the parts of the library that work with error bounds on or off ----

enum operation_on_values {
    VALUE_ADD,
    VALUE_SUB,
    VALUE_MUL,
    VALUE_DIV,
    VALUE_ROOT,  // a = sqrt(b)
    VALUE_COVER, // a keeps its number, and takes the bound of b if that is wider
};

// *a = *a (operation) *b. They may be the same value. A fault is left in the result, as by lib/fxp.
void mx_calculate(const struct mathex *mathex, enum operation_on_values operation, fxp *a,
                  const fxp *b);
// The value keeps its number, but nothing is certain of it.
void mx_forget(const struct mathex *mathex, fxp *value);
// Compares the numbers. Unless `sure` is NULL, it is set to false if the bounds allow another
// order, and is otherwise left alone. With bounds off, any mark allows one.
enum fxp_order mx_compare(const struct mathex *mathex, const fxp *a, const fxp *b, bool *sure);
// The bound as a number. With bounds off, that of any marked value is inf.
fxp mx_bound_of(const struct mathex *mathex, const fxp *value);
// For a value that is taken as a whole number: whether the true one is surely the same. If bounds
// are on and it is not, the run gets a note.
bool mx_is_surely_whole(struct mathex_evaluation *e, const parcel *pc, const fxp *value);
// A C function gets and returns plain numbers. These give it an argument as a value, and let it
// return one: `return mx_result(call, &value)`.
void mx_argument(const struct mathex_call *call, unsigned index, fxp *value);
fxp mx_result(const struct mathex_call *call, const fxp *value);
// Readies a value for the variable at that offset, or for its list. It may fail the evaluation.
void mx_keep(struct mathex_evaluation *e, const parcel *pc, unsigned offset, fxp *value);

struct bounds_hooks {
    vm_function *vm;
    // The marked cases of the calls above.
    void (*calculate)(enum operation_on_values operation, fxp *a, const fxp *b);
    enum fxp_order (*compare)(const fxp *a, const fxp *b, bool *sure);
    void (*forget)(fxp *value);
    fxp (*bound_of)(const fxp *value);
    bool (*is_surely_whole)(struct mathex_evaluation *e, const parcel *pc, const fxp *value);
    void (*keep)(struct mathex_evaluation *e, const parcel *pc, unsigned offset, fxp *value);
    void (*argument)(const struct mathex_call *call, unsigned index, fxp *value);
    // Makes the arguments of a C function plain. False if it is not to be called after all: the
    // evaluation has failed, or the result is in place of the first argument already.
    bool (*before_call)(struct call *call, const struct mathex_function *function);
    // Bounds its plain result, which is in e->operand, and puts that in place.
    void (*after_call)(const struct call *call, const struct mathex_function *function);
    const struct linear_hooks *linear; // for the compiler
};

#endif
