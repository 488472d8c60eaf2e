// What the files of the translator share.
//
// It goes through the bytecode from top to bottom, with a range for each slot, and writes code as
// it goes. A jump merges those ranges into the kinds of its label. That may widen a label which has
// been passed already, so the pass is repeated until it changes nothing. Then its code is right.
//
// An instruction works in fresh registers, and changes the slots only after its last check. So any
// check can go back to the start of its instruction. It goes further back, to the last checkpoint,
// if nothing has been overwritten or done since then that the VM would need or would do again.
#ifndef MATHEX_TRANSLATOR_H
#define MATHEX_TRANSLATOR_H

#include "translation.h"

// A number is whole, or has just its low bits right. That is enough where a mask follows.
enum { NUMBER, LOW_WORD, LOW_PAIR };

// What a slot holds, more exactly than a kind says. A number is below 2^bits, and is at least 0
// or, if it is signed, at least -2^bits. That is counted in units of its last place.
struct range {
    _Alignas(uint32_t) uint8_t shape; // one of the above, or the kind of what is no number
    uint8_t bits, places;
    bool is_signed;
};

struct value {
    struct range range;
    uint8_t low, high; // its registers; only a pair has the second
    bool is_constant;
    uint64_t constant;
};

// Where a routine's calls come in, where its returns meet, and then the points in its bytecode.
enum { AT_START, AT_RETURN, FIRST_POSITION, ROUTINE_SHIFT = 16 };

struct label {
    uint32_t key;       // the routine, and below that one of the above
    uint32_t live;      // a bit for each slot that may be read before it is written
    uint16_t address;   // as of the last pass
    uint16_t try_start; // of a catch: the position behind its TRY
    uint8_t distance;
    uint8_t growths; // of the places of any slot
    bool is_reached, is_entry;
    uint8_t kinds[];
};

// What is used most comes first and takes a whole word, for the sake of the short instructions.
struct translator {
    struct assembler code;
    struct translation *translation;

    // The instruction in hand.
    unsigned is_declined;  // it is left to the VM after all
    unsigned settled_size; // the code up to here has changed the slots, and stays even then
    unsigned flows;        // it can be reached
    unsigned routine;
    const parcel *pc;   // where the VM would go on, with the slots as they are
    unsigned site;      // a hash of where its statement starts
    unsigned wrap_site; // the last site that has worked out only low bits
    unsigned demand;    // the low bits of its result that will be used, or 0 for all
    unsigned distance;
    int pushed;    // the small constant that the one before it saved, or -1
    uint32_t busy; // registers

    // The checkpoint that CHECKPOINT names, and what must stay as it is for that.
    unsigned has_checkpoint;
    uint32_t held_slots, held_registers;

    struct value accumulator;

    unsigned has_changed;      // so that there must be another pass
    char *labels, *labels_end; // in order of their keys
    size_t label_size;
    struct mathex *mathex;
    uint32_t touched;           // a bit for each slot that the code uses
    uint32_t spare;             // the registers that are nobody's home
    uint32_t unwrapped;         // a bit for each site that must work out all of its bits
    unsigned link;              // the latest branch that leads to the exit if FLAG is set
    unsigned frame_shift;       // how far FRAME has been moved on for a call
    unsigned work, most_work;   // instructions since the last poll, at a guess
    unsigned shared_uses;       // of lists and shared variables
    const parcel *first, *last; // it translates no more than these, unless they are NULL
    bool uses_devices;
    uint16_t effort; // since it last made way, in instructions that it has looked ahead at

    struct range ranges[MOST_SLOTS]; // the accumulator's is in its value
    uint8_t words[MOST_SLOTS];       // the most that each has needed
};

static inline bool is_number(struct range range)
{
    return range.shape <= LOW_PAIR;
}

static inline bool is_just_zero(struct range range)
{
    return range.shape == NUMBER && range.bits == 0 && !range.is_signed;
}

static inline const struct code *routine_in_hand(const struct translator *t)
{
    return t->translation->routines[t->routine];
}

static inline bool is_of_library(const struct mathex_function *row)
{
    return rule_of(row) != RULE_NONE || row->context == RULE(NONE);
}

static inline bool is_loop(const parcel *pc)
{
    return opcode_of(pc) == OP_LOOP || opcode_of(pc) == OP_SUM_NEXT;
}

static inline void decline_if(struct translator *t, bool condition)
{
    t->is_declined |= condition;
}

// As far as mx_live_at() looks for a checkpoint, so that a long block's cost is not its square.
enum { NEARBY = 48 };

// ---- survey.c ----

