// Factorials and Fibonacci numbers.
//
// Estimates are exact below 2^120, and above it far inside their bound. So few arguments are in
// range that the tests try every one, and none lies near enough to a tie to need a retry.
#include "internal/estimate.h"
#include "internal/exact.h"

// The last arguments whose results are below 1e1000.
enum { FACT_LAST = 449, FIB_LAST = 4786 };

static fxp round_whole(struct estimate *e, intptr_t mark)
{
    if (e->exponent <= 120)
        return fxp_from_wide(fxp_estimate_fixed(e, 0), mark);
    struct candidate candidate;
    fxp_estimate_round(e, 0, &candidate);
    return candidate_result(&candidate);
}

// Returns n if it is whole and from 0 to `last`. Otherwise returns -1, with the result in *fault.
static int index_of(fxp n, int last, fxp *fault)
{
    uint64_t index;
    if (is_poison(n))
        *fault = fxp_poisoned(n, n);
    else if (sign_of(n) || !fxp_is_whole(n))
        *fault = make_nan(FXP_DOMAIN);
    else if (!fxp_whole_magnitude(n, &index) || index > (uint64_t)last)
        *fault = make_inf(0, FXP_OVERFLOW);
    else
        return (int)index;
    return -1;
}

fxp fxp_fact(fxp n)
{
    fxp fault;
    int next = index_of(n, FACT_LAST, &fault);
    if (next < 0)
        return fault;
    struct estimate product = fxp_one, factor;
    while (next > 1) {
        // Gather factors of up to 9 bits while a word has room.
        uint64_t word = 1;
        for (; next > 1 && word >> 55 == 0; next--)
            word *= (unsigned)next;
        fxp_estimate_set(&factor, wide_of(word), 0);
        fxp_estimate_mul(&product, &factor);
    }
    return round_whole(&product, mark_of(n));
}

// From F(k-1) and F(k) to F(2k-1) = F(k-1)^2 + F(k)^2 and F(2k) = (2 F(k-1) + F(k)) F(k).
static void double_index(struct estimate *previous, struct estimate *current)
{
    struct estimate even = *previous;
    even.exponent++;
    fxp_estimate_add(&even, current);
    fxp_estimate_mul(&even, current);
    fxp_estimate_mul(previous, previous);
    fxp_estimate_mul(current, current);
    fxp_estimate_add(previous, current);
    *current = even;
}

fxp fxp_fib(fxp n)
{
    fxp fault;
    int index = index_of(n, FIB_LAST, &fault);
    if (index <= 0)
        return index < 0 ? fault : n;
    struct estimate pair[2], *previous = &pair[0], *current = &pair[1];
    fxp_estimate_set(previous, wide_of(0), 0);
    *current = fxp_one;
    for (int bit = 62 - word_leading_zeros((uint64_t)index); bit >= 0; bit--) {
        double_index(previous, current);
        if (index >> bit & 1) {
            struct estimate *next = previous;
            fxp_estimate_add(next, current);
            previous = current;
            current = next;
        }
    }
    return round_whole(current, mark_of(n));
}
