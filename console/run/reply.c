// Prints results as the display settings ask, and errors with a caret under their cause.
#include "console/run/reply.h"

#include "console/console.h"
#include "console/run/memory.h"
#include "console/terminal/out.h"
#include "console/terminal/terminal.h"
#include "console/terminal/utf8.h"

#include <string.h>

enum { PROMISED_DIGITS = 16 }; // any more that are shown draw no note

struct display display = {.digits = 16, .places = DISPLAY_NOT_FIXED, .base = 10};

struct numbered numbered;

static size_t significant_digits(const char *text)
{
    text += strspn(text, "-0.");
    return strlen(text) - (strchr(text, '.') != NULL);
}

enum notation { IN_BASE, IN_PLACES, IN_DIGITS };

// *hidden learns whether the text leaves out some of an exact value.
static enum notation format(char text[FXP_BASE_TEXT_SIZE], fxp value, bool *hidden)
{
    bool marked = fxp_is_marked(value);
    *hidden = false;
    if (fxp_format_base(text, FXP_BASE_TEXT_SIZE, value, display.base) > 0)
        return IN_BASE;
    // Padding a rounded number past the digits it kept would show zeros that are not true.
    if (display.places != DISPLAY_NOT_FIXED &&
        fxp_format_places(text, FXP_BASE_TEXT_SIZE, value, display.places, FXP_HALF_UP, hidden) >
            0 &&
        (!marked || significant_digits(text) <= DISPLAY_KEPT_DIGITS))
        return IN_PLACES;
    *hidden = false;
    if (marked)
        fxp_format_digits(text, FXP_BASE_TEXT_SIZE, value, display.digits, NULL);
    else
        fxp_format(text, FXP_BASE_TEXT_SIZE, value);
    return IN_DIGITS;
}

void console_print_value(fxp value)
{
    char text[FXP_BASE_TEXT_SIZE];
    bool hidden;
    format(text, value, &hidden);
    out_string(text);
}

void reply_assess(struct result *result, const struct mathex_evaluation *evaluation)
{
    struct mathex_diagnostic said;
    result->bound = mathex_bound(evaluation);
    // The digits that a note calls certain are so also when the rest are left off.
    int certain = mathex_certain_digits(evaluation, display.digits);
    if (certain > 0 && certain < PROMISED_DIGITS &&
        mathex_certain_digits(evaluation, certain) < certain)
        certain--;
    result->certain_digits = (uint8_t)certain;
    result->is_explained = mathex_note(evaluation, &said) ||
                           (mathex_warning(evaluation, &said) && said.kind == MATHEX_UNCERTAIN);
}

void reply_job_number(unsigned job)
{
    if (job != 0)
        console_print("[%u] ", job);
}

// Of the result's bound with half a unit of that place after the point.
static __attribute__((noinline)) enum fxp_order compare_bound(const struct result *result,
                                                              int places)
{
    return fxp_compare(result->bound, fxp_from_scaled(5, places + 1));
}

void reply_word_doubt(const struct result *result, unsigned job)
{
    if (compare_bound(result, 0) == FXP_LESS)
        return;
    reply_job_number(job);
    out_string("warning: no digit is certain in this base: the units digit is lost\n");
}

// Whether every digit that the notation shows is right, up to the promised ones.
static bool is_certain(const struct result *result, enum notation notation)
{
    if (notation == IN_BASE)
        return compare_bound(result, 0) == FXP_LESS;
    return result->certain_digits >= PROMISED_DIGITS ||
           (notation == IN_DIGITS ? result->certain_digits >= display.digits
                                  : compare_bound(result, display.places) != FXP_GREATER);
}

static enum certainty certainty_of(const struct result *result, char text[FXP_BASE_TEXT_SIZE],
                                   enum notation *notation)
{
    bool hidden;
    *notation = format(text, result->value, &hidden);
    if (!is_certain(result, *notation))
        return SHOWN_DOUBTFULLY;
    return hidden || fxp_is_marked(result->value) ? SHOWN_ROUNDED : SHOWN_EXACTLY;
}

enum certainty reply_certainty(fxp value, fxp bound)
{
    char text[FXP_BASE_TEXT_SIZE];
    enum notation notation;
    struct result result = {value, bound,
                            (uint8_t)mathex_digits_within(value, bound, display.digits), false};
    return certainty_of(&result, text, &notation);
}

static void note_certain_digits(const struct result *result, unsigned job)
{
    int certain = result->certain_digits;
    if (certain == 0 && result->is_explained)
        return;
    reply_job_number(job);
    if (certain == 0)
        out_string("note: no digit is certain\n");
    else
        console_print("note: only %d digit%s certain\n", certain, certain == 1 ? " is" : "s are");
}

