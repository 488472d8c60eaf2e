// A calculation is a task that evaluates. The foreground line has one, and so has each job.
#ifndef CONSOLE_CALCULATION_H
#define CONSOLE_CALCULATION_H

#include "kernel/task.h"
#include "mathex.h"

// Runs in the calculation's task. False means that the evaluation holds an error.
typedef bool calculation_work(struct mathex_evaluation *evaluation, void *context);

// Work that a calculation needs the console task to do, such as printing or taking memory.
struct console_request {
    void (*work)(void *context);
    void *context;
    bool prints;
};

// It stays where it is from its start until it is released.
struct calculation {
    struct task task;
    struct mathex_evaluation *evaluation; // NULL while the calculation is free
    // The request that its task is waiting on. Each side stores with release order.
    const struct console_request *_Atomic request;
    // Whoever swaps this for OFFER_NONE has the request: the console to carry it out, or the task
    // to withdraw it.
    atomic_uint offer;
    atomic_uint lost_lines; // that it has withdrawn, and that have not been reported
    coro_time prints_by;    // the task's own: set by every(), and else 0

    // Set by whoever starts it.
    union {
        calculation_work *work;         // of the foreground
        struct mathex_formula *formula; // of a job
    };
    void *context; // for the work, or where a job's result goes
    uint16_t job;  // its number, or 0 for the foreground

    uint8_t reports;                 // enum report
    atomic_uchar missed_pulses;      // enum missed_pulses
    struct protected_call *held_off; // the task's own; see calculation_offer()

    atomic_bool has_notices; // its task has published a warning or a note, for the console to show
    bool has_noted_digits;   // the console has said that it printed a digit that is not certain
    bool ends_in_print;      // written by the task, as is the next
    bool succeeded;          // published by task_finished()
    bool is_held;            // by calculation_hold_jobs(), and not by :pause
    uint8_t recorded_digits; // enum recorded_digits; the console's

    // The console sets the first, and the task the second. Each then reads the other's, so a task
    // is never suspended while it has a bus.
    atomic_bool is_kept_still, is_in_transfer;
};

enum offer { OFFER_NONE, OFFER_WORK, OFFER_LINE };

enum recorded_digits { RECORDED_CERTAIN, RECORDED_DOUBTFUL, RECORDED_AND_NOTED };

// The task takes the first step, and the console the second.
enum missed_pulses { PULSES_ALL_COUNTED, PULSES_MISSED, PULSES_MISSED_AND_SAID };

enum report { REPORT_ERROR, REPORT_WARNING_AND_ERROR };

// ---- For the console task, which is resumed when a calculation needs it ----

// Starts it on a TASK_STACK, which for a job may be borrowed memory. False after an error, which it
// has printed.
bool calculation_start(struct calculation *calculation, void (*entry)(void *calculation),
                       void *stack, size_t stack_size);
void calculation_release(struct calculation *calculation);

// Makes it finish soon, whatever it is doing. Until it has, keep serving it.
void calculation_stop(struct calculation *calculation);

// Suspends it, or else has it wait at the end of the transfer that it is in; or lets it go on.
void calculation_keep_still(struct calculation *calculation, bool still);

// Carries out the request that is waiting, if any. For one that prints it first calls `make_room`;
// if that is NULL, or the serial line is backed up, such a request goes on waiting.
void calculation_serve(struct calculation *calculation, void (*make_room)(void));

// Prints what went wrong in a finished calculation. An interruption is left to whoever caused it.
// Returns whether the work succeeded.
bool calculation_report(struct calculation *calculation);

// The message of a failed one's error or trap, with no line end.
void calculation_print_failure(const struct calculation *calculation);

// The start of a job's formula, in at most so many columns.
void calculation_print_label(const struct calculation *job, size_t columns);

// Prints the warning and the note that it has had so far, each just once.
void calculation_show_notices(struct calculation *calculation);

// Adds a note for each job that will not see what the line has assigned, or whose assignment the
// line has not seen.
void calculation_note_stale_copies(const struct mathex_formula *line);

// Adds a note if the job has counted on from a variable of the console's in its own copy, which a
// :save does not keep, and which ends with the job.
void calculation_note_own_count(const struct calculation *job);

// Before a name, or with NULL all names, are cleared: adds a note for each job that can undo that.
void calculation_note_comebacks(const char *name);

// The calculation that a task belongs to, or NULL.
const struct calculation *calculation_of(const struct task *task);

// Suspends every job that is not paused; or, with false, lets those go on.
void calculation_hold_jobs(bool held);

// How many jobs have not finished.
unsigned calculation_count_jobs(void);

// Goes through the jobs that have not finished, from NULL to NULL.
const struct calculation *calculation_next_job(const struct calculation *job);

// ---- For the calculation's own task ----

// Its last act.
void calculation_finish(struct calculation *calculation, bool succeeded);

// Has the console carry out a request, and waits until it has.
void calculation_ask(struct calculation *calculation, const struct console_request *request);

// The same in steps. Awaiting gives false at the deadline, and must be repeated until it gives
// true. A request can be withdrawn meanwhile, unless the console has begun on it.
void calculation_offer(struct calculation *calculation, const struct console_request *request);
bool calculation_await(struct calculation *calculation, coro_time deadline);
bool calculation_withdraw(struct calculation *calculation);

// Around the use of a bus. Neither :pause nor a save stops the task in between.
void calculation_begin_transfer(struct calculation *calculation);
void calculation_end_transfer(struct calculation *calculation);

// Has the console say, once in the run, that pulses() may have counted too few.
void calculation_warn_of_pulses(struct calculation *calculation);

// Has any new warning or note shown, but does not wait for that.
void calculation_publish_notices(struct calculation *calculation);

#endif
