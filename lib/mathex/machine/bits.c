// Writes the code of the operators on bits. They take only whole numbers here.
#include "translator.h"

#if MATHEX_MACHINE_CODE

static void require_whole(struct translator *t, const struct value *a, const struct value *b)
{
    decline_if(t, a->range.places > 0 || b->range.places > 0);
}

// Whether all the bits that the mask lets through are right in the other operand.
static bool is_mask_for(struct range mask, struct range other)
{
    return mask.shape == NUMBER && !mask.is_signed &&
           (other.shape != LOW_WORD || mask.bits <= WORD_BITS);
}

static uint8_t combine_word(struct translator *t, const struct value *a, const struct value *b,
                            enum operation operation, bool is_upper)
{
    unsigned left = is_upper ? a->high : a->low;
    if (b->is_constant)
        return (uint8_t)mx_compute_with(t, operation, left,
                                        (intptr_t)(b->constant >> (is_upper ? 32 : 0)));
    return (uint8_t)mx_compute(t, operation, left, is_upper ? b->high : b->low);
}

void mx_combine_bits(struct translator *t, struct value *a, struct value *b,
                     enum operation operation)
{
    require_whole(t, a, b);
    struct range result = {NUMBER, a->range.bits > b->range.bits ? a->range.bits : b->range.bits, 0,
                           a->range.is_signed || b->range.is_signed};
    bool a_masks = operation == RV_AND && is_mask_for(a->range, b->range);
    bool b_masks = operation == RV_AND && is_mask_for(b->range, a->range);
    if (a_masks || b_masks)
        result = a_masks && (!b_masks || a->range.bits < b->range.bits) ? a->range : b->range;
    else
        mx_plan_result(t, &result, a, b, true); // its operands then fit, and so does it
    bool is_pair = mx_is_pair(result);
    struct value *left = a->is_constant ? b : a, *right = a->is_constant ? a : b;
    mx_load_value(t, left, is_pair);
    if (!right->is_constant)
        mx_load_value(t, right, is_pair);
    uint8_t low = combine_word(t, left, right, operation, false);
    a->high = is_pair ? combine_word(t, left, right, operation, true) : ZERO;
    a->low = low;
    a->range = result;
    a->is_constant = false;
}

// A word can be shifted by 31 at most. Its site's first failure allows 63.
static bool narrow_count(struct translator *t, struct value *count, bool needs_pair)
{
    mx_narrow(t, count, HAS_PAIRS && !needs_pair && mx_level(t) == 0 ? 5 : 6);
    return HAS_PAIRS && (needs_pair || count->range.bits > 5);
}

// It multiplies by a power of two, and so has the checks of a product.
void mx_shift_left(struct translator *t, struct value *a, struct value *count)
{
    struct value power;
    require_whole(t, a, count);
    if (count->is_constant) {
        decline_if(t, count->constant >= 64);
        mx_set_integer(&power, (uint64_t)1 << count->constant % 64, false);
    } else {
        bool is_pair = narrow_count(t, count, false);
        mx_set_integer(&power, 1, false);
        if (!is_pair) {
            mx_load_value(t, &power, false);
            mx_rv_registers(&t->code, RV_SLL, power.low, power.low, count->low);
        }
        power.range.bits = (uint8_t)(1 << count->range.bits);
        if (is_pair)
            mx_call_helper(t, mx_help_pair, PAIR_POWER_OF_TWO, NULL, count, &power);
    }
    mx_multiply(t, a, &power);
}

static void shift_right_by(struct translator *t, struct value *a, unsigned count)
{
    struct range *range = &a->range;
    enum operation operation = range->is_signed ? RV_SRA : RV_SRL;
    if (count >= range->bits && !range->is_signed) {
        mx_set_integer(a, 0, false);
        return;
    }
    count = count < range->bits ? count : range->bits;
    bool was_pair = mx_is_pair(*range);
    range->bits = (uint8_t)(range->bits - count);
    if (!was_pair) {
        a->low = (uint8_t)mx_compute_with(t, operation, a->low, (intptr_t)count);
    } else if (count >= WORD_BITS) {
        a->low = (uint8_t)mx_compute_with(t, operation, a->high, (intptr_t)count - WORD_BITS);
    } else if (count > 0) {
        a->low =
            (uint8_t)mx_compute(t, RV_OR, mx_compute_with(t, RV_SRL, a->low, (intptr_t)count),
                                mx_compute_with(t, RV_SLL, a->high, WORD_BITS - (intptr_t)count));
        if (mx_is_pair(*range))
            a->high = (uint8_t)mx_compute_with(t, operation, a->high, (intptr_t)count);
    }
}

void mx_shift_right(struct translator *t, struct value *a, struct value *count)
{
    require_whole(t, a, count);
    decline_if(t, a->range.shape != NUMBER);
    mx_load_value(t, a, false);
    if (count->is_constant) {
        decline_if(t, count->range.is_signed || count->range.bits > 8);
        shift_right_by(t, a, (unsigned)count->constant);
    } else if (narrow_count(t, count, mx_is_pair(a->range))) {
        mx_call_helper(t, mx_help_pair, PAIR_SHIFT_RIGHT | (a->range.is_signed ? KIND_SIGNED : 0),
                       a, count, a);
    } else {
        a->low = (uint8_t)mx_compute(t, a->range.is_signed ? RV_SRA : RV_SRL, a->low, count->low);
    }
}

void mx_wrap(struct translator *t, struct value *a, unsigned bits, bool is_signed)
{
    struct range *range = &a->range;
    decline_if(t, range->places > 0 || (range->shape == LOW_WORD && bits > WORD_BITS));
    if (range->shape == NUMBER && range->bits <= bits - is_signed && range->is_signed <= is_signed)
        return;
    bool is_pair = HAS_PAIRS && bits > WORD_BITS;
    mx_load_value(t, a, is_pair);
    uint8_t *top = is_pair ? &a->high : &a->low;
    intptr_t kept = (intptr_t)bits - (is_pair ? WORD_BITS : 0);
    if (!is_signed && kept < 12)
        *top = (uint8_t)mx_compute_with(t, RV_AND, *top, ((intptr_t)1 << kept) - 1);
    else
        *top = (uint8_t)mx_compute_with(t, is_signed ? RV_SRA : RV_SRL,
                                        mx_compute_with(t, RV_SLL, *top, WORD_BITS - kept),
                                        WORD_BITS - kept);
    *range = (struct range){NUMBER, (uint8_t)(bits - is_signed), 0, is_signed};
}

#endif
