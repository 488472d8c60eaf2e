// The translator's values: constants, and numbers in one register or two.
#include "translator.h"

#if MATHEX_MACHINE_CODE

struct range mx_range_of(unsigned kind)
{
    if (!is_number_kind(kind) || kind == KIND_ZERO)
        return (struct range){kind == KIND_ZERO ? NUMBER : (uint8_t)kind, 0, 0, false};
    return (struct range){NUMBER,
                          (uint8_t)((kind & KIND_LONG ? 63 : 31) + ((kind & KIND_FILLS) != 0)),
                          kind & KIND_PLACES, (kind & KIND_SIGNED) != 0};
}

bool mx_is_pair(struct range range)
{
    return HAS_PAIRS && range.shape != LOW_WORD && range.bits + range.is_signed > WORD_BITS;
}

unsigned mx_kind_for(struct range range)
{
    if (range.shape != NUMBER)
        return is_number(range) ? KIND_BOXED : range.shape;
    if (is_just_zero(range))
        return KIND_ZERO;
    bool is_long = !HAS_PAIRS || mx_is_pair(range);
    return range.places | (range.is_signed ? KIND_SIGNED : 0u) | (is_long ? KIND_LONG : 0u) |
           (range.bits == (is_long ? 64 : 32) ? KIND_FILLS : 0u);
}

void mx_set_integer(struct value *value, uint64_t n, bool is_negative)
{
    uint8_t bits = 0;
    for (uint64_t rest = is_negative ? ~n : n; rest != 0; rest >>= 1)
        bits++;
    value->range = (struct range){NUMBER, bits, 0, is_negative};
    value->is_constant = true;
    value->constant = n;
}

bool mx_constant_in(const parcel *pc, struct value *value)
{
    enum field field = layout_of(pc)->a;
    fxp short_number = field == FIELD_SHORT ? short_at(field_a(pc)) : fxp_whole(mx_field_a(pc));
    const fxp *number = field == FIELD_CELL ? &cell_of(pc)->number : &short_number;
    if (field != FIELD_SMALL && field != FIELD_SHORT && field != FIELD_CELL)
        return false;
    unsigned kind = mx_kind_of(number);
    uint64_t n;
    if (kind == KIND_BOXED || !mx_unbox(number, kind, &n))
        return false;
    mx_set_integer(value, n, (kind & KIND_SIGNED) && n != 0);
    value->range.places = kind & KIND_PLACES;
    return true;
}

int mx_power_of_two(const struct value *value)
{
    uint64_t n = value->constant;
    return value->is_constant && !value->range.is_signed && (n & (n - 1)) == 0
               ? value->range.bits - 1
               : -1;
}

// From a0 on, for the sake of the short instructions.
unsigned mx_fresh(struct translator *t)
{
    uint32_t free = t->spare & ~t->busy;
    unsigned r = ARGUMENTS;
    decline_if(t, free == 0);
    while (free != 0 && !(free >> r & 1))
        r = (r + 1) % REGISTERS;
    t->busy |= (uint32_t)1 << r;
    return r;
}

uint32_t mx_registers_of(const struct value *value)
{
    if (value->is_constant || !is_number(value->range))
        return 0;
    return (uint32_t)1 << value->low | (mx_is_pair(value->range) ? (uint32_t)1 << value->high : 0);
}

void mx_free_since(struct translator *t, uint32_t busy, const struct value *result)
{
    t->busy = busy | mx_registers_of(result) | (t->has_checkpoint ? t->held_registers : 0);
}

unsigned mx_compute(struct translator *t, enum operation operation, unsigned left, unsigned right)
{
    bool keeps = operation == RV_ADD || operation == RV_OR || operation == RV_XOR;
    if (left == ZERO || right == ZERO) {
        if (operation == RV_AND || operation == RV_MUL || operation == RV_MULHU)
            return ZERO;
        if (keeps || (operation == RV_SUB && right == ZERO))
            return left + right;
    }
    unsigned result = mx_fresh(t);
    mx_rv_registers(&t->code, operation, result, left, right);
    return result;
}

static unsigned load_word(struct translator *t, intptr_t n)
{
    unsigned r = n == 0 ? ZERO : mx_fresh(t);
    if (n != 0)
        mx_rv_constant(&t->code, r, n);
    return r;
}

unsigned mx_compute_with(struct translator *t, enum operation operation, unsigned left,
                         intptr_t right)
{
    enum { IS_OF_M = RV_MUL - RV_ADD }; // those have no form with an immediate
    if (operation == RV_SUB) {
        operation = RV_ADD;
        right = (intptr_t)-(uintptr_t)right;
    }
    bool shifts = operation == RV_SLL || operation == RV_SRL || operation == RV_SRA;
    if (right == (operation == RV_AND ? -1 : 0) && (shifts || operation == RV_AND))
        return left;
    if (right == 0 || (operation & IS_OF_M) || !fits_signed(right, 12))
        return mx_compute(t, operation, left, load_word(t, right));
    unsigned result = mx_fresh(t);
    mx_rv_immediate(&t->code, operation, result, left, (int)right);
    return result;
}

void mx_load_value(struct translator *t, struct value *value, bool as_pair)
{
    bool is_pair = mx_is_pair(value->range);
    if (value->is_constant) {
        value->low = (uint8_t)load_word(t, (intptr_t)value->constant);
        if (HAS_PAIRS && (as_pair || is_pair))
            value->high = (uint8_t)load_word(t, (intptr_t)(value->constant >> 32));
    } else if (HAS_PAIRS && as_pair && !is_pair) {
        value->high =
            (uint8_t)(value->range.is_signed ? mx_compute_with(t, RV_SRA, value->low, 31) : ZERO);
    }
    value->is_constant = false;
}

void mx_place_value(struct translator *t, struct value *value, unsigned low, unsigned high)
{
    struct assembler *code = &t->code;
    bool is_pair = mx_is_pair(value->range);
    if (value->is_constant) {
        mx_rv_constant(code, low, (intptr_t)value->constant);
        if (is_pair)
            mx_rv_constant(code, high, (intptr_t)(value->constant >> 32));
    } else {
        if (is_pair && value->high == low && value->low != low) {
            mx_rv_move(code, FLAG, low);
            value->high = FLAG;
        }
        mx_rv_move(code, low, value->low);
        if (is_pair)
            mx_rv_move(code, high, value->high);
    }
    value->is_constant = false;
    value->low = (uint8_t)low;
    value->high = (uint8_t)high;
}

#endif
