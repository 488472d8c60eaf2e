// Factorials and Fibonacci numbers.
//
// Estimates are exact below 2^120, and above it far inside their bound. So few arguments are in
// range that the tests try every one, and none lies near enough to a tie to need a retry.
#include "internal/estimate.h"

// The last arguments whose results are below 1e1000.
enum { FACT_LAST = 449, FIB_LAST = 4786 };

static fxp round_whole(struct estimate *e, intptr_t mark)
{
    if (e->exponent <= 120) {
        fxp_estimate_to_fixed(&e->mantissa, e, 0);
        return fxp_pack_wide(&e->mantissa, mark);
    }
    struct candidate candidate;
    fxp_estimate_round(e, 0, &candidate);
    return candidate_result(&candidate, 0);
}

// n if it is whole and from 0 to `last`, else -1.
static int index_of(const fxp *n, int last)
{
    uint64_t index;
    return !sign_of(n) && fxp_whole_magnitude(n, &index) && index <= (uint64_t)last ? (int)index
                                                                                    : -1;
}

RARE static fxp refuse_index(fxp *n)
{
    if (is_poison(n))
        return fxp_pass(n, 0);
    return sign_of(n) || !fxp_trim_whole(n) ? make_nan(FXP_DOMAIN) : make_inf(0, FXP_OVERFLOW);
}

fxp fxp_fact(fxp n)
{
    int next = index_of(&n, FACT_LAST);
    if (next < 0)
        return refuse_index(&n);
    struct estimate product, factor;
    fxp_estimate_copy(&product, ESTIMATE_ONE);
    while (next > 1) {
        // Gather factors of up to 9 bits while a word has room.
        uint64_t word = 1;
        for (; next > 1 && word >> 55 == 0; next--)
            word *= (unsigned)next;
        fxp_estimate_set(&factor, 0, word, 0);
        fxp_estimate_mul(&product, &factor);
    }
    return round_whole(&product, mark_of(&n));
}

// From F(k-1) and F(k) to F(2k-1) = F(k-1)^2 + F(k)^2 and F(2k) = (2 F(k-1) + F(k)) F(k).
static void double_index(struct estimate *previous, struct estimate *current)
{
    struct estimate even;
    fxp_estimate_copy(&even, previous);
    even.exponent++;
    fxp_estimate_add(&even, current);
    fxp_estimate_mul(&even, current);
    fxp_estimate_mul(previous, previous);
    fxp_estimate_mul(current, current);
    fxp_estimate_add(previous, current);
    fxp_estimate_copy(current, &even);
}

fxp fxp_fib(fxp n)
{
    int index = index_of(&n, FIB_LAST);
    if (index <= 0)
        return index < 0 ? refuse_index(&n) : copy_of(&n);
    struct estimate pair[2], *previous = &pair[0], *current = &pair[1];
    fxp_estimate_set(previous, 0, 0, 0);
    fxp_estimate_copy(current, ESTIMATE_ONE);
    for (int bit = 62 - fxp_leading_zeros((uint64_t)index); bit >= 0; bit--) {
        double_index(previous, current);
        if (index >> bit & 1) {
            struct estimate *next = previous;
            fxp_estimate_add(next, current);
            previous = current;
            current = next;
        }
    }
    return round_whole(current, mark_of(&n));
}
