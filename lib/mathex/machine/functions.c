// Writes the code of the built-in functions that are worth having inline.
#include "translator.h"

#if MATHEX_MACHINE_CODE

// -1 if the number is negative, and else 0.
static void take_sign(struct translator *t, struct value *sign, const struct value *number)
{
    struct value count;
    *sign = *number;
    sign->range.places = 0;
    mx_set_integer(&count, 64, false);
    mx_shift_right(t, sign, &count);
}

// Adds the one amount to a number from 0 up, or takes the other from a negative one, and then cuts
// the digits off.
static void round_to(struct translator *t, struct value *x, const struct value *places,
                     const struct mathex_function *row)
{
    struct value bias, other;
    decline_if(t, !places->is_constant || places->range.places > 0 || places->range.is_signed);
    if (places->constant >= x->range.places)
        return;
    uint64_t unit = fxp_powers_of_ten[x->range.places - places->constant], up = 0, down = 0;
    if (mx_is_library_row(row, "round"))
        up = down = unit / 2;
    else if (mx_is_library_row(row, "floor"))
        down = unit - 1;
    else if (mx_is_library_row(row, "ceil"))
        up = unit - 1;
    else
        decline_if(t, !mx_is_library_row(row, "trunc"));
    uint32_t busy = t->busy;
    mx_begin_site(t);
    x->range.places = 0;
    mx_set_integer(&bias, up, false);
    if (x->range.is_signed && up + down > 0) {
        struct value both;
        take_sign(t, &other, x);
        mx_set_integer(&both, -(up + down), true);
        mx_combine_bits(t, &other, &both, RV_AND);
        mx_add(t, &bias, &other, false);
        mx_free_since(t, busy, &bias);
    }
    mx_add(t, x, &bias, false);
    mx_free_since(t, mx_registers_of(&t->accumulator), x);
    mx_set_integer(&other, unit, false);
    mx_divide(t, x, &other, QUOTIENT);
    x->range.places = (uint8_t)places->constant;
}

// Takes b in place of a if it compares so.
static void choose(struct translator *t, struct value *a, struct value *b, int outcome)
{
    struct condition keeps = opposite(mx_relate(t, b, a, outcome));
    a->range.bits = a->range.bits > b->range.bits ? a->range.bits : b->range.bits;
    a->range.is_signed |= b->range.is_signed;
    b->range = a->range;
    unsigned low = mx_fresh(t), high = mx_is_pair(a->range) ? mx_fresh(t) : ZERO;
    mx_place_value(t, a, low, high);
    unsigned skip = mx_rv_skip(&t->code, keeps);
    mx_place_value(t, b, low, high);
    mx_rv_land(&t->code, skip);
}

static void take_magnitude(struct translator *t, struct value *x)
{
    struct value negated = *x;
    if (!x->range.is_signed)
        return;
    mx_negate(t, &negated);
    choose(t, x, &negated, IF_GREATER);
    x->range.is_signed = false;
}

// The divisor has been checked to be above 0.
static void take_modulus(struct translator *t, struct value *a, struct value *b)
{
    struct value sign, divisor;
    mx_align(t, a, b);
    divisor = *b;
    mx_divide(t, a, b, REMAINDER);
    if (!a->range.is_signed)
        return;
    take_sign(t, &sign, a);
    divisor.range.places = 0;
    mx_combine_bits(t, &sign, &divisor, RV_AND);
    sign.range.places = a->range.places;
    mx_add(t, a, &sign, false);
    a->range.is_signed = false;
}

static void clamp(struct translator *t, struct value *x, unsigned low_slot, struct value *high)
{
    struct value low;
    uint32_t busy = t->busy;
    mx_read_slot(t, low_slot, &low, false);
    mx_check(t, mx_relate(t, &low, high, IF_GREATER));
    mx_free_since(t, busy | mx_registers_of(&low), high);
    choose(t, x, &low, IF_GREATER);
    mx_free_since(t, mx_registers_of(&t->accumulator) | mx_registers_of(high), x);
    choose(t, x, high, IF_LESS);
}

static void take_field(struct translator *t, struct value *x, struct value *low)
{
    decline_if(t, !low->is_constant || t->pushed < 0 || t->pushed > 63 ||
                      low->constant > (uint64_t)t->pushed);
    if (t->is_declined)
        return;
    mx_wrap(t, x, (unsigned)t->pushed + 1, false);
    mx_shift_right(t, x, low);
}

