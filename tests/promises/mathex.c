// A program for release 1.0 of mathex.h, which uses every name in it. Add, but change nothing.
// Runs on: host host-narrow virt hifive1 cortex-m0
#include "mathex.h"
#include "tests/check.h"

#include <string.h>

enum { VARIABLES = 8, CALL_DEPTH = 6 };
static struct mathex *mathex;
static struct mathex_evaluation *evaluation;
static struct mathex_formula *formula;
static struct mathex_diagnostic diagnostic;
static int cleanups;

static void open_as(enum mathex_mode mode, uint32_t steps)
{
    static char memory[MATHEX_EVALUATION_SIZE(CALL_DEPTH) + MATHEX_COPY_SIZE(VARIABLES)];
    if (evaluation != NULL)
        mathex_close(evaluation);
    size_t size = mode == MATHEX_PRIVATE ? sizeof memory : MATHEX_EVALUATION_SIZE(CALL_DEPTH);
    evaluation = mathex_open(mathex, memory, size, &(struct mathex_options){mode, steps, "user"});
    CHECK(evaluation != NULL);
}

static void begin(void)
{
    static char arena[1024 * sizeof(void *)];
    static const struct mathex_function *const tables[] = {MATHEX_ALL_TABLES, NULL};
    const struct mathex_config config = {tables, fxp_pow, 8, VARIABLES, 4, CALL_DEPTH};
    mathex = mathex_create(arena, sizeof arena, &config);
    evaluation = NULL;
    formula = NULL;
    cleanups = 0;
    open_as(MATHEX_DEFINING, 0);
}

static const char *shown(fxp x)
{
    static char text[FXP_TEXT_SIZE];
    fxp_format(text, sizeof text, x);
    return text;
}

// The result, or "error". Any error or warning is left in `diagnostic`.
static const char *run(const char *text)
{
    mathex_free(mathex, formula);
    formula = mathex_compile(mathex, text, strlen(text), &diagnostic);
    fxp result;
    if (formula == NULL)
        return "error";
    if (!mathex_evaluate(evaluation, formula, NULL, &result))
        return CHECK(mathex_error(evaluation, &diagnostic)) ? "error" : "";
    if (diagnostic.kind == MATHEX_NONE)
        mathex_warning(evaluation, &diagnostic);
    return shown(result);
}

static enum mathex_kind complaint(const char *text)
{
    run(text);
    return diagnostic.kind;
}

static void count_cleanup(void *context)
{
    CHECK_TEXT(context, "context");
    cleanups++;
}

static fxp count_arguments(const struct mathex_call *call)
{
    CHECK_TEXT(call->context, "context");
    CHECK_TEXT(call->user, "user");
    CHECK(!mathex_interrupted(call->evaluation));
    return call->count > 0 ? fxp_from_int64(call->count) : mathex_fail(call, "too few");
}

static fxp twice_the_original(const struct mathex_call *call)
{
    fxp result = {0};
    mathex_call_original(call, call->arguments, call->count, &result);
    return fxp_add(result, result);
}

