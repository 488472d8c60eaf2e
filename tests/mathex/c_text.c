// C's comments, increments and characters, the messages for its types, and heads on their own line.
// Runs on: host host-narrow
#include "support/replies.h"

TEST(a_comment_is_a_blank)
{
    calculator_start(NULL);
    REPLY("/**/1/* } # \" // */+/***/2/*/ 5 */", "= 3");
    REPLY("x = 7 /* goes\non */ - 2", "= 5");
    REPLY("// first\nx; // {\n{ // (\nx * // twice\n2\n// last\n} // end", "= 10");
    REPLY("max(1, // one\n2)", "= 2");
    REPLY("if (x > 9) // large\n{ 1 } else // small\n  { 2 }", "= 2");
    REPLY("# /* is no start here\n4", "= 4");
    REPLY("f(a) = /* b = 1 */ a /* , */ + x, f(1)", "= 6");
    FAULT("x + /* y */ z", "unknown variable 'z'", "x + /* y */ @z");
    FAULT("x * // y\nz", "unknown variable 'z'", "x * // y\n@z");
    CHECK_INT(mathex_trim("a; /* b */ // c", 15), 2);
    CHECK_INT(mathex_trim("get http://host", 15), 15);
    CHECK_INT(mathex_find_comma("',' /* , */, 2", 14), 11);
}

TEST(an_increment_is_a_statement)
{
    calculator_start(NULL);
    REPLY("i = 5; i++; i ++ ; i--, i", "= 6");
    REPLY("i--\ni", "= 5");
    REPLY("{ i++ } i++ // up\ni++ /* up */ # up\ni", "= 8");
    REPLY("t = 0; for (i = 0, j = 6; i < j; i++, j--) { t += j }; t", "= 15");
    REPLY("v = [1, 2]; v[1]++; v[0]--; v[0] + 10*v[1]", "= 30");
    REPLY("n = 0; up() = { global n; n++ }; up(); up(); n", "= 2");
    REPLY("own(n) = { n++; n }; own(7) + n", "= 10");
    REPLY("$(m, $1++, n--, $1); m(4) + n", "= 6");
    REPLY("n--1 + n++ + 1 + n-- -1", "= 4");
    FAULT("g() = { n++ }; g()", "local 'n'", "g() = { @n++ }");
    FAULT("none++", "unknown variable 'none'", "@none++");
}

TEST(a_character_is_its_code)
{
    calculator_start(NULL);
    for (int c = ' '; c <= '~'; c++) {
        char line[16], reply[16];
        snprintf(line, sizeof line, c == '\'' || c == '\\' ? "{'\\%c'}" : "{'%c'}", c);
        snprintf(reply, sizeof reply, "= %d", c);
        REPLY(line, reply);
    }
#define AS_IN_C(literal) REPLY(#literal, (snprintf(reply, 16, "= %d", (uint8_t)(literal)), reply))
    char reply[16];
    AS_IN_C('\a'), AS_IN_C('\b'), AS_IN_C('\t'), AS_IN_C('\n'), AS_IN_C('\v'), AS_IN_C('\f');
    AS_IN_C('\r'), AS_IN_C('\0'), AS_IN_C('\33'), AS_IN_C('\377'), AS_IN_C('\x1b'), AS_IN_C('\xFF');
    AS_IN_C('\"');
}

TEST(a_prefix_may_stand_for_the_point)
{
    calculator_start(NULL);
    REPLY("2M2 + 1k05 + 0k1", "= 2201150");
    REPLY("4u7 == 4.7e-6 && 4\u00B57 == 4.7e-6 && 3n3 == 3.3e-9 && 1p5 == 1.5e-12", "= 1");
    REPLY("1_000m25 + 1G5", "= 1500000001.00025");
    REPLY("1k234567890123456789", "= 1234.567890123456789");
}

