// rand and srand. Each number is a hash of how many have been drawn, so the state is one word, and
// the sequence repeats after 2^32 of them.
#include "extras.h"

// Nine digits leave room for a product with ten more to be exact.
enum { RANDOM_PLACES = 9, RANDOM_VALUES = 1000000000 };

// Output number n of SplitMix64 (Steele, Lea and Flood) from a seed of 0, counting from 0.
static uint64_t split_mix(uint64_t n)
{
    uint64_t z = (n + 1) * 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

fxp mx_call_rand(const struct mathex_call *call)
{
    struct mathex *mathex = call->evaluation->mathex;
    mx_lock(mathex);
    uint32_t count = mathex->random_count++;
    mx_unlock(mathex);
    return fxp_from_scaled((int64_t)(split_mix(count) % RANDOM_VALUES), RANDOM_PLACES);
}

// The seed is hashed too, or else srand(2) would give the numbers of srand(1), one turn later. All
// its digits count, so that srand(uptime()) differs within a second.
fxp mx_call_srand(const struct mathex_call *call)
{
    struct mathex *mathex = call->evaluation->mathex;
    if (!fxp_is_finite(call->arguments[0]))
        return mx_outside_domain();
    fxp seed;
    mx_argument(call, 0, &seed);
    // Only for its note, if the bound leaves a whole seed in doubt. Any number will do as a seed.
    mx_is_surely_whole(call->evaluation, ((const struct call *)call->site)->pc, &seed);
    char text[FXP_TEXT_SIZE]; // equal numbers have one text, however they are stored
    uint64_t hash = 0;
    for (size_t i = fxp_format(text, sizeof text, call->arguments[0]); i-- > 0;)
        hash = split_mix(hash + (unsigned char)text[i]);
    mx_lock(mathex);
    mathex->random_count = (uint32_t)hash;
    mx_unlock(mathex);
    return mx_result(call, &(fxp){0, 0});
}
