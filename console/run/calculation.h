// A task that evaluates. The foreground line has one, and so has each background job.
#ifndef CONSOLE_CALCULATION_H
#define CONSOLE_CALCULATION_H

#include "capacities.h"
#include "kernel/task.h"
#include "mathex.h"

// Runs in the calculation's task. False means that the evaluation holds an error.
typedef bool calculation_work(struct mathex_evaluation *evaluation, void *context);

// Number 0 is the foreground; the others are the jobs.
enum { CALCULATION_FOREGROUND = 0, CALCULATIONS = 1 + CAPACITY_JOBS };

struct calculation {
    struct task task;
    struct mathex_evaluation *evaluation; // NULL while the calculation is free
    calculation_work *work;
    void *context;
    bool succeeded; // written by the task, and published by task_finished()
    // A print() that waits for the console. Each side stores with release order.
    const struct mathex_call *_Atomic printing;
};

extern struct calculation calculations[CALCULATIONS];

enum report { REPORT_ERROR, REPORT_WARNING_AND_ERROR };

// All but the last are for the console task, which is resumed when a calculation needs it.

// Starting and releasing need the calculator's owner.
void calculation_start(struct calculation *calculation, calculation_work *work, void *context);
void calculation_release(struct calculation *calculation);

// Makes it finish soon, whatever it is doing. Until it has, keep serving it.
void calculation_stop(struct calculation *calculation);

// Carries out a waiting print(), after making room for it on the screen.
void calculation_serve(struct calculation *calculation, void (*make_room)(void));

// Prints what went wrong in a finished calculation, each message after the prefix. An interruption
// is left to whoever caused it. Returns whether the work succeeded.
bool calculation_report(const struct calculation *calculation, const char *prefix,
                        enum report what);

// The print() function, which runs in the calculation's task.
fxp calculation_print(const struct mathex_call *call);

#endif
