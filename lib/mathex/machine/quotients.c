// Writes the code of quotients and remainders. A quotient that is not exact is left to the VM.
#include "translator.h"

#if MATHEX_MACHINE_CODE

enum { HALF = 16 };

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

// The twos that must go for the constant to have 16 bits, or -1 if it has too few.
static int count_surplus_twos(const struct value *divisor)
{
    unsigned twos = divisor->range.bits > HALF ? divisor->range.bits - HALF : 0;
    return twos < HALF && ((uint32_t)divisor->constant & ((1u << twos) - 1)) == 0 ? (int)twos : -1;
}

// Gives `to` the bits of the two registers from bit `count` of the lower on.
static void shift_across(struct assembler *code, unsigned to, unsigned high, unsigned low,
                         int count)
{
    mx_rv_immediate(code, RV_SRL, FLAG, low, count);
    mx_rv_immediate(code, RV_SLL, to, high, WORD_BITS - count);
    mx_rv_registers(code, RV_OR, to, to, FLAG);
}

// Rounding a long product to cents divides it by a power of ten, and mostly leaves a word. That
// is a long division with two digits of 16 bits, on the magnitude.
static void divide_pair_to_word(struct translator *t, struct value *a, struct value *b, int twos)
{
    struct assembler *code = &t->code;
    mx_load_value(t, a, true);
    unsigned sign = a->range.is_signed ? mx_compute_with(t, RV_SRA, a->high, WORD_BITS - 1) : ZERO;
    unsigned low = mx_fresh(t), high = mx_fresh(t), divisor = mx_fresh(t);
    mx_rv_registers(code, RV_XOR, FLAG, a->low, sign);
    mx_rv_registers(code, RV_SUB, low, FLAG, sign);
    mx_rv_registers(code, RV_SLTU, FLAG, low, FLAG);
    mx_rv_registers(code, RV_XOR, high, a->high, sign);
    mx_rv_registers(code, RV_ADD, high, high, FLAG);
    if (twos > 0) {
        shift_across(code, low, high, low, twos);
        mx_rv_immediate(code, RV_SRL, high, high, twos);
    }
    mx_rv_constant(code, divisor, (intptr_t)((uint32_t)b->constant >> twos));
    mx_check(t, when(high, IS_NOT_BELOW, divisor));
    shift_across(code, high, high, low, HALF);
    mx_rv_immediate(code, RV_SLL, low, low, HALF);
    mx_rv_registers(code, RV_REMU, FLAG, high, divisor);
    mx_rv_registers(code, RV_DIVU, high, high, divisor);
    mx_rv_registers(code, RV_OR, low, low, FLAG); // the next dividend, with its halves swapped
    shift_across(code, low, low, low, HALF);
    mx_rv_registers(code, RV_DIVU, low, low, divisor);
    mx_rv_immediate(code, RV_SLL, high, high, HALF);
    mx_rv_registers(code, RV_OR, low, low, high);
    mx_check(t, when(low, IS_LESS, ZERO));
    mx_rv_registers(code, RV_XOR, low, low, sign);
    mx_rv_registers(code, RV_SUB, low, low, sign);
    a->low = (uint8_t)low;
    t->work += 2 * WORD_BITS;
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
    bool may_be_inline = HAS_PAIRS && is_sure && wanted == QUOTIENT && mx_level(t) == 0;
    int twos = may_be_inline ? count_surplus_twos(b) : -1;
    if (!mx_load_alike(t, a, b, false)) {
        divide_words(t, a, b, wanted, is_signed, is_sure);
        a->range = result;
    } else if (twos >= 0) {
        divide_pair_to_word(t, a, b, twos);
        a->range = result;
        a->range.bits = result.bits < WORD_BITS ? result.bits : WORD_BITS - 1;
    } else {
        struct value dividend = *a;
        a->range = result;
        mx_call_helper(t, mx_help_pair, wanted | (is_signed ? KIND_SIGNED : 0), &dividend, b, a);
        if (mx_is_pair(result) && mx_level(t) == 0) { // a long product often comes back so
            unsigned sign = mx_compute_with(t, RV_SRA, a->low, WORD_BITS - 1);
            mx_check(t, when(result.is_signed ? a->high : mx_compute(t, RV_OR, a->high, sign),
                             IS_UNEQUAL, result.is_signed ? sign : ZERO));
            a->range.bits = WORD_BITS - 1;
        }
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
