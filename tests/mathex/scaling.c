// Ten times the input costs about ten times the instructions.
// Runs on: virt-icount
#include "mathex.h"

#include "bench/bench.h"
#include "tests/check.h"

#include <stdio.h>
#include <string.h>

static char text[40000];

// `part` is repeated, with its number for each %u, and then so is `closing`.
struct shape {
    const char *start, *part, *middle, *closing;
};

static size_t write_text(const struct shape *shape, unsigned parts)
{
    size_t used = (size_t)snprintf(text, sizeof text, "%s", shape->start);
    for (unsigned i = 0; i <= 2 * parts; i++) {
        const char *format = i < parts ? shape->part : i == parts ? shape->middle : shape->closing;
        used += (size_t)snprintf(text + used, sizeof text - used, format, 100 + i, 100 + i);
    }
    return used;
}

// Of compiling, evaluating and freeing; a shape that starts with ; is assembly.
static uint32_t cost(const struct shape *shape, unsigned parts)
{
    static char arena[200000], memory[MATHEX_EVALUATION_SIZE(1000)];
    static const struct mathex_function *const tables[] = {MATHEX_ALL_TABLES, mathex_lists, NULL};
    struct mathex *mathex = mathex_create(
        arena, sizeof arena, &(struct mathex_config){tables, fxp_pow, 256, 256, 256, 1000});
    struct mathex_evaluation *evaluation = mathex_open(
        mathex, memory, sizeof memory, &(struct mathex_options){.mode = MATHEX_DEFINING});
    struct mathex_diagnostic diagnostic;
    size_t length = write_text(shape, parts);
    fxp result;
    mathex_set(mathex, "x", fxp_from_int64(1));

    uint32_t before = bench_instructions();
    if (*text == ';') {
        CHECK(mathex_assemble(mathex, "f", text, length, &diagnostic));
    } else {
        struct mathex_formula *formula = mathex_compile(mathex, text, length, &diagnostic);
        CHECK(formula && mathex_evaluate(evaluation, formula, NULL, &result));
        mathex_free(mathex, formula);
    }
    return bench_instructions() - before;
}

TEST(every_shape_of_text_costs_in_proportion)
{
    static const struct shape shapes[] = {
        {"", "x*%u.5+", "x", ""},
        {"", "x+(", "x", ")"},
        {"", "abs(", "x", ")"},
        {"", "x==%u ? 1 : ", "0", ""},
        {"", "x && ", "x", ""},
        {"", "v%u=%u,", "0", ""},
        {"", "v%u=", "0", ""},
        {"", "f%u(a) = a+%u\n", "0", ""},
        {"f() = (", "v%u=%u,", "0), f()", ""},
        {"max(", "x+%u,", "0)", ""},
        {"", "sum(i%u, 1, 1, ", "x", ")"},
        {"", "name", "=1", ""},
        {"f(n) = n && 1+f(n-1), f(0", "+4", ")", ""},
        {"", "x++ /* %u */ // c\n", "x", ""},
        {"", "if (x) // %u\n{ 'A' }\n", "x", ""},
        {"v = [1,2,3,4,5,6,7,8,9, ", "%u.5,\n", "0]", ""},
        {"v = [", "%u.5,\n", "x]", ""},
        {";\n", "a%u: jz #0 :a%u\n", "", ""},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        uint32_t small = cost(&shapes[i], 24), large = cost(&shapes[i], 240);
        if (!CHECK(large < 12 * small))
            check_print("%s: %lu, then %lu\n", shapes[i].part, (unsigned long)small,
                        (unsigned long)large);
    }
}

static void ignore(void *context, const struct mathex_diagnostic *note)
{
    (void)context, (void)note;
}

// Of following the text as one line, compiling it, and reviewing it if that succeeds.
static uint32_t cost_of_reading(const struct shape *shape, unsigned parts)
{
    static char arena[100000];
    struct mathex *mathex =
        mathex_create(arena, sizeof arena, &(struct mathex_config){NULL, NULL, 16, 16, 16, 16});
    struct mathex_diagnostic diagnostic;
    size_t length = write_text(shape, parts);
    uint32_t before = bench_instructions();
    mathex_follow_line(mathex, &(struct mathex_lines){0}, text, length);
    if (mathex_compile(mathex, text, length, &diagnostic))
        mathex_review(mathex, text, length, ignore, NULL);
    return bench_instructions() - before;
}

TEST(so_do_notes_and_faulty_text)
{
    static const struct shape shapes[] = {
        {"f() = 1", "//%u", "", ""},     {"f() = (1)", "//(%u)", "", ""},
        {"f() = ", "/* %u ", "", ""},    {"f() = ", "x++/*%u", "", ""},
        {"", "byte*", "", ""},           {"", "x & 1 == %u;", "", ""},
        {"", "#define A %u\n", "1", ""}, {"{ x = 1", "\n -%u", "}", ""},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        if (!CHECK(cost_of_reading(&shapes[i], 2000) < 12 * cost_of_reading(&shapes[i], 200)))
            check_print("%s\n", shapes[i].part);
}
