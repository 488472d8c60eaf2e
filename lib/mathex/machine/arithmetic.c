// Writes the code of sums, products and comparisons.
//
// Each first works out the range of its true result. If that fits the registers it needs no check.
#include "../bounds/wide.h"
#include "translator.h"

#if MATHEX_MACHINE_CODE

// With more places than this, a word would hold only numbers below 22.
enum { MOST_PLACES_IN_WORD = 7 };

unsigned mx_level(const struct translator *t)
{
    unsigned level = 0;
    for (unsigned i = 0; i < LEVELS; i++)
        level += t->translation->wider[i] >> t->site & 1;
    return level;
}

// Whether the VM would keep every bit of such a result. With error bounds it does so for two whole
// numbers at a time past 2^64, of which the other may be waiting in a register.
static bool vm_is_exact(struct translator *t, const struct range *result)
{
    if (result->bits + result->is_signed <= 64)
        return true;
    unsigned waiting = 0;
    uint32_t live = mx_live_at(t, mx_next(t->pc), NEARBY);
    for (unsigned slot = FIRST_VARIABLE; slot < t->translation->slots; slot++)
        waiting += (live >> slot & 1) && t->ranges[slot].bits + t->ranges[slot].is_signed > 64;
    return HAS_FEATURE(t->mathex, bounds) && result->bits < WIDE_BITS - 1 && waiting <= 1;
}

// Whether only the result's low bits are to be worked out. The VM cannot take over from those, so
// later checks need a checkpoint from before.
static bool plan_wrapping(struct translator *t, struct range *result, struct range a,
                          struct range b)
{
    bool must = a.shape != NUMBER || b.shape != NUMBER;
    bool is_short = HAS_PAIRS && ((t->demand > 0 && t->demand <= WORD_BITS) ||
                                  a.shape == LOW_WORD || b.shape == LOW_WORD);
    if (!must && (t->demand == 0 || result->bits + result->is_signed <= (is_short ? 32 : 64)))
        return false;
    if (result->places > 0 || !vm_is_exact(t, result)) {
        decline_if(t, must);
        return false;
    }
    result->shape = is_short ? LOW_WORD : LOW_PAIR;
    t->translation->skips_lockers |= result->bits + result->is_signed > 64;
    t->wrap_site = t->site;
    mx_hold_checkpoint(t);
    return true;
}

// It tries a word first, and keeps its top bit clear unless the operands give reason not to. Such
// a number mixes freely with signed ones. Each failure of the site's checks allows more.
bool mx_plan_result(struct translator *t, struct range *result, struct value *a, struct value *b,
                    bool may_fill)
{
    decline_if(t, result->places > MOST_PLACES);
    if (plan_wrapping(t, result, a->range, b->range))
        return false;
    unsigned widest = a->range.bits > b->range.bits ? a->range.bits : b->range.bits;
    unsigned level = mx_level(t);
    unsigned room = HAS_PAIRS && level == 0 && widest + result->is_signed <= WORD_BITS &&
                            !mx_is_pair(a->range) && !mx_is_pair(b->range) &&
                            result->places <= MOST_PLACES_IN_WORD
                        ? 32
                        : 64;
    bool fills = !result->is_signed && (room == 32 || result->places == 0) &&
                 (widest == room || level == LEVELS || (may_fill && result->bits == room));
    if (!fills && a->range.bits == 64)
        mx_narrow(t, a, 63);
    if (!fills && b->range.bits == 64)
        mx_narrow(t, b, 63);
    if (result->bits <= room - !fills)
        return false;
    result->bits = (uint8_t)(room - !fills);
    return true;
}

static void swap(struct value *a, struct value *b)
{
    struct value first = *a;
    *a = *b;
    *b = first;
}

