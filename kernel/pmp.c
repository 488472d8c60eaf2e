// Makes guards read-only with the processor's physical memory protection.
//
// In machine mode an entry counts only once it is locked, and it then stays until reset. So entries
// are handed out in order, and never come back.
#include "board.h"
#include "boot/csr.h"
#include "kernel/private.h"

#if BOARD_PMP_ENTRIES

_Static_assert(BOARD_PMP_ENTRIES <= 8 && BOARD_HARTS == 1 && sizeof(uintptr_t) == 4,
               "this knows pmpcfg0 and pmpcfg1 of one rv32 hart");
_Static_assert(TASK_GUARD_BYTES == TASK_STACK_ALIGNMENT, "an entry covers an aligned power of two");

// A byte of pmpcfg.
enum { READ = 0x01, POWER_OF_TWO = 0x18, LOCKED = 0x80 };

#define EACH_ENTRY(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)

// Returns what the entry then holds. A locked one ignores the write.
static uintptr_t offer_address(unsigned entry, uintptr_t address)
{
    switch (entry) {
#define OFFER(n)                        \
    case n:                             \
        csr_write(pmpaddr##n, address); \
        return csr_read(pmpaddr##n);
        EACH_ENTRY(OFFER)
    }
    return 0;
}

static void lock(unsigned entry)
{
    uintptr_t config = (uintptr_t)(READ | POWER_OF_TWO | LOCKED) << entry % 4 * 8;
    uintptr_t byte = (uintptr_t)0xFF << entry % 4 * 8;
    if (entry < 4)
        csr_write(pmpcfg0, (csr_read(pmpcfg0) & ~byte) | config);
    else
        csr_write(pmpcfg1, (csr_read(pmpcfg1) & ~byte) | config);
}

void pmp_protect(const void *guard)
{
    // An address is kept in words, and the ones at its end give the size.
    uintptr_t address = ((uintptr_t)guard + TASK_GUARD_BYTES / 2 - 1) / 4;
    uintptr_t before = interrupts_off();
    for (unsigned entry = 0; entry < BOARD_PMP_ENTRIES; entry++) {
        if (offer_address(entry, address) == address) {
            lock(entry);
            break;
        }
    }
    interrupts_restore(before);
}

#else

void pmp_protect(const void *guard)
{
    (void)guard;
}

#endif
