// Puts faults into words, with no help from stdio.
#include <string.h>

#include "internal/evaluation.h"
#include "internal/lexer.h"

enum { MOST_QUOTED_BYTES = 30 }; // so that two names and their sentence fit a message

void mx_append_text(char *line, struct span text, size_t most)
{
    size_t used = strlen(line), length = text.length;
    if (most > LINE_SIZE - 1 - used)
        most = LINE_SIZE - 1 - used;
    if (length > most) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): most < text.length
        for (length = most; length > 0 && (text.text[length] & 0xC0) == 0x80;)
            length--;
    }
    memcpy(line + used, text.text, length);
    line[used + length] = '\0';
}

static void append_number(char *line, unsigned number, unsigned base, size_t least_digits)
{
    char digits[3 * sizeof number];
    size_t count = 0;
    for (; number > 0 || count < least_digits; number /= base)
        digits[sizeof digits - ++count] = "0123456789ABCDEF"[number % base];
    mx_append_text(line, (struct span){digits + sizeof digits - count, count}, count);
}

void mx_append(char *line, const char *pattern, struct span name, unsigned number)
{
    for (const char *mark = pattern;; pattern = mark += 2) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): no pattern ends in a %
        while (*mark && *mark != '%')
            mark++;
        mx_append_text(line, (struct span){pattern, (size_t)(mark - pattern)}, LINE_SIZE);
        if (!*mark)
            return;
        if (mark[1] == 's') {
            mx_append_text(line, name, MOST_QUOTED_BYTES);
            if (name.length > MOST_QUOTED_BYTES)
                mx_append_text(line, (struct span){"...", 3}, LINE_SIZE);
        } else {
            append_number(line, number, mark[1] == 'x' ? 16 : 10, mark[1] == 'x' ? 4 : 1);
        }
    }
}

static unsigned number_for(const struct mathex_evaluation *e, const struct fault *fault)
{
    switch (fault->problem) {
    case PROBLEM_ARGUMENT_COUNT:
    case PROBLEM_NO_MEMORY:
        return fault->least;
    case PROBLEM_CALL_DEPTH:
        return e->call_depth;
    case PROBLEM_STACK_FULL:
        return (unsigned)(e->values_end - e->values);
    case PROBLEM_NESTED_ORIGINALS:
        return MOST_NESTED_ORIGINALS;
    default:
        return e->budget;
    }
}

// Follows "f takes 1".
static void append_counts(char *line, const struct fault *fault)
{
    if (fault->most > fault->least)
        mx_append(line, fault->most == MATHEX_MANY ? " or more" : " to %u", NO_NAME, fault->most);
    mx_append(line,
              fault->most == 1 && fault->least == 1 ? " argument, not %u" : " arguments, not %u",
              NO_NAME, fault->given);
}

// Says what to write instead, for the two faults that come from other calculators' habits.
static void append_advice(char *line, enum problem problem, struct span word, const char *place)
{
    if (problem == PROBLEM_ARGUMENT_COUNT && mx_span_is_like(word, "log"))
        mx_append(line, "; write log10(x), ln(x) or log(x, base)", NO_NAME, 0);
    if (problem == PROBLEM_DOMAIN &&
        (mx_span_is_like(word, "pow") || (place[0] == '*' && place[1] == '*')))
        mx_append(line, "; a negative base needs a whole power, or cbrt", NO_NAME, 0);
}

bool mx_describe(const struct mathex_evaluation *e, const struct fault *fault,
                 struct mathex_diagnostic *diagnostic)
{
#define KIND(name, kind, message) MATHEX_##kind,
#define MESSAGE(name, kind, message) message "\0"
    static const uint8_t kinds[] = {MATHEX_NONE, PROBLEMS(KIND)};
    static const char messages[] = "\0" PROBLEMS(MESSAGE);

    const struct code *code = code_at_fault(e, fault);
    if (!code)
        return false;
    const parcel *first = instructions_of(code);
    size_t offset = mx_place_of(first, end_of_instructions(code), first + fault->position);
    if (code->source_length == 0 && code->kind == CODE_FORMULA && code->next)
        code = code->next; // the definition that is the whole of its text
    const char *source = source_of(code), *message = messages;
    const char *place = source + offset, *end = source + code->source_length;
    // An operator's instruction may also read its right operand, which is then the next name.
    struct span word = fault->problem == PROBLEM_UNKNOWN_VARIABLE ? mx_next_name(place, end)
                                                                  : mx_name_at(place, end);
    diagnostic->kind = kinds[fault->problem];
    diagnostic->source = source;
    diagnostic->length = code->source_length;
    diagnostic->offset = (size_t)(word.text - source);
    diagnostic->message[0] = '\0';
    if (word.length == 0)
        word = (struct span){"this operation", 14};
    for (unsigned i = 0; i < fault->problem; i++)
        message += strlen(message) + 1;
    mx_append(diagnostic->message, message, word, number_for(e, fault));
    if (fault->problem == PROBLEM_ARGUMENT_COUNT)
        append_counts(diagnostic->message, fault);
    append_advice(diagnostic->message, fault->problem, word, place);
    if (fault->problem >= PROBLEM_FAILED)
        memcpy(diagnostic->message, e->values, LINE_SIZE);
    return true;
}

bool mathex_error(const struct mathex_evaluation *evaluation, struct mathex_diagnostic *error)
{
    return mx_describe(evaluation, &evaluation->error, error);
}

bool mathex_warning(const struct mathex_evaluation *evaluation, struct mathex_diagnostic *warning)
{
    return has_warned(evaluation) && mx_describe(evaluation, &evaluation->warning, warning);
}
