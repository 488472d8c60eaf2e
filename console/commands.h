// The console's commands. Help and completion read the same table.
#ifndef CONSOLE_COMMANDS_H
#define CONSOLE_COMMANDS_H

#include <stdbool.h>

// Gets the rest of the line, without blanks at its ends or a comment, and may change it.
// Returns false to have its usage printed as an error.
typedef bool command_handler(char *arguments);

struct command {
    const char *name;
    command_handler *run;
    const char *arguments; // "" if it takes none; in [brackets] if they are optional
    const char *summary;
    const char *example; // its arguments alone
};

// Ends in a null name.
extern const struct command commands[];

const struct command *commands_find(const char *name);

// Runs a line that began with a colon, given without it.
void commands_run(char *text);

command_handler command_asm, command_base, command_batch, command_bits, command_clear,
    command_digits, command_dis, command_fix, command_help, command_jobs, command_kill,
    command_limits, command_list, command_load, command_move, command_native, command_patch,
    command_patches, command_pause, command_plot, command_quit, command_resume, command_time,
    command_top, command_unpatch, command_wait;

#endif
