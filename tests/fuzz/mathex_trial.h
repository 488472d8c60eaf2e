// What the fuzzers of formulas and of assembly share: an arena, and what must hold in it.
#ifndef TESTS_FUZZ_MATHEX_TRIAL_H
#define TESTS_FUZZ_MATHEX_TRIAL_H

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "mathex.h"

static struct mathex *mathex;
static struct mathex_evaluation *evaluation;
static void *arena, *memory;
static size_t bytes_when_empty;

static void check_text(void *unused, const char *text, size_t length)
{
    (void)unused;
    for (size_t i = 0; i < length; i++)
        assert((unsigned char)text[i] >= ' ' && text[i] != 0x7F);
}

static fxp print_formatted(const struct mathex_call *call)
{
    const char *error = mathex_write_formatted(call, check_text, NULL);
    return error ? mathex_fail(call, error) : fxp_from_int64(0);
}

static fxp print(const struct mathex_call *call)
{
    mathex_write_text(call, 0, check_text, NULL);
    return fxp_is_negative(call->arguments[0]) ? mathex_fail(call, "negative") : call->arguments[0];
}

// The first byte of the input picks the size of the arena, so that memory runs out everywhere, and
// whether error bounds are on.
static void begin_trial(uint8_t choice)
{
    static const struct mathex_function own[] = {
        {"print", 1, 1, .call = print},
        {"printf", 1, 9, mathex_gives_way, .call = print_formatted},
        {0}};
    static const struct mathex_function *tables[] = {
        NULL, mathex_rounding, mathex_basic, mathex_text, mathex_extras, mathex_lists, own, NULL};
    tables[0] = choice % 2 == 0 ? mathex_bounds : mathex_powers;
    size_t size = 900 + 48 * (size_t)choice;
    arena = malloc(size);
    memory = malloc(MATHEX_EVALUATION_SIZE(6));
    mathex = mathex_create(arena, size, &(struct mathex_config){tables, fxp_pow, 8, 6, 4, 6});
    evaluation = mathex_open(mathex, memory, MATHEX_EVALUATION_SIZE(6),
                             &(struct mathex_options){MATHEX_DEFINING, 200, NULL});
    bytes_when_empty = mathex_measure(mathex).bytes;
}

static void end_trial(void)
{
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
    fxp result;
    assert(mathex_depth(text, length) == 0);
    mathex_review(mathex, text, length, check_note, NULL);
    mathex_disassemble(mathex, formula, check_line, NULL);
    bool succeeded = mathex_evaluate(evaluation, formula, NULL, &result);
    assert(!succeeded || fxp_fault_of(result) == FXP_OK);
    assert(succeeded != mathex_error(evaluation, &diagnostic));
    if (!succeeded) {
        mathex_suggest(evaluation, &diagnostic);
        check_diagnostic(&diagnostic);
    }
    if (mathex_warning(evaluation, &diagnostic))
        check_diagnostic(&diagnostic);
    mathex_free(mathex, formula);
}

#endif
