// What is known of whoever is at the other end of the serial line.
#include "console/terminal/terminal.h"

#include "console/terminal/out.h"

#include <string.h>

// Shift-F3 looks like the answer "1 row, 2 columns".
enum { FEWEST_ROWS = 2, FEWEST_COLUMNS = 20 };

struct terminal terminal = {.rows = 24, .columns = 80};

// A dumb terminal shows the codes as text, so they are overwritten. The row must be empty.
static void send_codes(const char *codes)
{
    out_string(codes);
    if (!terminal.answers)
        out_wipe_row(strlen(codes));
}

void terminal_greet(void)
{
    // Bracketed paste on; save the cursor; go to the far corner; report it; restore the cursor.
    send_codes("\033[?2004h\0337\033[999;999H\033[6n\0338");
}

void terminal_take_size(unsigned rows, unsigned columns)
{
    if (rows < FEWEST_ROWS || columns < FEWEST_COLUMNS)
        return;
    terminal.answers = true;
    terminal.rows = rows;
    terminal.columns = columns;
}

void terminal_leave(void)
{
    send_codes("\033[?2004l");
}
