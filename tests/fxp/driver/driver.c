// Runs lines of input. The linker's --wrap lets it watch, and overrule, the library's two passes.
#include "driver.h"

#include "internal/precise.h"
#include "tests/fxp/support/operations.h"

#include <stdio.h>
#include <string.h>

static bool retrying;

bool __real_fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate);
bool __real_fxp_precise_above_tie(struct precise *p, int power, const struct candidate *candidate,
                                  const struct precise *factor);

// Writes NAME=LIMBS,TWOS,TENS for the whole number in the limbs times 2^TWOS times 10^TENS.
static void show(const char *name, const limb *limbs, int count, int twos, int tens)
{
    char text[32];
    driver_write(name);
    while (count-- > 0) {
        snprintf(text, sizeof text, "%0*lx", LIMB_BITS / 4, (unsigned long)limbs[count]);
        driver_write(text);
    }
    snprintf(text, sizeof text, ",%d,%d ", twos, tens);
    driver_write(text);
}

static void show_precise(const char *name, const struct precise *p, int tens)
{
    show(name, p->limbs, PRECISE_LIMBS, LIMB_BITS * (p->exponent - PRECISE_LIMBS), tens);
}

bool __wrap_fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate)
{
    if (!retrying)
        return __real_fxp_estimate_round(e, power, candidate);
    limb limbs[WIDE_LIMBS];
    fxp_limbs_from_wide(limbs, e->mantissa.high, e->mantissa.low);
    show("estimate=", limbs, WIDE_LIMBS, e->exponent - 128, power);
    __real_fxp_estimate_round(e, power, candidate);
    candidate->up = !candidate->up;
    return false;
}

bool __wrap_fxp_precise_above_tie(struct precise *p, int power, const struct candidate *candidate,
                                  const struct precise *factor)
{
    if (retrying) {
        show_precise("dividend=", p, power);
        show_precise("divisor=", factor != NULL ? factor : &fxp_precise_one, 0);
    }
    return __real_fxp_precise_above_tie(p, power, candidate, factor);
}

void driver_take(char byte)
{
    static const char prefix[] = "retry ";
    static char line[3600];
    static size_t length;
    if (byte != '\n') {
        if (length < sizeof line - 1)
            line[length++] = byte;
        return;
    }
    line[length] = '\0';
    length = 0;
    retrying = strncmp(line, prefix, strlen(prefix)) == 0;
    driver_write(operate(retrying ? line + strlen(prefix) : line));
    driver_write("\n");
}
