// An energy meter. Its console has a function kwh(), a command :meter, and a tariff to redefine.
#include "console/console.h"

#include "meter.h"

#include <string.h>

KERNEL_MAIN_STACK(CAPACITY_CONSOLE_STACK);

static fxp kwh(const struct mathex_call *call)
{
    (void)call;
    return meter_kwh(meter_read().used_wh);
}

static void print_row(const char *what, fxp value, const char *unit)
{
    console_print("%-8s", what);
    console_print_value(value);
    console_print("%s\n", unit);
}

static bool command_meter(char *arguments)
{
    if (strcmp(arguments, "test") == 0 || strcmp(arguments, "live") == 0) {
        meter_set_live(strcmp(arguments, "live") == 0);
        return true;
    }
    if (arguments[0] != '\0')
        return false;
    struct reading reading = meter_read();
    print_row("used", meter_kwh(reading.used_wh), " kWh");
    print_row("billed", meter_kwh(reading.billed_wh), " kWh");
    print_row("cost", reading.cost, "");
    return true;
}

// The meter's task cannot print, so it wakes the console, which asks here.
static void report_fault(void)
{
    struct mathex_diagnostic fault;
    if (meter_take_fault(&fault)) {
        console_make_room();
        console_print("warning: billing waits for a tariff that works: %s\n", fault.message);
    }
    static bool was_saving = true;
    if (meter_is_saving() != was_saving) {
        was_saving = !was_saving;
        console_make_room();
        console_print(was_saving ? "note: saving works again\n"
                                 : "warning: the reading is not saved\n");
    }
}

static const struct console_command commands[] = {
    {"meter", command_meter, "[test|live]",
     "Shows energy and cost, or chooses between test pulses and real ones.", "live"},
    {0},
};

static const struct mathex_function functions[] = {{"kwh", 0, 0, .call = kwh}, {0}};

static const struct mathex_help help[] = {
    {"kwh", "", "The energy used in all. tariff(kwh) is the price of one.", "kwh()"},
    {0},
};

static const struct console_part meter_part = {commands, functions, help, .sealed = true,
                                               .news = report_fault};

static const struct console_part *const parts[] = {
    CONSOLE_BASICS, &console_top,   &console_system, &console_formulas,
    &console_store, &console_board, &meter_part,     NULL,
};

int main(void)
{
    console_open(parts);
    if (!console_define("rate = 0.25, tariff(kwh) = rate"))
        return 1;
    console_restore(); // now, so that nothing is billed at the default tariff
    if (!meter_start())
        return 1;
    console_run("An energy meter. Try :meter, kwh(), :list and :save.");
}
