// Prints gcov's counters as a test program ends: for each file, its name and its bytes in hex.
#include "boot/semihost.h"
#include "tests/check.h"

#include <stddef.h>

// As in GCC's gcov.h, which clang-tidy does not have.
struct gcov_info;
void __gcov_info_to_gcda(const struct gcov_info *info, void (*name)(const char *, void *),
                         void (*bytes)(const void *, unsigned, void *),
                         void *(*allocate)(unsigned, void *), void *argument);

extern const struct gcov_info *const __start_gcov_info[], *const __stop_gcov_info[];
void __real_platform_power_off(int status);

static void print_name(const char *name, void *unused)
{
    (void)unused;
    semihost_write("\ngcda\t");
    semihost_write(name);
    semihost_write("\t");
}

static void print_bytes(const void *bytes, unsigned count, void *unused)
{
    (void)unused;
    for (unsigned i = 0; i < count; i++)
        check_print("%02x", ((const unsigned char *)bytes)[i]);
}

// Plain arc counters need no memory from the allocator.
void __wrap_platform_power_off(int status)
{
    for (const struct gcov_info *const *info = __start_gcov_info; info < __stop_gcov_info; info++)
        __gcov_info_to_gcda(*info, print_name, print_bytes, NULL, NULL);
    __real_platform_power_off(status);
}