void reply_result(const struct result *result, unsigned job)
{
    char text[FXP_BASE_TEXT_SIZE];
    enum notation notation;
    enum certainty certainty = certainty_of(result, text, &notation);
    if (notation == IN_BASE)
        reply_word_doubt(result, job);
    else if (certainty == SHOWN_DOUBTFULLY)
        note_certain_digits(result, job);
    reply_job_number(job);
    console_print("%c %s\n", certainty == SHOWN_EXACTLY ? '=' : '~', text);
}

// Shows as much of the source's line around the fault as fits a row, so that the caret lines up.
static void quote_source(const char *source, size_t length, size_t offset)
{
    const char *fault = source + offset, *start = fault, *end = fault;
    while (start > source && start[-1] != '\n')
        start--;
    while (end < source + length && *end != '\n')
        end++;
    size_t before = (size_t)(fault - start), after = (size_t)(end - fault);
    size_t room = terminal.columns - sizeof "  ......";

    size_t wanted_after = utf8_columns(fault, utf8_fit(fault, after, room / 3));
    size_t shown_before = utf8_fit_end(start, before, room - wanted_after);
    size_t caret = utf8_columns(fault - shown_before, shown_before);
    size_t shown_after = utf8_fit(fault, after, room - caret);

    const char *margin = shown_before < before ? "  ..." : "  ";
    out_string(margin);
    out_text(fault - shown_before, shown_before + shown_after);
    out_string(shown_after < after ? "...\n" : "\n");
    out_repeat(' ', strlen(margin) + caret);
    out_string("^\n");
}

// Counts from 1, and gives 0 for a source from elsewhere. A source may be a copy, so it is sought
// by its bytes.
static unsigned line_of(const struct mathex_diagnostic *diagnostic)
{
    if (numbered.text == NULL || memchr(diagnostic->source, '\n', diagnostic->length) == NULL)
        return 0;
    for (size_t start = 0; start + diagnostic->length <= numbered.length; start++) {
        if (memcmp(numbered.text + start, diagnostic->source, diagnostic->length) != 0)
            continue;
        unsigned line = 1;
        for (size_t i = 0; i < start + diagnostic->offset; i++)
            line += numbered.text[i] == '\n';
        return line;
    }
    return 0;
}

void reply_diagnostic(enum reply_severity severity, const struct mathex_diagnostic *diagnostic)
{
    static const char lack_of_memory[] = "out of memory";
    static const char *const words[] = {
        [REPLY_ERROR] = "error", [REPLY_WARNING] = "warning", [REPLY_NOTE] = "note"};
    if (diagnostic->kind == MATHEX_NONE)
        return;
    unsigned line = line_of(diagnostic);
    console_print("%s: %s", words[severity], diagnostic->message);
    console_print(line > 0 ? " (line %u)\n" : "\n", line);
    if (diagnostic->length > 0)
        quote_source(diagnostic->source, diagnostic->length, diagnostic->offset);
    if (strncmp(diagnostic->message, lack_of_memory, sizeof lack_of_memory - 1) == 0)
        memory_explain();
}

void reply_guard(const char *text, size_t length)
{
    static const char starts[][REPLY_HEAD_BYTES + 1] = {
        "= ",    "~ ",     "[",        ".",        "\\",         "error:",     "warning:",
        "note:", "fatal:", "defined ", "patched ", "unpatched ", "restarting", "saved"};
    // The launcher takes an indented line for the source that a message quotes.
    bool is_like_reply = terminal.script && length > 0 && text[0] == ' ';
    for (size_t i = 0; i < sizeof starts / sizeof starts[0]; i++)
        is_like_reply |=
            length >= strlen(starts[i]) && memcmp(text, starts[i], strlen(starts[i])) == 0;
    if (terminal.batch && is_like_reply)
        out_string("\\");
}

void reply_lines(const char *text, size_t length)
{
    for (const char *newline; (newline = memchr(text, '\n', length)) != NULL; text = newline + 1) {
        out_text(text, (size_t)(newline - text));
        out_string("\n");
        length -= (size_t)(newline + 1 - text);
        if (terminal.script && length > 0 && newline[1] != ' ')
            reply_guard(newline + 1, length);
    }
    out_text(text, length);
}

void reply_fault(const struct trap_record *fault, const char *task_name)
{
    console_print("error: %s in the %s task, at pc 0x%lx, address 0x%lx\n",
                  cause_name(fault->cause), task_name, (unsigned long)fault->pc,
                  (unsigned long)fault->address);
}

void reply_unknown(const char *what, const char *sigil, const struct mathex_nearest *nearest)
{
    console_print("error: unknown %s '%s%s'; ", what, sigil, nearest->word);
    if (nearest->best != NULL)
        console_print("did you mean %s%s?\n", sigil, nearest->best);
    else
        out_string("see :help\n");
}
