// A model of the FE310's registers as its manual describes them, where QEMU is more forgiving.
// An access that the silicon would not survive fails the running test.
#ifndef TESTS_DRIVERS_CHIP_H
#define TESTS_DRIVERS_CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MICROSECOND UINT64_C(1000)
#define MILLISECOND UINT64_C(1000000)
#define SECOND UINT64_C(1000000000)
// Ten bits at 115200 baud.
#define BYTE_TIME (10 * SECOND / 115200)

#define CLINT 0x02000000u
#define PLIC 0x0c000000u
#define PRCI 0x10008000u
#define GPIO 0x10012000u
#define UART0 0x10013000u
#define QSPI0 0x10014000u
#define FLASH_WINDOW 0x20000000u

// In nanoseconds. Every access takes a little while.
extern uint64_t chip_now;

// If set, runs before each access: a slow fetch from flash, say.
extern void (*chip_before_access)(void);

// The state at power-on, with rubbish in every register that the manual leaves undefined.
void chip_reset(void);

extern struct clint_model {
    uint64_t time_at_zero;
    uint64_t compare, lowest_compare;
    uint32_t software;
} clint;
uint64_t clint_model_time(void);

extern struct clock_model {
    uint32_t ring, crystal, pll, pll_output, flash_divider;
    uint64_t ring_ready_at, crystal_ready_at, pll_changed_at;
    bool crystal_broken;
} clocks;
uint32_t clock_model_core_hz(void);

extern struct gpio_model {
    uint32_t iof_enable, iof_select;
} gpio;

enum { PLIC_SOURCES = 52, UART0_SOURCE = 3 };
extern struct plic_model {
    uint32_t priority[PLIC_SOURCES + 1], threshold;
    uint64_t enabled, pending, claimed;
} plic;
bool plic_model_interrupts(void);

enum { FIFO_BYTES = 8, WIRE_BYTES = 40000, XON = 0x11, XOFF = 0x13 };
extern struct uart_model {
    uint32_t send_control, receive_control, interrupts, divisor;
    struct fifo {
        uint8_t bytes[FIFO_BYTES];
        size_t count;
    } sending, receiving;
    int on_the_wire; // the byte that is being shifted out, or -1
    uint64_t sent_at;
} uart;
bool uart_model_interrupts(void);

// The computer at the other end of the wire.
extern struct terminal {
    const char *typed; // what it has still to send
    size_t typed_count;
    uint64_t next_byte_at;
    size_t overruns;  // bytes that found the FIFO full
    bool waits;       // for room in the FIFO, as QEMU does
    size_t xoff_lag;  // how many more bytes it sends after an XOFF; SIZE_MAX ignores it
    size_t allowance; // how many it may still send
    unsigned xoffs, xons;
    char screen[WIRE_BYTES];
    size_t shown;
} terminal;
void terminal_type(const char *bytes, size_t count);

extern struct spi_model {
    uint32_t window, format, select_mode;
    struct fifo replies;
    uint64_t reply_at;
} spi;

// How many spinlocks are held, each of which masks interrupts.
extern unsigned chip_masks;

// Between the bus and the devices. `value` is NULL for a read.
uint32_t clint_model_access(uint32_t offset, const uint32_t *value);
uint32_t clock_model_access(uint32_t address, const uint32_t *value);
uint32_t plic_model_access(uint32_t offset, const uint32_t *value);
uint32_t uart_model_access(uint32_t offset, const uint32_t *value);
uint32_t spi_model_access(uint32_t offset, const uint32_t *value);
uint8_t spi_model_read_window(uint32_t offset);
void spi_model_check_fetch(const void *instruction);
void spi_model_reset(void);
uint32_t chip_access_plain(uint32_t *reg, const uint32_t *value);
void clock_model_reset(void);

#endif
