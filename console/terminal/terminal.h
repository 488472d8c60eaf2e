// What is known of whoever is at the other end of the serial line.
#ifndef CONSOLE_TERMINAL_H
#define CONSOLE_TERMINAL_H

#include <stdatomic.h>
#include <stdbool.h>

struct terminal {
    bool batch;        // a program: no echo, prompt or escape code
    bool script;       // batch mode for lines that the program did not write; see docs/console.md
    bool answers;      // it has told its size, so it understands escape codes
    bool restoring;    // the lines come from the store, so Ctrl-C and news must wait
    bool is_prompting; // the parts are being served while a person may be typing
    // The console is taking no job's lines just now. Jobs read this, for a guess at how long they
    // may have to wait.
    atomic_bool is_silent;
    unsigned rows, columns;
};

extern struct terminal terminal;

// Asks for bracketed paste and for the size. An answer, if one ever comes, arrives as a key.
void terminal_greet(void);
void terminal_take_size(unsigned rows, unsigned columns);

// Undoes terminal_greet().
void terminal_leave(void);

#endif