// The result goes in place of the first argument.
static void translate_maths(struct translator *t, const parcel *call,
                            const struct mathex_function *row, struct value *first,
                            struct value *last)
{
    unsigned count = call[CALL_COUNT], wrap = mx_wrap_called(t->mathex, call);
    enum rule rule = rule_of(row);
    if (wrap > 0) {
        mx_wrap(t, first, wrap, row->name[0] == 'i');
        return;
    }
    decline_if(t,
               (first->range.shape != NUMBER && rule != RULE_LOW_BITS) || count == 0 || count > 3);
    if (rule <= RULE_TRUNC && count < 3) {
        if (count == 1)
            mx_set_integer(last, 0, false);
        round_to(t, first, last, row);
    } else if (rule == RULE_CHOICE && count == 2) {
        decline_if(t, !mx_is_library_row(row, "min") && !mx_is_library_row(row, "max"));
        choose(t, first, last, mx_is_library_row(row, "min") ? IF_LESS : IF_GREATER);
    } else if (mx_is_library_row(row, "clamp") && count == 3) {
        clamp(t, first, mx_slot_of_register(t, halfword_at(call + CALL_FIRST) + VALUE_SIZE), last);
    } else if (mx_is_library_row(row, "abs") && count == 1) {
        take_magnitude(t, first);
    } else if (rule == RULE_IDIV && count == 2) {
        mx_divide(t, first, last, QUOTIENT);
    } else if (rule == RULE_MOD && count == 2) {
        take_modulus(t, first, last);
    } else if (mx_is_library_row(row, "bits") && count == 3) {
        take_field(t, first, last);
    } else {
        t->is_declined = true;
    }
}

// If the access traps, the host has the code leave, and the VM then makes it again and reports
// that.
static void access_memory(struct translator *t, unsigned bits, struct value *address,
                          struct value *value)
{
    unsigned width = bits == 8 ? 0 : bits == 16 ? 1 : bits == 32 ? 2 : 3;
    decline_if(t, bits > WORD_BITS || address->range.places > 0);
    mx_narrow(t, address, WORD_BITS);
    mx_load_value(t, address, false);
    if (value) {
        if (value->range.bits > bits)
            mx_narrow(t, value, bits);
        mx_wrap(t, value, bits, false);
        mx_load_value(t, value, false);
    }
    mx_hold_checkpoint(t);
    if (width > 0) {
        mx_rv_immediate(&t->code, RV_AND, FLAG, address->low, (1 << width) - 1);
        mx_check_flag(t);
    }
    unsigned word = value ? value->low : mx_fresh(t);
    mx_rv(&t->code, RV_FENCE);
    mx_rv_access(&t->code, value ? RV_STORE : RV_LOAD,
                 width | (value || bits == WORD_BITS ? 0 : WITHOUT_SIGN), word, address->low, 0);
    address->range = value ? value->range : (struct range){NUMBER, (uint8_t)bits, 0, false};
    address->low = (uint8_t)word;
}

static void translate_shortcut(struct translator *t, const struct mathex_function *row,
                               unsigned count, struct value *first, struct value *last)
{
    const struct mathex_shortcut *shortcut = mx_shortcut_of(t->mathex, row);
    decline_if(t, !shortcut || count < row->least || count > row->most || count > 2);
    if (t->is_declined)
        return;
    t->uses_devices = true;
    if (!shortcut->on_words) {
        access_memory(t, (unsigned)(uintptr_t)row->context, first, count == 2 ? last : NULL);
        return;
    }
    decline_if(t, first->range.places > 0 || last->range.places > 0);
    mx_narrow(t, first, 31);
    mx_narrow(t, last, 31);
    mx_call_shortcut(t, shortcut, count, first, last);
}

void mx_translate_built_in(struct translator *t, const parcel *call)
{
    const struct mathex_function *row = mx_row_called(t->mathex, call);
    unsigned count = call[CALL_COUNT];
    struct value first, last;
    decline_if(t, !row || count == 0 || !mx_may_inline(t->mathex, row));
    if (t->is_declined)
        return;
    mx_read_slot(t, ACCUMULATOR, &last, false);
    mx_read_slot(t,
                 count == 1 ? ACCUMULATOR : mx_slot_of_register(t, halfword_at(call + CALL_FIRST)),
                 &first, false);
    if (is_of_library(row))
        translate_maths(t, call, row, &first, &last);
    else
        translate_shortcut(t, row, count, &first, &last);
    mx_write_slot(t, ACCUMULATOR, &first);
    mx_count_step(t);
    t->translation->unpolled_steps++;
}

#endif