TEST(formulas_and_their_diagnostics)
{
    begin();
    CHECK_TEXT(run("round(2.675, 2) + abs(-1) + sqrt(9) + sind(30) + u8(257) + 2**3"), "16.18");
    CHECK_INT(complaint("1"), MATHEX_NONE);
    CHECK_INT(complaint("1 + * 2"), MATHEX_SYNTAX);
    CHECK(diagnostic.offset == 4 && diagnostic.length == 7 && diagnostic.source[4] == '*');
    CHECK_INT(complaint("deep(n) = 1 + deep(n), deep(1)"), MATHEX_LIMIT);
    CHECK_INT(complaint("rate = 1, rtae"), MATHEX_UNKNOWN_VARIABLE);
    mathex_suggest(evaluation, &diagnostic);
    CHECK(strstr(diagnostic.message, "rate") != NULL);
    CHECK_INT(complaint("nothing(1)"), MATHEX_UNKNOWN_FUNCTION);
    CHECK_INT(complaint("sqrt(1, 2)"), MATHEX_ARGUMENT);
    CHECK_INT(complaint("9e999 * 10"), MATHEX_OVERFLOW);
    CHECK_INT(complaint("sqrt(x) = x"), MATHEX_REFUSED);
    CHECK_INT(complaint("1 / 0"), MATHEX_DIVISION_BY_ZERO);
    CHECK_INT(complaint("sqrt(-1)"), MATHEX_DOMAIN);
    CHECK_INT(complaint("1,000"), MATHEX_COMMA);
    mathex_interrupt(evaluation);
    CHECK_INT(complaint("while(1, 0)"), MATHEX_INTERRUPTED);
    open_as(MATHEX_SHARED, 100);
    CHECK_INT(complaint("while(1, 0)"), MATHEX_LIMIT);

    fxp result = {0}, arguments[] = {fxp_from_int64(7), fxp_from_int64(2)};
    struct mathex_formula *with = mathex_compile_with(mathex, "a, b", "a / b", 5, &diagnostic);
    CHECK(with != NULL && mathex_evaluate(evaluation, with, arguments, &result));
    CHECK_TEXT(shown(result), "3.5");
}

TEST(only_the_tables_that_are_named)
{
    static char arena[1024];
    const struct mathex_function *const tables[] = {mathex_rounding, mathex_basic, mathex_powers,
                                                    mathex_angles, mathex_words};
    const char *const names[] = {"floor", "abs", "sqrt", "sin", "popcount"};
    for (int i = 0; i < 5; i++) {
        const struct mathex_function *const one[] = {tables[i], NULL};
        mathex = mathex_create(arena, sizeof arena, &(struct mathex_config){.tables = one});
        // Only a name that is not built in can be registered.
        struct mathex_function own = {names[i], .unary = fxp_neg};
        CHECK(!mathex_register(mathex, &own, NULL));
        own.name = names[(i + 1) % 5];
        CHECK(mathex_register(mathex, &own, NULL));
    }
}

TEST(variables)
{
    begin();
    fxp value = {0}, own = fxp_from_int64(100), *handle = mathex_variable(mathex, "h");
    *handle = fxp_from_int64(20);
    CHECK(mathex_set(mathex, "v", fxp_from_int64(3)) && mathex_bind(mathex, "own", &own));
    CHECK_TEXT(run("own += h + v, h = 1"), "1");
    CHECK_TEXT(shown(own), "123");
    CHECK_TEXT(shown(*handle), "1");
    open_as(MATHEX_PRIVATE, 0);
    CHECK_TEXT(run("v += 1"), "4");
    CHECK(mathex_get(mathex, "v", &value));
    CHECK_TEXT(shown(value), "3");

    struct mathex_usage usage = mathex_measure(mathex);
    CHECK(usage.variables == 3 && usage.functions == 0 && usage.bytes < usage.capacity);
    CHECK(mathex_clear(mathex, "v") && !mathex_get(mathex, "v", &value));
    mathex_clear_all(mathex);
    CHECK(fxp_is_zero(*handle) && mathex_get(mathex, "own", &value));
}

// Later releases have functions of these names, and statements that start with those words.
TEST(names_stay_free)
{
    begin();
    struct mathex_function own = {"lcm", .unary = fxp_neg};
    CHECK(mathex_register(mathex, &own, NULL));
    CHECK_TEXT(run("if = 1, else = 2, return = 3, for(x) = 10*x, len(x) = x+1"), "0");
    CHECK_TEXT(run("for(if + else) + len(return) + lcm(4)"), "30");
}

TEST(c_functions)
{
    begin();
    const struct mathex_function count = {"count",         0,        MATHEX_MANY, NULL,
                                          count_arguments, "context"};
    CHECK(mathex_register(mathex, &count, count_cleanup));
    CHECK_TEXT(run("count(5, 5, 5)"), "3");
    CHECK_INT(complaint("count()"), MATHEX_FAILED);
    CHECK_TEXT(diagnostic.message, "too few");
    mathex_close(evaluation);
    mathex_destroy(mathex);
    CHECK_INT(cleanups, 1);
}

