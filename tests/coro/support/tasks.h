// Starts the tests' tasks on a pool of stacks, and keeps a trace of the order in which they run.
#ifndef TESTS_CORO_TASKS_H
#define TESTS_CORO_TASKS_H

#include "boot/xlen.h"
#include "coro.h"
#include "kernel/hart.h"
#include "kernel/time.h"
#include "tests/check.h"

enum { MOST_TASKS = XLEN == 64 ? 1001 : 7 };
enum { NO_TICK_US = 400000000 };

// The next free record and stack, and the task that is started on them.
struct coro_config task_config(void (*entry)(void *), void *data);
coro_id start_with(struct coro_config config);
coro_id spawn(void (*entry)(void *), void *data);
coro_id spawn_urgent(void (*entry)(void *), void *data);
coro_id spawn_at(unsigned priority, void (*entry)(void *), void *data);
// On the harts in turn, by `index`.
coro_id spawn_on(unsigned index, void (*entry)(void *), void *data);
struct coro_hart *nth_hart(unsigned index);

// Each test begins with the first and ends with the second, which joins every task and checks
// that the caller is the only one left.
void begin(uint32_t tick_microseconds);
void end(void);

// Walks the lists that hold these tasks and the caller's hart's rings, and checks that they are
// whole, in order, and agree with every count and priority.
void check_records(const struct coro *records, unsigned count);
void check_scheduler(void); // for the tasks started so far

void note(char letter);
const char *trace(void);

struct coro_info info_of(coro_id id);

// Runs a function as an interrupt handler would: with interrupts off.
void with_interrupts_off(void (*function)(void));

// Entries for tasks. The first notes the letter that it is given, and the second spins until end().
void note_letter(void *letter);
void spin(void *unused);
bool ending(void);

// A seeded generator.
uint32_t next_random(uint32_t *state);

#endif
