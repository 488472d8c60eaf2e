// Arithmetic on wide whole numbers, in 32-bit limbs on every machine.
#include "wide.h"

void mx_wide_set(struct wide *n, uint64_t word)
{
    *n = (struct wide){{(uint32_t)word, (uint32_t)(word >> 32)}};
}

int mx_wide_length(const struct wide *n)
{
    int top = WIDE_LIMBS - 1;
    while (top > 0 && n->limbs[top] == 0)
        top--;
    uint32_t limb = n->limbs[top];
    int length = 32 * top;
    for (int step = 16; step > 0; step /= 2)
        if (limb >> step != 0)
            limb >>= step, length += step;
    return length + (int)limb;
}

void mx_wide_negate(struct wide *n)
{
    bool carry = true;
    for (int i = 0; i < WIDE_LIMBS; i++) {
        n->limbs[i] = ~n->limbs[i] + carry;
        carry = carry && n->limbs[i] == 0;
    }
}

bool mx_wide_take_sign(struct wide *n)
{
    bool negative = is_negative(n);
    if (negative)
        mx_wide_negate(n);
    return negative;
}

bool mx_wide_fits(const struct wide *n)
{
    uint32_t bits = n->limbs[WIDE_LIMBS - 1] ^ UINT32_C(1) << 31;
    for (int i = 0; i < WIDE_LIMBS - 1; i++)
        bits |= n->limbs[i];
    return bits != 0;
}

// sum += addend * factor * 2^(32 * offset), modulo 2^192.
static void accumulate(struct wide *sum, const struct wide *addend, uint32_t factor, int offset)
{
    uint64_t carry = 0;
    for (int i = offset; i < WIDE_LIMBS; i++, carry >>= 32) {
        carry += (uint64_t)addend->limbs[i - offset] * factor + sum->limbs[i];
        sum->limbs[i] = (uint32_t)carry;
    }
}

bool mx_wide_add(struct wide *a, const struct wide *b)
{
    bool are_alike = is_negative(a) == is_negative(b);
    accumulate(a, b, 1, 0);
    return (!are_alike || is_negative(a) == is_negative(b)) && mx_wide_fits(a);
}

bool mx_wide_mul(struct wide *a, const struct wide *b)
{
    struct wide x = *a, y = *b;
    bool negative = mx_wide_take_sign(&x) != mx_wide_take_sign(&y);
    if (mx_wide_length(&x) + mx_wide_length(&y) > WIDE_BITS + 1)
        return false;
    mx_wide_set(a, 0);
    for (int i = 0; i < WIDE_LIMBS; i++)
        if (y.limbs[i] != 0)
            accumulate(a, &x, y.limbs[i], i);
    if (is_negative(a))
        return false;
    if (negative)
        mx_wide_negate(a);
    return true;
}

// The 32 bits from that position up. Above the number they are its sign, and below it 0.
static uint32_t bits_from(const struct wide *n, int position)
{
    if (position < 0)
        return position > -32 ? n->limbs[0] << -position : 0;
    int limb = position / 32, shift = position % 32;
    uint32_t sign = -(uint32_t)is_negative(n);
    uint32_t low = limb < WIDE_LIMBS ? n->limbs[limb] : sign;
    uint32_t high = limb + 1 < WIDE_LIMBS ? n->limbs[limb + 1] : sign;
    return low >> shift | high << 1 << (31 - shift);
}

bool mx_wide_shift_left(struct wide *n, unsigned count)
{
    bool negative = mx_wide_take_sign(n);
    if (count > (unsigned)(WIDE_BITS - mx_wide_length(n)))
        return false;
    for (int i = WIDE_LIMBS - 1; i >= 0; i--)
        n->limbs[i] = bits_from(n, 32 * i - (int)count);
    if (negative)
        mx_wide_negate(n);
    return true;
}

void mx_wide_shift_right(struct wide *n, unsigned count)
{
    for (int i = 0; i < WIDE_LIMBS; i++)
        n->limbs[i] = bits_from(n, 32 * i + (int)(count < WIDE_BITS ? count : WIDE_BITS));
}

static bool is_below(const struct wide *a, const struct wide *b)
{
    int i = WIDE_LIMBS - 1;
    while (i > 0 && a->limbs[i] == b->limbs[i])
        i--;
    return a->limbs[i] < b->limbs[i];
}