// Both are in registers.
static struct condition is_less(struct translator *t, const struct value *a, const struct value *b,
                                bool is_pair, bool is_signed)
{
    if (!is_pair)
        return when(a->low, is_signed ? IS_LESS : IS_BELOW, b->low);
    unsigned result = mx_compute(t, is_signed ? RV_SLT : RV_SLTU, a->high, b->high);
    unsigned skip = mx_rv_skip(&t->code, when(a->high, IS_UNEQUAL, b->high));
    mx_rv_registers(&t->code, RV_SLTU, result, a->low, b->low);
    mx_rv_land(&t->code, skip);
    return when(result, IS_UNEQUAL, ZERO);
}

// ---- Products ----

static void multiply_words(struct translator *t, struct value *a, struct value *b,
                           struct range result, bool is_checked)
{
    int power = mx_power_of_two(b);
    if (!is_checked && power >= 0) {
        a->low = (uint8_t)(power < WORD_BITS ? mx_compute_with(t, RV_SLL, a->low, power) : ZERO);
        return;
    }
    mx_load_value(t, b, false);
    unsigned low = mx_compute(t, RV_MUL, a->low, b->low);
    if (is_checked && result.is_signed) {
        unsigned high = mx_compute(t, RV_MULH, a->low, b->low);
        mx_check(t, when(high, IS_UNEQUAL, mx_compute_with(t, RV_SRA, low, WORD_BITS - 1)));
    } else if (is_checked) {
        mx_rv_registers(&t->code, RV_MULHU, FLAG, a->low, b->low);
        mx_check_flag(t);
        if (result.bits < WORD_BITS)
            mx_check(t, when(low, IS_LESS, ZERO));
    }
    a->low = (uint8_t)low;
}

// The low 64 bits.
static void multiply_pairs(struct translator *t, struct value *a, struct value *b)
{
    int power = mx_power_of_two(b);
    bool are_signed_words = a->range.bits < 32 && b->range.bits < 32;
    unsigned high;
    if (power >= WORD_BITS) {
        a->high = (uint8_t)mx_compute_with(t, RV_SLL, a->low, power - WORD_BITS);
        a->low = ZERO;
        return;
    }
    mx_load_value(t, a, !are_signed_words);
    mx_load_value(t, b, !are_signed_words);
    high = mx_compute(t, are_signed_words ? RV_MULH : RV_MULHU, a->low, b->low);
    if (!are_signed_words) {
        high = mx_compute(t, RV_ADD, high, mx_compute(t, RV_MUL, a->high, b->low));
        high = mx_compute(t, RV_ADD, high, mx_compute(t, RV_MUL, a->low, b->high));
    }
    a->low = (uint8_t)mx_compute(t, RV_MUL, a->low, b->low);
    a->high = (uint8_t)high;
}

// A pair times a word from 0 to below 2^31. Its upper half is multiplied as a word, with a check,
// and the carry from the lower half can then only raise that.
static void multiply_pair_by_word(struct translator *t, struct value *a, struct value *b,
                                  struct range result)
{
    mx_load_value(t, a, true);
    mx_load_value(t, b, false);
    unsigned carry = mx_compute(t, RV_MULHU, a->low, b->low),
             low = mx_compute(t, RV_MUL, a->low, b->low);
    result.bits -= WORD_BITS;
    a->low = a->high;
    multiply_words(t, a, b, result, true);
    a->high = (uint8_t)mx_compute(t, RV_ADD, a->low, carry);
    mx_check(t, when(a->high, result.bits < WORD_BITS ? IS_LESS : IS_BELOW, a->low));
    a->low = (uint8_t)low;
}

