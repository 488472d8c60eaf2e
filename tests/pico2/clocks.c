// The RP2350's start-up of its clocks, against a model of the registers that follows the data sheet
// and the SDK's headers. The model fails the test when the chip would hang or be out of its limits.
// Runs on: host
#include <stddef.h>

#include "drivers/rp2350/chip.h"
#include "tests/check.h"

enum { MHZ = 1000000, CRYSTAL_HZ = 12 * MHZ };
enum { CLOCKS = 0x40010000, RESETS = 0x40020000, XOSC = 0x40048000, TICKS = 0x40108000 };
enum { PLL_SYS = 0x40050000, PLL_USB = 0x40058000, RESET_PLL_SYS = 14 };
// The offsets of each clock's CTRL, in words. Its DIV and SELECTED follow.
enum { REF = 0x30 / 4, SYS = 0x3c / 4, PERI = 0x48 / 4, USB = 0x60 / 4, ADC = 0x6c / 4 };
enum { DIV = 1, SELECTED = 2, RESUS = 0x84 / 4, ENABLE = 0x800, ONE = 0x10000 };
enum { CS, PWR, FBDIV, PRIM, PD = 0x01, POSTDIVPD = 0x08, VCOPD = 0x20 };
enum { XOSC_CTRL, XOSC_STATUS, XOSC_STARTUP = 3 };

struct pll {
    uint32_t words[4];
    uint64_t powered_at;
    bool is_broken;
};

static const struct pll pll_at_reset = {.words = {1, 0x2d, 0, 0x77000}};

static struct chip {
    uint64_t nanos;
    uint32_t ring_hz;
    uint32_t xosc[4], clocks[0x90 / 4], ticks[0x48 / 4], resets;
    uint64_t xosc_enabled_at, stopped_at[ADC + 1];
    bool is_crystal_broken;
    struct pll plls[2];
    // A glitchless multiplexer takes a few cycles to follow its CTRL.
    uint32_t selected[SYS + 1], accesses_to_switch;
} chip;

static bool crystal_is_stable(void)
{
    uint64_t delay = (chip.xosc[XOSC_STARTUP] & 0x3fff) * 256ull * 1000 / 12;
    return !chip.is_crystal_broken && chip.xosc[XOSC_CTRL] == 0xfabaa0 &&
           chip.nanos - chip.xosc_enabled_at >= delay;
}

// This crystal really takes 5 ms, whatever the chip has been told to wait.
static uint32_t crystal_hz(void)
{
    return crystal_is_stable() && chip.nanos - chip.xosc_enabled_at >= 5000000 ? CRYSTAL_HZ : 0;
}

static uint32_t oscillator_hz(const struct pll *pll)
{
    return crystal_hz() / (pll->words[CS] & 0x3f) * pll->words[FBDIV];
}

static bool is_locked(const struct pll *pll)
{
    return !pll->is_broken && !(pll->words[PWR] & (PD | VCOPD)) &&
           chip.nanos - pll->powered_at > 50000 && oscillator_hz(pll) >= 750 * MHZ &&
           oscillator_hz(pll) <= 1600 * MHZ;
}

static uint32_t pll_hz(int which)
{
    const struct pll *pll = &chip.plls[which];
    uint32_t first = pll->words[PRIM] >> 16 & 7, second = pll->words[PRIM] >> 12 & 7;
    bool runs = is_locked(pll) && !(pll->words[PWR] & POSTDIVPD) && first * second != 0;
    return runs ? oscillator_hz(pll) / first / second : 0;
}

static uint32_t auxiliary_of(int clock)
{
    return chip.clocks[clock] >> 5 & 7;
}

static uint32_t divided(uint32_t hz, int clock)
{
    return (uint32_t)((uint64_t)hz * ONE / chip.clocks[clock + DIV]);
}

static uint32_t ref_hz(void)
{
    const uint32_t sources[4] = {chip.ring_hz, auxiliary_of(REF) == 0 ? pll_hz(1) : 0,
                                 crystal_hz()};
    return divided(sources[chip.selected[REF]], REF);
}