// These give NO_SLOT if there is none.
unsigned mx_slot_of_register(const struct translator *t, unsigned offset);
// Of field a.
unsigned mx_slot_in(const struct translator *t, const parcel *pc);
// The routine that is the callee, or 0 if the VM must make the call.
unsigned mx_routine_called(const struct mathex *mathex, const struct translation *translation,
                           const parcel *call);
// The callee's row, unless a definition or a patch covers it.
const struct mathex_function *mx_row_called(const struct mathex *mathex, const parcel *call);
// Whether that is the library's own function of that name.
bool mx_is_library_row(const struct mathex_function *row, const char *name);
// False if a call is sure to be left to the VM, whatever its arguments.
bool mx_may_inline(const struct mathex *mathex, const struct mathex_function *row);
// The host's way to call the row from machine code, or NULL.
const struct mathex_shortcut *mx_shortcut_of(const struct mathex *mathex,
                                             const struct mathex_function *row);
// The bits to which a call of u8() to i64() wraps, or else 0.
unsigned mx_wrap_called(const struct mathex *mathex, const parcel *call);

// ---- flow.c ----

// Lays out the labels below t->labels_end, and works out what is live at each. False if there is no
// room.
bool mx_find_labels(struct translator *t);
// The first label that is at that key of the routine, or after it.
struct label *mx_label_from(const struct translator *t, unsigned routine, unsigned key);
// The same for an instruction of the routine in hand.
struct label *mx_label_at(const struct translator *t, const parcel *pc);
unsigned mx_position(const struct translator *t, const parcel *pc);
// It looks so many instructions ahead, or with 0 as far as need be. What is open by then counts
// too.
uint32_t mx_live_at(struct translator *t, const parcel *pc, unsigned reach);
// Counts an instruction's effort, and every so often has the host make way for other tasks. False
// once the host has put the translation off.
bool mx_let_others_run(struct translator *t);
// A guess at t->demand. If it is too low, the site ends up among the unwrapped.
unsigned mx_demand_after(const struct translator *t, const parcel *pc);

// ---- values.c ----

struct range mx_range_of(unsigned kind);
unsigned mx_kind_for(struct range range);
bool mx_is_pair(struct range range);
void mx_set_integer(struct value *value, uint64_t n, bool is_negative);
// False unless the instruction's operand is a constant that machine code can hold.
bool mx_constant_in(const parcel *pc, struct value *value);
// The exponent of a constant that is a power of two, or else -1.
int mx_power_of_two(const struct value *value);
unsigned mx_fresh(struct translator *t);
uint32_t mx_registers_of(const struct value *value);
// Frees all that have been taken since these were the busy ones, but for those of the result.
void mx_free_since(struct translator *t, uint32_t busy, const struct value *result);
// These return a fresh register with the result, unless an operand or ZERO has that already.
unsigned mx_compute(struct translator *t, enum operation operation, unsigned left, unsigned right);
unsigned mx_compute_with(struct translator *t, enum operation operation, unsigned left,
                         intptr_t right);
// Puts a constant in registers. With `as_pair`, a word gets a register for its upper half too.
void mx_load_value(struct translator *t, struct value *value, bool as_pair);
// Moves it to those registers.
void mx_place_value(struct translator *t, struct value *value, unsigned low, unsigned high);

// ---- checks.c ----

// Starts a new site at t->pc. A failed check says that its site needs more room. A division is a
// site of its own, since there that means more places, or a longer quotient.
void mx_begin_site(struct translator *t);
// Records the slots that are live at t->pc, and returns the record.
struct checkpoint *mx_add_checkpoint(struct translator *t, enum reason reason);
// Sees to it that there is a checkpoint for checks to go back to.
void mx_hold_checkpoint(struct translator *t);
// Leaves if the condition holds. The second leaves unless FLAG is 0.
void mx_check(struct translator *t, struct condition condition);
void mx_check_flag(struct translator *t);
// Leaves at t->pc in any case, and returns the checkpoint.
struct checkpoint *mx_leave(struct translator *t, enum reason reason);
// After something has been declined: takes its code back, and leaves to the VM instead.
void mx_give_up(struct translator *t);
// Checks that the number is from 0 to below 2^bits.
void mx_narrow(struct translator *t, struct value *value, unsigned bits);
// Calls the shortcut's `on_words`, and leaves its result in *first.
void mx_call_shortcut(struct translator *t, const struct mathex_shortcut *shortcut, unsigned count,
                      struct value *first, struct value *last);
// The result must have its range already. It and the operands may be NULL.
void mx_call_helper(struct translator *t, machine_helper *helper, unsigned how, struct value *x,
                    struct value *y, struct value *result);