void mx_multiply(struct translator *t, struct value *a, struct value *b)
{
    if (a->is_constant ? !(b->is_constant && b->constant == 1)
                       : !b->is_constant && a->range.bits < b->range.bits)
        swap(a, b);
    int power = mx_power_of_two(b);
    unsigned b_bits = power >= 0 ? (unsigned)power : b->range.bits;
    struct range result = {
        NUMBER, (uint8_t)(a->range.bits + b_bits + (a->range.is_signed && b->range.is_signed)),
        (uint8_t)(a->range.places + b->range.places), a->range.is_signed || b->range.is_signed};
    decline_if(t, a->range.bits + b_bits > WIDE_BITS);
    if (power == 0 && result.places <= MOST_PLACES && a->range.bits < 64) { // it moves the point
        a->range.places = result.places;
        return;
    }
    uint32_t busy = t->busy;
    bool is_checked = mx_plan_result(t, &result, a, b, true);
    // Checking the factor is shorter, but refuses some products that would fit.
    if (is_checked && b->is_constant && !result.is_signed && b_bits < result.bits &&
        mx_level(t) < LEVELS) {
        mx_narrow(t, a, result.bits - b_bits);
        is_checked = false;
    }
    mx_load_value(t, a, false);
    if (!mx_is_pair(result)) {
        multiply_words(t, a, b, result, is_checked);
    } else if (!is_checked) {
        multiply_pairs(t, a, b);
    } else if (!b->range.is_signed && b->range.bits < WORD_BITS) {
        multiply_pair_by_word(t, a, b, result);
    } else {
        struct value factor = *a;
        a->range = result;
        mx_call_helper(t, mx_help_pair,
                       PAIR_PRODUCT | (mx_kind_for(result) & ~(unsigned)KIND_PLACES), &factor, b,
                       a);
    }
    a->range = result;
    mx_free_since(t, busy, a);
}

void mx_rescale(struct translator *t, struct value *a, unsigned places)
{
    struct value unit;
    if (places <= a->range.places)
        return;
    uint64_t power = fxp_powers_of_ten[places - a->range.places];
    mx_set_integer(&unit, power, false);
    unit.range.places = (uint8_t)(places - a->range.places);
    if (is_just_zero(a->range) || (a->is_constant && a->range.bits + unit.range.bits < 64))
        mx_set_integer(a, is_just_zero(a->range) ? 0 : a->constant * power, a->range.is_signed);
    else
        mx_multiply(t, a, &unit);
    a->range.places = (uint8_t)places;
}

void mx_align(struct translator *t, struct value *a, struct value *b)
{
    mx_rescale(t, a, b->range.places);
    mx_rescale(t, b, a->range.places);
}

// ---- Sums ----

static void check_sum(struct translator *t, struct value *a, struct value *b,
                      const struct value *sum, bool subtracts)
{
    bool is_pair = mx_is_pair(sum->range), is_signed = sum->range.is_signed;
    if (!is_signed && !subtracts && sum->range.bits % 32 != 0) {
        mx_check(t, when(is_pair ? sum->high : sum->low, IS_LESS, ZERO));
    } else if (!b->range.is_signed) { // so the result has moved the wrong way if it has wrapped
        mx_check(t, is_less(t, subtracts ? a : sum, subtracts ? sum : a, is_pair, is_signed));
    } else if (!is_pair) { // which way it has moved must agree with the sign of b
        unsigned has_fallen =
            mx_compute(t, RV_SLT, subtracts ? a->low : sum->low, subtracts ? sum->low : a->low);
        mx_check(t, when(has_fallen, IS_UNEQUAL, mx_compute(t, RV_SLT, b->low, ZERO)));
    } else { // then its sign is not that of a, though both terms have pulled the same way
        unsigned turned = mx_compute(t, RV_XOR, sum->high, a->high);
        unsigned other = mx_compute(t, RV_XOR, subtracts ? a->high : sum->high, b->high);
        mx_check(t, when(mx_compute(t, RV_AND, turned, other), IS_LESS, ZERO));
    }
}

