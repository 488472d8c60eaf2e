// Sends one command to a NOR flash chip, through the SPI controller of SiFive's chips.
#include "drivers/flash/sifive_spi.h"

#include <string.h>

#include "coro.h"
#include "drivers/mmio.h"

enum { SELECT_MODE = 0x18, FORMAT = 0x40, SEND_DATA = 0x48, RECEIVE_DATA = 0x4c, WINDOW = 0x60 };
enum { SELECT_BY_FRAME = 0, SELECT_HELD = 2 };
enum { BYTES_BOTH_WAYS_ON_ONE_WIRE = 8 << 16 };
#define RECEIVE_EMPTY (1u << 31)

enum { WRITE_ENABLE = 0x06, READ_STATUS = 0x05, STATUS_BUSY = 1 };

// Reads of RECEIVE_DATA. Each takes four cycles at the very least, so at 1.5 GHz this is 0.7 s.
#define PATIENCE (1u << 28)

// The chip is selected once for each of these, in this order.
enum step { ALLOW_WRITING, COMMAND, POLL };

// This is copied to RAM and run there, so it must be one piece that calls nothing and names no
// address. tools/check_image.py sees to that.
__attribute__((section("ram_routine"), noinline)) bool sifive_spi_run(uintptr_t spi,
                                                                      struct spi_command *command)
{
    uint32_t window = mmio_read32(spi + WINDOW), patience = PATIENCE, reply = 0;
    mmio_write32(spi + WINDOW, 0);
    mmio_write32(spi + FORMAT, BYTES_BOTH_WAYS_ON_ONE_WIRE);
    // A boot loader or a debugger may have left replies unread.
    while (!(mmio_read32(spi + RECEIVE_DATA) & RECEIVE_EMPTY) && --patience > PATIENCE - 16)
        continue;

    for (enum step step = command->writes ? ALLOW_WRITING : COMMAND;; step += step != POLL) {
        unsigned size = step == COMMAND ? command->size : step == POLL ? 2 : 1;
        mmio_write32(spi + SELECT_MODE, SELECT_HELD);
        for (unsigned i = 0; i < size; i++) {
            mmio_write32(spi + SEND_DATA, step == COMMAND ? command->bytes[i]
                                          : step == POLL  ? READ_STATUS
                                                          : WRITE_ENABLE);
            while (patience > 0 &&
                   (patience--, reply = mmio_read32(spi + RECEIVE_DATA), reply & RECEIVE_EMPTY))
                continue;
            if (step == COMMAND)
                command->bytes[i] = (uint8_t)reply;
        }
        mmio_write32(spi + SELECT_MODE, SELECT_BY_FRAME);
        if (patience == 0 || !command->writes || (step == POLL && !(reply & STATUS_BUSY)))
            break;
    }

    mmio_write32(spi + WINDOW, window);
    mmio_fence();
    // The core may have fetched ahead from the closed window, and cached what it got.
    mmio_fence_instructions();
    return patience > 0;
}

// The copy is on the stack, so it takes RAM only for as long as it runs.
bool sifive_spi_run_from_ram(uintptr_t spi, struct spi_command *command)
{
    bool (*routine)(uintptr_t spi, struct spi_command *command) = sifive_spi_run;
#ifdef __riscv
    extern const char ram_routine_start[], ram_routine_end[];
    uint32_t copy[224 / sizeof(uint32_t)]; // linker.ld checks that it fits
    routine = (bool (*)(uintptr_t, struct spi_command *))(uintptr_t)memcpy(
        copy, (const void *)(uintptr_t)routine, (size_t)(ram_routine_end - ram_routine_start));
    mmio_fence_instructions();
#endif
    struct coro_spinlock interrupts_off = {0};
    coro_spin_lock(&interrupts_off);
    bool finished = routine(spi, command);
    coro_spin_unlock(&interrupts_off);
    return finished;
}
