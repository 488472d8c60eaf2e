// The calls of drivers/mmio.h, each of which takes a little of the model's time.
#include "chip.h"

#include <stdarg.h>
#include <stdio.h>

#include "drivers/mmio.h"
#include "drivers/pins.h"
#include "tests/check.h"

unsigned chip_masks;
bool chip_runs_from_flash;
void (*chip_before_access)(void);

// The linker's bounds of the code that the firmware runs from RAM. A test that does not link it
// has no such section.
extern const char __start_ram_routine[] __attribute__((weak));
extern const char __stop_ram_routine[] __attribute__((weak));

void chip_power_on(void)
{
    chip_masks = 0;
    chip_runs_from_flash = true;
    chip_before_access = NULL;
    terminal = (struct terminal){.xoff_lag = SIZE_MAX, .allowance = SIZE_MAX};
    chip_switch_on();
}

bool chip_refuse(const char *format, ...)
{
    char reason[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return check_true(false, reason, __FILE__, __LINE__);
}

// With the window closed, only the code in RAM can be running, and no interrupt may come.
static void begin_access(const void *instruction)
{
    uintptr_t address = (uintptr_t)instruction;
    if (spi.window == 0 && chip_runs_from_flash)
        CHECK(address >= (uintptr_t)__start_ram_routine &&
              address <= (uintptr_t)__stop_ram_routine && chip_masks > 0);
    chip_now += 100;
    if (chip_before_access != NULL)
        chip_before_access();
}

uint32_t mmio_read32(uintptr_t address)
{
    begin_access(__builtin_return_address(0));
    return chip_access((uint32_t)address, NULL);
}

void mmio_write32(uintptr_t address, uint32_t value)
{
    begin_access(__builtin_return_address(0));
    chip_access((uint32_t)address, &value);
}

void mmio_fence(void)
{
}

void mmio_fence_instructions(void)
{
}

// No pin is counted here.
void pin_edges_hold_off(bool is_held_off)
{
    (void)is_held_off;
}

uint8_t mmio_read8(uintptr_t address)
{
    uint8_t byte;
    spi_model_read_window((uint32_t)address - FLASH_WINDOW, &byte, 1);
    return byte;
}