TEST(what_c_would_read_otherwise_is_refused)
{
    static const char *const cases[][2] = {
        {"x = 5 @// five", "idiv"},
        {"(7)@//2", "idiv"},
        {"7@///2\n3", "idiv"},
        {"1 @/* open", "has no */"},
        {"1 @/*/", "has no */"},
        {"y = x@++", "whole statement"},
        {"2*x@--;", "whole statement"},
        {"abs(x@++)", "whole statement"},
        {"v[x@++] = 1", "whole statement"},
        {"while (x@--) {}", "whole statement"},
        {"{return x@++}", "whole statement"},
        {"f(x) = x@++", "whole statement"},
        {"@''", "one ASCII character"},
        {"@'ab'", "one ASCII character"},
        {"@'a", "one ASCII character"},
        {"@'\\'", "one ASCII character"},
        {"@'\\q'", "one ASCII character"},
        {"@'\\x'", "one ASCII character"},
        {"@'\\400'", "one ASCII character"},
        {"@'\n'", "one ASCII character"},
        {"@'\u00E9'", "one ASCII character"},
        {"4.5@k7", "before 'k7'"},
        {"4@k7k", "before 'k7k'"},
        {"3@V3", "before 'V3'"},
        {"1@k2345678901234567891", "before 'k2"},
        {"if (x)\n@x = 1", "expected '{'"},
        {"for (;;)\n@x = 1", "expected '{'"},
        {"for (;;)@;", "expected '{'"},
    };
    calculator_start(NULL);
    check_refusals(cases, sizeof cases / sizeof *cases);
    FAULT("f(x) = {\nif (x)\nx = 1\n}", "warning: expected '{'", "f(x) = {\nif (x)\n@x = 1\n}");
    REPLY("if(x) = 2*x\nif(1)\nif(4)", "= 8");
}

TEST(a_type_or_a_word_is_told_what_to_write)
{
    static const char *const cases[][2] = {
        {"@double x = 1", "declarations"},
        {"@unsigned long long x;", "declarations"},
        {"@static const uint8_t t[] = {1, 2};", "declarations"},
        {"@BME280_S32_t var1, var2;", "declarations"},
        {"@Celsius t = 1", "declarations"},
        {"@void f(void) {}", "declarations"},
        {"f(@int a) = a", "declarations"},
        {"1 /* int a\nint b */; @s32 c", "declarations"},
        {"(@double)x", "leave (double) out"},
        {"(@unsigned char)x", "casts; u8(x)"},
        {"2*(@long)(x)", "casts; u8(x)"},
        {"(@u16)~x", "casts; u8(x)"},
        {"*(@volatile uint32_t *)0x40 = 1", "poke32"},
        {"(@char*)x", "peek32"},
        {"@uint8_t *p = 0", "pointers"},
        {"x @and y", "write &&"},
        {"if ((x) @OR (y)) {}", "write ||"},
        {"x && @not y", "write !x"},
        // Here the words are names, and the fault is another.
        {"byte * long +@", "expected a number"},
        {"abs(byte) @2", "such as *"},
        {"and + or + not @]", "unexpected"},
        {"1 +@;\nint x", "expected a number"},
    };
    calculator_start(NULL);
    check_refusals(cases, sizeof cases / sizeof *cases);
    REPLY("long = 2, and = 3, not(x) = !x, (long)*and + not(0)", "= 7");
    FAULT("(float)-1", "no types or casts", "(@float)-1");
    REPLY("fmod(1, 2)", "error: unknown function 'fmod'; write a % b");
    REPLY("int(1.5)", "error: unknown function 'int'; write trunc(x)");
    REPLY("true", "error: unknown variable 'true'; write 1");
    REPLY("bytes = 1, byte", "error: unknown variable 'byte'; did you mean bytes?");
}

TEST(the_new_functions_give_way)
{
    calculator_start(NULL);
    REPLY("f() = isnan(1) + clamp(1) + rand(1) + srand()", "defined f");
    REPLY("isnan(x) = 1, clamp(x) = 20, rand(x) = 300, srand() = 4000, f()", "= 4321");
}

static char notes[400];

// Puts N under a note, and W under a warning.
static void mark_place(void *marks, const struct mathex_diagnostic *note)
{
    ((char *)marks)[note->offset] = note->kind == MATHEX_AMBIGUOUS ? 'N' : 'W';
    snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s|", note->message);
}

static void check_marks(const char *text, const char *expected)
{
    char marks[100] = "";
    size_t length = strlen(text);
    struct mathex_formula *formula = mathex_compile(mathex, text, length, &diagnostic);
    CHECK(formula != NULL);
    mathex_free(mathex, formula);
    *notes = '\0';
    mathex_review(mathex, text, length, mark_place, memset(marks, ' ', length));
    while (length > 0 && marks[length - 1] == ' ')
        marks[--length] = '\0';
    if (!CHECK_TEXT(marks, expected))
        check_print("in %s\n", text);
}