// Long division. Each limb of the quotient is guessed from the divisor's first 32 bits, rounded up,
// so a guess is never too large, and what it leaves is taken by the next.
void mx_wide_divide(struct wide *a, const struct wide *b, struct wide *quotient)
{
    static const struct wide one = {{1}};
    int b_length = mx_wide_length(b);
    uint64_t divisor = (uint64_t)bits_from(b, b_length - 32) + 1;
    struct wide minus_b = *b;
    mx_wide_negate(&minus_b);
    if (quotient)
        mx_wide_set(quotient, 0);
    while (!is_below(a, b)) {
        int offset = (mx_wide_length(a) - b_length) / 32, start = b_length - 32 + 32 * offset;
        uint64_t top = (uint64_t)bits_from(a, start + 32) << 32 | bits_from(a, start);
        uint64_t guess = top / divisor;
        if (guess == 0 && offset > 0) { // then the limb below is the first of the quotient
            offset--;
            guess = (top << 32 | bits_from(a, start - 32)) / divisor;
        }
        guess += guess == 0;
        accumulate(a, &minus_b, (uint32_t)guess, offset);
        if (quotient)
            accumulate(quotient, &one, (uint32_t)guess, offset);
    }
}

static bool multiply_and_reduce(struct wide *a, const struct wide *b, const struct wide *modulus)
{
    if (!mx_wide_mul(a, b))
        return false;
    if (modulus)
        mx_wide_divide(a, modulus, NULL);
    return true;
}

bool mx_wide_power(struct wide *base, uint64_t count, const struct wide *modulus)
{
    struct wide square = *base;
    mx_wide_set(base, 1);
    if (modulus)
        mx_wide_divide(&square, modulus, NULL);
    for (; count > 0; count /= 2)
        if ((count % 2 != 0 && !multiply_and_reduce(base, &square, modulus)) ||
            (count > 1 && !multiply_and_reduce(&square, &square, modulus)))
            return false;
    return true;
}

// Divides by at most 2^16, half a limb at a time, and returns the rest.
static uint32_t divide_by_short(struct wide *n, uint32_t divisor)
{
    uint32_t rest = 0;
    for (int i = WIDE_LIMBS - 1; i >= 0; i--) {
        if ((rest | n->limbs[i]) == 0)
            continue;
        uint32_t high = rest << 16 | n->limbs[i] >> 16;
        uint32_t low = high % divisor << 16 | (n->limbs[i] & 0xFFFF);
        n->limbs[i] = high / divisor << 16 | low / divisor;
        rest = low % divisor;
    }
    return rest;
}

bool mx_wide_from_number(struct wide *n, const fxp *exact)
{
    if (fxp_is_special(*exact))
        return false;
    mx_wide_set(n, exact->coefficient);
    intptr_t exponent = exact->coefficient != 0 ? fxp_exponent(*exact) : 0;
    for (; exponent < 0; exponent++)
        if (divide_by_short(n, 10) != 0)
            return false;
    for (intptr_t zeros; exponent > 0; exponent -= zeros) {
        struct wide power;
        zeros = exponent < FXP_DIGITS ? exponent : FXP_DIGITS;
        mx_wide_set(&power, fxp_powers_of_ten[zeros]);
        if (!mx_wide_mul(n, &power))
            return false;
    }
    if (exact->tag & FXP_TAG_NEGATIVE)
        mx_wide_negate(n);
    return true;
}

void mx_wide_to_number(fxp *x, const struct wide *n)
{
    struct wide kept = *n;
    intptr_t tag = mx_wide_take_sign(&kept) ? FXP_TAG_NEGATIVE : 0;
    uint32_t digit = 0, behind = 0; // the first digit cut off, and whether any after it is not 0
    if (mx_wide_length(&kept) > 64) {
        for (; mx_wide_length(&kept) > 78; tag += 4 * FXP_TAG_UNIT) // leaves 20 digits or more
            behind |= divide_by_short(&kept, 10000);
        for (; kept.limbs[2] != 0 || low_word(&kept) >= fxp_powers_of_ten[FXP_DIGITS];
             tag += FXP_TAG_UNIT) {
            behind |= digit;
            digit = divide_by_short(&kept, 10);
        }
    }
    uint64_t coefficient = low_word(&kept);
    if (digit + (behind != 0 || coefficient % 2 != 0) > 5 &&
        ++coefficient == fxp_powers_of_ten[FXP_DIGITS]) {
        coefficient = fxp_powers_of_ten[FXP_DIGITS - 1];
        tag += FXP_TAG_UNIT;
    }
    *x = (fxp){coefficient, digit | behind ? tag | FXP_TAG_MARKED : tag};
}
