// a/b*c is rounded once, so it scales a reading as whole-number arithmetic does.
// Runs on: host host-narrow hifive1
#include "support/replies.h"

// Only bounds can prove the floor of a rounded number. 341 is a third of 1023, and 85 of 255.
static void scale_every_reading(bool has_bounds)
{
    static const char *const spellings[] = {"floor(r/1023*255)", "floor((r/1023)*255)",
                                            "floor(255*(r/1023))", "floor(r/full*top)", "f(r)"};
    REPLY("full = 1023; top = 255; f(x) = floor(x/full*top)", "defined f");
    for (int reading = 0; reading <= 1023; reading++) {
        char answer[16];
        snprintf(answer, sizeof answer, "= %d", reading * 255 / 1023);
        mathex_set(mathex, "r", fxp_from_int64(reading));
        REPLY("idiv(r*255, 1023)", answer);
        if (!has_bounds && reading % 341 != 0)
            answer[0] = '~';
        for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
            REPLY(spellings[i], answer);
    }
}

static void keep_the_order_and_the_faults(void)
{
    REPLY("n = 0; (n += 1)/(n += 2)*(n += 3)", "= 2");
    REPLY("n = 0; (n += 3)*((n += 1)/(n += 2))", "= 2");
    REPLY("n = 3; n*(1/(n = 6))", "= 0.5");
    REPLY("n = 1; n/3*(n = 6)", "= 2");
    REPLY("(0 ? 1 : 1/4)*8 + (1 ? 1 : 1/4)*8", "= 10");
    REPLY("9e999/1e-9*1e-10", "= 9e998");
    FAULT("1/0*3", "division by zero; = inf", "1@/0*3");
    FAULT("3*(1/0)", "division by zero; = inf", "3*(1@/0)");
    CHECK(strstr(calculate("9e999/3*4"), "error: overflow") != NULL);
}

TEST(without_bounds)
{
    calculator_start(NULL);
    scale_every_reading(false);
    keep_the_order_and_the_faults();
}

TEST(with_bounds)
{
    calculator_start(mathex_bounds);
    scale_every_reading(true);
    keep_the_order_and_the_faults();
}
