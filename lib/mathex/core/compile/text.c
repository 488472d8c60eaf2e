// Compiles text in quotes, and checks printf's format against its arguments.
#include "text.h"

#include <string.h>

#include "compiler.h"

// Whether all that is left of a text is \n, \r\n or \n\r.
static bool is_line_end(const char *next, const char *last)
{
    struct span rest = {next, (size_t)(last - next)};
    return *next == '\\' &&
           (mx_span_is(rest, "\\n") || mx_span_is(rest, "\\r\\n") || mx_span_is(rest, "\\n\\r"));
}

struct span mx_text_at(const char *quote, const char *end, bool is_data)
{
    const char *last = *quote == '"' ? mx_closing_quote(quote, end) : NULL;
    if (!last)
        return (struct span){NULL, 0};
    const char *start = quote + 1, *next = start;
    while (next < last && (is_data || !is_line_end(next, last)))
        next += *next == '\\' ? 2 : 1;
    return (struct span){start, (size_t)(next - start)};
}

// It saturates, being only compared with a limit after that.
static const char *read_count(const char *next, const char *end, int *count)
{
    for (*count = 0; next < end && *next >= '0' && *next <= '9'; next++)
        if (*count <= MOST_WIDTH)
            *count = *count * 10 + (*next - '0');
    return next;
}

// Only h and hh matter, since no number here is too long for a conversion.
static const char *read_length(const char *next, const char *end, struct conversion *conversion)
{
    if (next == end || !strchr("hlLjzt", *next))
        return next;
    bool is_doubled = next + 1 < end && next[1] == *next && (*next == 'h' || *next == 'l');
    if (*next == 'h')
        conversion->bits = is_doubled ? 8 : 16;
    return next + 1 + is_doubled;
}

const char *mx_conversion_read(const char *percent, const char *end, struct conversion *conversion)
{
    const char *next = percent + 1;
    *conversion = (struct conversion){.precision = -1};
    for (; next < end && strchr("-+ #0", *next); next++) {
        conversion->left |= *next == '-';
        conversion->plus |= *next == '+';
        conversion->space |= *next == ' ';
        conversion->alternate |= *next == '#';
        conversion->zeros |= *next == '0';
    }
    next = read_count(next, end, &conversion->width);
    if (next < end && *next == '.')
        next = read_count(next + 1, end, &conversion->precision);
    next = read_length(next, end, conversion);
    const char *kinds = next == percent + 1 ? "diuxXbfegcs%"
                        : conversion->bits  ? "diuxXb"
                                            : "diuxXbfegcs";
    if (next < end && strchr(kinds, *next))
        conversion->kind = *next++;
    if (conversion->kind == 'i')
        conversion->kind = 'd';
    return next;
}

// A message may have a % of its own, so it is no pattern here.
static void refuse_at(struct compiler *c, enum mathex_kind kind, const char *place,
                      const char *message)
{
    if (c->failed)
        return;
    mx_refuse_with(c, kind, (size_t)(place - c->text), "", NO_NAME, 0);
    if (MATHEX_MESSAGES)
        mx_append_text(c->diagnostic->message, mx_span_of(message), LINE_SIZE);
}

static void check_characters(struct compiler *c, struct span text, bool is_data)
{
    for (const char *next = text.text, *end = next + text.length; next < end;) {
        struct character character = {(unsigned char)*next, 1, CHARACTER_LETTER, 0};
        if (character.code >= 0x80)
            character = mx_character_at(next, end);
        if (character.role == CHARACTER_MALFORMED)
            refuse_at(c, MATHEX_SYNTAX, next, "invalid UTF-8");
        if (character.code < ' ' || (character.code >= 0x7F && character.code <= 0x9F))
            refuse_at(c, MATHEX_SYNTAX, next, "text cannot hold a control character");
        if (*next == '\\' && (!next[1] || !strchr(is_data ? "\\\"rnt" : "\\\"t", next[1])))
            refuse_at(
                c, MATHEX_SYNTAX, next,
                is_data
                    ? "the escapes here are \\\" \\\\ \\r \\n and \\t"
                    : "text is one line: its escapes are \\\" \\\\ \\t, and a final \\n or \\r\\n");
        next += *next == '\\' ? 2 : character.length;
    }
}

struct format {
    unsigned arguments, texts; // that its conversions take
    const char *wanted;        // the conversion for one of them, and its kind
    char kind;
};

