// An energy meter that totals and bills, with lib/fxp alone:
//
//     cc -Ilib/fxp examples/meter.c lib/fxp/*.c
#include "fxp.h"

#include <stdio.h>

// What the metering chip reports for each interval.
struct reading {
    int32_t millivolts, milliamps;
    int16_t power_factor; // Q1.15
    int32_t seconds;
    bool peak;
};

static const struct reading month[] = {
    {229870, 1215, 30474, 864000, false},
    {231020, 8730, 32113, 302400, true},
    {228455, 3342, 28836, 1123200, false},
    {230110, 14906, 32440, 129600, true},
};

static fxp kilowatt_hours(const struct reading *r)
{
    fxp watts = fxp_mul(fxp_from_scaled(r->millivolts, 3), fxp_from_scaled(r->milliamps, 3));
    watts = fxp_mul_places(watts, fxp_from_q(r->power_factor, 15), 3, FXP_HALF_EVEN);
    fxp joules = fxp_mul(watts, fxp_from_int64(r->seconds));
    // The register counts whole watt-hours, and never in the supplier's favour.
    return fxp_div_places(joules, fxp_from_int64(3600000), 3, FXP_DOWN);
}

static void print_line(const char *label, fxp amount, int places)
{
    char text[FXP_TEXT_SIZE];
    bool fits = fxp_format_places(text, sizeof text, amount, places, FXP_HALF_UP, NULL) > 0;
    printf("%-16s%10s\n", label, fits ? text : "too large");
}

int main(void)
{
    fxp off_peak = fxp_from_int64(0), peak = off_peak;
    for (size_t i = 0; i < sizeof month / sizeof *month; i++) {
        fxp *total = month[i].peak ? &peak : &off_peak;
        *total = fxp_add(*total, kilowatt_hours(&month[i]));
    }

    // Each line of the bill is rounded once, to cents, and the cash amount to the nearest 0.05.
    fxp net = fxp_from_scaled(1250, 2); // the standing charge
    net = fxp_fma_places(off_peak, fxp_from_scaled(1875, 4), net, 2, FXP_HALF_UP);
    net = fxp_fma_places(peak, fxp_from_scaled(3149, 4), net, 2, FXP_HALF_UP);
    fxp tax = fxp_mul_places(net, fxp_from_scaled(77, 3), 2, FXP_HALF_UP);
    fxp due = fxp_round_step(fxp_add(net, tax), fxp_from_scaled(5, 2), FXP_HALF_UP);

    // A fault anywhere above would have reached this number, so one check covers them all.
    int64_t cents;
    if (!fxp_to_scaled(due, 2, FXP_HALF_UP, &cents)) {
        puts("the bill cannot be worked out");
        return 1;
    }
    print_line("off-peak kWh", off_peak, 3);
    print_line("peak kWh", peak, 3);
    print_line("net", net, 2);
    print_line("tax at 7.7%", tax, 2);
    print_line("due", due, 2);
    printf("%-16s%10ld\n", "in cents", (long)cents);
    return 0;
}
