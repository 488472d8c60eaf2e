// Compiles formulas to bytecode and evaluates them in decimal, in memory that the caller gives.
//
// Who may call what:
//   owner  One task at a time owns a `struct mathex`. Only it compiles, frees, clears and patches.
//   task   The one task that is using that evaluation. Any number of evaluations run at once,
//          beside the owner and on any core. None takes a lock, so each may be preempted or
//          paused for any time.
//   any    Any task, or an interrupt handler.
// Text has a length and need not end in NUL. Names end in NUL.
#ifndef MATHEX_H
#define MATHEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "fxp.h"

// The release of rvcalc that this is from.
#define MATHEX_VERSION_MAJOR 1
#define MATHEX_VERSION_MINOR 2

#ifdef __cplusplus
extern "C" {
#endif

struct mathex;            // variables, functions and compiled code, all within one arena
struct mathex_formula;    // compiled text
struct mathex_evaluation; // the stack and the outcome of one evaluation at a time

// ---- Diagnostics ----

enum mathex_kind {
    MATHEX_NONE,
    // Errors.
    MATHEX_SYNTAX,
    MATHEX_LIMIT, // memory, nesting, variables, functions, call depth or steps
    MATHEX_UNKNOWN_VARIABLE,
    MATHEX_UNKNOWN_FUNCTION,
    MATHEX_ARGUMENT, // a wrong number of arguments, or a negative shift count
    MATHEX_OVERFLOW,
    MATHEX_REFUSED, // a definition or a patch that is not allowed
    MATHEX_INTERRUPTED,
    MATHEX_FAILED, // a C function called mathex_fail()
    // Warnings.
    MATHEX_DIVISION_BY_ZERO,
    MATHEX_DOMAIN,
    MATHEX_COMMA,     // a comma or a line end parts what was meant as one, as in 1,000
    MATHEX_PATCHED,   // a function was defined under a patch, which still comes first
    MATHEX_FRACTION,  // ^ dropped a fraction, so a power was surely meant
    MATHEX_UNCERTAIN, // %, gcd or a bit operator had a number whose units digit is lost
    // Notes. Only the calls that say so give these, and none is a reason to reject a formula.
    MATHEX_AMBIGUOUS, // valid text that may have been meant another way
    MATHEX_TOO_CLOSE, // a comparison that the error bounds cannot decide
    MATHEX_IN_DOUBT,  // an error bound that leaves an index open, or has outgrown its value
    // A warning.
    MATHEX_SHADOWED, // a local hides the variable that was meant, or a definition hides print
};

// What a program may want to add its own advice about.
enum mathex_topic { MATHEX_ABOUT_NOTHING, MATHEX_ABOUT_MEMORY, MATHEX_ABOUT_BOUNDS };

struct mathex_diagnostic {
    enum mathex_kind kind;
    const char *source; // the text at fault: the formula's, or the function's
    size_t length;      // of the source
    size_t offset;      // of the fault within it, in bytes; at most `length`
    char message[96];   // one line of UTF-8
    enum mathex_topic topic;
};

// ---- C functions ----

struct mathex_call {
    const fxp *arguments;
    unsigned count;
    void *context; // the function's
    void *user;    // the evaluation's
    struct mathex_evaluation *evaluation;
    const void *site; // private; a wrapper may pass on a copy of the call
};

#define MATHEX_MANY 255 // the most arguments that a call can have

// Set `call`, or else `unary` for a function of one number, such as fxp_sqrt. A result that
// carries one of fxp's faults is reported as an operator's would be. A table ends in a null name.
struct mathex_function {
    const char *name;
    uint8_t least, most; // arguments that `call` takes
    fxp (*unary)(fxp x);
    fxp (*call)(const struct mathex_call *call);
    void *context;
};

// A row that has `call`, and this for its `unary`, gives way: a definition, a registered function
// or any other row of its name comes first, also in code that was compiled earlier. So a table can
// gain a function without breaking the scripts that already use that name.
fxp mathex_gives_way(fxp x);

// With this in its place, the row gives way too, and its arguments may also be lists and text. Each
// of those reads as nan, and the calls under Text and Lists below tell what it is. It works only in
// the config's tables: a registered function or a patch in C takes only numbers.
fxp mathex_takes_any(fxp x);

// The maths functions. Only the tables that a program names are linked.
extern const struct mathex_function mathex_rounding[], mathex_basic[], mathex_powers[],
    mathex_angles[], mathex_words[];
#define MATHEX_ALL_TABLES mathex_rounding, mathex_basic, mathex_powers, mathex_angles, mathex_words

// lcm, comb, isnan, clamp, rand, srand, degrees, radians, setbits, sext, clz, ctz, rotl, bswap,
// f32, f64, f32bits and f64bits, which all give way. An arena has one sequence of random numbers:
// outside a pool, keep the tasks that use it apart.
extern const struct mathex_function mathex_extras[];

// fail(...), which gives way. It raises MATHEX_FAILED, with its arguments for the message.
extern const struct mathex_function mathex_failing[];

// (task, in a C function) Fails the evaluation with a copy of the message. Return its value at
// once: the arguments are gone.
fxp mathex_fail(const struct mathex_call *call, const char *message);

// (task, in a C function of a patch) Calls what the function replaced. After false the evaluation
// has failed: return at once, with any value. Such calls nest at most eight deep.
bool mathex_call_original(const struct mathex_call *call, const fxp *arguments, unsigned count,
                          fxp *result);

// ---- Text ----

// Listing this table lets a call to a C function named print, printf or fail have text in quotes
// among its arguments, and has printf's format checked. print and printf are yours to supply. A
// text reads as nan, and these calls tell what it is. They are for that C function, or for any task
// while it waits. What they write is UTF-8 with no control character but the tab of a \t, in pieces
// that are whole characters. A tab is a piece of its own.
//
// Any other row that has mathex_takes_any gets text too. In that, \r, \n and \t are those bytes.
extern const struct mathex_function mathex_text[];

typedef void mathex_text_writer(void *context, const char *text, size_t length);

bool mathex_is_text(const struct mathex_call *call, unsigned index);

// False, with nothing written, if the argument is a number.
bool mathex_write_text(const struct mathex_call *call, unsigned index, mathex_text_writer *write,
                       void *context);

// Writes printf's line, with no newline. Returns NULL, or else a message for mathex_fail(); part
// of the line may then have been written.
const char *mathex_write_formatted(const struct mathex_call *call, mathex_text_writer *write,
                                   void *context);

// ---- The arena ----

struct mathex_config {
    const struct mathex_function *const *tables; // the built-ins, ending in NULL; or NULL
    fxp (*power)(fxp x, fxp y); // fxp_pow; or NULL, which saves its flash and refuses **
    uint16_t nesting;           // brackets open at once
    uint16_t variables;         // at most 4000; pi, e and ans come on top
    uint16_t functions;         // defined by formulas or in assembly
    uint16_t call_depth;
};

struct mathex_usage {
    unsigned variables; // names that have a value, or that live code mentions
    unsigned functions;
    size_t bytes, capacity;
};

// (any) Sets up an arena, at any alignment. The config is copied; its tables are not.
// NULL if the memory cannot hold the variables.
struct mathex *mathex_create(void *memory, size_t size, const struct mathex_config *config);

// (owner) Runs the clean-up hooks that are still due. Close every evaluation first.
void mathex_destroy(struct mathex *mathex);

// (owner) Frees replaced functions and removed patches that no evaluation is inside, and runs
// their clean-up hooks, which must not call the library. The calls that allocate or release do
// this themselves; call it to have a hook run sooner.
void mathex_collect(struct mathex *mathex);

// (owner) Collects, then tells what is in use.
struct mathex_usage mathex_measure(struct mathex *mathex);

// (owner) Adds a copy of a C function, in place of any defined or registered by that name.
// Formulas cannot redefine it. `cleanup`, if not NULL, gets the function's context once it has been
// cleared or replaced and no evaluation is inside. False for a bad or built-in name, or no memory.
bool mathex_register(struct mathex *mathex, const struct mathex_function *function,
                     void (*cleanup)(void *context));

// ---- Variables and names (owner) ----

// False for a bad name, at the limit of variables, or with no memory.
bool mathex_set(struct mathex *mathex, const char *name, fxp value);

// False if the name has no value.
bool mathex_get(const struct mathex *mathex, const char *name, fxp *value);

// A handle through which C reads and writes the variable directly, valid as long as the arena.
// A new variable is 0. NULL where mathex_set() would fail, and for a bound name.
fxp *mathex_variable(struct mathex *mathex, const char *name);

// Makes formulas read and write the caller's own number, until that name is cleared.
// False where mathex_set() would fail, and for a name that has a handle.
bool mathex_bind(struct mathex *mathex, const char *name, fxp *number);

// Forgets the variable and the function of that name; pi and e go back to their presets, and a
// variable with a handle to 0. Built-ins and patches stay. False if there was neither.
bool mathex_clear(struct mathex *mathex, const char *name);

// Clears every name, but for bound variables and registered functions.
void mathex_clear_all(struct mathex *mathex);

enum mathex_entry_kind {
    MATHEX_VARIABLE,
    MATHEX_PRESET,     // pi or e with its first value, inf or nan
    MATHEX_DEFINITION, // the source is the whole of `f(x) = ...` or `$(f, ...)`
    MATHEX_ASSEMBLY,   // the source is what mathex_assemble() was given
    MATHEX_BUILT_IN,   // any C function, or while, sum or solve
    MATHEX_LIST,       // the length is its count of elements; it comes among the variables
};

struct mathex_entry {
    enum mathex_entry_kind kind;
    const char *name;
    fxp value;
    const char *source;
    size_t length;
};

// Visits every variable and then every function, each in order of name. `visit` changes nothing.
void mathex_walk(const struct mathex *mathex,
                 void (*visit)(void *context, const struct mathex_entry *entry), void *context);

// ---- Lists ----
//
// A list has a variable's name, in place of a number. All evaluations share it, whatever their
// mode, so keep a writer apart from its other users. Only a MATHEX_DEFINING one can make or enlarge
// a list. mathex_clear() forgets a list, and so does giving its name a number.

// Among the config's tables, this switches on the syntax of lists, and their functions. Those give
// way, and take a step for each element that they visit.
extern const struct mathex_function mathex_lists[];

// (owner) Makes a list of the first `length` numbers of the caller's own array. Formulas may change
// them, and the length up to `capacity`. It lasts until that name is cleared: mathex_clear_all()
// leaves it, and a number only hides it. False without lists, where mathex_set() would fail, and
// for a name that is bound to a number or has a handle.
bool mathex_bind_list(struct mathex *mathex, const char *name, fxp *array, size_t length,
                      size_t capacity);

// (owner) False if the name has no list, or that has no such element.
bool mathex_list_length(const struct mathex *mathex, const char *name, size_t *length);
bool mathex_list_get(const struct mathex *mathex, const char *name, size_t index, fxp *number);
// The same with the element's error bound.
bool mathex_list_get_within(const struct mathex *mathex, const char *name, size_t index,
                            fxp *number, fxp *bound);
// (owner) A number that changes whenever the list is replaced, sorted or shortened. If it is the
// same before and after some elements are read, they are not a mixture of an old list and a new.
uint32_t mathex_list_revision(const struct mathex *mathex, const char *name);

// The rest are for the task, in a C function whose row has mathex_takes_any. They work on the list
// that is its argument `index`. If one of the last four gives false, the evaluation has failed with
// a message: return at once, with any value. Others may change the list between any two calls.
bool mathex_is_list(const struct mathex_call *call, unsigned index);
bool mathex_get_length(const struct mathex_call *call, unsigned index, size_t *length);
// New elements are 0. It may have to wait for the owner, as push() does.
bool mathex_set_length(const struct mathex_call *call, unsigned index, size_t length);
// Once a marked element has been read, nothing is certain of those that are set, nor of the result
// unless that comes through mathex_within().
bool mathex_get_element(const struct mathex_call *call, unsigned index, size_t place, fxp *number);
bool mathex_set_element(const struct mathex_call *call, unsigned index, size_t place, fxp number);

// ---- Compiling ----

// (owner) Compiles a copy of the text. On NULL nothing has changed, and the diagnostic holds the
// error; otherwise it holds the first warning, or MATHEX_NONE. Its source is the caller's text.
struct mathex_formula *mathex_compile(struct mathex *mathex, const char *text, size_t length,
                                      struct mathex_diagnostic *diagnostic);

// (owner) The same with parameters, such as "x" or "raw, celsius", which hide those variables.
struct mathex_formula *mathex_compile_with(struct mathex *mathex, const char *parameters,
                                           const char *text, size_t length,
                                           struct mathex_diagnostic *diagnostic);

// (owner) Frees a formula that no evaluation is running. Its definitions stay. NULL is ignored.
void mathex_free(struct mathex *mathex, struct mathex_formula *formula);

struct mathex_outline {
    bool empty;           // nothing but spaces and comments; it yields 0
    bool defines;         // it holds a definition
    bool xor_of_literals; // it holds something like 2^8, which may have been meant as a power
    const char *defined;  // the name, if it ends in a definition; valid until the formula is freed
};

// (any)
struct mathex_outline mathex_inspect(const struct mathex_formula *formula);

// (owner) Visits each place where a text that compiles may have been misread, such as 2^8, 0644 or
// 10<x<100. That is a note, MATHEX_AMBIGUOUS; or else a warning, for a statement whose value is
// lost or for what a function that the text defines would give when it runs. `visit` changes
// nothing.
void mathex_review(const struct mathex *mathex, const char *text, size_t length,
                   void (*visit)(void *context, const struct mathex_diagnostic *note),
                   void *context);

// (any) The offset of the first , or ; outside brackets and comments, or else `length`.
size_t mathex_find_comma(const char *text, size_t length);

// (any) How many more { and [ than } and ] the text has.
ptrdiff_t mathex_depth(const char *text, size_t length);

// For a program that reads a line at a time, and must know when it has a whole text to compile.
// It starts zeroed, and may be kept from one text to the next.
struct mathex_lines {
    int32_t depth;           // of the { and [ that are open
    bool in_comment : 1;     // a /* is open
    bool has_stray_sign : 1; // the last line seems to go on with the assignment before it, but
                             // cannot
    bool in_list : 1, assigns : 1; // private, as is the rest
    uint8_t stage, round;
};

// (owner) Takes the next line, without its line end.
void mathex_follow_line(const struct mathex *mathex, struct mathex_lines *lines, const char *text,
                        size_t length);

// (any) NULL if the text is whole. Otherwise the next line belongs with it, and this is what it
// lacks: "}", "]", "*/", or "{" after a head such as `if (c)`.
const char *mathex_awaited(const struct mathex_lines *lines);

// (any) The length of the text without the blanks and comments that end it.
size_t mathex_trim(const char *text, size_t length);

// (owner) Defines a function from three-address assembly. On false nothing has changed.
// Its `print` and `printf` instructions call the functions of those names.
bool mathex_assemble(struct mathex *mathex, const char *name, const char *text, size_t length,
                     struct mathex_diagnostic *diagnostic);

// (owner) Lists bytecode, a line at a time with no newline. A function is listed as a new call
// would find it, patch and all; false if that is a C function, or there is none.
typedef void mathex_writer(void *context, const char *line);
void mathex_disassemble(const struct mathex *mathex, const struct mathex_formula *formula,
                        mathex_writer *write, void *context);
bool mathex_disassemble_function(const struct mathex *mathex, const char *name,
                                 mathex_writer *write, void *context);

// ---- Evaluating ----

enum mathex_mode {
    MATHEX_SHARED,   // on the real variables: keep writers apart from other users of a variable
    MATHEX_PRIVATE,  // on its own copy of the variables, taken by mathex_open()
    MATHEX_DEFINING, // on the real variables, and may define; it is the owner while it runs
};

struct mathex_options {
    enum mathex_mode mode;
    uint32_t steps; // calls and loop turns allowed in each evaluation; 0 for any number
    void *user;     // for C functions
};

// Bytes for an evaluation whose calls hold four values each; memory beyond that holds more values.
#define MATHEX_EVALUATION_SIZE(call_depth) \
    (24 * sizeof(void *) + 16 * sizeof(fxp) + (call_depth) * (2 * sizeof(void *) + 4 * sizeof(fxp)))
// Further bytes for MATHEX_PRIVATE.
#define MATHEX_COPY_SIZE(variables) (((variables) + 4) * sizeof(fxp))

// (owner) Sets up an evaluation, at any alignment, for any number of runs. NULL options mean
// MATHEX_SHARED and no budget. NULL if the memory is too small for the call depth and the copy.
struct mathex_evaluation *mathex_open(struct mathex *mathex, void *memory, size_t size,
                                      const struct mathex_options *options);

// (owner) The same, with a call depth in place of the config's.
struct mathex_evaluation *mathex_open_with_depth(struct mathex *mathex, void *memory, size_t size,
                                                 const struct mathex_options *options,
                                                 uint16_t call_depth);

// (owner) Gives the memory back to the caller, and lets go of the functions that the evaluation
// was inside or that its diagnostics quote. Its task may have died half way, but must not go on.
void mathex_close(struct mathex_evaluation *evaluation);

// (task) Evaluates a formula, with one argument for each of its parameters. False on an error:
// `*result` is then untouched, and the assignments already made stand.
bool mathex_evaluate(struct mathex_evaluation *evaluation, const struct mathex_formula *formula,
                     const fxp *arguments, fxp *result);

// (any) Fails the run in progress at its next call or loop turn, and every later run, until the
// evaluation is closed and opened again. A C function that waits should poll for it, and return.
void mathex_interrupt(struct mathex_evaluation *evaluation);
bool mathex_interrupted(const struct mathex_evaluation *evaluation);

// (task) The last run's error, and its first warning; false if there was none. Ask before the
// formula is freed. The source lasts until then, the next run or mathex_close().
bool mathex_error(const struct mathex_evaluation *evaluation, struct mathex_diagnostic *error);
bool mathex_warning(const struct mathex_evaluation *evaluation, struct mathex_diagnostic *warning);

// (owner, also while a MATHEX_DEFINING evaluation runs) Adds the nearest known name to the message
// of an error about an unknown one, if any is close. An unknown variable among the arguments of an
// unknown function becomes an error about that function. It leaves other errors alone.
void mathex_suggest(const struct mathex_evaluation *evaluation, struct mathex_diagnostic *error);

// ---- Error bounds ----
//
// List mathex_bounds among the config's tables, and every marked number carries a bound on its
// distance from the true result. An unmarked result is then proved exact, and whole-number work
// stays exact while it passes 2^64. Without it, marks follow lib/fxp's rules and the calls below
// know no bound. A bound is an exact number, or inf if nothing is certain; inf and nan, which have
// no mark, may have that bound too.
//
// A marked number from C (an argument, or through mathex_set(), a handle or a bound variable) is
// taken to be correctly rounded. A C function's result is not: once it or an argument is marked,
// nothing is certain of it unless it comes through mathex_within().

// It also holds bound(x). mathex_create() fails if an fxp is not 16 bytes, as on i386.
extern const struct mathex_function mathex_bounds[];

// Further bytes for each evaluation.
#define MATHEX_BOUNDS_SIZE (64 + 2 * sizeof(void *))

// (task) The bound of the result of the mathex_evaluate() or mathex_call_original() that has just
// succeeded.
fxp mathex_bound(const struct mathex_evaluation *evaluation);

// (task) How many digits of that result are certain, from 0 to 19, once it is rounded to `shown`
// digits: it is then within one unit of the last of those.
int mathex_certain_digits(const struct mathex_evaluation *evaluation, int shown);

// (any) The same for a number and its bound. No bound is below 1e-999, so near that it gives fewer.
int mathex_digits_within(fxp value, fxp bound, int shown);

// (task) The last run's note; false if there was none. Ask as for mathex_warning(). It is
// MATHEX_TOO_CLOSE if any comparison was too close to call, and otherwise MATHEX_IN_DOUBT.
bool mathex_note(const struct mathex_evaluation *evaluation, struct mathex_diagnostic *note);

// (any) Writes text that a formula reads as that value with that bound: 2.5, approx(0.3, 0.01).
#define MATHEX_TEXT_SIZE (2 * FXP_TEXT_SIZE + 9)
void mathex_format_within(char text[MATHEX_TEXT_SIZE], fxp value, fxp bound);

// (task, in a C function) The bound of an argument; and a result with its bound, to be returned at
// once. An unmarked result with a bound of 0 is exact.
fxp mathex_argument_bound(const struct mathex_call *call, unsigned index);
fxp mathex_within(const struct mathex_call *call, fxp value, fxp bound);

// (owner) As mathex_set() and mathex_get(). A variable that has a handle or is bound cannot keep a
// bound wider than half a unit. Once one has been given that, nothing is certain of a marked number
// in any such variable.
bool mathex_set_within(struct mathex *mathex, const char *name, fxp value, fxp bound);
bool mathex_get_within(const struct mathex *mathex, const char *name, fxp *value, fxp *bound);

// ---- Machine code ----
//
// On RISC-V, list this table and give it memory, and the loops and functions that are hot are
// compiled to machine code. Every result, bound and message stays the same. On any other processor
// the table is empty, and all runs in the VM.
extern const struct mathex_function mathex_machine_code[];

// (owner, once, before any evaluation runs) The memory must be executable, and on a 64-bit machine
// within 1 GiB of the library. `fence` must make every hart that evaluates see the instructions
// that were just written there. False if there will be no machine code.
bool mathex_give_code_memory(struct mathex *mathex, void *memory, size_t size, void (*fence)(void));

// (owner) Compiles what an evaluation has found to be hot, if anything. Call it now and then, such
// as after each run. Only a MATHEX_DEFINING evaluation does this by itself.
void mathex_compile_hot(struct mathex *mathex);

// (owner) Lists the machine code that the function has now, as mathex_disassemble() lists bytecode.
// False if it has none.
bool mathex_list_machine_code(const struct mathex *mathex, const char *name, mathex_writer *write,
                              void *context);

// ---- Patches (owner) ----
//
// A patch covers functions of any kind, for code compiled earlier too. An evaluation takes up a
// patch, or gives it up, only while none of the patch's functions is on its stack.

// Applies `f(x) = body`, which may call what it replaces as orig(...). On false nothing has
// changed. The diagnostic is as for mathex_compile().
bool mathex_patch(struct mathex *mathex, const char *text, size_t length,
                  struct mathex_diagnostic *diagnostic);

// Applies a copy of a table of C functions, all at one instant; a name may be new. `cleanup`, if
// not NULL, runs once the patch is off and no evaluation is inside. On false it never runs.
bool mathex_patch_table(struct mathex *mathex, const struct mathex_function *table,
                        void (*cleanup)(void *context), void *context,
                        struct mathex_diagnostic *diagnostic);

// Takes off the whole of the newest patch that covers the name. False if there is none.
bool mathex_unpatch(struct mathex *mathex, const char *name);

// Refuses all later patches that cover the name, for as long as the arena lasts. False for a bad
// name, or no memory.
bool mathex_seal(struct mathex *mathex, const char *name);

enum mathex_patch_state {
    MATHEX_ACTIVE,
    MATHEX_ENTERING, // in transition: an evaluation is still inside what it replaces
    MATHEX_LEAVING,  // in transition: taken off, with an evaluation still inside
};

struct mathex_patch_entry {
    uint32_t number; // from 1, in order of application; the functions of one patch share it
    enum mathex_patch_state state;
    const char *name;
    const char *source; // NULL for a C function
    size_t length;
    void *context; // as given to mathex_patch_table()
};

// Collects, then visits each function of each patch, oldest patch first.
void mathex_walk_patches(struct mathex *mathex,
                         void (*visit)(void *context, const struct mathex_patch_entry *entry),
                         void *context);

// ---- Help (any) ----

struct mathex_help {
    const char *name;       // "round"
    const char *parameters; // "x[, places]"
    const char *summary;
    const char *example; // "round(2.675, 2)"
};

// For the maths functions, while, sum and solve; it ends in a null name.
extern const struct mathex_help mathex_help_table[];
extern const struct mathex_help mathex_extras_help[], mathex_lists_help[], mathex_bounds_help[],
    mathex_failing_help[];

// Finds the name nearest to a mistyped word: set `word` and `length`, zero the rest, and offer each
// name. `best` stays NULL unless one is near enough to suggest.
struct mathex_nearest {
    const char *word;
    size_t length;
    const char *best;
    unsigned distance;
};
void mathex_offer(struct mathex_nearest *nearest, const char *name);

#ifdef __cplusplus
}
#endif

#endif
