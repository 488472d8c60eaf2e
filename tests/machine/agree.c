// Runs on: virt hifive1
// Slow on: virt hifive1
// Random programs must do just the same with machine code as in the VM: their values, marks,
// bounds, messages and carets, what they leave in variables, and their effects in order.
#include <string.h>

#include "lib/mathex/machine/translator.h"
#include "support/programs.h"
#include "tests/check.h"

// Each program runs so many times, on other arguments. Its code is dropped now and then, since
// large arguments make it wider for good.
enum {
    PROGRAMS = 50,
    RUNS = 40,
    RUNS_FOR_EACH_CODE = 14,
    CALL_DEPTH = 6,
    BIG = sizeof(void *) / 4
};

static _Alignas(16) char memory[BIG * BIG * 8600];
static struct mathex *mathex;
static uint32_t port, digest, ticks_in_machine_code, translations;
static enum { NO_FAULT, DROPPED_CHECK, REPEATED_POKE } planted;
static bool is_told; // what goes into the digest is printed too

static void note(const char *text)
{
    if (is_told)
        check_print("%s | ", text);
    while (*text)
        digest = (digest ^ (uint8_t)*text++) * 16777619;
}

static void note_number(fxp number, fxp bound)
{
    char text[MATHEX_TEXT_SIZE];
    mathex_format_within(text, number, bound);
    note(fxp_is_marked(number) ? "~" : "=");
    note(text);
}

static void note_word(uint32_t word)
{
    if (is_told)
        check_print("%lu | ", (unsigned long)word);
    digest = (digest ^ word) * 16777619;
}

// ---- The C functions ----

static bool take_word(const struct mathex_call *call, unsigned index, int64_t *word)
{
    fxp number = call->arguments[index];
    return !fxp_is_marked(number) && fxp_is_whole(number) && fxp_to_int64(number, word);
}

static fxp out(const struct mathex_call *call)
{
    note_word(port);
    note_number(call->arguments[0], mathex_argument_bound(call, 0));
    return fxp_from_int64(1);
}

static int32_t count_tick(uint32_t n)
{
    if (n > 12)
        return -1;
    note_word(port + n);
    return (int32_t)(digest >> 28);
}

static fxp tick(const struct mathex_call *call)
{
    int64_t n;
    int32_t result = take_word(call, 0, &n) && n == (uint8_t)n ? count_tick((uint32_t)n) : -1;
    return result < 0 ? mathex_fail(call, "no such tick") : fxp_from_int64(result);
}

static int32_t tick_on_words(void *user, unsigned count, uint32_t first, uint32_t last)
{
    (void)user, (void)count, (void)last;
    ticks_in_machine_code++;
    return count_tick(first);
}

static fxp peek_or_poke(const struct mathex_call *call)
{
    int64_t address, word = port;
    if (!take_word(call, 0, &address) || address != (int64_t)(uintptr_t)&port)
        return mathex_fail(call, "bad address");
    if (call->count == 2 && (!take_word(call, 1, &word) || word >> 32 > 0 || word >> 32 < -1))
        return mathex_fail(call, "bad value");
    return fxp_from_int64(port = (uint32_t)word);
}

static const struct mathex_function functions[] = {
    {"out", 1, 1, .call = out},
    {"tick", 1, 1, .call = tick},
    {"peek32", 1, 1, .call = peek_or_poke, .context = (void *)32},
    {"poke32", 2, 2, .call = peek_or_poke, .context = (void *)32},
    {0}};

// ---- The host, in which one task does everything ----

static void nothing(void)
{
}

static void ask(void *user, void (*work)(void *context), void *context)
{
    (void)user;
    work(context);
}

static void fence(void)
{
    translations++;
    __asm__ volatile("fence.i" ::: "memory");
}

static bool call_owner(struct mathex *arena, void *user, bool may_wait)
{
    (void)user, (void)may_wait;
    mathex_compile_hot(arena);
    return true;
}

static const struct mathex_shortcut *find_shortcut(const struct mathex_function *row)
{
    static const struct mathex_shortcut of_tick = {tick, tick_on_words},
                                        of_memory = {peek_or_poke, NULL};
    return row->call == tick ? &of_tick : row->call == peek_or_poke ? &of_memory : NULL;
}

// ---- One program ----

