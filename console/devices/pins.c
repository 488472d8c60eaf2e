// pin(), pin_safe(), input(), edge(), pulses(), pwm(), adc() and :pins.
#include "console/console.h"
#include "console/devices/devices.h"
#include "drivers/adc.h"
#include "drivers/pwm.h"
#include "fxp_inline.h"
#include "kernel/own_frame.h"

#ifndef BOARD_DEVICE_HZ
#define BOARD_DEVICE_HZ 0
#endif

static fxp end_at_pin(const struct mathex_call *call, unsigned pin, enum device_result result,
                      uint64_t value)
{
    return result == DEVICE_OK ? raw_exactly(call, value) : devices_fail_at_pin(call, pin, result);
}

OWN_FRAME static fxp write_pin(const struct mathex_call *call, bool is_safe)
{
    unsigned pin;
    int level = 0;
    if (!argument_has_calculation(call, "setting a pin") || !devices_take_pin(call, 0, &pin) ||
        !argument_whole(call, 1, "a level", 0, 1, &level))
        return fxp_nan();
    enum device_result result = pin_write_as(devices_owner(call->user), pin, level, is_safe);
    return result == DEVICE_OK ? raw_result(call, 1, (uint64_t)level)
                               : devices_fail_at_pin(call, pin, result);
}

OWN_FRAME static fxp read_pin(const struct mathex_call *call)
{
    unsigned pin;
    bool level = false;
    if (!devices_take_pin(call, 0, &pin))
        return fxp_nan();
    enum device_result result = pin_read(pin, &level);
    return end_at_pin(call, pin, result, level);
}

OWN_FRAME static int32_t level_of(unsigned pin)
{
    bool level;
    return pin_check(PIN_NOBODY, pin) == DEVICE_OK && pin_read(pin, &level) == DEVICE_OK ? level
                                                                                         : -1;
}

int32_t devices_pin_on_words(void *calculation, unsigned count, uint32_t pin, uint32_t level)
{
    if (count == 1)
        return level_of(pin);
    if (calculation == NULL || level > 1)
        return -1;
    return pin_write_unpreempted(devices_owner(calculation), pin, level);
}

// A bit-banged bus is a loop of these. So small exact arguments go straight to the driver, and the
// rest of the checks are made only if that refuses.
fxp devices_pin(const struct mathex_call *call)
{
    const fxp *pin = &call->arguments[0], *level = &call->arguments[1];
    if (call->count == 1)
        return read_pin(call);
    if (call->user != NULL && (pin->tag | level->tag) == 0 && pin->coefficient <= UINT8_MAX &&
        level->coefficient <= 1 &&
        pin_write_as(devices_owner(call->user), (unsigned)pin->coefficient, level->coefficient & 1,
                     false) == DEVICE_OK)
        return fxp_whole(level->coefficient);
    return write_pin(call, false);
}

fxp devices_pin_safe(const struct mathex_call *call)
{
    return write_pin(call, true);
}

fxp devices_input(const struct mathex_call *call)
{
    unsigned pin;
    int pull = PIN_NO_PULL;
    if (!devices_take_pin(call, 0, &pin) ||
        !argument_whole(call, 1, "a pull", PIN_PULL_DOWN, PIN_PULL_UP, &pull))
        return fxp_nan();
    return end_at_pin(call, pin, pin_input_as(PIN_NOBODY, pin, pull), 0);
}

fxp devices_edge(const struct mathex_call *call)
{
    unsigned pin;
    int edge = 0;
    coro_time deadline;
    if (!argument_has_calculation(call, "edge") || !devices_take_pin(call, 0, &pin) ||
        !argument_whole(call, 1, "a direction", PIN_FALL, PIN_RISE, &edge) ||
        !argument_deadline(call, 2, "edge", &deadline) ||
        !devices_ask_for_memory(call, MEMORY_FOR_EDGES))
        return fxp_nan();
    argument_prepare_to_wait(call);
    enum device_result result = pin_wait(pin, edge, deadline);
    return result == DEVICE_TIMEOUT ? raw_exactly(call, 0) : end_at_pin(call, pin, result, 1);
}

fxp devices_pulses(const struct mathex_call *call)
{
    unsigned pin;
    uint64_t count = 0;
    if (!devices_take_pin(call, 0, &pin) ||
        (call->user != NULL && !devices_ask_for_memory(call, MEMORY_FOR_EDGES)))
        return fxp_nan();
    enum device_result result = pin_pulses(pin, &count);
    // An error would end a logger, which loses more than the pulses.
    if (result == DEVICE_MAY_HAVE_MISSED && call->user != NULL) {
        calculation_warn_of_pulses(call->user);
        result = DEVICE_OK;
    }
    return end_at_pin(call, pin, result, count);
}