void mx_add(struct translator *t, struct value *a, struct value *b, bool subtracts)
{
    mx_align(t, a, b);
    if (!subtracts && !b->is_constant && (a->is_constant || !a->range.is_signed))
        swap(a, b);
    if (b->is_constant && b->range.is_signed && b->range.bits < 63) {
        mx_set_integer(b, -b->constant, false);
        subtracts = !subtracts;
    }
    if (is_just_zero(b->range))
        return;
    bool either_is_signed = a->range.is_signed || b->range.is_signed;
    unsigned bits = a->range.bits > b->range.bits ? a->range.bits : b->range.bits;
    struct value sum = {.range = {NUMBER, (uint8_t)(bits + (either_is_signed || !subtracts)),
                                  a->range.places, either_is_signed || subtracts}};
    // A full 64 bits leave no room for a sign, so such a difference must not be negative.
    if (subtracts && !either_is_signed && a->range.bits == 64 && t->demand == 0)
        sum.range = (struct range){NUMBER, 65, 0, false};
    bool is_checked = mx_plan_result(t, &sum.range, a, b, false), is_pair = mx_is_pair(sum.range);
    uint32_t busy = t->busy;
    enum operation operation = subtracts ? RV_SUB : RV_ADD;
    mx_load_value(t, a, is_pair);
    if (b->is_constant && !is_pair && !b->range.is_signed) {
        sum.low = (uint8_t)mx_compute_with(t, operation, a->low, (intptr_t)b->constant);
    } else {
        mx_load_value(t, b, is_pair);
        sum.low = (uint8_t)mx_compute(t, operation, a->low, b->low);
    }
    if (is_pair) {
        sum.high = (uint8_t)mx_compute(t, RV_SLTU, subtracts ? a->low : sum.low, b->low);
        unsigned high = mx_compute(t, operation, a->high, b->high);
        mx_rv_registers(&t->code, operation, sum.high, high, sum.high);
    }
    if (is_checked)
        check_sum(t, a, b, &sum, subtracts);
    *a = sum;
    mx_free_since(t, busy, a);
}

void mx_negate(struct translator *t, struct value *a)
{
    struct value term = *a;
    mx_set_integer(a, 0, false);
    mx_add(t, a, &term, true);
}

// ---- Comparisons ----

bool mx_load_alike(struct translator *t, struct value *a, struct value *b, bool even_pairs)
{
    bool is_signed = a->range.is_signed || b->range.is_signed;
    decline_if(t, a->range.shape != NUMBER || b->range.shape != NUMBER);
    if (is_signed && a->range.bits == 64)
        mx_narrow(t, a, 63);
    if (is_signed && b->range.bits == 64)
        mx_narrow(t, b, 63);
    bool is_pair = HAS_PAIRS &&
                   (a->range.bits + is_signed > WORD_BITS || b->range.bits + is_signed > WORD_BITS);
    if (even_pairs || !is_pair) {
        mx_load_value(t, a, is_pair);
        mx_load_value(t, b, is_pair);
    }
    return is_pair;
}

struct condition mx_relate(struct translator *t, struct value *a, struct value *b, int outcomes)
{
    mx_align(t, a, b);
    bool is_pair = mx_load_alike(t, a, b, true);
    outcomes &= ~IF_UNORDERED;
    bool is_opposite =
        (outcomes & (outcomes - 1)) != 0; // of the one outcome that is not among them
    int outcome = is_opposite ? outcomes ^ (IF_LESS | IF_EQUAL | IF_GREATER) : outcomes;
    struct condition condition = when(a->low, IS_EQUAL, b->low);
    if (outcome != IF_EQUAL)
        condition = is_less(t, outcome == IF_LESS ? a : b, outcome == IF_LESS ? b : a, is_pair,
                            a->range.is_signed || b->range.is_signed);
    else if (is_pair)
        condition = when(mx_compute(t, RV_OR, mx_compute(t, RV_XOR, a->low, b->low),
                                    mx_compute(t, RV_XOR, a->high, b->high)),
                         IS_EQUAL, ZERO);
    return is_opposite ? opposite(condition) : condition;
}

#endif
