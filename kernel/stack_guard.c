// Guards the low end of each task's stack.
//
// In supervisor mode all memory is mapped to itself but for the guards, so an overflow traps before
// it does harm. A guard is two pages, of which the upper is spare: trap.c lends it to a task that
// cannot be stopped just yet.
//
// In machine mode a guard is a few painted bytes. Where the board has PMP, those under a stack that
// never moves are also read-only, and a store there traps. Otherwise, or if a frame leaps them, an
// overflow is found after the event.
#include "boot/boot.h"
#include "boot/platform.h"
#include "drivers/csr.h"
#include "kernel/hart.h"
#include "kernel/private.h"

#include <string.h>

static bool is_in(uintptr_t guard, uintptr_t address)
{
    return address - guard < TASK_GUARD_BYTES;
}

#if MODE_SUPERVISOR

// Sv39: three levels of 512 entries, of which the top one's first half are positive addresses.
enum { PAGE_SHIFT = 12, PAGE = 1 << PAGE_SHIFT, ENTRIES = 512, PPN_SHIFT = 10 };
#define MEGAPAGE ((uintptr_t)PAGE * ENTRIES)
#define GIGAPAGE (MEGAPAGE * ENTRIES)
#define SATP_SV39 ((uintptr_t)8 << 60)

// A leaf is valid, readable, writable, executable, global, and already accessed and dirty.
enum { BRANCH = 0x01, LEAF = 0xef };

// The start of RAM, as far as the linker lets an image reach, is mapped a page at a time.
enum { FINE_MEGAPAGES = 32 };

_Static_assert(TASK_GUARD_BYTES == 2 * PAGE, "a guard is two pages");

// Written before other harts start. After that a guard's entries belong to its task, or to whoever
// is starting that, who then has every hart fence.
static _Alignas(PAGE) struct {
    uintptr_t gigapages[ENTRIES], megapages[ENTRIES], pages[FINE_MEGAPAGES * ENTRIES];
} tables;

static uintptr_t ram_start(void)
{
    return (uintptr_t)image_start & -GIGAPAGE;
}

static uintptr_t entry(uintptr_t address, unsigned flags)
{
    return address >> PAGE_SHIFT << PPN_SHIFT | flags;
}

static void map(uintptr_t *table, size_t count, uintptr_t address, uintptr_t step, unsigned flags)
{
    for (size_t i = 0; i < count; i++)
        table[i] = entry(address + i * step, flags);
}

void stack_guard_init(void)
{
    map(tables.pages, (size_t)FINE_MEGAPAGES * ENTRIES, ram_start(), PAGE, LEAF);
    map(tables.megapages, ENTRIES, ram_start(), MEGAPAGE, LEAF);
    map(tables.megapages, FINE_MEGAPAGES, (uintptr_t)tables.pages, PAGE, BRANCH);
    map(tables.gigapages, ENTRIES / 2, 0, GIGAPAGE, LEAF);
    tables.gigapages[ram_start() / GIGAPAGE] = entry((uintptr_t)tables.megapages, BRANCH);
}

// The fences name no address, which the FU740's erratum CIP-1200 makes unreliable.
void stack_guard_enable(void)
{
    __asm__ volatile("sfence.vma" ::: "memory");
    csr_write(satp, SATP_SV39 | (uintptr_t)tables.gigapages >> PAGE_SHIFT);
    __asm__ volatile("sfence.vma" ::: "memory");
}

// The entries of a guard's two pages.
static uintptr_t *entries_of(const unsigned char *guard)
{
    return &tables.pages[((uintptr_t)guard - ram_start()) / PAGE];
}

bool stack_guard_place(unsigned char *guard)
{
    uintptr_t offset = (uintptr_t)guard - ram_start();
    if (offset % PAGE != 0 || offset > FINE_MEGAPAGES * MEGAPAGE - TASK_GUARD_BYTES)
        return false;
    if (!stack_guard_intact(guard)) {
        entries_of(guard)[0] = entries_of(guard)[1] = 0;
        platform_sync_page_tables();
    }
    return true;
}

void stack_guard_fix(const unsigned char *guard)
{
    (void)guard;
}

// Only guard pages trap.
bool stack_guard_was_hit(const struct task *task, const struct trap_record *record, uintptr_t sp)
{
    enum { LOAD_PAGE_FAULT = 13, STORE_PAGE_FAULT = 15 };
    (void)sp;
    return task != NULL &&
           (record->cause == LOAD_PAGE_FAULT || record->cause == STORE_PAGE_FAULT) &&
           is_in((uintptr_t)task->stack - TASK_GUARD_BYTES, record->address);
}

bool stack_guard_intact(const unsigned char *guard)
{
    return entries_of(guard)[1] == 0;
}

// If the task moves to a hart that remembers the page as missing, it traps and comes here again.
bool stack_guard_lend(const unsigned char *guard, uintptr_t address)
{
    uintptr_t spare = (uintptr_t)guard + PAGE;
    if (address - spare >= PAGE)
        return false;
    entries_of(guard)[1] = entry(spare, LEAF);
    __asm__ volatile("sfence.vma" ::: "memory");
    return true;
}

#else

void stack_guard_init(void)
{
}

static const void *boot_guard(void)
{
    return boot_stacks[BOARD_HARTS > 1 ? hart_self() - BOARD_FIRST_HART : 0];
}

void stack_guard_enable(void)
{
    pmp_protect(boot_guard());
    pmp_protect(hart_trap_guard());
    pmp_catch_up();
}

bool stack_guard_place(unsigned char *guard)
{
    if (guard == NULL || (uintptr_t)guard % TASK_STACK_ALIGNMENT != 0)
        return false;
    if (!stack_guard_intact(guard)) // one that is in use again may be read-only
        memset(guard, STACK_PAINT, TASK_GUARD_BYTES);
    return true;
}

void stack_guard_fix(const unsigned char *guard)
{
    pmp_protect_on_all_harts(guard);
}

// A frame that leaps the task's own guard may still run into another, or off the start of RAM.
bool stack_guard_was_hit(const struct task *task, const struct trap_record *record, uintptr_t sp)
{
    enum { LOAD_ACCESS_FAULT = 5, STORE_ACCESS_FAULT = 7 };
    uintptr_t address = record->address;
    if (record->cause != LOAD_ACCESS_FAULT && record->cause != STORE_ACCESS_FAULT)
        return false;
    if (task != NULL && is_in((uintptr_t)task->stack - TASK_GUARD_BYTES, address))
        return true;
    if (task != NULL && sp <= address && address < (uintptr_t)task->stack)
        return true;
    // The boot and trap stacks grow with interrupts off, which tells them from a stray poke.
    return !(csr_read(CSR_STATUS) & STATUS_PIE) && (is_in((uintptr_t)boot_guard(), address) ||
                                                    is_in((uintptr_t)hart_trap_guard(), address));
}

bool stack_guard_intact(const unsigned char *guard)
{
    for (int i = 0; i < TASK_GUARD_BYTES; i++) {
        if (guard[i] != STACK_PAINT)
            return false;
    }
    return true;
}

bool stack_guard_lend(const unsigned char *guard, uintptr_t address)
{
    (void)guard;
    (void)address;
    return false;
}

#endif
