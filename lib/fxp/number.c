// Constants, questions about a number, and the format that every result must fit.
#include "internal/number.h"

#include "internal/limbs.h"

// What the library assumes of the compiler, where C leaves a choice. fxp.h checks the sizes.
_Static_assert((-1 & 3) == 3, "integers are two's complement");
_Static_assert(-5 >> 1 == -3 && INT64_C(-5) >> 1 == -3, ">> rounds a negative number down");
_Static_assert((int16_t)0xffff == -1 && (int64_t)UINT64_MAX == -1, "a cast to signed wraps");
_Static_assert('A' == 65 && 'a' == 97 && 'z' == 122, "text is ASCII");

extern inline int fxp_digit_count(uint64_t n);
extern inline struct division fxp_split(uint64_t n, intptr_t digits);

fxp fxp_pi(void)
{
    return (fxp){PI_DIGITS, make_tag(1 - FXP_DIGITS, FXP_TAG_MARKED)};
}

fxp fxp_e(void)
{
    return (fxp){E_DIGITS, make_tag(1 - FXP_DIGITS, FXP_TAG_MARKED)};
}

fxp fxp_inf(void)
{
    return make_inf(0, FXP_OK);
}

fxp fxp_nan(void)
{
    return make_nan(FXP_OK);
}

bool fxp_is_finite(fxp x)
{
    return !is_special(&x);
}

bool fxp_is_nan(fxp x)
{
    return is_nan(&x);
}

bool fxp_is_zero(fxp x)
{
    return is_zero(&x);
}

bool fxp_is_negative(fxp x)
{
    return sign_of(&x) != 0;
}

bool fxp_is_whole(fxp x)
{
    return fxp_trim_whole(&x);
}

bool fxp_is_marked(fxp x)
{
    return mark_of(&x) != 0;
}

enum fxp_fault fxp_fault_of(fxp x)
{
    return fault_of(&x);
}

fxp fxp_clear_fault(fxp x)
{
    return (fxp){x.coefficient - fault_of(&x), x.tag};
}

fxp fxp_mark(fxp x)
{
    return fxp_pass(&x, FXP_TAG_MARKED);
}

fxp fxp_clear_mark(fxp x)
{
    return (fxp){x.coefficient, x.tag - mark_of(&x)};
}

OUT_OF_LINE fxp fxp_poisoned(const fxp *a, const fxp *b)
{
    return make_nan(fault_of(a) != FXP_OK ? fault_of(a) : fault_of(b));
}

OUT_OF_LINE fxp fxp_pass(const fxp *x, intptr_t mark)
{
    if (is_poison(x))
        return make_nan(fault_of(x));
    return (fxp){x->coefficient, is_special(x) ? x->tag : x->tag | mark};
}

void fxp_fill(fxp *x)
{
    int zeros = FXP_DIGITS - fxp_digit_count(x->coefficient);
    if (zeros > 0) {
        x->coefficient *= fxp_powers_of_ten[zeros];
        x->tag -= make_tag(zeros, 0);
    }
}

OUT_OF_LINE int fxp_magnitude(const fxp *x)
{
    return exponent_of(x) + fxp_digit_count(x->coefficient) - 1;
}

// Takes `zeros` zeros off n if it has them, that is, if both 2^zeros and 5^zeros divide it.
static inline uint64_t strip(uint64_t n, intptr_t *tag, int zeros, const struct fifths *fifths)
{
    if ((limb)n << (LIMB_BITS - zeros) != 0 || n * fifths->inverse > fifths->most)
        return n;
    *tag += make_tag(zeros, 0);
    return fixed_right((struct fixed){n * fifths->inverse, 0}, zeros).whole;
}

OUT_OF_LINE uint64_t fxp_trim_fields(uint64_t n, intptr_t *out)
{
    if (n == 0)
        *out &= FXP_TAG_MARKED;
    if (n == 0 || n % 2 != 0)
        return n;
    intptr_t tag = *out;
    n = strip(n, &tag, 16, &fxp_fifths[0]);
    n = strip(n, &tag, 8, &fxp_fifths[1]);
    n = strip(n, &tag, 4, &fxp_fifths[2]);
    n = strip(n, &tag, 2, &fxp_fifths[3]);
    n = strip(n, &tag, 1, &fxp_fifths[4]);
    *out = tag;
    return n;
}

void fxp_trim(fxp *x)
{
    x->coefficient = fxp_trim_fields(x->coefficient, &x->tag);
}

bool fxp_trim_whole(fxp *x)
{
    if (exponent_of(x) < 0)
        fxp_trim(x);
    return !is_special(x) && exponent_of(x) >= 0;
}

bool fxp_whole_magnitude(const fxp *x, uint64_t *magnitude)
{
    int exponent = is_zero(x) ? 0 : exponent_of(x);
    if (is_special(x) || exponent < -FXP_DIGITS || exponent > FXP_DIGITS)
        return false;
    if (exponent < 0) {
        struct division d = fxp_split(x->coefficient, -exponent);
        *magnitude = d.quotient;
        return d.rest == 0;
    }
    *magnitude = x->coefficient * fxp_powers_of_ten[exponent];
    return exponent == 0 || fxp_mul_high(x->coefficient, fxp_powers_of_ten[exponent]) == 0;
}

// With 19 digits, the exponent alone tells whether the number is in range.
RARE static fxp pack_near_limit(uint64_t coefficient, intptr_t tag)
{
    for (; coefficient < TEN_TO_18; tag -= FXP_TAG_UNIT)
        coefficient *= 10;
    if (tag >> FXP_TAG_SHIFT > FXP_EXPONENT_MAX)
        return make_inf(tag, FXP_OVERFLOW);
    if ((tag >> FXP_TAG_SHIFT) + (FXP_DIGITS - 1) < -FXP_MAGNITUDE_MAX)
        return make_whole(0, FXP_TAG_MARKED);
    return (fxp){coefficient, tag};
}

OUT_OF_LINE fxp fxp_pack(uint64_t coefficient, intptr_t tag)
{
    if (coefficient == 0)
        return make_whole(0, tag & FXP_TAG_MARKED);
    if (coefficient == fxp_powers_of_ten[FXP_DIGITS]) {
        coefficient = fxp_powers_of_ten[FXP_DIGITS - 1];
        tag += FXP_TAG_UNIT;
    }
    if (tag < make_tag(-FXP_MAGNITUDE_MAX, 0) || tag >= make_tag(FXP_EXPONENT_MAX + 1, 0))
        return pack_near_limit(coefficient, tag);
    return (fxp){coefficient, tag};
}

fxp fxp_pack_wide(const wide *coefficient, intptr_t tag)
{
    limb limbs[WIDE_LIMBS], digit = 0, behind = 0;
    fxp_limbs_from_wide(limbs, coefficient->high, coefficient->low);
    for (;; tag += FXP_TAG_UNIT) {
        uint64_t kept = limbs_word(limbs);
        bool whole = !(tag >> FXP_TAG_SHIFT) && !(digit | behind);
        if (limbs_word(limbs + WORD_LIMBS) == 0 && (kept < TEN_TO_19 || whole))
            return fxp_pack(kept + (digit + (behind || kept % 2) > 5),
                            digit | behind ? tag | FXP_TAG_MARKED : tag);
        behind |= digit;
        digit = fxp_limbs_divide(limbs, WIDE_LIMBS, 10);
    }
}
