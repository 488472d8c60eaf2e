// The platform-level interrupt controller. A context is one privilege mode of one hart.
#ifndef DRIVERS_PLIC_H
#define DRIVERS_PLIC_H

#include <stdint.h>

// From any state, turns sources 1 to `sources` off and lets the context take any priority.
void plic_init(uintptr_t plic, unsigned context, unsigned sources);

// Each reads and then writes a word that 32 sources share, so the caller does the locking.
void plic_enable(uintptr_t plic, unsigned context, unsigned source);
void plic_disable(uintptr_t plic, unsigned context, unsigned source);

// Returns a pending source, which stays silent until it is completed, or 0 if there is none.
unsigned plic_claim(uintptr_t plic, unsigned context);

// The source must still be enabled, or the PLIC ignores this.
void plic_complete(uintptr_t plic, unsigned context, unsigned source);

#endif
