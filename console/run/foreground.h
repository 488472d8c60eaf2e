// What the console does while a line is being carried out: it serves the jobs, shows the elapsed
// time, and watches for Ctrl-C.
#ifndef CONSOLE_FOREGROUND_H
#define CONSOLE_FOREGROUND_H

#include "console/run/calculation.h"

// Runs the work in the foreground task, prints what went wrong, and returns whether it succeeded.
bool foreground_run(calculation_work *work, void *context, enum report what);

// Waits until done(context), or Ctrl-C. That must turn true by something that resumes the console.
void foreground_wait(bool (*done)(void *context), void *context);

#endif
