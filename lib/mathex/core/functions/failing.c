// fail(), which raises an error in the formula's own words.
#include "../run/evaluation.h"

fxp mathex_add_to_failure(const struct mathex_call *call, const char *pattern, const char *word,
                          unsigned number)
{
    mx_append(message_of(call->evaluation), pattern, mx_span_of(word), number);
    return fxp_nan();
}

// A tab comes as a piece of its own, and a message has no control character.
static void add_to_message(void *message, const char *text, size_t length)
{
    bool is_tab = length == 1 && *text == '\t';
    mx_append_text(message, (struct span){is_tab ? " " : text, length}, LINE_SIZE);
}

fxp mathex_fail_with_arguments(const struct mathex_call *call,
                               void (*format)(char text[FXP_BASE_TEXT_SIZE], const fxp *number))
{
    char message[LINE_SIZE] = "", text[FXP_BASE_TEXT_SIZE];
    for (unsigned i = 0; i < call->count; i++) {
        add_to_message(message, " ", i > 0);
        if (mathex_write_text(call, i, add_to_message, message))
            continue;
        format(text, &call->arguments[i]);
        mx_append_text(message, mx_span_of(text), LINE_SIZE);
    }
    return mathex_fail(call, call->count > 0 ? message : "fail() was called outside a catch");
}

static void format_plainly(char text[FXP_BASE_TEXT_SIZE], const fxp *number)
{
    fxp_format(text, FXP_BASE_TEXT_SIZE, *number);
}

static fxp call_fail(const struct mathex_call *call)
{
    return mathex_fail_with_arguments(call, format_plainly);
}

const struct mathex_function mathex_failing[] = {
    {OWN_STRING("fail"), 0, MATHEX_MANY, mathex_gives_way, call_fail, NULL},
    {0},
};
