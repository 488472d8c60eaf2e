// The harts of a machine-mode board, which links one driver of them.
#ifndef DRIVERS_HARTS_H
#define DRIVERS_HARTS_H

#include <stdbool.h>

// Each hart calls it once, before the kernel starts there.
void harts_init(void);

// Sends a stopped hart to `entry`, with its sp at `stack_end`. False if it does not go.
bool harts_start(unsigned hart, void (*entry)(void), void *stack_end);

// Raises the software interrupt of a hart, and lowers the caller's own. The second is called on
// every such interrupt, with interrupts off.
void harts_signal(unsigned hart);
void harts_take_signal(void);

// Makes every hart fetch the instructions that the caller has written.
void harts_fence_instructions(void);

#endif
