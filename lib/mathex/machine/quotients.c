// Writes the code of quotients and remainders. A quotient that is not exact is left to the VM.
#include "translator.h"

#if MATHEX_MACHINE_CODE

// A divisor below 0 is left to the VM, so that the check for 0 covers the one quotient that
// overflows too.
static void divide_words(struct translator *t, struct value *a, struct value *b, unsigned wanted,
                         bool is_signed, bool is_sure)
{
    if (!is_sure)
        mx_check(t, is_signed ? when(ZERO, IS_NOT_LESS, b->low) : when(b->low, IS_EQUAL, ZERO));
    if (wanted == EXACT_QUOTIENT) {
        mx_rv_registers(&t->code, is_signed ? RV_REM : RV_REMU, FLAG, a->low, b->low);
        mx_check_flag(t);
    }
    enum operation operation = wanted == REMAINDER ? is_signed ? RV_REM : RV_REMU
                               : is_signed         ? RV_DIV
                                                   : RV_DIVU;
    a->low = (uint8_t)mx_compute(t, operation, a->low, b->low);
    t->work += WORD_BITS;
}

static void divide_by_power_of_two(struct translator *t, struct value *a, unsigned power,
                                   unsigned wanted)
{
    struct value count;
    a->range.places = 0;
    if (wanted == REMAINDER) {
        mx_wrap(t, a, power, false);
        return;
    }
    mx_load_value(t, a, false);
    if (wanted == EXACT_QUOTIENT && power > 0) {
        mx_rv_immediate(&t->code, RV_SLL, FLAG, a->low, (int)(WORD_BITS - power));
        mx_check_flag(t);
    }
    mx_set_integer(&count, power, false);
    mx_shift_right(t, a, &count);
}

void mx_divide(struct translator *t, struct value *a, struct value *b, unsigned wanted)
{
    mx_rescale(t, a, b->range.places);
    if (wanted != EXACT_QUOTIENT)
        mx_rescale(t, b, a->range.places);
    struct range result = a->range;
    result.places = (uint8_t)(a->range.places - (wanted == REMAINDER ? 0 : b->range.places));
    bool is_sure = b->is_constant && !b->range.is_signed && b->constant != 0;
    int power = mx_power_of_two(b);
    if (power >= 0 && (wanted == EXACT_QUOTIENT ? power < WORD_BITS : !a->range.is_signed)) {
        divide_by_power_of_two(t, a, (unsigned)power, wanted);
        a->range.places = result.places;
        return;
    }
    if (wanted == REMAINDER && result.bits > b->range.bits)
        result.bits = b->range.bits;
    else if (wanted != REMAINDER && is_sure)
        result.bits = (uint8_t)(result.bits >= b->range.bits ? result.bits - b->range.bits + 1 : 1);
    bool is_signed = a->range.is_signed || b->range.is_signed;
    if (mx_load_alike(t, a, b, false)) {
        struct value dividend = *a;
        a->range = result;
        mx_call_helper(t, mx_help_pair, wanted | (is_signed ? KIND_SIGNED : 0), &dividend, b, a);
        if (mx_is_pair(result) && mx_level(t) == 0) { // a long product often comes back so
            unsigned sign = mx_compute_with(t, RV_SRA, a->low, WORD_BITS - 1);
            mx_check(t, when(result.is_signed ? a->high : mx_compute(t, RV_OR, a->high, sign),
                             IS_UNEQUAL, result.is_signed ? sign : ZERO));
            a->range.bits = WORD_BITS - 1;
        }
    } else {
        divide_words(t, a, b, wanted, is_signed, is_sure);
        a->range = result;
    }
}

// A divisor's factors 2 and 5 always divide, with a few more places, so only the rest of it needs a
// check. But a whole number is first tried as it is, since n /= 2 in a loop would gain places at
// each turn.
void mx_divide_exactly(struct translator *t, struct value *a, struct value *b)
{
    enum { MOST_GAIN = 9 };
    if (!b->is_constant || b->range.is_signed || b->range.bits == 0 || b->range.bits >= 31 ||
        b->range.places > MOST_GAIN || (a->range.places == 0 && mx_level(t) == 0)) {
        mx_divide(t, a, b, EXACT_QUOTIENT);
        return;
    }
    uint32_t rest = (uint32_t)b->constant, factor = 1;
    unsigned gain = 0, places = b->range.places;
    for (; gain < MOST_GAIN && (rest % 2 == 0 || rest % 5 == 0 || gain < places); gain++) {
        uint32_t common = (rest % 2 == 0 ? 2u : 1u) * (rest % 5 == 0 ? 5u : 1u);
        rest /= common;
        factor *= 10 / common;
    }
    mx_set_integer(b, rest, false);
    if (rest > 1)
        mx_divide(t, a, b, EXACT_QUOTIENT);
    mx_set_integer(b, factor, false);
    b->range.places = (uint8_t)(gain - places);
    mx_multiply(t, a, b);
}

#endif