static void note_entry(void *kinds, const struct mathex_entry *entry)
{
    enum mathex_entry_kind kind = entry->kind;
    *(unsigned *)kinds |= 1u << kind;
    if (kind == MATHEX_VARIABLE && CHECK_TEXT(entry->name, "v"))
        CHECK_TEXT(shown(entry->value), "5");
    if (kind == MATHEX_DEFINITION)
        CHECK(entry->length == 10 && memcmp(entry->source, "f(x) = x^8", 10) == 0);
}

static void count_line(void *lines, const char *line)
{
    *(int *)lines += line[0] != '\0';
}

TEST(looking_inside)
{
    begin();
    CHECK(mathex_assemble(mathex, "triple", "mul #0 $3 #0", 12, &diagnostic));
    CHECK_TEXT(run("v = triple(2^3) + 2, f(x) = x^8"), "0");
    struct mathex_outline outline = mathex_inspect(formula);
    CHECK(!outline.empty && outline.defines && outline.xor_of_literals);
    CHECK_TEXT(outline.defined, "f");

    unsigned kinds = 0;
    mathex_walk(mathex, note_entry, &kinds);
    CHECK_INT(kinds, 1 << MATHEX_VARIABLE | 1 << MATHEX_PRESET | 1 << MATHEX_DEFINITION |
                         1 << MATHEX_ASSEMBLY | 1 << MATHEX_BUILT_IN);

    mathex_writer *write = count_line;
    int of_formula = 0, of_function = 0;
    mathex_disassemble(mathex, formula, write, &of_formula);
    CHECK(mathex_disassemble_function(mathex, "f", write, &of_function));
    CHECK(of_formula > 0 && of_function > 0);
    CHECK_INT(mathex_find_comma("f(1, 2), 3", 10), 7);
    CHECK_INT(mathex_trim("1+1 # two", 9), 3);
}

static void note_patch(void *newest, const struct mathex_patch_entry *entry)
{
    *(struct mathex_patch_entry *)newest = *entry;
}

static enum mathex_patch_state state_of_newest_patch(void)
{
    struct mathex_patch_entry newest = {0};
    mathex_walk_patches(mathex, note_patch, &newest);
    CHECK(newest.number > 0);
    return newest.state;
}

// Called from inside f(), so that the patch is in transition.
static fxp switch_patch(fxp on)
{
    CHECK(fxp_is_zero(on) ? mathex_unpatch(mathex, "f")
                          : mathex_patch(mathex, "f(x) = orig(x) + 10", 19, &diagnostic));
    CHECK_INT(state_of_newest_patch(), fxp_is_zero(on) ? MATHEX_LEAVING : MATHEX_ENTERING);
    return on;
}

TEST(patches)
{
    begin();
    CHECK(mathex_register(mathex, &(struct mathex_function){"flip", .unary = switch_patch}, NULL));
    CHECK_TEXT(run("f(on) = flip(on) + 1, f(1)"), "2");
    CHECK_INT(state_of_newest_patch(), MATHEX_ACTIVE);
    CHECK_INT(complaint("f(on) = flip(on) + 2"), MATHEX_PATCHED);
    CHECK_TEXT(run("f(0)"), "12");

    const struct mathex_function table[] = {{"sqrt", 1, 1, .call = twice_the_original}, {0}};
    CHECK(mathex_patch_table(mathex, table, count_cleanup, "context", &diagnostic));
    CHECK_TEXT(run("sqrt(9)"), "6");
    CHECK(mathex_unpatch(mathex, "sqrt"));
    mathex_collect(mathex);
    CHECK_INT(cleanups, 1);
}

TEST(help)
{
    struct mathex_nearest nearest = {"sqtr", 4, NULL, 0};
    for (const struct mathex_help *help = mathex_help_table; help->name != NULL; help++) {
        CHECK(help->parameters != NULL && help->summary != NULL && help->example != NULL);
        mathex_offer(&nearest, help->name);
    }
    CHECK_TEXT(nearest.best, "sqrt");
}
