// Chooses the instructions for operators, branches and calls, and folds constants.
//
// A constant or a name is not loaded until it is used, so that it can be an instruction's operand.
// But a left operand other than a constant is loaded at once, since the right one may assign to it.
#include "internal/compiler.h"

void mx_set_constant(struct compiler *c, fxp number, unsigned place)
{
    c->value = (struct operand){number, 0, (uint16_t)place, MODE_CONSTANT};
}

static bool is_near(int offset)
{
    return offset / NEAR_STEP <= PARCEL_MAX;
}

static void put_number(union cell *cell, const fxp *number)
{
    cell->number.coefficient = number->coefficient;
    cell->number.tag = number->tag;
}

// Each operand goes in the shortest form that holds it.
void mx_emit_operand(struct compiler *c, enum opcode opcode, const struct operand *operand, int b,
                     unsigned place)
{
    const fxp *number = &operand->number;
    if (opcode == OP_PUSH)
        b /= NEAR_STEP;
    if (operand->mode != MODE_CONSTANT && is_near(operand->offset))
        mx_emit(c, opcode + operand->mode, operand->offset / NEAR_STEP, b, place);
    else if (operand->mode != MODE_CONSTANT)
        mx_emit(c, opcode + (unsigned)MODE_FAR,
                operand->offset + (operand->mode == MODE_VARIABLE ? FAR_VARIABLE : 0), b, place);
    else if (number->tag == 0 && number->coefficient <= PARCEL_MAX)
        mx_emit(c, opcode + (unsigned)MODE_IMMEDIATE, (int)number->coefficient, b, place);
    else if (number->tag == (signed_parcel)number->tag && number->coefficient <= UINT16_MAX)
        mx_emit(c, opcode + (unsigned)MODE_SHORT,
                (int)((uint32_t)number->coefficient << PARCEL_BITS | (parcel)number->tag), b,
                place);
    else
        put_number(mx_emit_cell(c, opcode + (unsigned)MODE_CONSTANT, b, place), number);
}

void mx_save(struct compiler *c, int offset, unsigned place)
{
    mx_emit(c, OP_SAVE, offset, 0, place);
    c->unit.held = offset;
}

void mx_save_held(struct compiler *c)
{
    int held = c->unit.held;
    if (c->unit.unsaved != NO_REGISTER)
        mx_save(c, c->unit.unsaved, c->value.place);
    c->unit.unsaved = NO_REGISTER;
    c->unit.held = held;
}

void mx_load(struct compiler *c)
{
    struct operand *value = &c->value;
    struct unit *unit = &c->unit;
    if (value->mode == IN_ACCUMULATOR)
        return;
    if (value->mode == MODE_REGISTER && value->offset == unit->held) {
        mx_save_held(c);
        unit->last = NULL;
    } else {
        if (!is_near(unit->unsaved))
            mx_save_held(c);
        enum opcode opcode = unit->unsaved == NO_REGISTER ? OP_LOAD : OP_PUSH;
        mx_emit_operand(c, opcode, value, unit->unsaved, value->place);
        unit->unsaved = NO_REGISTER;
        unit->held = value->mode == MODE_REGISTER ? value->offset : NO_REGISTER;
    }
    value->mode = IN_ACCUMULATOR;
}

int mx_hold(struct compiler *c)
{
    mx_load(c);
    return c->unit.unsaved = mx_reserve(c, 1);
}

// A result with a fault is left to run time, which reports it only if it gets there. With error
// bounds on, so is one that comes of marked operands or may be a wide whole number: a constant has
// no room for either.
static bool try_fold(struct compiler *c, fxp result, intptr_t operand_tags)
{
    if (result.tag >= FXP_TAG_UNIT)
        operand_tags |= result.tag;
    if (is_faulted(&result) || (c->mathex->bounds && (operand_tags & FXP_TAG_MARKED)))
        return false;
    c->value.number = result;
    return true;
}

void mx_prefix(struct compiler *c, enum token token, unsigned place)
{
    if (token == TOKEN_PLUS)
        return;
    enum opcode opcode = token == TOKEN_MINUS ? OP_NEGATE
                         : token == TOKEN_NOT ? OP_NOT
                                              : OP_COMPLEMENT;
    if (c->value.mode == MODE_CONSTANT) {
        fxp x = c->value.number;
        mx_apply_prefix(opcode, &x);
        if (try_fold(c, x, opcode == OP_NEGATE ? 0 : c->value.number.tag))
            return;
    }
    mx_load(c);
    mx_emit(c, opcode, 0, 0, place);
}

