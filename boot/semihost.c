// Packs the arguments of each semihosting operation.
#include "boot/semihost.h"

#include <stdint.h>
#include <string.h>

enum {
    SYS_OPEN = 0x01,
    SYS_WRITE0 = 0x04,
    SYS_READ = 0x06,
    SYS_GET_CMDLINE = 0x15,
    SYS_EXIT_EXTENDED = 0x20,
};
enum { OPEN_READ_BINARY = 1, APPLICATION_EXIT = 0x20026 };

// In semihost_call.S. Returns -1 if nobody answers. The host may write to the arguments.
long semihost_call(long operation, uintptr_t arguments);

void semihost_write(const char *text)
{
    semihost_call(SYS_WRITE0, (uintptr_t)text);
}

bool semihost_command_line(char *buffer, size_t size)
{
    uintptr_t arguments[] = {(uintptr_t)buffer, size};
    return semihost_call(SYS_GET_CMDLINE, (uintptr_t)arguments) == 0;
}

void semihost_exit(int status)
{
    uintptr_t arguments[] = {APPLICATION_EXIT, (uintptr_t)status};
    semihost_call(SYS_EXIT_EXTENDED, (uintptr_t)arguments);
}

long semihost_open(const char *path)
{
    uintptr_t arguments[] = {(uintptr_t)path, OPEN_READ_BINARY, strlen(path)};
    return semihost_call(SYS_OPEN, (uintptr_t)arguments);
}

size_t semihost_read(long file, void *buffer, size_t size)
{
    uintptr_t arguments[] = {(uintptr_t)file, (uintptr_t)buffer, size};
    size_t unread = (size_t)semihost_call(SYS_READ, (uintptr_t)arguments);
    return unread <= size ? size - unread : 0;
}