static uint32_t sys_hz(void)
{
    const uint32_t sources[8] = {pll_hz(0), pll_hz(1), chip.ring_hz, crystal_hz()};
    return divided(chip.selected[SYS] ? sources[auxiliary_of(SYS)] : ref_hz(), SYS);
}

static uint32_t gated_hz(int clock)
{
    const uint32_t of_peri[8] = {sys_hz(), pll_hz(0), pll_hz(1), chip.ring_hz, crystal_hz()};
    const uint32_t of_others[8] = {pll_hz(1), pll_hz(0), chip.ring_hz, crystal_hz()};
    uint32_t source = (clock == PERI ? of_peri : of_others)[auxiliary_of(clock)];
    return chip.clocks[clock] & ENABLE ? divided(source, clock) : 0;
}

static void let_an_access_pass(void)
{
    if (!CHECK(sys_hz() > 0 && sys_hz() <= 150 * MHZ && ref_hz() > 0))
        __builtin_trap();
    chip.nanos += 4000000000u / sys_hz();
    if (chip.accesses_to_switch > 0 && --chip.accesses_to_switch == 0) {
        chip.selected[REF] = chip.clocks[REF] & 3;
        chip.selected[SYS] = chip.clocks[SYS] & 1;
    }
}

static uint32_t *register_at(uintptr_t address)
{
    uintptr_t base = address & ~(uintptr_t)0x3fff, word = (address & 0xfff) / 4;
    if ((base == PLL_SYS || base == PLL_USB) && word < 4) {
        CHECK(!(chip.resets >> (RESET_PLL_SYS + (base == PLL_USB)) & 1));
        return &chip.plls[base == PLL_USB].words[word];
    }
    if (base == XOSC && word < 4)
        return &chip.xosc[word];
    if (base == CLOCKS && word <= RESUS)
        return &chip.clocks[word];
    if (base == TICKS && word < 0x48 / 4)
        return &chip.ticks[word];
    CHECK(base == RESETS && word == 0);
    return &chip.resets;
}

uint32_t mmio_read32(uintptr_t address)
{
    let_an_access_pass();
    if (address == RESETS + 8)
        return ~chip.resets & 0x1fffffff;
    if (address == XOSC + 4 * XOSC_STATUS)
        return (uint32_t)crystal_is_stable() << 31;
    if (address == PLL_SYS || address == PLL_USB)
        return *register_at(address) | (uint32_t)is_locked(&chip.plls[address == PLL_USB]) << 31;
    if (address == CLOCKS + 4 * (REF + SELECTED) || address == CLOCKS + 4 * (SYS + SELECTED))
        return chip.accesses_to_switch > 0 ? 0 : 1u << chip.selected[(address - CLOCKS) / 4 - 2];
    return *register_at(address);
}

// An auxiliary multiplexer glitches, so nothing may be running on it.
static void check_control(int clock, uint32_t old, uint32_t new)
{
    bool has_switch = clock <= SYS, changes_auxiliary = (old ^ new) & 0xe0;
    if (has_switch) {
        CHECK(!changes_auxiliary || (chip.selected[clock] != 1 && (new & 3) != 1));
        chip.accesses_to_switch = 5;
        return;
    }
    if (old & ENABLE)
        chip.stopped_at[clock] = chip.nanos;
    CHECK(!changes_auxiliary || (!(new &ENABLE) && chip.nanos - chip.stopped_at[clock] > 1000));
}