TEST(each_pitfall_gets_a_note_and_its_correct_form_gets_none)
{
    // clang-format off
    static const char *const cases[][2] = {
        {"a & 8 == 8, a | b != 0, a ^ b < c, a == b & c, g(a&1 == 1)",
         "      N           N           N             N        N"},
        {"(a & 8) == 8, a < b | c < b, a & 1 && b == 2, a & g(b == 1), a == 1 ? b & 1 : 0", ""},
        {"a<<8 + b, a << 8 + b, a>>b-1, b + a<<8, a << 2*b + 1",
         "     N           N        N        N             N"},
        {"a << b-1, a + 128 >> 8, (a<<8) + b, a<<8 | b + 1, a<<(b + 1), a << -b, a+b<<1", ""},
        {"!a & 4, !g(a) & b, !v[0] & 1",
         "   N          N          N"},
        {"!a & !b, !(a & 4), !a && b & 1, b & !a, !!a & b", ""},
        {"if (a = 3) {} else if (v[0] = 1) {}; while (a = 0) {}; for (; a = 0;) {}",
         "      N                     N                 N                 N"},
        {"if ((a = 3)) {}; if (a = 1, a) {}; while(a, a = 0); for (a = 0; a; a = 1) {}", ""},
        {"a = ~0U, g(~0UL >> 1), (~0x80U) == a",
         "    N      N            N"},
        {"a & ~1U, a &= ~1U, u32(~0U), ~1U & a, a & (~0U << 2), ~0, ~a", ""},
        {"a == nan, nan != a, a = nan, a == inf",
         "  N           N"},
        {"a ^ 1<<b, a ^ 1 << 3, a ^ 'A', a ^ 1",
         "                                 N"},
        {"h(L) = 2L + 1UL + 2.5f, f(U) = 3U + (1U << 2) + 0.5f",
         "        N                       N"},
        {"a = {1, 2, 3}", "     W"},
        {"{-1 << 2, 3}",  "       W"},
        {"{\n-1\n-2\n}", "   W"},
        {"{a, b}",        " W"},
        {"{1}, {a = 1, 2}, {\n1\n}, {g(1, 2), 3}, {}", ""},
        {"sum(a, b, c, g), sum(a, b, c, a), sum(a, 1, c, b), sum(a, b, c, b*2)", "W"},
        {"{return\na}, {return\n}, {return a\nb}, return\na", "        W"},
        {"a = 1\n  - 2\n  + 3\n-4\nb\n  -5", "        W     W"},
        {"{\n  a = 1\n    -b\n}", "              W"},
        {"{\n  a = 1\n  -b\n}; a = 1;\n  -b; v = [1\n  -2]; a = (1\n  - 2)", ""},
        {" #ifdef X\n1 #define A 1\n# define B\n#defined\n/*\n#define C*/", " N"},
    };
    // clang-format on
    calculator_start(NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_marks(cases[i][0], cases[i][1]);
}

TEST(a_define_is_shown_as_the_line_that_does_its_work)
{
    static const char *const cases[][2] = {
        {"#define\tGAIN  (1<<4) /* x */", "GAIN = (1<<4)|"},
        {"#define SQ(x) x*x // y", "SQ(x) = x*x|"},
        {"#define DEBUG", "DEBUG = 1|"},
        {"#define A 5\x1B[2J", "A = 5|"},
    };
    calculator_start(NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        check_marks(cases[i][0], "N");
        CHECK_TEXT(strstr(notes, "write ") + strlen("write "), cases[i][1]);
    }
}

// For each line: the first character of what is then awaited, or a dot; or ! for a stray sign.
static const char *follow(const char *text)
{
    static char steps[16];
    struct mathex_lines lines = {0};
    size_t count = 0;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        mathex_follow_line(mathex, &lines, text, (size_t)(end - text));
        const char *awaited = mathex_awaited(&lines);
        steps[count++] = *(awaited ? awaited : lines.has_stray_sign ? "!" : ".");
    }
    steps[count] = '\0';
    return steps;
}

