// Reads and writes control and status registers, by their own names or those of mode.h.
#ifndef DRIVERS_CSR_H
#define DRIVERS_CSR_H

#include <stdint.h>

#include "drivers/mode.h"

// A second level, so that a name from mode.h is expanded before it is quoted.
#define CSR_NAME(name) CSR_QUOTE(name)
#define CSR_QUOTE(name) #name

#define csr_read(name)                                                         \
    __extension__({                                                            \
        uintptr_t value_;                                                      \
        __asm__ volatile("csrr %0, " CSR_NAME(name) : "=r"(value_)::"memory"); \
        value_;                                                                \
    })

#define CSR_CHANGE(operation, name, value) \
    __asm__ volatile(operation " " CSR_NAME(name) ", %0" ::"rK"((uintptr_t)(value)) : "memory")
#define csr_write(name, value) CSR_CHANGE("csrw", name, value)
#define csr_set(name, bits) CSR_CHANGE("csrs", name, bits)
#define csr_clear(name, bits) CSR_CHANGE("csrc", name, bits)

// Turns this hart's interrupts off, and returns what interrupts_restore() needs to undo that.
static inline uintptr_t interrupts_off(void)
{
    uintptr_t status;
    __asm__ volatile("csrrci %0, " CSR_NAME(CSR_STATUS) ", %1"
                     : "=r"(status)
                     : "K"(STATUS_IE)
                     : "memory");
    return status & STATUS_IE;
}

static inline void interrupts_restore(uintptr_t before)
{
    csr_set(CSR_STATUS, before);
}

#endif
