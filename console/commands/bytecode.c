// Bytecode as text: :dis, and the lines between :asm and :end.
#include "console/commands/bytecode.h"

#include "capacities.h"
#include "console/commands.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"
#include "console/words.h"

#include <string.h>

// A block that cannot be defined is still read to its end, or its lines would run as formulas.
static enum { CLOSED, OPEN, TOO_LONG, SPOILED } state;
// The function's name and a NUL, then the lines.
static char block[CAPACITY_ASSEMBLY + 1];
static size_t used;

static void append(const char *text, char ending)
{
    size_t length = strlen(text);
    if (state == OPEN && length >= CAPACITY_ASSEMBLY - used)
        state = TOO_LONG;
    if (CAPACITY_ASSEMBLY == 0 || state != OPEN)
        return;
    memcpy(block + used, text, length + 1);
    used += length;
    block[used++] = ending;
}

bool command_asm(char *arguments)
{
    state = OPEN;
    used = 0;
    append(arguments, '\0');
    return true;
}

static void define(void)
{
    size_t start = strlen(block) + 1;
    struct mathex_diagnostic diagnostic;
    bool defined = mathex_assemble(calculator, block, block + start, used - start, &diagnostic);
    reply_diagnostic(&diagnostic);
    if (defined)
        reply_done("defined", block);
}

static void finish(void)
{
    if (CAPACITY_ASSEMBLY == 0)
        out_string("error: this board has no room for the assembler\n");
    else if (state == TOO_LONG)
        out_format("error: assembly too long: the limit is %d bytes\n", CAPACITY_ASSEMBLY);
    else if (state == SPOILED)
        out_string("error: nothing was defined, since a line of the assembly was refused\n");
    else
        define();
    state = CLOSED;
}

void assembly_add(char *line)
{
    char *start = words_skip_blanks(line);
    if (strncmp(start, ":end", 4) == 0 && strchr("#;", *words_skip_blanks(start + 4)) != NULL)
        finish();
    else
        append(line, '\n');
}

bool assembly_is_open(void)
{
    return state != CLOSED;
}

void assembly_spoil(void)
{
    if (state == OPEN)
        state = SPOILED;
}

void assembly_abandon(void)
{
    state = CLOSED;
}

static void print_listing(void *context, const char *line)
{
    (void)context;
    if (input_interrupted_lately())
        return;
    out_name(line);
    out_string("\n");
}

static void find_built_in(void *name, const struct mathex_entry *entry)
{
    const char **wanted = name;
    if (*wanted != NULL && entry->kind == MATHEX_BUILT_IN && strcmp(entry->name, *wanted) == 0)
        *wanted = NULL;
}

bool command_dis(char *arguments)
{
    if (mathex_disassemble_function(calculator, arguments, print_listing, NULL))
        return true;
    const char *unless_built_in = arguments;
    mathex_walk(calculator, find_built_in, &unless_built_in);
    if (unless_built_in == NULL) {
        reply_error_about("'", arguments, "' is built-in, and has no bytecode");
        return true;
    }
    struct mathex_formula *formula = calculator_compile(NULL, arguments);
    if (formula != NULL)
        mathex_disassemble(calculator, formula, print_listing, NULL);
    mathex_free(calculator, formula);
    return true;
}