// A period that is too long to hold is left to the driver to refuse.
OWN_FRAME static bool take_period(const fxp *hertz, uint64_t *period)
{
    int64_t counts;
    if (!fxp_is_finite(*hertz) || fxp_is_negative(*hertz) || fxp_is_zero(*hertz))
        return false;
    bool fits = fxp_to_scaled(fxp_div(fxp_whole(BOARD_DEVICE_HZ), *hertz), 0, FXP_HALF_UP, &counts);
    *period = fits ? (uint64_t)counts : UINT64_MAX;
    return true;
}

OWN_FRAME static bool take_duty(const fxp *share, uint32_t *duty)
{
    enum { MILLIONTH_PLACES = 6 };
    int64_t millionths = 0;
    enum fxp_order order = fxp_compare(*share, fxp_whole(1));
    bool fits = !fxp_is_negative(*share) && (order == FXP_LESS || order == FXP_EQUAL) &&
                fxp_to_scaled(*share, MILLIONTH_PLACES, FXP_HALF_UP, &millionths);
    *duty = (uint32_t)millionths;
    return fits;
}

// To the microhertz, which is finer than any crystal.
OWN_FRAME static fxp frequency_of(const struct mathex_call *call, uint64_t period)
{
    enum { MICROHERTZ_PLACES = 6 };
    uint64_t microhertz = (UINT64_C(1000000) * BOARD_DEVICE_HZ + period / 2) / period;
    return mathex_within(call, fxp_from_scaled((int64_t)microhertz, MICROHERTZ_PLACES),
                         fxp_whole(0));
}

fxp devices_pwm(const struct mathex_call *call)
{
    unsigned pin;
    uint64_t period;
    uint32_t duty;
    if (!argument_has_calculation(call, "pwm") || !devices_take_pin(call, 0, &pin))
        return fxp_nan();
    if (!take_period(&call->arguments[1], &period))
        return argument_refuse(call, "a frequency", "above 0", &call->arguments[1]);
    if (!take_duty(&call->arguments[2], &duty))
        return argument_refuse(call, "a duty", "from 0 to 1", &call->arguments[2]);
    enum device_result result = pwm_write_as(devices_owner(call->user), pin, &period, duty);
    return result == DEVICE_OK ? frequency_of(call, period)
                               : devices_fail_at_pin(call, pin, result);
}

fxp devices_adc(const struct mathex_call *call)
{
    enum { MICROVOLT_PLACES = 6 };
    int channel = 0;
    uint32_t microvolts = 0;
    if (BOARD_ADC_CHANNELS == 0)
        return mathex_fail(call, "adc: this board has no converter; use one on the I2C or SPI bus");
    if (!argument_has_calculation(call, "adc") ||
        !argument_whole(call, 0, "a channel", 0, BOARD_ADC_CHANNELS - 1, &channel))
        return fxp_nan();
    calculation_begin_transfer(call->user);
    enum device_result result = adc_read_as(PIN_NOBODY, (unsigned)channel, &microvolts);
    calculation_end_transfer(call->user);
    if (result != DEVICE_OK)
        return devices_fail(call, "adc", result);
    return mathex_within(call, fxp_from_scaled(microvolts, MICROVOLT_PLACES), fxp_whole(0));
}

static void print_pin(unsigned pin, const struct pin_info *info)
{
    static const char *const modes[] = {[PIN_INPUT] = "input",
                                        [PIN_OUTPUT] = "output",
                                        [PIN_PWM] = "PWM",
                                        [PIN_OF_DEVICE] = "unused"};
    bool level;
    bool is_read = pin_read(pin, &level) == DEVICE_OK;
    console_print("%3u  %-15s%-5s%-7s%-6s%s", pin, info->label, info->has_pwm ? "yes" : "",
                  is_read ? level ? "1" : "0" : "",
                  !info->has_safe_level ? ""
                  : info->safe_level    ? "1"
                                        : "0",
                  info->holder != NULL ? info->holder : modes[info->mode]);
    if (info->owner > OWNER_FOREGROUND && info->owner < PIN_OF_APPLICATION)
        console_print(" of job %u", info->owner - OWNER_FOREGROUND);
    console_print("\n");
}

bool devices_list_pins(char *arguments)
{
    (void)arguments;
    if (BOARD_PINS == 0) {
        console_error("this board has no pins\n");
        return true;
    }
    console_print("pin  on the board   PWM  level  safe  use\n");
    for (int pin = 0; pin < BOARD_PINS; pin++) {
        struct pin_info info;
        pin_inspect((unsigned)pin, &info);
        if (info.label != NULL)
            print_pin((unsigned)pin, &info);
    }
    return true;
}
