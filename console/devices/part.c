// The part console_devices: its tables, its memory, and its pins' safety.
#include "console/devices/devices.h"
#include "console/parts.h"
#include "console/run/memory.h"

// A program that has no room for a device is refused now, and not days later at its first use.
static bool take_memory(void)
{
    static const struct {
        char function[sizeof "uart_write"];
        uint8_t memory;
    } needs[] = {
        {"edge", MEMORY_FOR_EDGES},        {"pulses", MEMORY_FOR_EDGES},
        {"uart_read", MEMORY_FOR_SERIAL},  {"uart_write", MEMORY_FOR_SERIAL},
        {"uart_setup", MEMORY_FOR_SERIAL},
    };
    for (size_t i = 0; BOARD_PINS > 0 && i < sizeof needs / sizeof *needs; i++) {
        if (mathex_calls_built_in(calculator, needs[i].function) &&
            !devices_give_memory(needs[i].memory)) {
            memory_refuse(needs[i].function);
            return false;
        }
    }
    return true;
}

static void leave_pins(struct calculation *calculation, enum calculation_end how)
{
    pins_leave(devices_owner(calculation), how == ENDED_WELL);
}

static const struct console_command commands[] = {
    {"pins", devices_list_pins, "", "Lists each pin's name on the board, its level and its use.",
     ""},
    {"i2c", devices_scan_i2c, "", "Shows which addresses answer on the I2C bus.", ""},
    {0},
};

static const struct mathex_function functions[] = {
    {"pin", 1, 2, mathex_gives_way, .call = devices_pin},
    {"pin_safe", 2, 2, mathex_gives_way, .call = devices_pin_safe},
    {"input", 1, 2, mathex_gives_way, .call = devices_input},
    {"edge", 2, 3, mathex_gives_way, .call = devices_edge},
    {"pulses", 1, 1, mathex_gives_way, .call = devices_pulses},
    {"pwm", 3, 3, mathex_gives_way, .call = devices_pwm},
    {"adc", 1, 1, mathex_gives_way, .call = devices_adc},
    {"i2c_read", 3, 4, mathex_takes_any, .call = devices_i2c_read},
    {"i2c_write", 1, MATHEX_MANY, mathex_takes_any, .call = devices_i2c_write},
    {"i2c_setup", 1, 1, mathex_gives_way, .call = devices_i2c_setup},
    {"spi", 2, 2, mathex_takes_any, .call = devices_spi},
    {"spi_setup", 1, 2, mathex_gives_way, .call = devices_spi_setup},
    {"uart_write", 1, MATHEX_MANY, mathex_takes_any, .call = devices_uart_write},
    {"uart_read", 3, 4, mathex_takes_any, .call = devices_uart_read},
    {"uart_setup", 1, 4, mathex_gives_way, .call = devices_uart_setup},
    {0},
};

static const struct mathex_help help[] = {
    {"pin", "n[, level]", "Reads a pin, or makes it an output at 0 or 1.", "pin(19, 0)"},
    {"pin_safe", "n, level", "Drives it so now, and when a job or line fails.", "pin_safe(20, 0)"},
    {"input", "n[, pull]", "Makes it an input; a pull of 1 is up, -1 down.", "input(20, 1)"},
    {"edge", "n, way[, seconds]", "Awaits a rise (1), a fall (-1) or either; 0 if none.",
     "edge(20, -1, 0.1)"},
    {"pulses", "n", "The pin's rises since the first such call.", "pulses(20)"},
    {"pwm", "n, hertz, duty", "High for that share of a period; yields the true rate.",
     "pwm(19, 1000, 0.25)"},
    {"adc", "channel", "Volts, on a chip that has a converter.", "adc(0)"},
    {"i2c_read", "address, register, count[, list]", "Yields a number, or fills the list.",
     "i2c_read(0x76, 0xD0, 1)"},
    {"i2c_write", "address, ...", "Sends bytes, lists and text; yields how many bytes.",
     "i2c_write(0x76, 0xF4, 0x25)"},
    {"i2c_setup", "hertz", "Sets the bus's rate; 0 frees its pins.", "i2c_setup(400k)"},
    {"spi", "select, list", "Exchanges the list's bytes, with that pin low.",
     "v = [0x9F, 0, 0, 0], spi(2, v)"},
    {"spi_setup", "hertz[, mode]", "Sets the bus's rate and mode; 0 frees its pins.",
     "spi_setup(4M, 0)"},
    {"uart_write", "...", "Sends bytes, lists and text on the second UART.",
     "uart_write(\"AT\\r\\n\")"},
    {"uart_read", "list, count, seconds[, gap]", "Fills the list; yields the count.",
     "v = [], uart_read(v, 8, 0.1)"},
    {"uart_setup", "baud[, parity[, stop bits[, pin]]]", "The pin is RS-485's direction.",
     "uart_setup(9600, 0, 2)"},
    {0},
};

static const struct mathex_shortcut shortcut = {devices_pin, devices_pin_on_words};
static const struct console_hooks hooks = {
    .admit = take_memory, .end = leave_pins, .shortcut = &shortcut};

const struct console_part console_devices = {commands, functions, help, .hooks = &hooks};