// `index` is the argument whose conversion is wanted; the format is argument 0.
static struct format survey_format(struct compiler *c, const struct pending *call, unsigned index)
{
    struct span text =
        mx_text_at(c->text + call->place + call->call.format_offset, c->lexer.end, false);
    struct format format = {0, 0, NULL, '\0'};
    const char *next = text.text, *end = next + text.length;
    for (const char *percent; (percent = memchr(next, '%', (size_t)(end - next)));) {
        struct conversion conversion;
        next = mx_conversion_read(percent, end, &conversion);
        if (conversion.kind == '\0')
            refuse_at(c, MATHEX_SYNTAX, percent,
                      "a format has %d %i %u %x %X %b %f %e %g %c %s, and %% for %");
        if (conversion.width > MOST_WIDTH ||
            conversion.precision > (shows_fraction(&conversion) ? MOST_PLACES : MOST_WIDTH))
            refuse_at(c, MATHEX_LIMIT, percent, "too wide: the limit is 255 columns, or 30 places");
        format.texts += conversion.kind == 's';
        if (conversion.kind != '%' && ++format.arguments == index)
            format.wanted = percent, format.kind = conversion.kind;
    }
    return format;
}

static bool is_spelt(const struct function *callee, const char *word)
{
    return mx_span_is_like(mx_span_of(name_of(callee->name)), word);
}

// The user's own print has no way to read a text. That is only a warning, because whether a text
// compiles must not depend on the order in which a script makes its definitions.
static void take_text(struct compiler *c, struct pending *call, const char *quote)
{
    bool is_call = !c->failed && call && call->kind == PENDING_CALL && !call->call.is_original;
    const struct function *callee = is_call ? function_at(c->mathex, call->call.function) : NULL;
    bool is_printf = callee && is_spelt(callee, "printf");
    bool is_data = callee && !is_printf && !is_spelt(callee, "print") && !is_spelt(callee, "fail");
    if (!callee || (is_data && !takes_any(LOAD_RELAXED(callee->built_in)))) {
        refuse_at(c, MATHEX_SYNTAX, quote, TEXT_MISPLACED);
        return;
    }
    const struct code *version = LOAD_RELAXED(callee->versions);
    if (version && kind_of(version) != CODE_NATIVE)
        mx_warn(c, MATHEX_SHADOWED, (size_t)(quote - c->text),
                "this function has been redefined or patched, and gets nan for a text", NO_NAME);
    unsigned place = (unsigned)(quote - c->text), distance = place - call->place;
    if (distance > MOST_TEXT_DISTANCE)
        mx_refuse_with(c, MATHEX_LIMIT, place, "the call is too long: the limit is %u bytes",
                       NO_NAME, MOST_TEXT_DISTANCE);
    check_characters(c, mx_text_at(quote, c->lexer.end, is_data), is_data);
    if (call->call.texts++ == 0)
        call->call.format_offset = (uint16_t)(is_printf && call->count == 0 ? distance : 0);
    if (is_printf && call->call.format_offset == 0)
        refuse_at(c, MATHEX_ARGUMENT, quote, FORMAT_MISSING);
    if (is_printf && !c->failed) {
        struct format format = survey_format(c, call, call->count);
        if (format.wanted && format.kind != 's')
            refuse_at(c, MATHEX_ARGUMENT, format.wanted,
                      "this needs a number as its argument, not text");
    }
    mx_set_constant(c, text_argument(distance, is_data), place);
}

// Each text has met a %s already, so it is enough to count them.
static void check_arguments(struct compiler *c, const struct pending *call, unsigned count)
{
    if (call->call.format_offset == 0 || c->failed)
        return;
    struct format format = survey_format(c, call, 0);
    if (format.arguments != count - 1) {
        mx_refuse_with(c, MATHEX_ARGUMENT, call->place, "the format takes %u argument%s, ",
                       (struct span){"s", format.arguments != 1}, format.arguments);
        mx_append(c->diagnostic->message, PROSE("not %u"), NO_NAME, count - 1);
    } else if (format.texts != call->call.texts - 1u) {
        refuse_at(c, MATHEX_ARGUMENT, c->text + call->place,
                  "%s needs text as its argument; for a number, write %d, %f or %e");
    }
}

static const struct text_hooks text_hooks = {take_text, check_arguments};

const struct mathex_function mathex_text[] = {FEATURE_ROW(text, &text_hooks)};
