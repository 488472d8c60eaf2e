// Runs lines of input. The linker's --wrap lets it watch, and overrule, the library's two passes.
#include "driver.h"

#include "internal/precise.h"
#include "tests/fxp/support/operations.h"

#include <stdio.h>
#include <string.h>

static bool retrying;

bool __real_fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate);
bool __real_fxp_precise_above_tie(struct precise *p, const struct candidate *candidate,
                                  const struct precise *factor);

// Writes NAME=LIMBS,TWOS,TENS for the whole number in the limbs times 2^TWOS times 10^TENS.
static void show(const char *name, const uint32_t *limbs, int count, int twos, int tens)
{
    char text[32];
    driver_write(name);
    while (count-- > 0) {
        snprintf(text, sizeof text, "%08lx", (unsigned long)limbs[count]);
        driver_write(text);
    }
    snprintf(text, sizeof text, ",%d,%d ", twos, tens);
    driver_write(text);
}

static void show_precise(const char *name, const struct precise *p)
{
    show(name, p->limbs, PRECISE_LIMBS, 32 * (p->exponent - PRECISE_LIMBS), 0);
}

bool __wrap_fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate)
{
    if (!retrying)
        return __real_fxp_estimate_round(e, power, candidate);
    uint32_t limbs[4];
    fxp_limbs_from_wide(limbs, e->mantissa.high, e->mantissa.low);
    show("estimate=", limbs, 4, e->exponent - 128, power);
    __real_fxp_estimate_round(e, power, candidate);
    candidate->up = !candidate->up;
    return false;
}

bool __wrap_fxp_precise_above_tie(struct precise *p, const struct candidate *candidate,
                                  const struct precise *factor)
{
    if (retrying) {
        show_precise("dividend=", p);
        show_precise("divisor=", factor != NULL ? factor : &fxp_precise_one);
    }
    return __real_fxp_precise_above_tie(p, candidate, factor);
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
