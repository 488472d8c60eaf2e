// The serial console, for an application to build on. docs/applications.md is the tutorial.
//
// The console runs in main()'s task, on a stack of KERNEL_MAIN_STACK(CAPACITY_CONSOLE_STACK). All
// calls here are for that task, unless they say otherwise: for main() itself, for a command's
// handler, and for a part's `news`.
//
// Capacities. The board's capacities.h has a default for each CAPACITY_ setting, and an application
// overrides any of them by defining it in its own settings.h.
#ifndef CONSOLE_CONSOLE_H
#define CONSOLE_CONSOLE_H

#include "capacities.h"
#include "kernel/task.h"
#include "mathex.h"

// ---- Parts ----

struct console_command {
    const char *name; // without its colon
    // Gets the rest of the line, less any comment and blanks at its ends, and may change it.
    // Returns false to have the usage printed as an error.
    bool (*run)(char *arguments);
    // For the usage: NULL or "" if it takes none, and in [brackets] if optional. If this has the
    // word EXPR, an open { or [ continues the command on the next line.
    const char *arguments;
    const char *summary; // NULL keeps it out of :help and completion
    const char *example; // its arguments alone
};

// What the console can do is the sum of its parts. Any field may be left out, and each table ends
// in a row of zeros. :help and completion read the same tables.
struct console_part {
    const struct console_command *commands;
    // These are built in: :clear leaves them, and no formula redefines one unless its row has
    // mathex_gives_way or mathex_takes_any. They run in the task of whoever evaluates, so perhaps
    // in several at once, and must not print.
    const struct mathex_function *functions;
    const struct mathex_help *help; // of the functions
    bool sealed;                    // the functions cannot be patched
    // Called whenever the console wakes, also in the middle of a long calculation, so that it can
    // print for other tasks. It calls console_make_room() first, prints whole lines, and must not
    // wait or evaluate. In batch mode it is called only while a line is being answered.
    void (*news)(void);
    const struct console_hooks *hooks; // only for the console's own parts: leave it out
};

// The console's own. One that is not listed takes no flash and no RAM.
extern const struct console_part console_help, // :help
    console_session,                           // :quit, and :batch, which the launcher needs
    console_display,                           // :digits :fix :base :eng
    console_names,                             // :list :clear :edit
    console_limits,                            // :limits
    console_faults,       // reports an interrupt with no handler, and a task that a trap has ended
    console_machine_code, // compiles what is hot; :compile
    console_bits,         // :bits
    console_plot,         // :plot
    console_time,         // :time
    console_jobs,         // a final &, :jobs :wait :kill :pause :resume :move
    console_top,          // :top :load
    console_bytecode,     // :dis, and :asm unless CAPACITY_ASSEMBLY is 0
    console_patches,      // :patch :unpatch :patches
    console_native,       // :native, unless CAPACITY_PATCH_AREA is 0 or the build is LOCKED
    console_system,       // print() printf() fail() sleep() every() uptime() load()
    console_devices,      // pin() pwm() i2c_read() spi() uart_read() and the rest, :pins :i2c
    console_watchdog,     // watchdog()
    console_date,         // now() set_now() :date
    console_journal,      // record() :records :events; it needs console_store
    console_peek_poke,    // peek8() to poke64(), unless the build is LOCKED
    console_inspect,      // crc32() csr(), unless the build is LOCKED
    console_dump,         // :dump, unless the build is LOCKED
    console_watch,        // :watch
    console_lists,        // lists, with len() push() sort() mean() and the rest
    console_extras,       // the functions of mathex_extras
    console_store,        // :save :saved :erase save(), and restoring at boot
    console_autostart,    // :autostart; it needs console_jobs and console_store
    console_board,        // :reset :version
    console_formulas;     // for console_compile()

// The parts that hardly any console goes without.
#define CONSOLE_BASICS                                                                  \
    &console_help, &console_session, &console_display, &console_names, &console_limits, \
        &console_faults, &console_machine_code

// ---- Running ----

// Sets up a calculator with the maths functions and these parts. The list ends in NULL, and is not
// copied. If a row of a table is unusable, two share a name, or a part lacks one that it needs, it
// says so and halts.
void console_open(const struct console_part *const *parts);

// Runs definitions and assignments, such as "rate = 0.25, cost(kwh) = kwh*rate", with no reply.
// It has room for calls two deep, ten elements between brackets (add more with +=), and 100,000
// calls and loop turns. False after an error, which it has printed.
bool console_define(const char *text);

// Carries out the last :save, as console_run() does if this has not been called. Call it after
// console_define(), and before starting a task that must not see the defaults. False if the store
// holds a save that was skipped, or that fits only in part; it has said so.
bool console_restore(void);

// Prints the title in a banner, and serves the line for good.
_Noreturn void console_run(const char *title);

// From any task or interrupt handler: has the parts' `news` called soon.
void console_wake(void);

// ---- For commands ----

// As printf, for text of any length. It knows %d %u %x %c %s and %%, with a width, - or 0, and l.
// Control characters in a %s are not sent, so that is the safe way to print the user's text.
void console_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Prints "error: " and then the same, and counts the line in hand as failed. A script cannot :save
// after a line that has failed.
void console_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Prints a number as :digits, :fix, :base and :eng ask, with no mark and no newline.
void console_print_value(fxp value);

// Evaluates the user's text, as Ctrl-C allows. False after an error, which it has printed. A marked
// value may have any number of wrong digits, so refuse one where that matters.
bool console_value(const char *text, fxp *value);

// For `news`: wipes the prompt or the live view off the screen. The console draws it again.
void console_make_room(void);

// ---- A buffer that an application shares with formulas ----

// Makes the array a list of that name, as mathex_bind_list() does. It needs console_lists, and
// gives false after an error, which it has printed.
bool console_share_list(const char *name, fxp *array, size_t length, size_t capacity);

// From any task or interrupt handler. No formula reads or writes an element between these two,
// which are a spinlock. So hold it for only a few elements at a time.
void console_lock_lists(void);
void console_unlock_lists(void);

// ---- The user's formulas in an application's own task ----

// The fields are the console's.
struct console_formula {
    const char *parameters, *text;
    uint16_t call_depth;
    uint32_t steps;
    struct mathex_formula *code;
    struct mathex_evaluation *evaluation;
    struct coro_mutex busy;
    const char *_Atomic trap;
    struct console_formula *next;
};

// Initialises one at file scope. It takes memory from the pool for calls nested `call_depth` deep.
// `steps` bounds the calls and loop turns of each evaluation. The text usually calls a function
// that the user may redefine:
//     static struct console_formula price = CONSOLE_FORMULA("kwh", "tariff(kwh)", 4, 1000);
#define CONSOLE_FORMULA(parameters_, text_, call_depth_, steps_) \
    {.parameters = (parameters_), .text = (text_), .call_depth = (call_depth_), .steps = (steps_)}

// Gets a formula ready, once, before any task evaluates it. False after an error, which it has
// printed.
bool console_compile(struct console_formula *formula);

// From any task. Evaluates with one argument for each parameter. It sees a redefinition at once,
// and the variables as the last finished line left them. What it assigns to those is lost at the
// next line; only lists, and variables that it declares global, are the console's own. Functions
// that print, wait or save fail in it, and so does making or enlarging a list.
// False after an error, a trap, or a warning such as a division by zero; *error, unless that is
// NULL, then has the kind and the message. A marked result is as for console_value().
bool console_evaluate(struct console_formula *formula, const fxp *arguments, fxp *result,
                      struct mathex_diagnostic *error);

#endif
