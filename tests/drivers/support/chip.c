// The model's bus, and its two simple devices: the CLINT and the pin multiplexer.
#include "chip.h"

#include "drivers/mmio.h"
#include "tests/check.h"

uint64_t chip_now;
unsigned chip_masks;
void (*chip_before_access)(void);
struct clint_model clint;
struct gpio_model gpio;

void chip_reset(void)
{
    chip_now = 0;
    chip_before_access = NULL;
    clint = (struct clint_model){.compare = 0x0000000500000007};
    gpio = (struct gpio_model){0};
    clock_model_reset();
    spi_model_reset();
    plic = (struct plic_model){.threshold = 7, .enabled = UINT64_MAX};
    for (unsigned source = 1; source <= PLIC_SOURCES; source++)
        plic.priority[source] = source == UART0_SOURCE ? 0 : 5;
    uart = (struct uart_model){.divisor = 3, .on_the_wire = -1};
    terminal = (struct terminal){.xoff_lag = SIZE_MAX, .allowance = SIZE_MAX};
}

uint32_t chip_access_plain(uint32_t *reg, const uint32_t *value)
{
    if (value != NULL)
        *reg = *value;
    return *reg;
}

uint64_t clint_model_time(void)
{
    return clint.time_at_zero + chip_now * 32768 / SECOND;
}

uint32_t clint_model_access(uint32_t offset, const uint32_t *value)
{
    unsigned shift = offset % 8 * 8;
    if (offset == 0)
        return chip_access_plain(&clint.software, value);
    if (offset / 8 == 0xbff8 / 8 && value == NULL)
        return (uint32_t)(clint_model_time() >> shift);
    if (CHECK(offset / 8 == 0x4000 / 8) && value != NULL) {
        clint.compare &= ~((uint64_t)UINT32_MAX << shift);
        clint.compare |= (uint64_t)*value << shift;
        if (clint.compare < clint.lowest_compare)
            clint.lowest_compare = clint.compare;
    }
    return (uint32_t)(clint.compare >> shift);
}

static uint32_t bus_access(uint32_t address, const uint32_t *value, const void *caller)
{
    CHECK(address % 4 == 0);
    spi_model_check_fetch(caller);
    chip_now += 100;
    if (chip_before_access != NULL)
        chip_before_access();
    if (address - CLINT < 0x10000)
        return clint_model_access(address - CLINT, value);
    if (address - PLIC < 0x4000000)
        return plic_model_access(address - PLIC, value);
    if (address - UART0 < 0x1000)
        return uart_model_access(address - UART0, value);
    if (address - QSPI0 - 4 < 0x1000 - 4) // its first register is a clock divider
        return spi_model_access(address - QSPI0, value);
    if (address == GPIO + 0x38)
        return chip_access_plain(&gpio.iof_enable, value);
    if (address == GPIO + 0x3c)
        return chip_access_plain(&gpio.iof_select, value);
    return clock_model_access(address, value);
}

uint32_t mmio_read32(uintptr_t address)
{
    return bus_access((uint32_t)address, NULL, __builtin_return_address(0));
}

void mmio_write32(uintptr_t address, uint32_t value)
{
    bus_access((uint32_t)address, &value, __builtin_return_address(0));
}

void mmio_fence(void)
{
}

void mmio_fence_instructions(void)
{
}

uint8_t mmio_read8(uintptr_t address)
{
    return spi_model_read_window((uint32_t)address - FLASH_WINDOW);
}
