// Makes guards read-only with the processor's physical memory protection.
//
// In machine mode an entry counts only once it is locked, and it then stays until reset. So entries
// are handed out in order, and never come back. So only a stack that never moves can be guarded.
// Unlocked entries could follow the others if tasks ran with mstatus.MPRV set, but that would put
// every load and store through a mode that has not been tried on a chip.
#include "board.h"
#include "boot/platform.h"
#include "drivers/csr.h"
#include "kernel/private.h"

#if BOARD_PMP_ENTRIES

_Static_assert(BOARD_PMP_ENTRIES <= 8 && sizeof(uintptr_t) == 4,
               "this knows pmpcfg0 and pmpcfg1 of an rv32 hart");
_Static_assert(TASK_GUARD_BYTES == TASK_STACK_ALIGNMENT, "an entry covers an aligned power of two");

// A byte of pmpcfg. A chip may have the bit for reading in another place than the standard one.
#ifndef BOARD_PMP_READ
#define BOARD_PMP_READ 0x01
#endif
enum { READ = BOARD_PMP_READ, POWER_OF_TWO = 0x18, LOCKED = 0x80 };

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
    // An address is kept in words, and the ones at its end give the size. Until the entry is
    // on, a chip with a coarse grain reads those as zeros.
    uintptr_t address = ((uintptr_t)guard + TASK_GUARD_BYTES / 2 - 1) / 4;
    uintptr_t before = interrupts_off();
    for (unsigned entry = 0; entry < BOARD_PMP_ENTRIES; entry++) {
        if ((offer_address(entry, address) ^ address) < TASK_GUARD_BYTES / 4) {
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

#if BOARD_PMP_ENTRIES && BOARD_HARTS > 1

// The guards of tasks, which may run on any hart. The lock covers all three.
static struct coro_spinlock shared_lock;
static const void *shared[BOARD_PMP_ENTRIES];
static unsigned shared_count, protected_count[BOARD_HARTS];

void pmp_catch_up(void)
{
    coro_spin_lock(&shared_lock);
    unsigned *count = &protected_count[this_hart()->id - BOARD_FIRST_HART];
    while (*count < shared_count)
        pmp_protect(shared[(*count)++]);
    coro_spin_unlock(&shared_lock);
}

void pmp_protect_on_all_harts(const void *guard)
{
    coro_spin_lock(&shared_lock);
    unsigned place = 0;
    while (place < shared_count && shared[place] != guard)
        place++;
    bool is_new = place == shared_count && place < BOARD_PMP_ENTRIES;
    if (is_new)
        shared[shared_count++] = guard;
    coro_spin_unlock(&shared_lock);
    pmp_catch_up();
    for (unsigned id = BOARD_FIRST_HART; is_new && id < BOARD_FIRST_HART + BOARD_HARTS; id++)
        platform_send_ipi(id);
}

#else

void pmp_catch_up(void)
{
}

void pmp_protect_on_all_harts(const void *guard)
{
    pmp_protect(guard);
}

#endif
