// A small test framework that runs alike on the host and inside the firmware.
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <stdbool.h>
#include <stdint.h>

struct check_test {
    const char *name;
    void (*run)(void);
};

// Defines a test. The linker gathers them, so no list has to be kept.
#define TEST(name)                                                                              \
    static void test_##name(void);                                                              \
    static const struct check_test entry_##name                                                 \
        __attribute__((used, section("check_tests"), aligned(sizeof(void *)))) = {#name,        \
                                                                                  test_##name}; \
    static void test_##name(void)

// A failed check is reported and the test goes on. Each yields whether it held.
#define CHECK(condition) check_true(condition, #condition, __FILE__, __LINE__)
#define CHECK_INT(actual, expected) \
    check_int((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) check_text(actual, expected, #actual, __FILE__, __LINE__)

bool check_true(bool holds, const char *what, const char *file, int line);
bool check_int(int64_t actual, int64_t expected, const char *what, const char *file, int line);
bool check_text(const char *actual, const char *expected, const char *what, const char *file,
                int line);

// Adds to the log. The firmware's snprintf has no %lld.
void check_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Inside the firmware: the number after the test's name on the command line, or 0.
extern unsigned check_number;

// Between check.c and the platform's main(): runs the test called `only`, or all if that is empty.
int check_run(const char *only);
void check_write(const char *text);

#endif
