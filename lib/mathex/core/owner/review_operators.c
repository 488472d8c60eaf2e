// The notes on operators that do not do, or do not bind, as they seem to.
#include "review.h"

enum {
    HAS_COMPARISON = HAS_ORDER | HAS_EQUALITY,
    HAS_BITS = HAS_BITS_OF_NUMBER | HAS_BITS_OF_COMPARISON,
};

static bool is_fraction(const struct lexer *literal)
{
    return literal->token == TOKEN_NUMBER && mx_has_fraction(&literal->number);
}

static void review_xor(struct review *r)
{
    const struct lexer *left = &r->before;
    struct lexer right = r->after;
    if (is_sign(right.token))
        mx_lexer_next(&right);
    unsigned left_base = base_of(left), right_base = base_of(&right);
    if (left_base == 2 || left_base == 16 || right_base == 2 || right_base == 16)
        return;
    // Outside a definition the evaluation is about to give this warning itself.
    if (r->in_definition && (is_fraction(left) || is_fraction(&right))) {
        report(r, MATHEX_FRACTION, r->now.start, XOR_OF_FRACTION, NO_NAME);
        return;
    }
    if (right_base == 10) // but x ^ 1<<n flips a bit
        mx_lexer_next(&right);
    if ((right_base == 10 && right.token != TOKEN_SHIFT_LEFT) ||
        mx_span_is(token_text(left), "2") || mx_span_is(token_text(left), "10"))
        add_note(r, "^ is xor; ** is power");
}

static bool is_nan_literal(const struct lexer *lexer)
{
    return lexer->token == TOKEN_NUMBER && *lexer->start == 'n';
}

static void review_comparison(struct review *r, unsigned own)
{
    if (r->levels[0] & own)
        add_note(r, "%s compares the 0 or 1 before it; join two comparisons with &&");
    else if ((r->levels[0] & (HAS_BITS_OF_NUMBER | HAS_COMPARISON)) == HAS_BITS_OF_NUMBER)
        add_note(r, "%s binds tighter than &, | and ^; write (a & b) %s c");
    else if (own == HAS_EQUALITY && (is_nan_literal(&r->before) || is_nan_literal(&r->after)))
        add_note(r, "nothing equals nan, not even nan; write isnan(x)");
}

// ~0U is 32 ones in C, and here it has ones without end. Most uses cut those off again.
static void review_complement(struct review *r)
{
    bool is_unsigned = false;
    for (const char *next = r->after.start; base_of(&r->after) && next < r->after.next; next++)
        is_unsigned |= *next == 'U';
    if (!is_unsigned)
        return;
    struct lexer third;
    mx_lexer_peek(&third, &r->after);
    bool is_narrowed =
        (r->levels[0] & IS_NARROWED) || is_mask_sign(&r->before) || third.token == TOKEN_BIT_AND;
    if (!is_narrowed || third.token == TOKEN_SHIFT_RIGHT)
        report(r, MATHEX_AMBIGUOUS, r->now.start,
               "~%s is negative, since numbers have no width; write u32(~%s)",
               token_text(&r->after));
}

// Blanks show what was meant. So 1 << n-1 draws no note, and nor does a + b >> 8.
static void review_binary(struct review *r, unsigned priority, bool is_spaced)
{
    unsigned level = r->levels[0];
    if (priority == PRIORITY_ORDER || priority == PRIORITY_EQUALITY)
        review_comparison(r, priority == PRIORITY_ORDER ? HAS_ORDER : HAS_EQUALITY);
    else if (priority == PRIORITY_SUM &&
             (level & (is_spaced ? HAS_SHIFT | HAS_SPACED_SHIFT : HAS_SHIFT)))
        add_note(r, "%s binds tighter than a shift; write (a << n) %s b");
    else if (priority == PRIORITY_SHIFT && !is_spaced && (level & HAS_SPACED_SUM))
        add_note(r, "+ and - bind tighter than %s; write a + (b %s n)");
    else if (priority == PRIORITY_BIT_AND && (level & HAS_NOT) && r->after.token != TOKEN_NOT)
        add_note(r, "! is applied before this &; write !(a & b)");
    else if (priority == PRIORITY_BIT_XOR)
        review_xor(r);
}

// Returns the flags of a level, once an operator of that priority has come.
static unsigned level_after(unsigned level, unsigned priority, bool is_spaced)
{
    unsigned bits = level & HAS_COMPARISON ? HAS_BITS_OF_COMPARISON : HAS_BITS_OF_NUMBER;
    level &= ~(unsigned)HAS_NOT;
    if (priority > PRIORITY_SUM)
        return level;
    level &= ~(unsigned)(HAS_SPACED_SUM | HAS_SHIFT | HAS_SPACED_SHIFT);
    if (priority == PRIORITY_SUM)
        return level | (is_spaced ? HAS_SPACED_SUM : 0);
    if (priority == PRIORITY_SHIFT)
        return level | (is_spaced ? HAS_SPACED_SHIFT : HAS_SHIFT);
    if (priority == PRIORITY_ORDER)
        return level | HAS_ORDER;
    level &= ~(unsigned)HAS_COMPARISON;
    if (priority == PRIORITY_EQUALITY)
        return level | HAS_EQUALITY;
    return (level & ~(unsigned)HAS_BITS) | (priority >= PRIORITY_BIT_OR ? bits : 0);
}

// a == b & c. With a comparison on each side, as in a < b | c < d, it does what it seems to.
static void review_end_of_operand(struct review *r)
{
    if ((r->levels[0] & (HAS_BITS_OF_COMPARISON | HAS_COMPARISON)) == HAS_BITS_OF_COMPARISON)
        report(r, MATHEX_AMBIGUOUS, r->before.start,
               "a comparison binds tighter than &, | and ^; write a == (b & c)", NO_NAME);
}

void mx_review_operators(struct review *r)
{
    enum token token = r->now.token;
    bool starts_anew = starts_new_line(r), is_spaced = r->after.start > r->now.next;
    if (starts_anew || (ends_operand(r->before.token) && token < TOKEN_NUMBER)) {
        bool is_binary = !starts_anew && token < TOKEN_ASSIGN;
        unsigned priority = is_binary ? mx_priorities[token] : PRIORITY_BRACKET;
        if (priority <= PRIORITY_BIT_AND)
            review_end_of_operand(r);
        review_binary(r, priority, is_spaced);
        r->levels[0] = (uint16_t)level_after(r->levels[0], priority, is_spaced);
    }
    if (token == TOKEN_NOT && r->before.token != TOKEN_NOT && r->after.token != TOKEN_NOT)
        r->levels[0] |= HAS_NOT;
    else if (token == TOKEN_COMPLEMENT)
        review_complement(r);
    else if (token == TOKEN_REMAINDER && r->before.token == TOKEN_NUMBER &&
             r->before.next == r->now.start && is_sign(r->after.token))
        add_note(r, NOT_PERCENT);
}
