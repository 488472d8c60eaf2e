// What the fuzzers of formulas and of assembly share: an arena, and what must hold in it.
#ifndef TESTS_FUZZ_MATHEX_TRIAL_H
#define TESTS_FUZZ_MATHEX_TRIAL_H

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "mathex_pool.h"

static struct mathex *mathex;
static struct mathex_evaluation *evaluation;
static void *arena, *memory;
static size_t bytes_when_empty;
static bool is_pool, is_locked;

static void check_text(void *unused, const char *text, size_t length)
{
    (void)unused;
    for (size_t i = 0; i < length; i++)
        assert((unsigned char)text[i] >= ' ' && text[i] != 0x7F);
}

static void check_printed(void *unused, const char *text, size_t length)
{
    if (length != 1 || *text != '\t')
        check_text(unused, text, length);
}

static fxp print_formatted(const struct mathex_call *call)
{
    const char *error = mathex_write_formatted(call, check_printed, NULL);
    return error ? mathex_fail(call, error) : fxp_from_int64(0);
}

static fxp print(const struct mathex_call *call)
{
    mathex_write_text(call, 0, check_printed, NULL);
    return fxp_is_negative(call->arguments[0]) ? mathex_fail(call, "negative") : call->arguments[0];
}

// Doubles each element of its first argument, if that is a list, and then adds one more.
static fxp stretch(const struct mathex_call *call)
{
    size_t length;
    fxp element;
    if (!mathex_is_list(call, 0))
        return fxp_from_int64(mathex_is_text(call, 0));
    if (!mathex_get_length(call, 0, &length))
        return fxp_nan();
    for (size_t i = 0; i < length; i++)
        if (!mathex_get_element(call, 0, i, &element) ||
            !mathex_set_element(call, 0, i, fxp_add(element, element)))
            return fxp_nan();
    mathex_set_length(call, 0, length + 1);
    return fxp_from_int64((int64_t)length);
}

static void lock(void)
{
    assert(!is_locked);
    is_locked = true;
}

static void unlock(void)
{
    assert(is_locked);
    is_locked = false;
}

static void ask(void *unused, void (*work)(void *context), void *context)
{
    (void)unused;
    assert(!is_locked);
    work(context);
}

static const struct mathex_options options = {MATHEX_DEFINING, 200, &is_pool};

// The first byte of the input picks the size of the arena, so that memory runs out everywhere,
// whether error bounds are on, and whether it is a pool. A pool always has them.
static void begin_trial(uint8_t choice)
{
    static const struct mathex_function own[] = {
        {"print", 1, 1, .call = print},
        {"printf", 1, 9, mathex_gives_way, .call = print_formatted},
        {"stretch", 1, 2, mathex_takes_any, .call = stretch},
        {0}};
    static const struct mathex_function *const tables[] = {
        mathex_bounds, MATHEX_ALL_TABLES, mathex_text, mathex_extras,
        mathex_lists,  mathex_failing,    own,         NULL};
    static const struct mathex_host host = {lock, unlock, ask};
    struct mathex_config config = {tables + (choice % 4 == 1), fxp_pow, 8, 6, 4, 6};
    size_t size = 900 + 48 * (size_t)choice;
    is_pool = choice & 2;
    arena = malloc(size);
    memory = malloc(MATHEX_EVALUATION_SIZE(6));
    mathex = is_pool ? mathex_create_pool(arena, size, &config, &host)
                     : mathex_create(arena, size, &config);
    if (!is_pool)
        evaluation = mathex_open(mathex, memory, MATHEX_EVALUATION_SIZE(6), &options);
    bytes_when_empty = mathex_measure(mathex).bytes;
}

static void end_trial(void)
{
    if (!is_pool)
        mathex_close(evaluation);
    mathex_destroy(mathex);
    mathex_clear_all(mathex);
    struct mathex_usage usage = mathex_measure(mathex);
    assert(usage.bytes == bytes_when_empty && usage.variables == 0 && usage.functions == 0);
    free(arena);
    free(memory);
}

static void check_line(void *unused, const char *line)
{
    assert(*line);
    check_text(unused, line, strlen(line));
}

static void check_diagnostic(const struct mathex_diagnostic *diagnostic)
{
    assert(diagnostic->kind != MATHEX_NONE && diagnostic->offset <= diagnostic->length);
    check_line(NULL, diagnostic->message);
}

static void check_note(void *unused, const struct mathex_diagnostic *note)
{
    (void)unused;
    check_diagnostic(note);
}

static void evaluate(const struct mathex_formula *formula)
{
    struct mathex_diagnostic diagnostic;
    fxp result;
    bool succeeded = mathex_evaluate(evaluation, formula, NULL, &result);
    assert(!succeeded || fxp_fault_of(result) == FXP_OK);
    assert(succeeded != mathex_error(evaluation, &diagnostic));
    if (!succeeded) {
        mathex_suggest(evaluation, &diagnostic);
        check_diagnostic(&diagnostic);
    }
    if (mathex_warning(evaluation, &diagnostic))
        check_diagnostic(&diagnostic);
}

// A pool can add variables only while no evaluation is open on them.
static void run(const char *text, size_t length)
{
    struct mathex_diagnostic diagnostic;
    size_t bytes = mathex_measure(mathex).bytes;
    struct mathex_formula *formula = mathex_compile(mathex, text, length, &diagnostic);
    if (!formula) {
        check_diagnostic(&diagnostic);
        assert(mathex_measure(mathex).bytes == bytes);
        return;
    }
    assert(mathex_depth(text, length) == 0);
    mathex_review(mathex, text, length, check_note, NULL);
    mathex_disassemble(mathex, formula, check_line, NULL);
    if (!is_pool) {
        evaluate(formula);
    } else if ((evaluation = mathex_open_in_pool(mathex, &options, 6, MATHEX_FOR_LINE))) {
        evaluate(formula);
        mathex_close(evaluation);
    }
    mathex_free(mathex, formula);
}

#endif
