// Reads the serial line, and watches it for Ctrl-C while a line is being carried out.
#include "console/terminal/input.h"

#include "console/terminal/terminal.h"
#include "kernel/time.h"
#include "kernel/tty.h"

// Far longer than a byte takes on the wire, and far shorter than between two keystrokes.
enum { BURST_GAP_MS = 15 };
enum { PATIENCE_MS = 20 };

static int unread = TTY_EMPTY, peeked = TTY_EMPTY;
static bool interrupted;
// When type-ahead will have kept the console busy for long enough; 0 if there is none.
static coro_time impatient_from;

int input_read(void)
{
    int *held = unread != TTY_EMPTY ? &unread : &peeked;
    int input = *held != TTY_EMPTY ? *held : tty_read();
    *held = TTY_EMPTY;
    if (input == TTY_EMPTY)
        impatient_from = 0;
    else if (impatient_from == 0)
        impatient_from = time_after(PATIENCE_MS, TIME_MS);
    return input;
}

void input_unread(int input)
{
    unread = input;
}

int input_peek_soon(void)
{
    coro_time deadline = time_after(BURST_GAP_MS, TIME_MS);
    while ((peeked = input_read()) == TTY_EMPTY && time_now() < deadline)
        coro_pause_until(deadline);
    return peeked;
}

bool input_interrupted(void)
{
    if (!interrupted && !terminal.restoring && (peeked == TTY_CTRL_C || tty_take_ctrl_c())) {
        interrupted = true;
        unread = peeked = TTY_EMPTY;
    }
    return interrupted;
}

bool input_interrupted_lately(void)
{
    return interrupted || (time_now() >= impatient_from && input_interrupted());
}

bool input_end_line(void)
{
    bool was_interrupted = interrupted;
    interrupted = false;
    return was_interrupted;
}
