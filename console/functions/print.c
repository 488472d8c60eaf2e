// print and printf. The console task does the printing, so a line is never torn, not even by
// killing its job.
#include "console/functions/print.h"

#include "console/console.h"
#include "console/functions/arguments.h"
#include "console/run/calculation.h"
#include "console/run/reply.h"
#include "console/run/result.h"
#include "console/terminal/lookalike.h"
#include "console/terminal/out.h"
#include "console/terminal/terminal.h"
#include "kernel/own_frame.h"
#include "kernel/time.h"
#include "kernel/tty.h"
#include "mathex_pool.h"

static const fxp zero;

struct printing {
    const struct mathex_call *call;
    bool formatted;
    const char *error;
};

// How a line starts, for lookalike_escape() to tell whether it looks like a reply.
struct head {
    char text[LOOKALIKE_HEAD_BYTES];
    size_t length;
};

static void keep_head(void *context, const char *text, size_t length)
{
    struct head *head = context;
    for (; length > 0 && head->length < sizeof head->text; length--)
        head->text[head->length++] = *text++;
}

// A tab comes as a piece of its own.
static void show_text(void *context, const char *text, size_t length)
{
    (void)context;
    if (length == 1 && *text == '\t')
        out_string("\t");
    else
        out_text(text, length);
}

static void show_values(const struct mathex_call *call)
{
    for (unsigned i = 0; i < call->count; i++) {
        out_string(i > 0 ? " " : "");
        if (!mathex_write_text(call, i, show_text, NULL))
            console_print_value(call->arguments[i]);
    }
}

// lookalike_escape() looks for nothing with a number in it, so the head ends at the first number.
static void find_head_of_values(const struct mathex_call *call, struct head *head)
{
    for (unsigned i = 0; i < call->count && mathex_write_text(call, i, keep_head, head); i++)
        keep_head(head, " ", i + 1 < call->count);
}

OWN_FRAME bool print_is_certain(const struct mathex_call *call)
{
    for (unsigned i = 0; i < call->count; i++)
        if (result_certainty(call->arguments[i], mathex_argument_bound(call, i)) ==
            SHOWN_DOUBTFULLY)
            return false;
    return true;
}

static void note_doubtful_digits(const struct printing *printing)
{
    const struct mathex_call *call = printing->call;
    struct calculation *calculation = call->user;
    if (calculation->has_noted_digits ||
        (printing->formatted ? mathex_format_is_certain(call) : print_is_certain(call)))
        return;
    calculation->has_noted_digits = true;
    reply_job_number(calculation->job);
    out_string("note: not every printed digit is certain; see :help certainty\n");
}

// The line is made twice: first to learn how it starts, and whether it can be made at all.
static void print_line(void *context)
{
    struct printing *printing = context;
    struct head head = {.length = 0};
    if (printing->formatted)
        printing->error = mathex_write_formatted(printing->call, keep_head, &head);
    else
        find_head_of_values(printing->call, &head);
    if (printing->error != NULL)
        return;
    note_doubtful_digits(printing);
    lookalike_escape_printed(head.text, head.length);
    if (printing->formatted)
        mathex_write_formatted(printing->call, show_text, NULL);
    else
        show_values(printing->call);
    out_string("\n");
}

// A job that keeps time, which is one that may yet call every(), gives a line up sooner than miss
// a period. That happens only if the serial line is what it waits for, and not a busy console.
// Once it has lost a line it waits no more, until that has been reported.
static void await_line(const struct mathex_call *call)
{
    enum { RECHECK_MS = 2 };
    struct calculation *calculation = call->user;
    coro_time deadline = calculation->job == 0          ? CORO_FOREVER
                         : calculation->lost_lines != 0 ? CORO_NO_WAIT
                         : calculation->prints_by != 0  ? calculation->prints_by
                                                        : time_after(1, TIME_SECONDS);
    while (!calculation_await(calculation, deadline)) {
        deadline = time_after(RECHECK_MS, TIME_MS);
        if (!terminal.is_silent && tty_has_room())
            continue;
        if (!mathex_may_yet_call(call, call->context))
            deadline = CORO_FOREVER;
        else if (calculation->lost_lines == 0 && time_now() < calculation->prints_by)
            deadline = calculation->prints_by;
        else if (calculation_withdraw(calculation))
            calculation->lost_lines++;
    }
}

// False after an error.
static bool print(const struct mathex_call *call, bool formatted)
{
    struct printing printing = {call, formatted, NULL};
    struct console_request request = {print_line, &printing, true};
    if (!argument_has_calculation(call, "print"))
        return false;
    struct calculation *calculation = call->user;
    calculation->ends_in_print = mathex_call_is_last(call);
    calculation_publish_notices(calculation);
    calculation_offer(calculation, &request);
    await_line(call);
    if (printing.error != NULL)
        mathex_fail(call, printing.error);
    return printing.error == NULL;
}

fxp print_values(const struct mathex_call *call)
{
    if (!print(call, false))
        return zero;
    unsigned last = call->count - 1;
    if (call->count == 0 || mathex_is_text(call, last))
        return mathex_within(call, zero, zero);
    return mathex_within(call, call->arguments[last], mathex_argument_bound(call, last));
}

fxp print_formatted(const struct mathex_call *call)
{
    return print(call, true) ? mathex_within(call, zero, zero) : zero;
}