void mx_emit_operator(struct compiler *c, enum token token, const struct operand *operand,
                      bool reversed, unsigned place)
{
    enum opcode opcode = token == TOKEN_PLUS     ? OP_ADD
                         : token == TOKEN_TIMES  ? OP_MUL
                         : token == TOKEN_MINUS  ? (reversed ? OP_SUB_FROM : OP_SUB)
                         : token == TOKEN_DIVIDE ? (reversed ? OP_DIV_FROM : OP_DIV)
                                                 : (reversed ? OP_BINARY_FROM : OP_BINARY);
    mx_emit_operand(c, opcode, operand, (int)token, place);
    c->value.mode = IN_ACCUMULATOR;
}

void mx_binary_begin(struct compiler *c, struct pending *binary)
{
    if (c->value.mode == MODE_CONSTANT) {
        binary->mode = MODE_CONSTANT;
        binary->number = c->value.number;
    } else {
        binary->mode = MODE_REGISTER;
        binary->offset = (int16_t)mx_hold(c);
    }
}

// A power is not folded, since it would double the C stack that compiling needs. Nor is a ^ that
// has a warning to give.
static bool may_fold(enum token token, const fxp *left, const fxp *right)
{
    return token != TOKEN_POWER &&
           (token != TOKEN_BIT_XOR || !(mx_has_fraction(left) || mx_has_fraction(right)));
}

static NOT_INLINE void end_after_constant(struct compiler *c, const struct pending *binary)
{
    struct operand left = {binary->number, 0, binary->place, MODE_CONSTANT}, right = c->value;
    if (right.mode == IN_ACCUMULATOR) {
        mx_emit_operator(c, binary->token, &left, true, binary->place);
    } else if (right.mode != MODE_CONSTANT ||
               !may_fold(binary->token, &left.number, &right.number) ||
               !try_fold(c, mx_operators[binary->token](left.number, right.number),
                         left.number.tag | right.number.tag)) {
        c->value = left;
        mx_load(c);
        mx_emit_operator(c, binary->token, &right, false, binary->place);
    }
}

void mx_binary_end(struct compiler *c, const struct pending *binary)
{
    if (binary->mode == MODE_CONSTANT) {
        end_after_constant(c, binary);
        return;
    }
    if (c->unit.unsaved == binary->offset) { // the left operand is still in the accumulator
        c->unit.unsaved = NO_REGISTER;
        mx_emit_operator(c, binary->token, &c->value, false, binary->place);
    } else {
        struct operand left = {.offset = (uint16_t)binary->offset, .mode = MODE_REGISTER};
        mx_load(c);
        mx_emit_operator(c, binary->token, &left, true, binary->place);
    }
    c->unit.top = binary->offset;
}

parcel *mx_emit_jump(struct compiler *c, enum opcode opcode, int a, unsigned place)
{
    parcel *jump = mx_emit(c, opcode, a, 0, place);
    c->unit.held = c->unit.held_before;
    return jump;
}

void mx_emit_jump_back(struct compiler *c, enum opcode opcode, int a, unsigned target,
                       unsigned place)
{
    mx_emit(c, opcode, a, (int)target, place);
}

// Turns a comparison that gives 0 or 1 into one that only chooses a path.
static bool try_fuse_comparison(parcel *last)
{
    enum opcode opcode = opcode_of(last);
    if (opcode < OP_BINARY || opcode >= OP_TEST)
        return false;
    int outcomes = mx_outcomes_of((enum token)last[1]);
    if (outcomes == 0)
        return false;
    bool is_lopsided = !(outcomes & IF_LESS) != !(outcomes & IF_GREATER);
    if (opcode >= OP_BINARY_FROM && is_lopsided)
        outcomes ^= IF_LESS | IF_GREATER;
    last[0] = HANDLER(OP_TEST + opcode % (unsigned)MODES);
    last[1] = (parcel)outcomes;
    return true;
}

parcel *mx_branch(struct compiler *c, unsigned place)
{
    mx_load(c);
    if (!c->unit.last || !try_fuse_comparison(c->unit.last))
        return mx_emit_jump(c, OP_JUMP_UNLESS, 0, place);
    c->unit.held = c->unit.held_before;
    return mx_emit_jump(c, OP_ELSE, 0, place);
}

void mx_emit_call(struct compiler *c, enum opcode opcode, struct function *function, int first,
                  unsigned count, unsigned place)
{
    // The VM saves the accumulator as the last argument without asking whether there is one.
    int unused = count == 0 ? VALUE_SIZE : 0;
    mx_reserve(c, count == 0 ? 2 : 1);
    parcel *call =
        mx_emit(c, opcode, (int)reference_to(c->mathex, function), first + unused, place);
    call[CALL_COUNT] = (parcel)count;
    c->unit.top = first;
    c->value.mode = IN_ACCUMULATOR;
}