TEST(a_text_is_whole_once_each_head_has_its_body)
{
    static const char *const cases[][2] = {
        {"if (a)\n\n// c\n{\n}\n", "{{{}."},
        {"while(a) // don't {\n{ 1 }\n", "{."},
        {"x = 0; for (;;) /* c\n*/\nif (v[1])\nx++;\n", "*{{."},
        {"if (a &&\nb)\n{\n} else\n{\n} else if (c)\n{}\n", "{{}{}{."},
        {"try {\n} catch\n{ }\n", "}{."},
        {"f(x) = if (x)\n{ 1 }\n", "{."},
        {"else\nx = 1;\nelse if (a)\n{\n}\n", "{.{}."},
        {"} else {\n}\n", "}."},
        {"if x > 2\ny\nif (a) && (b)\ny\nif ((a)\n{\n}\n", "{.{.{}."},
        {"while(a, b)\nif(a, b, c)\nif (a) x = 1\nwhile (a);\nif (a) {}\nmax(1,\n", "......"},
        {"if = 1\nif\nfor(x) = 2\ng(x) = for(x)\nelse = 2\nif + 1\n", "......"},
        {"/* {\n[\n*/ v = [ /* ] */\n'['\n]\n", "**]]."},
        {"a = 1\n - 2\n# c\n\t+ 3\n-4\n - 5\n", ".!.!.."},
        {"a = 1;\n - 2\na++\n -1\nf() = {}\n -1\ng(a = 1)\n -1\n", "........"},
    };
    calculator_start(NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK_TEXT(follow(cases[i][0]), cases[i][1]);
    REPLY("else = 1, if(x) = x, for(x) = x", "defined for");
    CHECK_TEXT(follow("if (1)\nfor (1)\nelse\nwhile (1)\n"), "...{");
}

// ---- Columns ----

enum { ROWS = 100 };

// Element i is -i/4 if i is odd, and otherwise i/4.
static const char *column(const char *before, const char *separator, const char *after)
{
    static char text[3000];
    int used = snprintf(text, sizeof text, "%s", before);
    for (int i = 0; i < ROWS; i++)
        used += snprintf(text + used, sizeof text - (size_t)used, "%s%d.%02d%s", i % 2 ? "-" : "",
                         i / 4, i % 4 * 25, separator);
    snprintf(text + used, sizeof text - (size_t)used, "%s", after);
    return text;
}

#define WRONG_ELEMENTS "sum(i, 0, 99, v[len(v)-100+i] != i/4*(i%2 ? -1 : 1))"

TEST(a_column_is_read_as_any_list_is)
{
    calculator_start(NULL);
    REPLY(column("v = [\n", "\n", "]"), "= 100");
    REPLY(WRONG_ELEMENTS, "= 0");
    REPLY(column("v += [", ", // row\n", "]"), "= 200");
    REPLY(WRONG_ELEMENTS " + v[99]", "= -24.75");
    REPLY(column("1; load(w) = { w = [4k7; 'A'; +0x10; ", ";", "] }"), "defined load");
    REPLY("load(v); v[0] + v[1] + v[2] + " WRONG_ELEMENTS, "= 4781");
    REPLY("v = [0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,1/4]; v[34]",
          "= 0.25");
    CHECK(strstr(calculate(column("v = [1,000\n", "\n", "]")), "warning: a comma") != NULL);
    CHECK(strstr(calculate(column("v = [", "\n", "1e9999]")), "error: overflow") != NULL);
    CHECK(strstr(calculate(column("none += [", "\n", "]")), "unknown variable 'none'") != NULL);
    REPLY("len(v)", "= 102");
}

TEST(a_column_fills_an_array_of_c_from_any_evaluation)
{
    static fxp array[ROWS + 1];
    static char memory[MATHEX_EVALUATION_SIZE(CALL_DEPTH)];
    calculator_start(NULL);
    array[ROWS] = fxp_from_int64(7);
    CHECK(mathex_bind_list(mathex, "v", array, 1, ROWS + 1));
    struct mathex_evaluation *shared = mathex_open(mathex, memory, sizeof memory, NULL);
    CHECK_TEXT(calculate_on(shared, column("v = [", "\n", "]")), "= 100");
    CHECK(fxp_compare(array[99], fxp_from_scaled(-2475, 2)) == FXP_EQUAL);
    CHECK(fxp_compare(array[ROWS], fxp_from_int64(7)) == FXP_EQUAL);
    CHECK(strstr(calculate_on(shared, column("v += [", "\n", "]")), "limit is 101") != NULL);
    CHECK(strstr(calculate_on(shared, column("w = [", "\n", "]")), "cannot be made") != NULL);
    mathex_close(shared);
}

TEST(a_column_that_does_not_fit_leaves_the_list_as_it_was)
{
    calculator_start_in(ARENA_SIZE / 3, NULL);
    REPLY("v = [1, 2]", "= 2");
    CHECK(strstr(calculate(column("v = [", "\n", "]")), "out of memory for a list") != NULL);
    REPLY("len(v) + v[1]", "= 4");
}
