// Runs a program's tests and reports each failed check.
#include "tests/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// A check inside a long loop must not flood the log.
enum { MOST_REPORTS = 20 };

extern const struct check_test __start_check_tests[], __stop_check_tests[];

// Tests check from several tasks and harts.
static _Atomic unsigned failed_checks;

void check_print(const char *format, ...)
{
    char text[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    check_write(text);
}

static bool report(const char *what, const char *file, int line)
{
    if (++failed_checks > MOST_REPORTS)
        return false;
    check_print("%s:%d: failed: %s", file, line, what);
    check_write("\n");
    return true;
}

static void print_int(const char *label, int64_t value)
{
    if (value == (long)value)
        check_print("  %s %ld\n", label, (long)value);
    else
        check_print("  %s 0x%08x%08x\n", label, (unsigned)((uint64_t)value >> 32), (unsigned)value);
}

bool check_true(bool holds, const char *what, const char *file, int line)
{
    if (!holds)
        report(what, file, line);
    return holds;
}

bool check_int(int64_t actual, int64_t expected, const char *what, const char *file, int line)
{
    if (actual != expected && report(what, file, line)) {
        print_int("is      ", actual);
        print_int("expected", expected);
    }
    return actual == expected;
}

bool check_text(const char *actual, const char *expected, const char *what, const char *file,
                int line)
{
    bool same = actual != NULL && strcmp(actual, expected) == 0;
    if (!same && report(what, file, line)) {
        check_write("  is       ");
        check_write(actual != NULL ? actual : "NULL");
        check_write("\n  expected ");
        check_write(expected);
        check_write("\n");
    }
    return same;
}

int check_run(const char *only)
{
    int passed = 0, failed = 0;
    for (const struct check_test *test = __start_check_tests; test < __stop_check_tests; test++) {
        if (only[0] != '\0' && strcmp(only, test->name) != 0)
            continue;
        check_print("test %s\n", test->name);
        failed_checks = 0;
        test->run();
        if (failed_checks == 0)
            passed++;
        else
            failed++;
    }
    check_print("tests run: %d, failed: %d\n", passed + failed, failed);
    return failed > 0 || passed == 0;
}
