// The board's flash, as regions for lib/store. Any task may use them, but no interrupt handler,
// and no function that formulas call, since a job may be paused while it has the device.
//
// Where the program runs from the same chip, no task runs and no interrupt is served while that is
// being written. The clock goes on. docs/store.md says for how long on each board.
#ifndef KERNEL_FLASH_H
#define KERNEL_FLASH_H

#include "flash_store.h"

// The first is where :save writes. The second is for a record of the application's own.
extern const struct store_flash flash_for_console, flash_for_application;

// Why nothing can be saved on this board, in words for the user; or NULL.
const char *flash_problem(void);

// The rest is for kernel/logbook.c alone. Its regions do not take the device's lock themselves: the
// caller holds it, and so needs no second lock for its own state.
extern const struct store_flash flash_for_events, flash_for_records;
bool flash_lock(void); // false if it could not be had
void flash_unlock(void);

// Call these without the lock. The first is as flash_problem(), for the journals' regions. The
// second gives the likely reason why a call to one of them has failed.
const char *flash_journal_problem(void);
const char *flash_journal_failure(void);

#endif
