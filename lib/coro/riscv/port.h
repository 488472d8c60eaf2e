// All that the scheduler needs from the processor, for RISC-V. tp points to the hart's scheduler.
#ifndef CORO_RISCV_PORT_H
#define CORO_RISCV_PORT_H

#include "../coro.h"
#include "machine.h"

#define PORT_QUOTE(word) #word
#define PORT_TEXT(macro) PORT_QUOTE(macro)
#define PORT_INLINE static inline __attribute__((always_inline))

// Whether interrupts were on: 0, or PORT_INTERRUPTS_ON.
typedef unsigned long port_interrupts;
enum { PORT_INTERRUPTS_ON = PORT_IE };

PORT_INLINE port_interrupts port_interrupts_off(void)
{
    unsigned long status;
    __asm__ volatile("csrrci %0, " PORT_TEXT(PORT_STATUS) ", %1"
                     : "=r"(status)
                     : "K"(PORT_IE)
                     : "memory");
    return status & PORT_IE;
}

PORT_INLINE void port_interrupts_restore(port_interrupts before)
{
    __asm__ volatile("csrs " PORT_TEXT(PORT_STATUS) ", %0" : : "rK"(before) : "memory");
}

PORT_INLINE bool port_interrupts_are_on(void)
{
    unsigned long status;
    __asm__ volatile("csrr %0, " PORT_TEXT(PORT_STATUS) : "=r"(status));
    return status & PORT_IE;
}

PORT_INLINE void port_set_hart(struct coro_hart *hart)
{
    __asm__ volatile("mv tp, %0" : : "r"(hart) : "memory");
}

// Good only while interrupts stay off and the caller does not switch, since a task may be moved.
PORT_INLINE struct coro_hart *port_hart(void)
{
    register struct coro_hart *hart __asm__("tp");
    __asm__ volatile("" : "=r"(hart));
    return hart;
}

#define PORT_LOAD_FROM_HART(variable, offset) \
    __asm__ volatile(PORT_TEXT(PORT_LOAD) " %0, %1(tp)" : "=r"(variable) : "I"(offset) : "memory")

// One instruction, so it is right even with interrupts on.
PORT_INLINE struct coro *port_current(void)
{
    struct coro *task;
    PORT_LOAD_FROM_HART(task, PORT_HART_CURRENT);
    return task;
}

PORT_INLINE uint32_t *port_lock(void)
{
    uint32_t *lock;
    PORT_LOAD_FROM_HART(lock, PORT_HART_LOCK);
    return lock;
}

PORT_INLINE uintptr_t port_stack_pointer(void)
{
    uintptr_t pointer;
    __asm__ volatile("mv %0, sp" : "=r"(pointer));
    return pointer;
}

// For the checks alone. With those, a held lock contains this value, which names the holder's hart.
PORT_INLINE uint32_t port_mark(void)
{
    return (uint32_t)(uintptr_t)port_hart() | 1;
}

PORT_INLINE bool port_holds(const volatile uint32_t *lock)
{
    return *lock == port_mark();
}

#ifdef CORO_ONE_HART

// Interrupts are off, so nobody can contend. The word is kept for coro_spin_is_held() and checks.
PORT_INLINE void port_acquire(uint32_t *lock)
{
#ifdef RVCALC_CHECKS
    *lock = port_mark();
#else
    *lock = 1;
#endif
}

PORT_INLINE void port_release(uint32_t *lock)
{
    *lock = 0;
}

#else

// Only AMOs are used: LR and SC fault in the FE310's RAM. An OR, unlike a swap, lets a hart wait
// without overwriting the holder's mark.
PORT_INLINE void port_acquire(uint32_t *lock)
{
    unsigned long held;
    do
        __asm__ volatile("amoor.w.aq %0, %2, %1" : "=r"(held), "+A"(*lock) : "r"(1) : "memory");
    while (__builtin_expect(held != 0, 0));
#ifdef RVCALC_CHECKS
    *(volatile uint32_t *)lock = port_mark();
#endif
}

PORT_INLINE void port_release(uint32_t *lock)
{
    __asm__ volatile("amoswap.w.rl zero, zero, %0" : "+A"(*lock) : : "memory");
}

#endif

// These are in switch.S, and are called with interrupts off.

// Makes `to` the hart's current task. When `from` is switched back to, on whatever hart, the call
// restores its `interrupts` and returns its `outcome`.
enum coro_result coro_port_switch(struct coro *from, struct coro *to);

// The same, and releases the scheduler's lock once `from` is saved and its stack is out of use.
enum coro_result coro_port_switch_unlock(struct coro *from, struct coro *to);

// The same again, but saves nothing.
_Noreturn void coro_port_leave_unlock(struct coro *from, struct coro *to);

// Abandons the caller's stack, calls choose(task) on the free part of the stack of `host`, which
// is not running, and switches to the task that it returns.
_Noreturn void coro_port_abandon(struct coro *task, struct coro *host,
                                 struct coro *(*choose)(struct coro *task));

// Where a new task begins, also named coro_port_begin: calls s1(s0), and then coro_exit().
void PORT_BEGIN(void);

// Makes the first switch to a task call entry(data).
PORT_INLINE void port_prepare(struct coro *task, uintptr_t stack_end, void (*entry)(void *),
                              void *data)
{
    task->context[PORT_SLOT_RA] = (uintptr_t)PORT_BEGIN;
    task->context[PORT_SLOT_SP] = stack_end & ~(uintptr_t)15;
    task->context[PORT_SLOT_S0] = (uintptr_t)data;
    task->context[PORT_SLOT_S1] = (uintptr_t)entry;
}

_Static_assert(offsetof(struct coro, context) == 0 &&
                   offsetof(struct coro, interrupts) == (size_t)PORT_TASK_INTERRUPTS &&
                   offsetof(struct coro, outcome) == PORT_TASK_OUTCOME &&
                   offsetof(struct coro_hart, current) == PORT_HART_CURRENT &&
                   offsetof(struct coro_hart, lock) == PORT_HART_LOCK,
               "the records are laid out as machine.h says");

#endif