enum setting { AT_THE_PROMPT, IN_A_JOB, EMBEDDED, EMBEDDED_WITHOUT_BOUNDS };

enum { EMBEDDED_ARENA = BIG * 3900, EMBEDDED_EVALUATION = BIG * 1200 };

static void open_arena(enum setting setting)
{
    static const struct mathex_function *const tables[] = {
        mathex_bounds,       MATHEX_ALL_TABLES, mathex_extras, mathex_lists,
        mathex_machine_code, functions,         NULL};
    static const struct mathex_host host = {nothing, nothing, ask};
    static const struct mathex_machine_host machine_host = {fence, .call_owner = call_owner,
                                                            .find_shortcut = find_shortcut};
    struct mathex_config config = {
        tables + (setting == EMBEDDED_WITHOUT_BOUNDS), fxp_pow, 16, 8 + 6 * BIG, 5, CALL_DEPTH};
    if (setting < EMBEDDED) {
        mathex = mathex_create_pool(memory, sizeof memory, &config, &host);
        mathex_host_machine_code(mathex, &machine_host);
    } else {
        size_t used = EMBEDDED_ARENA + EMBEDDED_EVALUATION;
        mathex = mathex_create(memory, EMBEDDED_ARENA, &config);
        CHECK(mathex_give_code_memory(mathex, memory + used, sizeof memory - used, fence));
    }
    mathex_set(mathex, "port", fxp_from_uint64((uintptr_t)&port));
}

static void note_diagnostic(bool has_one, const struct mathex_diagnostic *diagnostic)
{
    if (!has_one)
        return;
    note(diagnostic->message);
    note_word((uint32_t)(diagnostic->length << 16 | diagnostic->offset));
}

static void evaluate(const struct mathex_formula *formula, enum setting setting, bool is_tested,
                     uint32_t steps)
{
    bool is_job = is_tested && setting == IN_A_JOB;
    struct mathex_options options = {is_job ? MATHEX_PRIVATE : MATHEX_DEFINING, steps, &port};
    struct mathex_evaluation *evaluation =
        setting >= EMBEDDED
            ? mathex_open(mathex, memory + EMBEDDED_ARENA, EMBEDDED_EVALUATION, &options)
            : mathex_open_in_pool(mathex, &options, CALL_DEPTH,
                                  is_job ? MATHEX_FOR_JOBS : MATHEX_FOR_LINE);
    struct mathex_diagnostic fault;
    fxp result;
    if (!evaluation)
        return;
    if ((!is_job || mathex_prepare_job(evaluation, formula)) &&
        mathex_evaluate(evaluation, formula, NULL, &result) && is_tested)
        note_number(result, mathex_bound(evaluation));
    note_diagnostic(mathex_error(evaluation, &fault), &fault);
    note_diagnostic(mathex_warning(evaluation, &fault), &fault);
    note_diagnostic(mathex_note(evaluation, &fault), &fault);
    if (planted == NO_FAULT)
        note_word(steps_taken(evaluation));
    if (is_job)
        mathex_hand_over(evaluation);
    mathex_close(evaluation);
}

static struct mathex_formula *compile(const char *text)
{
    struct mathex_diagnostic diagnostic;
    if (is_told)
        check_write("\n"), check_write(text), check_write("\n");
    struct mathex_formula *formula = mathex_compile(mathex, text, strlen(text), &diagnostic);
    if (!formula)
        check_print("%s\n", diagnostic.message), note(diagnostic.message);
    return formula;
}

static bool prepare(const char *text, enum setting setting)
{
    struct mathex_formula *formula = compile(text);
    if (formula)
        evaluate(formula, setting, false, 0);
    mathex_free(mathex, formula);
    return formula != NULL;
}

static void note_variables(void)
{
    fxp number, bound;
    for (const char *name = "u\0w\0x\0y\0z\0i\0"; *name; name += 2)
        if (mathex_get_within(mathex, name, &number, &bound))
            note_number(number, bound);
    for (size_t i = 0; mathex_list_get_within(mathex, "v", i, &number, &bound); i++)
        note_number(number, bound);
    note_word(port);
}

