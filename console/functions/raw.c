// Single accesses to memory and device registers, which survive a bad address.
#include "console/functions/raw.h"

#include "drivers/mmio.h"
#include "kernel/protect.h"

#include <stdio.h>

bool raw_unsigned(fxp number, uintptr_t *word)
{
    uint64_t whole;
    if (fxp_is_marked(number) || !fxp_to_uint64(number, &whole))
        return false;
    *word = (uintptr_t)whole;
    return *word == whole;
}

#define TRANSFER(bits)                                                               \
    if (access->writes)                                                              \
        *(volatile uint##bits##_t *)access->address = (uint##bits##_t)access->value; \
    else                                                                             \
        access->value = *(volatile uint##bits##_t *)access->address

static void transfer(void *context)
{
    struct raw_access *access = context;
    // Devices must see pokes and peeks in the order that the formula made them.
    mmio_fence();
    if (access->bits == 8) {
        TRANSFER(8);
    } else if (access->bits == 16) {
        TRANSFER(16);
    } else if (access->bits == 32) {
        TRANSFER(32);
    } else {
        TRANSFER(64);
    }
}

bool raw_transfer(struct raw_access *access)
{
    struct trap_record trap;
    access->fault = NULL;
    if (access->address % (access->bits / 8) != 0)
        return false;
    if (protect_call(transfer, access, &trap))
        return true;
    access->fault = cause_name(trap.cause);
    return false;
}

void raw_explain(const struct raw_access *access, char message[RAW_MESSAGE_BYTES])
{
    unsigned long address = access->address;
    if (access->fault != NULL)
        snprintf(message, RAW_MESSAGE_BYTES, "bad address 0x%lx: %s", address, access->fault);
    else
        snprintf(message, RAW_MESSAGE_BYTES, "misaligned address 0x%lx: not a multiple of %u",
                 address, (unsigned)access->bits / 8);
}
