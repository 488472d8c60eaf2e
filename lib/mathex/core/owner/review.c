// Points out text that is valid, but is likely to have been meant another way.
//
// It looks at the tokens alone, apart from the compiler. So compiling pays nothing for it, and a
// program that shows no notes does not link it. This file walks the text, and reviews numbers and
// comments; review_operators.c and review_statements.c do the rest.
#include "review.h"

#include <string.h>

// The SI prefixes, and then C's suffixes.
static const char endings_like_names[] = "pnmkMGfFlLU";
enum { PREFIXES_LIKE_NAMES = 6 };

// 0644 is another number in C, but 007 is not, and 089 is none.
static void review_leading_zero(struct review *r)
{
    struct span digits = {r->now.start, 0};
    while (digits.text < r->now.next && *digits.text == '0')
        digits.text++;
    const char *end = digits.text;
    while (end < r->now.next && *end >= '0' && *end <= '7')
        end++;
    digits.length = (size_t)(end - digits.text);
    if (digits.text > r->now.start && digits.length > 1 &&
        (end == r->now.next || strchr("uUlL", *end)))
        report(r, MATHEX_AMBIGUOUS, r->now.start, "a leading 0 is ignored; for octal, write 0o%s",
               digits);
}

// Returns 0 for any other character.
static unsigned bit_of_ending(char letter)
{
    const char *found = strchr(endings_like_names, letter);
    return found ? 1u << (found - endings_like_names) : 0;
}

// 2n or 0.5f, where that letter is also a variable. Nobody multiplies in 1UL, or in 1U << n.
static void review_ending(struct review *r)
{
    char name[] = {r->now.next[-1], '\0'};
    unsigned bit = bit_of_ending(*name);
    bool is_suffix = bit >> PREFIXES_LIKE_NAMES;
    fxp value;
    if (!bit || (is_suffix && (r->now.next[-2] > '9' || r->after.token == TOKEN_SHIFT_LEFT)) ||
        !((r->names_seen & bit) || mathex_get(r->mathex, name, &value)))
        return;
    report(r, MATHEX_AMBIGUOUS, r->now.next - 1,
           is_suffix ? "%s is C's suffix here; to multiply by the variable, write *%s"
                     : "%s is an SI prefix here; to multiply by the variable, write *%s",
           (struct span){name, 1});
}

// ---- The preprocessor's lines, which are comments here ----

// What follows a macro's name, up to any comment or any byte that a message cannot hold.
static struct span printable_part(const char *text, const char *end)
{
    while (text < end && is_blank(*text))
        text++;
    const char *next = text;
    while (next < end && is_printable(*next) &&
           !(*next == '/' && next + 1 < end && (next[1] == '*' || next[1] == '/')))
        next++;
    while (next > text && next[-1] == ' ')
        next--;
    return (struct span){text, (size_t)(next - text)};
}

static void review_define(struct review *r, const char *hash, const char *rest, const char *end)
{
    while (rest < end && is_blank(*rest))
        rest++;
    struct span head = mx_name_at(rest, end);
    if (head.length == 0)
        return;
    struct span value = printable_part(rest + head.length, end);
    bool has_parameters =
        value.text == rest + head.length && value.length > 0 && *value.text == '(';
    const char *close = has_parameters ? memchr(value.text, ')', value.length) : NULL;
    if (close) {
        head.length = (size_t)(close + 1 - rest);
        value = printable_part(close + 1, end);
    }
    mx_append(r->note.message, "#define is a comment here; write %s = ", head, 0);
    report(r, MATHEX_AMBIGUOUS, hash, "%s", value.length > 0 ? value : mx_span_of("1"));
}

static void review_directive(struct review *r, const char *hash, const char *end)
{
    struct span word = mx_name_at(hash + 1, end);
    if (mx_span_is(word, "define"))
        review_define(r, hash, word.text + word.length, end);
    else if (mx_span_is(word, "if") || mx_span_is(word, "ifdef") || mx_span_is(word, "ifndef"))
        report(r, MATHEX_AMBIGUOUS, hash, "#%s is a comment here, so the lines under it always run",
               word);
}

// Goes through the blanks and comments before the current token, and learns its line's indent.
static void review_gap(struct review *r)
{
    bool starts_line = r->now.previous_end == r->note.source; // only blanks have come in this one
    for (const char *next = r->now.previous_end, *past; next < r->now.start; next = past) {
        past = mx_past_comment(next, r->now.end);
        if (starts_line && *next == '#')
            review_directive(r, next, past);
        past += past == next;
        starts_line = is_newline(*next) || (starts_line && is_blank(*next));
        if (starts_line)
            r->indent = is_newline(*next) ? 0 : r->indent + 1;
    }
}

// ---- The walk ----

static unsigned flags_of_bracket(const struct review *r)
{
    if (r->now.token == TOKEN_OPEN_BRACE)
        return HOLDS_STATEMENTS | IS_BRACE | HAS_ONLY_NUMBERS;
    if (r->now.token == TOKEN_OPEN_SQUARE)
        return 0;
    if (is_word(&r->before, "if") || is_word(&r->before, "while"))
        return IS_CONDITION;
    if (is_word(&r->before, "for"))
        return IS_START_OF_FOR;
    bool is_call = r->before.token == TOKEN_NAME && !is_word(&r->before, "return");
    return is_call || is_mask_sign(&r->before) ? IS_NARROWED : r->levels[0] & IS_NARROWED;
}

static void follow_brackets(struct review *r)
{
    enum { REST = (REVIEWED_LEVELS - 1) * sizeof *r->levels };
    if (is_opening(r->now.token)) {
        unsigned flags = flags_of_bracket(r);
        memmove(r->levels + 1, r->levels, REST);
        r->levels[0] = (uint16_t)flags;
    } else if (is_closing(r->now.token)) {
        memmove(r->levels, r->levels + 1, REST);
        r->levels[REVIEWED_LEVELS - 1] = 0;
    }
}

static void review_token(struct review *r)
{
    enum token token = r->now.token;
    review_gap(r);
    mx_review_operators(r);
    mx_review_statements(r);
    follow_brackets(r);
    if (base_of(&r->now) == 10) {
        review_leading_zero(r);
        review_ending(r);
    } else if (token == TOKEN_NAME && r->now.name.length == 1 && r->after.token != TOKEN_OPEN) {
        r->names_seen |= bit_of_ending(*r->now.start);
    }
    r->in_definition |=
        token == TOKEN_DOLLAR || (token == TOKEN_ASSIGN && r->before.token == TOKEN_CLOSE);
}

void mathex_review(const struct mathex *mathex, const char *text, size_t length,
                   void (*visit)(void *context, const struct mathex_diagnostic *note),
                   void *context)
{
    struct review r = {mathex,
                       visit,
                       context,
                       .note = {.source = text, .length = length},
                       .levels = {HOLDS_STATEMENTS},
                       .assignment_indent = SIZE_MAX};
    mx_lexer_start(&r.after, text, length);
    do {
        r.before = r.now;
        r.now = r.after;
        mx_lexer_next(&r.after);
        review_token(&r);
    } while (r.now.token != TOKEN_END);
}