// ---- arithmetic.c ----

// Each of these leaves its result in the first operand, and may change the second.
void mx_rescale(struct translator *t, struct value *a, unsigned places);
void mx_align(struct translator *t, struct value *a, struct value *b);
void mx_add(struct translator *t, struct value *a, struct value *b, bool subtracts);
void mx_multiply(struct translator *t, struct value *a, struct value *b);
void mx_negate(struct translator *t, struct value *a);
// Brings both to one form, with a sign or without, and returns whether that is as pairs. It loads
// them too, but pairs only if asked.
bool mx_load_alike(struct translator *t, struct value *a, struct value *b, bool even_pairs);
// `outcomes` is as for a TEST.
struct condition mx_relate(struct translator *t, struct value *a, struct value *b, int outcomes);
// Turns the range of a true result into one that the registers can hold. Returns whether that needs
// a check.
bool mx_plan_result(struct translator *t, struct range *result, struct value *a, struct value *b,
                    bool may_fill);
// How often the checks of this statement have failed, up to LEVELS.
unsigned mx_level(const struct translator *t);

// ---- bits.c ----

void mx_combine_bits(struct translator *t, struct value *a, struct value *b,
                     enum operation operation);
void mx_shift_left(struct translator *t, struct value *a, struct value *count);
void mx_shift_right(struct translator *t, struct value *a, struct value *count);
// As u8() to i64() do.
void mx_wrap(struct translator *t, struct value *a, unsigned bits, bool is_signed);

// ---- quotients.c ----

// For QUOTIENT, EXACT_QUOTIENT or REMAINDER.
void mx_divide(struct translator *t, struct value *a, struct value *b, unsigned wanted);
// The operator /.
void mx_divide_exactly(struct translator *t, struct value *a, struct value *b);

// ---- slots.c ----

// The slot's range, or that of something unused for NO_SLOT. The slot counts as touched.
struct range mx_touch(struct translator *t, unsigned slot);
// It must hold a number, unless it `may_be_list`.
void mx_read_slot(struct translator *t, unsigned slot, struct value *value, bool may_be_list);
void mx_write_slot(struct translator *t, unsigned slot, struct value *value);
// Moves a value to the slot's home, in the frame that starts so many bytes on.
void mx_put_home(struct translator *t, unsigned slot, struct value *value, unsigned frame);
// Between the registers that it is in and memory.
void mx_transfer_value(struct translator *t, enum operation operation, const struct value *value,
                       unsigned base, unsigned offset);
// Reads an element of the slot's list, or with no index its shared variable.
void mx_read_shared(struct translator *t, unsigned slot, struct value *index, struct value *value);
// Writes one. Unless `expected` is NULL, it must still hold that.
void mx_write_shared(struct translator *t, unsigned slot, struct value *index, struct value *value,
                     struct value *expected);
// Gives each slot that has been touched a home. They are the same in every routine.
void mx_choose_homes(struct translator *t);

// ---- jumps.c ----

// Makes a slot fit the kind of another at the label, which is widened as need be.
void mx_fit_slot(struct translator *t, struct label *label, unsigned slot, unsigned from);
void mx_reach(struct translator *t, struct label *label);
// Both of those, for every slot that is live at the label.
void mx_fit_label(struct translator *t, struct label *label);
// Goes on from the label, with its kinds.
void mx_take_kinds(struct translator *t, const struct label *label, unsigned slots);
// Returns the address of the jump itself, or 0 if it has to leave instead.
unsigned mx_jump(struct translator *t, const parcel *target);
void mx_jump_if(struct translator *t, struct condition condition, const parcel *target);
// Jumps, and lands the skip that has led round that. Returns whether the slots fitted as they were.
bool mx_jump_aside(struct translator *t, unsigned skip, const parcel *target);
// A LOOP.
void mx_loop(struct translator *t, const parcel *target);
// Leaves unless there is a step to take and, for a routine above 0, room for its frame from that
// offset on, to which it moves FRAME. With `nests`, it needs a call's depth too.
void mx_poll(struct translator *t, unsigned routine, unsigned frame, bool nests);
void mx_count_step(struct translator *t);

// ---- calls.c ----

void mx_translate_call(struct translator *t, const parcel *call);
void mx_translate_return(struct translator *t);

// ---- functions.c ----

void mx_translate_built_in(struct translator *t, const parcel *call);

// ---- instructions.c ----

// Translates the instruction at t->pc, and returns the next.
const parcel *mx_translate_instruction(struct translator *t);

#endif
