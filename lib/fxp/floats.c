// Conversion from and to the bit patterns of IEEE 754's binary32 and binary64.
//
// Every result is decided with exact integers, by scale(). That needs no table, and takes longer
// the further a number is from 1.
#include "internal/cut.h"
#include "internal/limbs.h"

// From the top, a pattern holds a sign, an exponent field and a fraction.
struct format {
    uint64_t sign, inf; // as patterns; that of inf is also the mask of the exponent field
    int fraction_bits;
    int least_twos; // the smallest float above 0 is 2^least_twos
};

static const struct format binary32 = {0x80000000, 0x7f800000, 23, -149};
static const struct format binary64 = {0x8000000000000000, 0x7ff0000000000000, 52, -1074};

// With an exponent of ten at or past these, any coefficient gives a float of 0, or overflows.
enum { LEAST_TENS = -343, MOST_TENS = 309 };

// The longest number in scale() is a result of 64 bits times 5^343, which has 797.
enum { SCALE_LIMBS = 1024 / LIMB_BITS };

// Takes as many fives off *count as keep their product within `most`, and returns that product.
static limb take_fives(int *count, limb most)
{
    limb product = 1;
    for (; *count > 0 && product <= most / 5; --*count)
        product *= 5;
    return product;
}

// *result = n * 2^twos * 10^tens, rounded down, which must be from 1 to below 2^128. Returns
// whether anything was lost.
static bool scale(wide *result, uint64_t n, int twos, int tens)
{
    // A ten is a five and a two. Of the twos, whole limbs are only a matter of where n is put, or
    // of where the result is read.
    int bits = (twos + tens) & (LIMB_BITS - 1), places = (twos + tens - bits) / LIMB_BITS;
    int first = places > 0 ? places : 0, point = first - places, length = first + WIDE_LIMBS;
    limb limbs[SCALE_LIMBS] = {0}, lost = 0;
    FXP_CHECK(length <= SCALE_LIMBS && point + WIDE_LIMBS <= SCALE_LIMBS);
    fxp_limbs_from_wide(limbs + first, 0, n);
    fxp_limbs_scale(limbs + first, WIDE_LIMBS, (limb)1 << bits, 0);

    for (int fives = tens; fives > 0;) {
        FXP_CHECK(length < SCALE_LIMBS);
        limbs[length] = fxp_limbs_scale(limbs, length, take_fives(&fives, ~(limb)0), 0);
        length += limbs[length] != 0;
    }
    for (int fives = -tens; fives > 0;) {
        length = fxp_limbs_length(limbs, length);
        lost |= fxp_limbs_divide(limbs, length, take_fives(&fives, (limb)1 << LIMB_BITS / 2));
    }
    fxp_limbs_to_wide(limbs + point, result);
    return lost != 0 || fxp_limbs_length(limbs, point) != 0;
}

static int bit_length(uint64_t n)
{
    return 64 - fxp_leading_zeros(n);
}

// ---- From a float ----

// A finite float other than 0: significand * 2^twos.
struct binary {
    uint64_t significand;
    int twos;
    int magnitude; // it is from 10^magnitude to below 2 * 10^(magnitude + 1)
    intptr_t sign;
    bool starts_binade; // the float below it is only half as far away as the one above
};

// Returns false for 0, inf and nan, and then gives the number itself.
static bool unpack(uint64_t bits, const struct format *format, struct binary *b, fxp *number)
{
    b->sign = bits & format->sign ? FXP_TAG_NEGATIVE : 0;
    bits &= ~format->sign;
    if (bits == 0 || bits >= format->inf) {
        *number = bits == 0             ? fxp_whole(0)
                  : bits == format->inf ? make_inf(b->sign, FXP_OK)
                                        : make_nan(FXP_DOMAIN);
        return false;
    }
    // A field of 1 has the same scale as the subnormals, and stands for the leading bit itself.
    int field = (int)(bits >> format->fraction_bits), doublings = field > 0 ? field - 1 : 0;
    b->significand = bits - ((uint64_t)doublings << format->fraction_bits);
    b->twos = format->least_twos + doublings;
    b->starts_binade = doublings > 0 && (b->significand & (b->significand - 1)) == 0;
    // The factor is 2^18 log10(2).
    b->magnitude = (b->twos + bit_length(b->significand) - 1) * 78913 >> 18;
    return true;
}

// Two digits more than a number holds, made odd if any are lost, round as the whole value would.
static fxp value_of(uint64_t bits, const struct format *format)
{
    struct binary b;
    fxp x;
    if (!unpack(bits, format, &b, &x))
        return x;
    int tens = FXP_DIGITS + 1 - b.magnitude;
    wide digits;
    bool lost = scale(&digits, b.significand, b.twos, tens);
    digits.low |= lost;
    x = fxp_pack_wide(&digits, make_tag(-tens, b.sign));
    if (!mark_of(&x))
        fxp_trim(&x); // so that what follows can take the short paths
    return x;
}

