// Checks of what the small calculator replies.
#ifndef TESTS_MATHEX_REPLIES_H
#define TESTS_MATHEX_REPLIES_H

#include "calculator.h"
#include "tests/check.h"

#include <stdio.h>
#include <string.h>

#define REPLY(line, reply) CHECK_TEXT(calculate(line), reply)
#define FAULT(line, words, place) \
    (CHECK(strstr(calculate(line), words) != NULL), CHECK_TEXT(fault_place(), place))

// Each case is a text with @ put in at its fault, and words of the error. None may take memory.
static inline void check_refusals(const char *const (*cases)[2], size_t count)
{
    size_t bytes = bytes_in_use();
    for (size_t i = 0; i < count; i++) {
        char line[48];
        int before = (int)strcspn(cases[i][0], "@");
        snprintf(line, sizeof line, "%.*s%s", before, cases[i][0], cases[i][0] + before + 1);
        FAULT(line, cases[i][1], cases[i][0]);
        CHECK_INT(bytes_in_use(), bytes);
    }
}

#endif
