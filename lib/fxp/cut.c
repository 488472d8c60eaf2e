// The seven rounding modes, and the rule that lets rounding clear a mark.
#include "internal/cut.h"

// A marked number is trusted to within this many units of its 19th digit.
enum { DOUBT = 1000 };

enum tail fxp_tail(uint64_t rest, uint64_t unit, enum tail behind)
{
    if (rest < unit - rest)
        return rest == 0 && behind == TAIL_NONE ? TAIL_NONE : TAIL_BELOW_HALF;
    return rest == unit - rest && behind == TAIL_NONE ? TAIL_HALF : TAIL_ABOVE_HALF;
}

bool fxp_rounds_up(const fxp *kept, enum tail tail, enum fxp_rounding mode)
{
    return rounds_up(kept->coefficient % 2, kept->tag, tail, mode);
}

enum tail fxp_cut(fxp *x, int digits, enum tail behind)
{
    x->tag += make_tag(digits, 0);
    if (digits > FXP_DIGITS) {
        // Nothing is kept, and even 2^64 is below half a unit.
        x->coefficient = !is_zero(x);
        digits = FXP_DIGITS;
    }
    struct division d = fxp_split(x->coefficient, digits);
    x->coefficient = d.quotient;
    return fxp_tail(d.rest, fxp_powers_of_ten[digits], behind);
}

OUT_OF_LINE void fxp_round_to_exponent(fxp *x, int exponent, enum fxp_rounding mode)
{
    if (exponent_of(x) >= exponent)
        return;
    enum tail tail = fxp_cut(x, exponent - exponent_of(x), TAIL_NONE);
    x->coefficient += fxp_rounds_up(x, tail, mode);
}

void fxp_doubt(const fxp *x, fxp ends[2])
{
    fxp full = copy_of(x);
    fxp_fill(&full);
    uint64_t doubt = full.coefficient < TEN_TO_19 ? DOUBT : 10 * DOUBT;
    ends[0].tag = ends[1].tag = full.tag;
    ends[0].coefficient = full.coefficient - doubt;
    ends[1].coefficient = full.coefficient + doubt;
    if (ends[1].coefficient < doubt) {
        // Past 2^64 the outer end has room for only 19 digits, and errs toward keeping the mark.
        ends[1].coefficient = fxp_split(full.coefficient - 1, 1).quotient + 1 + DOUBT;
        ends[1].tag += FXP_TAG_UNIT;
    }
}

OUT_OF_LINE static bool is_settled(const fxp *x, int exponent, enum fxp_rounding mode)
{
    fxp ends[2];
    fxp_doubt(x, ends);
    fxp_round_to_exponent(&ends[0], exponent, mode);
    fxp_round_to_exponent(&ends[1], exponent, mode);
    return ends[0].coefficient == ends[1].coefficient;
}

void fxp_round_and_settle(fxp *x, int exponent, enum fxp_rounding mode)
{
    if (mark_of(x) && !is_zero(x) && is_settled(x, exponent, mode))
        x->tag -= FXP_TAG_MARKED;
    fxp_round_to_exponent(x, exponent, mode);
}
