// Finds the functions and the variables that a translation can take in.
#include <string.h>

#include "translator.h"

#if MATHEX_MACHINE_CODE

static unsigned slot_of_variable(const struct translation *translation, unsigned offset)
{
    for (unsigned slot = FIRST_VARIABLE; slot < translation->first_register; slot++)
        if (translation->variables[slot - FIRST_VARIABLE] == offset)
            return slot;
    return NO_SLOT;
}

unsigned mx_slot_of_register(const struct translator *t, unsigned offset)
{
    unsigned slot = t->translation->first_register + offset / VALUE_SIZE;
    return slot < t->translation->slots ? slot : NO_SLOT;
}

unsigned mx_slot_in(const struct translator *t, const parcel *pc)
{
    enum field kind = layout_of(pc)->a;
    unsigned field = mx_field_a(pc);
    if (kind == FIELD_NEAR_VARIABLE || kind == FIELD_VARIABLE ||
        (kind == FIELD_FAR && (field & FAR_VARIABLE)))
        return slot_of_variable(t->translation, field & ~(unsigned)FAR_VARIABLE);
    return kind == FIELD_NEAR_REGISTER || kind == FIELD_REGISTER || kind == FIELD_FAR
               ? mx_slot_of_register(t, field)
               : NO_SLOT;
}

// Which version of a patched function runs depends on the calls that are under way, so that is left
// to the VM. So are arguments that have to be made up.
static const struct code *code_called(const struct mathex *mathex, const parcel *call)
{
    if (opcode_of(call) != OP_CALL && opcode_of(call) != OP_TAIL_CALL)
        return NULL;
    const struct code *code = LOAD_RELAXED(function_at(mathex, callee_of(call))->versions);
    return code && code->kind <= CODE_MACRO && code->parameters == call[CALL_COUNT] ? code : NULL;
}

unsigned mx_routine_called(const struct mathex *mathex, const struct translation *translation,
                           const parcel *call)
{
    const struct code *code = code_called(mathex, call);
    unsigned routine = translation->routine_count - 1u;
    while (routine > 0 && translation->routines[routine] != code)
        routine--;
    return routine;
}

const struct mathex_function *mx_row_called(const struct mathex *mathex, const parcel *call)
{
    if (opcode_of(call) != OP_CALL && opcode_of(call) != OP_TAIL_CALL)
        return NULL;
    const struct function *function = function_at(mathex, callee_of(call));
    return LOAD_RELAXED(function->versions) ? NULL : LOAD_RELAXED(function->built_in);
}

bool mx_is_library_row(const struct mathex_function *row, const char *name)
{
    return row && is_of_library(row) && strcmp(row->name, name) == 0;
}

unsigned mx_wrap_called(const struct mathex *mathex, const parcel *call)
{
    const struct mathex_function *row = mx_row_called(mathex, call);
    unsigned bits = 0;
    if (row && rule_of(row) == RULE_LOW_BITS && call[CALL_COUNT] == 1)
        for (const char *digit = row->name + 1; *digit >= '0' && *digit <= '9'; digit++)
            bits = 10 * bits + (unsigned)(*digit - '0');
    return bits;
}

const struct mathex_shortcut *mx_shortcut_of(const struct mathex *mathex,
                                             const struct mathex_function *row)
{
    const struct mathex_machine_host *host = mathex->machine.host;
    return host->find_shortcut ? host->find_shortcut(row) : NULL;
}

bool mx_may_inline(const struct mathex *mathex, const struct mathex_function *row)
{
    return rule_of(row) <= RULE_CHOICE || mx_is_library_row(row, "abs") ||
           mx_is_library_row(row, "clamp") || mx_shortcut_of(mathex, row);
}

// What machine code saves on the instruction, or 0 for a call that it never makes itself.
static unsigned gain_of(const struct mathex *mathex, const parcel *pc)
{
    const struct mathex_function *row = mx_row_called(mathex, pc);
    if (!row)
        return is_loop(pc) ? GAIN_OF_STEP : 1;
    return mx_may_inline(mathex, row) ? GAIN_OF_STEP : strcmp(row->name, "len") == 0;
}

// Adds to the gain so far what the loop's next turn saves, until it meets a slow call that no jump
// leads round.
static bool next_turn_may_gain(const struct mathex *mathex, const parcel *loop, unsigned gain)
{
    for (const parcel *pc = target_of(loop), *skipped_to = pc; pc < loop; pc = mx_next(pc)) {
        unsigned saved = gain_of(mathex, pc);
        if (saved == 0 && pc >= skipped_to)
            return gain >= COST_OF_STAY;
        gain += saved;
        if (layout_of(pc)->b == FIELD_JUMP && target_of(pc) > skipped_to && target_of(pc) <= loop)
            skipped_to = target_of(pc);
    }
    return true;
}

bool mx_may_gain(const struct mathex *mathex, const struct code *code)
{
    unsigned gain = 0;
    EACH_INSTRUCTION(pc, code) {
        unsigned saved = gain_of(mathex, pc);
        gain = saved > 0 ? gain + saved : 0;
        if (gain >= COST_OF_STAY || code_called(mathex, pc) ||
            (is_loop(pc) && next_turn_may_gain(mathex, pc, gain)))
            return true;
    }
    return false;
}

static void note_instruction(const struct mathex *mathex, struct translation *translation,
                             const parcel *pc)
{
    const struct code *callee = code_called(mathex, pc);
    int variable = variable_in(pc);
    if (callee && translation->routine_count < MOST_ROUTINES &&
        mx_routine_called(mathex, translation, pc) == 0)
        translation->routines[translation->routine_count++] = callee;
    if (variable <= SLOT_NOWHERE)
        return;
    unsigned slot = slot_of_variable(translation, (unsigned)variable);
    if (slot == NO_SLOT && translation->first_register < FIRST_VARIABLE + MOST_SLOTTED_VARIABLES) {
        slot = translation->first_register++;
        translation->variables[slot - FIRST_VARIABLE] = (uint16_t)variable;
    }
    if (slot != NO_SLOT && opcode_of(pc) == OP_GLOBAL)
        translation->declared |= (uint32_t)1 << slot;
}

// A function that calls itself is two routines, since the first returns to the VM.
void mx_survey(const struct mathex *mathex, struct translation *translation,
               const struct code *code)
{
    unsigned frame_size = 0;
    memset(translation, 0, sizeof *translation);
    translation->routines[translation->routine_count++] = code;
    translation->first_register = FIRST_VARIABLE;
    for (unsigned i = 0; i < translation->routine_count; i++) {
        code = translation->routines[i];
        EACH_INSTRUCTION(pc, code)
            note_instruction(mathex, translation, pc);
        if (frame_size < code->frame_size)
            frame_size = code->frame_size;
        if (translation->variables_end < code->variables_end)
            translation->variables_end = code->variables_end;
    }
    unsigned slots = translation->first_register + frame_size / VALUE_SIZE;
    translation->slots = (uint8_t)(slots < MOST_SLOTS ? slots : MOST_SLOTS);
}

#endif
