// Lists bytecode as text.
#include <string.h>

#include "lexer.h"

enum { MNEMONIC_COLUMN = 5, OPERAND_COLUMN = 14 };

#define MNEMONIC(name, mnemonic) mnemonic,
#define PLAIN_MNEMONIC(name, mnemonic, a, b) mnemonic,
#define OPERATOR_MNEMONIC(name, mnemonic, priority, function) mnemonic,
#define PLAIN_FIELD(name, mnemonic, a, b) FIELD_##b,

static const char operand_mnemonics[][5] = {OPERAND_OPCODES(MNEMONIC)};
static const char plain_mnemonics[][9] = {PLAIN_OPCODES(PLAIN_MNEMONIC)};
static const char operator_mnemonics[][4] = {"", OPERATORS(OPERATOR_MNEMONIC)};
static const uint8_t plain_field_b[] = {PLAIN_OPCODES(PLAIN_FIELD)};

static void put(char *line, const char *pattern, const char *word, unsigned number)
{
    mx_append(line, pattern, (struct span){word, strlen(word)}, number);
}

static void pad(char *line, size_t column)
{
    while (strlen(line) < column)
        put(line, " ", "", 0);
}

static void put_mnemonic(char *line, const struct instruction *pc)
{
    enum opcode opcode = opcode_of(pc);
    if (opcode == OP_APPLY)
        put(line, "%s", cell_of(pc)->extra->name, 0);
    else if (opcode >= OP_FIRST_PLAIN)
        put(line, "%s", plain_mnemonics[opcode - OP_FIRST_PLAIN], 0);
    else
        put(line, "%s", operand_mnemonics[opcode / (unsigned)MODES], 0);
    if (opcode >= OP_BINARY && opcode < OP_TEST)
        put(line, "%s", operator_mnemonics[pc->b], 0);
}

static void put_cell(char *line, const struct instruction *pc)
{
    const union cell *cell = cell_of(pc);
    enum opcode opcode = opcode_of(pc);
    if (opcode < OP_FIRST_PLAIN) {
        char number[FXP_TEXT_SIZE];
        fxp_format(number, sizeof number, cell->number);
        put(line, fxp_is_marked(cell->number) ? " ~%s" : " %s", number, 0);
    } else if (opcode == OP_DEFINE) {
        put(line, " %s", cell->definition->function->symbol.name, 0);
    } else if (opcode != OP_APPLY) {
        put(line, " %s/%u", cell->call.function->symbol.name, cell->call.count);
    }
}

static void put_register(char *line, int offset)
{
    put(line, " #%u", "", (unsigned)offset / VALUE_SIZE);
}

static void put_field_a(char *line, const struct mathex *mathex, const struct instruction *pc)
{
    enum opcode opcode = opcode_of(pc);
    if (mx_field_a[opcode] == FIELD_REGISTER)
        put_register(line, pc->a);
    else if (mx_field_a[opcode] == FIELD_VARIABLE)
        put(line, " %s", mathex->owners[pc->a / VALUE_SIZE]->name, 0);
    else if (mx_field_a[opcode] == FIELD_CELL)
        put_cell(line, pc);
    else if (opcode < OP_FIRST_PLAIN)
        put(line, " %u", "", pc->a);
}

static void put_operands(char *line, const struct mathex *mathex, const struct code *code,
                         const struct instruction *pc)
{
    enum opcode opcode = opcode_of(pc);
    if (opcode / (unsigned)MODES == OP_PUSH / (unsigned)MODES)
        put_register(line, pc->b);
    if (opcode / (unsigned)MODES == OP_TEST / (unsigned)MODES)
        for (enum token token = TOKEN_LESS; token <= TOKEN_NOT_EQUAL; token++)
            if (mx_outcomes_of(token) == pc->b)
                put(line, " %s", operator_mnemonics[token], 0);
    put_field_a(line, mathex, pc);
    enum field b = opcode < OP_FIRST_PLAIN ? FIELD_NONE : plain_field_b[opcode - OP_FIRST_PLAIN];
    if (b == FIELD_REGISTER)
        put_register(line, pc->b);
    else if (b == FIELD_JUMP)
        put(line, " -> %u", "", (unsigned)(target_of(pc) - instructions_of(code)));
}

static void list(const struct mathex *mathex, const struct code *code, mathex_writer *write,
                 void *context)
{
    for (unsigned i = 0; i < code->count; i++) {
        char line[LINE_SIZE] = "";
        put(line, "%u", "", i);
        pad(line, MNEMONIC_COLUMN);
        put_mnemonic(line, &instructions_of(code)[i]);
        size_t bare = strlen(line);
        pad(line, OPERAND_COLUMN - 1);
        put_operands(line, mathex, code, &instructions_of(code)[i]);
        if (strlen(line) < OPERAND_COLUMN)
            line[bare] = '\0';
        write(context, line);
    }
}

void mathex_disassemble(const struct mathex *mathex, const struct mathex_formula *formula,
                        mathex_writer *write, void *context)
{
    list(mathex, &formula->code, write, context);
}

bool mathex_disassemble_function(const struct mathex *mathex, const char *name,
                                 mathex_writer *write, void *context)
{
    const struct code *code = mx_current_version(mathex, name);
    if (!code || code->kind == CODE_NATIVE)
        return false;
    list(mathex, code, write, context);
    return true;
}
