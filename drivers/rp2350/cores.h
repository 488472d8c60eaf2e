// What the RP2350's two cores do for each other, beyond drivers/harts.h.
#ifndef DRIVERS_RP2350_CORES_H
#define DRIVERS_RP2350_CORES_H

#include "drivers/rp2350/chip.h"

// For a function that runs while the flash cannot be read. It may call only others like it.
#define RP2350_IN_RAM __attribute__((section(".ram_code"), noinline))

// Each core has a mailbox, which the other writes to. It interrupts while it holds a word.
#define MAILBOX_STATUS (RP2350_SIO + 0x50)
#define MAILBOX_WRITE (RP2350_SIO + 0x54)
#define MAILBOX_READ (RP2350_SIO + 0x58)
enum { MAILBOX_HAS_WORD = 1, MAILBOX_HAS_ROOM = 2, MAILBOX_ERRORS = 0xc };

void rp2350_empty_mailbox(void);

// Has the other core wait in RAM, with its interrupts off, until the second call. That must follow
// even if the first gives up, which it does after a second. Interrupts must be off, no spinlock may
// be held, and the two cores must not both ask at once.
bool rp2350_park_other_core(void);
void rp2350_release_other_core(void);

// The console's line supplies these, to keep its input. The parked core calls the first over and
// over, and then the second.
RP2350_IN_RAM void rp2350_while_parked(void);
void rp2350_after_parking(void);

#endif
