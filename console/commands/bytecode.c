// Bytecode as text: :dis, and the lines between :asm and :end.
#include "console/commands/limits.h"
#include "console/parts.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/input.h"
#include "console/words.h"

#include <string.h>

// Without room every test of this is constant, and the linker drops what lies behind them.
enum { HAS_ROOM = CAPACITY_ASSEMBLY > 0 };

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
    if (state != OPEN)
        return;
    memcpy(block + used, text, length + 1);
    used += length;
    block[used++] = ending;
}

static bool command_asm(char *arguments)
{
    if (!HAS_ROOM) {
        console_error("this board has no room for the assembler\n");
        return true;
    }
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
    reply_diagnostic(defined ? REPLY_WARNING : REPLY_ERROR, &diagnostic);
    if (defined)
        console_print("defined %s\n", block);
}

static void finish(void)
{
    if (state == TOO_LONG)
        console_error("assembly too long: the limit is %d bytes\n", CAPACITY_ASSEMBLY);
    else if (state == SPOILED)
        console_error("nothing was defined, since a line of the assembly was refused\n");
    else
        define();
    state = CLOSED;
}

static void take_line(char *line)
{
    char *start = words_skip_blanks(line);
    if (strncmp(start, ":end", 4) == 0 && strchr("#;", *words_skip_blanks(start + 4)) != NULL)
        finish();
    else
        append(line, '\n');
}

static bool command_end(char *arguments)
{
    (void)arguments;
    console_error(":end has no :asm before it\n");
    return true;
}

static const char *awaited(void)
{
    return state != CLOSED ? ":end" : NULL;
}

static void spoil(void)
{
    if (state == OPEN)
        state = SPOILED;
}

static void abandon(void)
{
    state = CLOSED;
}

static void print_listing(void *context, const char *line)
{
    (void)context;
    if (!input_interrupted_lately())
        console_print("%s\n", line);
}

static bool command_dis(char *arguments)
{
    if (mathex_disassemble_function(calculator, arguments, print_listing, NULL)) {
        mathex_list_machine_code(calculator, arguments, print_listing, NULL);
        return true;
    }
    if (calculator_is_built_in(arguments)) {
        console_error("'%s' is built-in, and has no bytecode\n", arguments);
        return true;
    }
    struct mathex_formula *formula = calculator_compile(NULL, arguments);
    if (formula != NULL)
        mathex_disassemble(calculator, formula, print_listing, NULL);
    mathex_free(calculator, formula);
    return true;
}

static void print_limits(void)
{
    limits_print("assembly bytes", CAPACITY_ASSEMBLY);
}

static const struct console_command commands[] = {
    {"dis", command_dis, "NAME|EXPR", "Lists bytecode, and a hot function's machine code.",
     "pi*r*r"},
    {"asm", command_asm, "NAME",
     HAS_ROOM ? "Defines a function from the assembly lines up to :end." : NULL, "twice"},
    {"end", command_end, "[]", NULL, ""},
    {0},
};

static const struct console_hooks hooks = {
    .on = {[CONSOLE_LINE_REFUSED] = HAS_ROOM ? spoil : NULL,
           [CONSOLE_ABANDONED] = HAS_ROOM ? abandon : NULL,
           [CONSOLE_LIMITS] = print_limits},
    .awaited = HAS_ROOM ? awaited : NULL,
    .take_line = HAS_ROOM ? take_line : NULL,
};

const struct console_part console_bytecode = {commands, .hooks = &hooks};