// The point halfway to a neighbour is `quarters` of the float's last bit away. Returns the greatest
// count of 10^-tens that is below that point, or that is on it if `on` allows.
static uint64_t last_before(const struct binary *b, int quarters, int tens, bool on)
{
    wide point;
    bool lost = scale(&point, 4 * b->significand + (uint64_t)quarters, b->twos - 2, tens);
    return point.low - (!lost && !on);
}

// Counted in units of the float's 18th digit, the decimals that read back as it are those above
// `below` and up to `most`. There are more than ten, so at least one digit can go.
static fxp shortest_of(uint64_t bits, const struct format *format)
{
    struct binary b;
    fxp x;
    if (!unpack(bits, format, &b, &x))
        return x;
    int tens = 17 - b.magnitude, spare_digits = 0;
    bool wins_ties = b.significand % 2 == 0;
    uint64_t below = last_before(&b, b.starts_binade ? -1 : -2, tens, !wins_ties);
    uint64_t most = last_before(&b, 2, tens, wins_ties);
    for (int digits = 16; digits > 0; digits /= 2) {
        uint64_t short_below = fxp_split(below, digits).quotient;
        uint64_t short_most = fxp_split(most, digits).quotient;
        if (short_below < short_most) {
            below = short_below;
            most = short_most;
            spare_digits += digits;
        }
    }
    FXP_CHECK(spare_digits > 0);

    // The nearest decimal of that length is one of them, unless it lies on a binade's short side.
    wide digits;
    bool lost = scale(&digits, b.significand, b.twos, tens);
    x = (fxp){digits.low, make_tag(-tens, b.sign)};
    enum tail tail = fxp_cut(&x, spare_digits, lost ? TAIL_BELOW_HALF : TAIL_NONE);
    x.coefficient += x.coefficient == below || fxp_rounds_up(&x, tail, FXP_HALF_EVEN);
    FXP_CHECK(x.coefficient > below && x.coefficient <= most);
    return x;
}

// The header's macros of these names are for callers.
#undef fxp_from_binary32
#undef fxp_from_binary64
#undef fxp_from_binary32_shortest
#undef fxp_from_binary64_shortest

fxp fxp_from_binary32(uint32_t bits)
{
    return value_of(bits, &binary32);
}

fxp fxp_from_binary64(uint64_t bits)
{
    return value_of(bits, &binary64);
}

fxp fxp_from_binary32_shortest(uint32_t bits)
{
    return shortest_of(bits, &binary32);
}

fxp fxp_from_binary64_shortest(uint64_t bits)
{
    return shortest_of(bits, &binary64);
}

// ---- To a float ----

// The pattern nearest to the magnitude of a finite x other than 0. On overflow it is inf's or more.
static uint64_t nearest_pattern(const fxp *x, const struct format *format)
{
    int tens = exponent_of(x);
    tens = tens < LEAST_TENS ? LEAST_TENS : tens > MOST_TENS ? MOST_TENS : tens;
    // This leaves 61 or 62 bits, made odd if any are lost. The factor is 2^16 log2(10).
    int twos = 61 - bit_length(x->coefficient) - (tens * 217706 >> 16);
    wide scaled;
    bool lost = scale(&scaled, x->coefficient, twos, tens);
    uint64_t n = scaled.low | lost;

    int cut = bit_length(n) - (format->fraction_bits + 1);
    int doublings = cut - twos - format->least_twos;
    if (doublings < 0) { // a subnormal keeps fewer bits
        cut -= doublings;
        doublings = 0;
    }
    if (cut >= 64)
        return 0;
    uint64_t kept = n >> cut, rest = n << (64 - cut);
    kept += (rest | kept % 2) > UINT64_C(1) << 63;
    // The leading bit adds its 1 to the exponent field, and so does a carry from the rounding.
    return ((uint64_t)doublings << format->fraction_bits) + kept;
}

static bool to_pattern(const fxp *x, const struct format *format, uint64_t *bits)
{
    uint64_t pattern = is_zero(x) ? 0 : is_special(x) ? format->inf : nearest_pattern(x, format);
    bool fits = is_special(x) ? fault_of(x) == FXP_OK : pattern < format->inf;
    if (!fits)
        pattern = format->inf;
    if (is_nan(x))
        pattern |= format->inf >> 1; // sets the top bit of the fraction, which makes it quiet
    *bits = sign_of(x) ? pattern | format->sign : pattern;
    return fits;
}

bool fxp_to_binary32(fxp x, uint32_t *bits)
{
    uint64_t pattern;
    bool fits = to_pattern(&x, &binary32, &pattern);
    *bits = (uint32_t)pattern;
    return fits;
}

bool fxp_to_binary64(fxp x, uint64_t *bits)
{
    return to_pattern(&x, &binary64, bits);
}
