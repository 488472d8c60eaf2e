// The HiFive1's clock, flash, pins, timer and interrupt controller, against the register model.
// Runs on: host
#include "boot/boot.h"
#include "drivers/intc.h"
#include "drivers/mmio.h"
#include "drivers/timer.h"
#include "drivers/uart/uart.h"
#include "support/chip.h"
#include "tests/check.h"

static uint64_t access_time;

// With code in the flash where the image starts.
static void power_on(void)
{
    chip_power_on();
    nor_make(0x10000, 2, 4096, false);
    for (uint32_t i = 0; i < 4096; i++)
        nor.cells[i] = (uint8_t)nor_random(256);
}

static void slow_down(void)
{
    chip_now += access_time;
}

// The model itself fails the test if the core's clock stops, or the flash's gets too fast.
static void check_clock_comes_up(const struct clock_model *left_by_boot_loader)
{
    // A wait that is one tick short fails only if it starts late in a tick, so the pace varies.
    for (access_time = 0; access_time < 8 * MICROSECOND; access_time += 50) {
        power_on();
        chip_now = SECOND;
        chip_before_access = slow_down;
        if (left_by_boot_loader != NULL)
            clocks = *left_by_boot_loader;
        CHECK(clock_model_core_hz() > 0);
        board_init_early();
        CHECK_INT(clock_model_core_hz(), 256000000);
    }
}

TEST(clock_from_reset)
{
    check_clock_comes_up(NULL);
}

TEST(clock_from_the_crystal_with_the_ring_oscillator_off_and_the_flash_at_full_speed)
{
    check_clock_comes_up(
        &(struct clock_model){.crystal = 1u << 30, .pll = 0x70000, .pll_output = 1 << 8});
}

TEST(clock_from_the_pll_at_320_mhz_divided_by_2)
{
    check_clock_comes_up(
        &(struct clock_model){.crystal = 1u << 30, .pll = 0x30671, .flash_divider = 1});
}

TEST(clock_from_the_pll_fed_by_the_ring_oscillator)
{
    check_clock_comes_up(&(struct clock_model){
        .ring = 1u << 30, .pll = 0x105f1, .pll_output = 1 << 8, .flash_divider = 8});
}

TEST(a_dead_crystal_leaves_the_core_running)
{
    power_on();
    clocks.crystal_broken = true;
    board_init_early();
    CHECK_INT(clock_model_core_hz(), 13800000);
    CHECK(chip_now < 2 * SECOND);
}

// The formats are those of SiFive's manual: 0xbb on two wires with 8 dummy clocks, and plain 0x03.
TEST(the_flash_is_read_on_two_wires_at_128_mhz_also_after_a_restart_with_no_reset)
{
    power_on();
    for (int start = 0; start < 2; start++) {
        board_init_early();
        CHECK(spi.window == 1 && spi.window_format == 0x00bb1487 && clocks.flash_divider == 0);
        CHECK_INT(mmio_read8(FLASH_WINDOW + 0x10000), nor.cells[0]);
    }
}

TEST(a_flash_that_then_reads_wrongly_or_does_not_answer_stays_on_one_wire)
{
    for (int absent = 0; absent < 2; absent++) {
        power_on();
        nor.absent = absent;
        nor.keeps_dummy_clocks = true;
        board_init_early();
        CHECK(spi.window == 1 && spi.window_format == 0x00030007 && clocks.flash_divider == 3);
    }
}

TEST(the_uart_gets_its_two_pins_and_no_other_pin_changes)
{
    chip_power_on();
    gpio = (struct gpio_model){.iof_enable = 0x3c, .iof_select = UINT32_MAX};
    board_init();
    CHECK_INT(gpio.iof_enable, 0x3003c);
    CHECK_INT(gpio.iof_select, 0xfffcffff);
}

TEST(no_alarm_on_the_way_is_below_both_the_old_and_the_new)
{
    static const uint64_t times[] = {
        0, 0x10, 0xfffffff0, 0x100000000, 0x100000010, 0x1fffffff0, 0x200000001, UINT64_MAX,
    };
    enum { COUNT = sizeof times / sizeof *times };
    chip_power_on();
    for (unsigned from = 0; from < COUNT; from++) {
        for (unsigned to = 0; to < COUNT; to++) {
            clint.compare = clint.lowest_compare = times[from];
            timer_set_alarm(times[to]);
            CHECK_INT(clint.compare, times[to]);
            CHECK_INT(clint.lowest_compare, times[from < to ? from : to]);
        }
    }
}

TEST(time_is_not_torn_when_its_low_half_wraps)
{
    for (uint64_t start = 30 * MICROSECOND; start < 31 * MICROSECOND; start += 50) {
        chip_power_on();
        clint.time_at_zero = UINT32_MAX;
        chip_now = start;
        uint64_t time = timer_now();
        CHECK(time >= UINT32_MAX && time <= clint_model_time());
    }
    CHECK_INT(clint_model_time(), 0x100000000);
}

TEST(only_the_chosen_source_interrupts_whatever_state_the_plic_was_in)
{
    chip_power_on();
    plic.pending = 0x1ffffffffffff6; // all but the UART, whose claim was never completed
    plic.claimed = 1 << UART0_SOURCE;
    uart_init(UART0, 0);
    intc_init(0);
    intc_enable(UART0_SOURCE);
    CHECK_INT(plic.enabled, 1 << UART0_SOURCE);
    CHECK(!plic_model_interrupts());

    uart_set_interrupts(UART0, false, true);
    CHECK(plic_model_interrupts());
    CHECK_INT(intc_claim(), UART0_SOURCE);
    CHECK(!plic_model_interrupts());
    intc_complete(UART0_SOURCE);
    CHECK(plic_model_interrupts());
}

TEST(the_boot_loaders_divisor_can_be_kept)
{
    chip_power_on();
    uart.divisor = 4339;
    uart_init(UART0, 0);
    CHECK_INT(uart.divisor, 4339);
}
