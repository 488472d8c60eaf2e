// Lists bytecode as text.
#include <string.h>

#include "internal/lexer.h"

enum { MNEMONIC_COLUMN = 5, OPERAND_COLUMN = 14 };

#define MNEMONIC(name, mnemonic, ...) mnemonic,

static const char operand_mnemonics[][5] = {OPERAND_OPCODES(MNEMONIC)};
static const char plain_mnemonics[][9] = {PLAIN_OPCODES(MNEMONIC)};
static const char operator_mnemonics[][4] = {"", OPERATORS(MNEMONIC)};

static void put(char *line, const char *pattern, const char *word, unsigned number)
{
    mx_append(line, pattern, (struct span){word, strlen(word)}, number);
}

static void pad(char *line, size_t column)
{
    while (strlen(line) < column)
        put(line, " ", "", 0);
}

static void put_mnemonic(char *line, const parcel *pc)
{
    enum opcode opcode = opcode_of(pc);
    if (opcode == OP_APPLY)
        put(line, "%s", cell_of(pc)->extra->name, 0);
    else if (opcode >= OP_FIRST_PLAIN)
        put(line, "%s", plain_mnemonics[opcode - OP_FIRST_PLAIN], 0);
    else
        put(line, "%s", operand_mnemonics[opcode / (unsigned)MODES], 0);
    if (opcode >= OP_BINARY && opcode < OP_TEST)
        put(line, "%s", operator_mnemonics[pc[1]], 0);
}

static void put_number(char *line, fxp number)
{
    char text[FXP_TEXT_SIZE];
    fxp_format(text, sizeof text, number);
    put(line, fxp_is_marked(number) ? " ~%s" : " %s", text, 0);
}

static void put_register(char *line, unsigned offset)
{
    put(line, " #%u", "", offset / VALUE_SIZE);
}

static bool is_register(enum field kind)
{
    return kind == FIELD_REGISTER || kind == FIELD_NEAR_REGISTER || kind == FIELD_FAR;
}

static void put_field_a(char *line, const struct mathex *mathex, const parcel *pc)
{
    enum field kind = layout_of(pc)->a;
    int variable = variable_in(pc);
    if (variable >= 0)
        put(line, " %s", name_of(mathex->owners[variable / VALUE_SIZE]), 0);
    else if (is_register(kind))
        put_register(line, mx_field_a(pc));
    else if (kind == FIELD_SMALL)
        put(line, " %u", "", mx_field_a(pc));
    else if (kind == FIELD_SHORT)
        put_number(line, short_at(field_a(pc)));
    else if (kind == FIELD_CELL && opcode_of(pc) < OP_FIRST_PLAIN)
        put_number(line, cell_of(pc)->number);
    else if (kind == FIELD_CALLEE)
        put(line, " %s/%u", name_of(&callee_of(mathex, pc)->symbol), pc[CALL_COUNT]);
    else if (opcode_of(pc) == OP_DEFINE)
        put(line, " %s", name_of(&((struct code *)block_at(mathex, pc + 1))->function->symbol), 0);
}

static unsigned count_before(const struct code *code, const parcel *target)
{
    unsigned count = 0;
    for (const parcel *pc = instructions_of(code); pc < target; pc = next_of(pc))
        count++;
    return count;
}

static void put_operands(char *line, const struct mathex *mathex, const struct code *code,
                         const parcel *pc)
{
    enum field b = layout_of(pc)->b;
    if (b == FIELD_NEAR_REGISTER)
        put_register(line, mx_field_b(pc));
    if (layout_of(pc)->family == OP_TEST / (unsigned)MODES)
        for (enum token token = TOKEN_LESS; token <= TOKEN_NOT_EQUAL; token++)
            if (mx_outcomes_of(token) == pc[1])
                put(line, " %s", operator_mnemonics[token], 0);
    put_field_a(line, mathex, pc);
    if (b == FIELD_REGISTER)
        put_register(line, mx_field_b(pc));
    else if (b == FIELD_JUMP)
        put(line, " -> %u", "", count_before(code, target_of(pc)));
}

static void list(const struct mathex *mathex, const struct code *code, mathex_writer *write,
                 void *context)
{
    unsigned number = 0;
    EACH_INSTRUCTION(pc, code) {
        char line[LINE_SIZE] = "";
        put(line, "%u", "", number++);
        pad(line, MNEMONIC_COLUMN);
        put_mnemonic(line, pc);
        size_t bare = strlen(line);
        pad(line, OPERAND_COLUMN - 1);
        put_operands(line, mathex, code, pc);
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
    if (!code || kind_of(code) == CODE_NATIVE)
        return false;
    list(mathex, code, write, context);
    return true;
}