// Fills in a digest for each run, and tells of the one with that number. False if it is no program.
static bool run_program(uint32_t seed, enum mathex_machine_mode mode, uint32_t digests[RUNS],
                        int told)
{
    enum setting setting = seed % 8 < 4 ? AT_THE_PROMPT : seed % 8 < 6 ? IN_A_JOB : seed % 8 - 4;
    programs_seed(seed);
    open_arena(setting);
    is_told = told >= 0 && mode == MATHEX_MACHINE_OFF;
    struct mathex_formula *line =
        prepare(programs_arguments(), setting) && prepare(programs_definitions(), setting)
            ? compile(programs_line())
            : NULL;
    for (int run = 0; line && run < RUNS; run++) {
        if (run % RUNS_FOR_EACH_CODE == 0)
            mathex_set_machine_mode(mathex, mode);
        digest = port = 0;
        is_told = run == told;
        prepare(programs_arguments(), setting);
        evaluate(line, setting, true,
                 programs_below(8) || planted != NO_FAULT ? 2000 : 1 + programs_below(60));
        note_variables();
        digests[run] = digest;
    }
    is_told = false;
    return line != NULL;
}

// The first run in which they differ, or -1.
static int find_difference(uint32_t seed, unsigned *programs)
{
    uint32_t in_vm[RUNS], in_machine_code[RUNS];
    if (!run_program(seed, MATHEX_MACHINE_OFF, in_vm, -1))
        return -1;
    run_program(seed, MATHEX_MACHINE_AT_ONCE, in_machine_code, -1);
    ++*programs;
    for (int run = 0; run < RUNS; run++)
        if (in_vm[run] != in_machine_code[run])
            return run;
    return -1;
}

TEST(random_programs_do_the_same_in_machine_code)
{
    uint32_t digests[RUNS], first_seed = check_number * 2 * PROGRAMS, seed = first_seed;
    unsigned programs = 0, failures = 0;
    translations = ticks_in_machine_code = 0;
    for (; programs < PROGRAMS && failures < 3; seed++) {
        int run = find_difference(seed, &programs);
        if (CHECK_INT(run, -1))
            continue;
        failures++;
        check_print("seed %lu, in the VM and then in machine code:", (unsigned long)seed);
        run_program(seed, MATHEX_MACHINE_OFF, digests, run);
        run_program(seed, MATHEX_MACHINE_AT_ONCE, digests, run);
        check_print("\n");
    }
    check_print("%u programs of %lu seeds, %u runs, %lu translations, %lu ticks in machine code\n",
                programs, (unsigned long)(seed - first_seed), programs * RUNS,
                (unsigned long)translations, (unsigned long)ticks_in_machine_code);
    CHECK(seed - first_seed < 2 * programs);
    CHECK(translations > programs * (RUNS / RUNS_FOR_EACH_CODE));
    CHECK(ticks_in_machine_code > programs || check_number != 0); // a few batches have hardly any
}

// ---- Faults that are planted in the translator, through the linker's --wrap ----

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __real_mx_check(struct translator *t, struct condition condition);
void __real_mx_count_step(struct translator *t);

void __wrap_mx_check(struct translator *t, struct condition condition)
{
    bool is_of_sum = opcode_of(t->pc) >= OP_ADD && opcode_of(t->pc) < OP_SUB;
    if (planted != DROPPED_CHECK || !is_of_sum)
        __real_mx_check(t, condition);
}

// A later check then goes back to before the peek and the poke. Steps are left out of the digest
// meanwhile, so that only the effect can give that away.
void __wrap_mx_count_step(struct translator *t)
{
    const struct mathex_function *row = mx_row_called(t->mathex, t->pc);
    bool had_checkpoint = t->has_checkpoint;
    __real_mx_count_step(t);
    if (planted == REPEATED_POKE && row && row->call == peek_or_poke)
        t->has_checkpoint = had_checkpoint;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static bool is_caught(void)
{
    unsigned programs = 0;
    for (uint32_t seed = 0; programs < 150; seed++)
        if (find_difference(seed, &programs) >= 0)
            return true;
    return false;
}

TEST(a_dropped_check_is_caught)
{
    planted = DROPPED_CHECK;
    CHECK(is_caught());
    planted = NO_FAULT;
}

TEST(a_repeated_poke_is_caught)
{
    planted = REPEATED_POKE;
    CHECK(is_caught());
    planted = NO_FAULT;
}