void mmio_write32(uintptr_t address, uint32_t value)
{
    let_an_access_pass();
    uint32_t *word = register_at(address), old = *word;
    const uint32_t by_alias[] = {value, old ^ value, old | value, old & ~value};
    *word = by_alias[address >> 12 & 3];
    if (word == &chip.xosc[XOSC_CTRL] && old != *word)
        chip.xosc_enabled_at = chip.nanos;
    for (int i = 0; i < 2; i++) {
        struct pll *pll = &chip.plls[i];
        if (chip.resets >> (RESET_PLL_SYS + i) & 1)
            *pll = (struct pll){{1, 0x2d, 0, 0x77000}, .is_broken = pll->is_broken};
        if (word == &pll->words[PWR] && old & (PD | VCOPD))
            pll->powered_at = chip.nanos;
        CHECK((word != &pll->words[CS] && word != &pll->words[FBDIV]) || pll->words[PWR] & VCOPD);
    }
    static const int clocks[] = {REF, SYS, PERI, USB, ADC};
    for (size_t i = 0; i < sizeof clocks / sizeof *clocks; i++) {
        if (word == &chip.clocks[clocks[i]])
            check_control(clocks[i], old, *word);
    }
    for (int tick = 0; tick < 0x48 / 4; tick += 3)
        CHECK(word != &chip.ticks[tick + 1] || !(chip.ticks[tick] & 1));
}

// As the boot ROM of stepping A2 leaves it.
static void power_on(void)
{
    chip = (struct chip){.nanos = 1000000000, .ring_hz = 11 * MHZ, .resets = 3 << RESET_PLL_SYS};
    chip.xosc[XOSC_STARTUP] = 0xc4;
    chip.plls[0] = chip.plls[1] = pll_at_reset;
    for (int clock = REF; clock <= ADC; clock += 3)
        chip.clocks[clock + DIV] = ONE;
}

static void check_clocks_come_up(void)
{
    CHECK(rp2350_start_clocks());
    let_an_access_pass();
    CHECK_INT(sys_hz(), 150000000);
    CHECK_INT(gated_hz(PERI), 150000000);
    CHECK_INT(gated_hz(USB), 48000000);
    CHECK_INT(gated_hz(ADC), 48000000);
    CHECK_INT(chip.clocks[RESUS] & 0x100, 0);
    // The ticks of TIMER0, TIMER1, the watchdog and mtime.
    for (int tick = 0x18 / 4; tick <= 0x3c / 4; tick += 3)
        CHECK(chip.ticks[tick] & 1 && ref_hz() == chip.ticks[tick + 1] * MHZ);
    CHECK_INT(ref_hz(), CRYSTAL_HZ);
}

TEST(from_the_boot_rom_of_stepping_a2)
{
    power_on();
    check_clocks_come_up();
}

TEST(from_later_steppings_which_run_on_a_faster_ring_and_divide_the_reference)
{
    power_on();
    chip.ring_hz = 48 * MHZ;
    chip.clocks[SYS] = 2 << 5 | 1;
    chip.selected[SYS] = 1;
    chip.clocks[REF + DIV] = 5 * ONE;
    check_clocks_come_up();
}

TEST(from_a_program_that_left_everything_on_the_usb_pll)
{
    power_on();
    check_clocks_come_up();
    chip.clocks[SYS] = 1 << 5 | 1;
    chip.clocks[REF] = chip.selected[REF] = 1;
    chip.clocks[REF + DIV] = 4 * ONE;
    chip.clocks[SYS + DIV] = chip.clocks[PERI + DIV] = 2 * ONE;
    chip.clocks[PERI] = ENABLE | 2 << 5;
    chip.clocks[ADC] = ENABLE | 3 << 5;
    chip.clocks[RESUS] = 0x1ff;
    check_clocks_come_up();
}

TEST(from_its_own_settings_as_after_a_debuggers_restart)
{
    power_on();
    check_clocks_come_up();
    check_clocks_come_up();
}

TEST(a_dead_crystal_or_pll_is_given_up_on_and_the_cores_keep_a_clock)
{
    for (int part = 0; part < 3; part++) {
        power_on();
        *(part == 2 ? &chip.is_crystal_broken : &chip.plls[part].is_broken) = true;
        CHECK(!rp2350_start_clocks());
        let_an_access_pass();
        CHECK(chip.nanos < 2000000000);
    }
}
