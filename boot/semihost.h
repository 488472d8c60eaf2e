// Asks the emulator or debugger for a service. With neither there, each call fails harmlessly.
// Any hart may call these, from a task or from a trap handler.
#ifndef BOOT_SEMIHOST_H
#define BOOT_SEMIHOST_H

#include <stdbool.h>
#include <stddef.h>

// QEMU prints the text on its standard error.
void semihost_write(const char *text);

// Fetches the command line, with its final NUL. Fails if that does not fit.
bool semihost_command_line(char *buffer, size_t size);

// Ends the emulator with that exit status.
void semihost_exit(int status);

// Opens one of the host's files for reading. Returns a handle, or -1.
long semihost_open(const char *path);

// Returns how many bytes were read, which is 0 at the end of the file and on failure.
size_t semihost_read(long file, void *buffer, size_t size);

#endif
