// A translation is the machine code of one function or formula, and of the functions that it calls.
// This is what the translator leaves for those who run it. docs/machine-code.md gives the reasons.
//
// Machine code keeps each number as a plain integer, whose places and range are known when it is
// made. It gives no results of its own for anything else. It leaves instead, and the VM goes on
// from the last checkpoint: a point in the bytecode, with a record of where each value is.
//
// In memory, a translation is followed by its observations, its code and its checkpoints.
#ifndef MATHEX_TRANSLATION_H
#define MATHEX_TRANSLATION_H

#include "../core/run/evaluation.h"
#include "riscv.h"

// A slot is anything that holds a value: the accumulator, then the variables, then the registers of
// a frame. An instruction that uses one past the last is left to the VM.
enum { ACCUMULATOR, FIRST_VARIABLE, MOST_SLOTS = 32, NO_SLOT = MOST_SLOTS };
enum { MOST_SLOTTED_VARIABLES = 16, LIST_SLOTS = 24 }; // only the first seven registers have lists

// The first routine is the code that the VM was running, and the others are its callees.
enum { MOST_ROUTINES = 6 };

// A kind says in one byte what a slot holds. That of a number has its places, its size and whether
// it may be negative. A signed number has no size that fills its words, so those codes are free for
// the kinds that are no numbers.
enum {
    KIND_PLACES = 0x1f,
    KIND_FILLS = 0x20, // it has 32 or 64 bits, and not 31 or 63
    KIND_LONG = 0x40,
    KIND_SIGNED = 0x80,
    KIND_ZERO = KIND_PLACES, // it is just 0, with any places, and needs no register

    KIND_LIST = KIND_SIGNED | KIND_FILLS, // plus the slot that had the list at the entry
    KIND_UNUSED = KIND_LIST | KIND_LONG,  // machine code neither reads nor writes it
    KIND_BOXED,                           // any value, which is where the VM keeps it
    KIND_SHARED,                          // a variable that other tasks or C may use meanwhile
    KIND_NEW_LIST = KIND_UNUSED + 8,      // plus its slot: see REFERENCE_IS_NEW
};

enum { MOST_PLACES = FXP_DIGITS - 1 };

static inline bool is_number_kind(unsigned kind)
{
    return (kind & KIND_LIST) != KIND_LIST;
}

// The slot whose list it is, or 0.
static inline unsigned list_of_kind(unsigned kind)
{
    return kind >= KIND_NEW_LIST           ? kind - KIND_NEW_LIST
           : kind - KIND_LIST < LIST_SLOTS ? kind - KIND_LIST
                                           : 0;
}

// Where a slot's number is: in a register from FIRST_HOME on, or one of these. In memory, that of a
// variable is in the stay, and that of a register takes the place of the VM's value.
enum { NO_HOME, HOME_IN_MEMORY };

enum reason {
    AT_ENTRY,     // the VM may come in here
    AT_CHECK,     // the checks that follow go back to here
    AT_SLOW_STEP, // the instruction is the VM's
    AT_POLL,      // the slice is over, or a call lacks room
    AT_CALL,      // a caller is waiting here, with its numbers in memory
};

struct checkpoint {
    uint16_t position; // in the routine's bytecode, in parcels
    uint16_t address;  // in the code: of the entry, of the poll, or behind the call
    uint8_t routine : 4, reason : 4;
    union {
        uint8_t site; // of a check: its bit in `wider`
        int8_t score; // of an entry: see look.c
    };
    uint8_t distance;  // the fewest instructions of the VM's that lead here from an entry
    uint8_t low, high; // the accumulator's registers
    uint8_t kinds[];   // for each slot
};

// The kinds that an evaluation has seen at one point of the first routine.
struct observation {
    uint16_t position;
    uint8_t kinds[];
};

// In the VM's instructions: what it costs to go in and out, and what a call or a loop's turn saves.
enum { COST_OF_STAY = 30, GAIN_OF_STEP = 8 };

enum { MOST_OBSERVATIONS = 6, MOST_TRIES = 12, MOST_REOPENINGS = 4, LEVELS = HAS_PAIRS ? 2 : 1 };

// The owner writes a translation before it lists it, and never again, but for `next`.
struct translation {
    struct placement memory; // the checkpoints are numbered back from its end; the entries are last
    SHARED(struct translation *) next; // the next older, which lies at a lower address
    const struct code *routines[MOST_ROUTINES];
    uint8_t *code;
    uint16_t variables[MOST_SLOTTED_VARIABLES]; // their offsets
    uint32_t declared;                          // a bit for each slot that has a `global`
    uint16_t variables_end;                     // the highest of any routine
    uint16_t code_size;
    uint16_t slice;          // the steps that it may take between two looks around
    uint16_t unpolled_steps; // calls of built-ins that only count their step
    uint8_t routine_count, first_register, slots;
    uint8_t checkpoint_count, entry_count;
    uint8_t observation_room; // one more than it was made from, if it may be made again
    uint8_t tries, restarts;  // see reopen() in look.c for the second
    bool keeps_lock;          // it uses lists so often that each slice takes the lock just once
    bool skips_lockers;       // it has just the low bits of what the VM keeps in one: see whole.c
    uint8_t homes[MOST_SLOTS];

    // The rest, the entries' scores and the observations are hints for the next try. Evaluations
    // write them with no lock, since the code is right whatever they say.
    SHARED(uint8_t) observation_count;
    uint8_t reopenings;
    bool is_stale; // it is due to be made again: a guess was wrong, or the last try was put off
    uint8_t elements[LIST_SLOTS]; // the kind of what is read from a list or a shared variable
    uint32_t wider[LEVELS];       // a bit for each site whose checks have failed so many times
};

static inline size_t even(size_t size)
{
    return size + size % 2;
}

static inline struct observation *observation_at(const struct translation *translation,
                                                 unsigned index)
{
    size_t size = even(sizeof(struct observation) + translation->slots);
    return (void *)((char *)(translation + 1) + index * size);
}

static inline size_t checkpoint_size(const struct translation *translation)
{
    return even(offsetof(struct checkpoint, kinds) + translation->slots);
}

static inline struct checkpoint *checkpoint_at(const struct translation *translation,
                                               unsigned number)
{
    return (void *)(translation->memory.end - (number + 1) * checkpoint_size(translation));
}

// One stay in machine code, from its entry to its exit. It is on the C stack.
struct stay {
    uintptr_t registers[REGISTERS];  // while C runs
    uintptr_t limits[MOST_ROUTINES]; // the highest that each one's frame can start
    struct mathex_evaluation *e;
    void *user;
    const struct mathex_host *locker; // NULL if there is no lock, or the stay has it throughout
    const struct mathex *mathex;
    struct translation *translation;
    unsigned generation;
    bool is_blameless; // the check that failed was no overflow
    bool is_unassigned[FIRST_VARIABLE + MOST_SLOTTED_VARIABLES];
    uint8_t misread; // the slot of an element that was of another kind, which is in e->operand
    union kept {
        uint64_t number; // of a variable whose home is in memory
        struct {
            struct list *list; // NULL for a shared variable
            uint16_t offset;
        };
    } slots[LIST_SLOTS];
};

// A callee keeps its return address in the second half of its first register.
enum { RETURN_ADDRESS_AT = sizeof(uint64_t) };

// ---- kinds.c ----

// The smallest kind that holds the value, or KIND_BOXED.
unsigned mx_kind_of(const fxp *value);
// A kind for the numbers of both, or KIND_BOXED if there is none. It has the more places of the
// two, so a large number that has the fewer may not fit it.
unsigned mx_join_kinds(unsigned a, unsigned b);
// False if the value is not of that kind.
bool mx_unbox(const fxp *value, unsigned kind, uint64_t *number);
void mx_box(fxp *value, unsigned kind, uint64_t number);

// ---- helpers.c ----

// What machine code calls for the work that is too long to have inline. A helper that cannot do it
// changes nothing, and sets the FLAG among the stay's registers. None waits.
typedef uint64_t machine_helper(struct stay *stay, unsigned how, uint64_t x, uint64_t y);

// `how` has a byte each for a kind, the slot, and for an update the kind of what is expected.
enum { HOW_SLOT = 8, HOW_EXPECTED = 16 };
machine_helper mx_help_read; // element x, or the shared variable
// Writes y to that if it holds the number in the accumulator's slot, or if KIND_BOXED is expected.
machine_helper mx_help_write;
// The same two for an element that has no places, and for the second just one word.
machine_helper mx_help_get_whole, mx_help_set_whole;
machine_helper mx_help_length;

// For numbers in two registers. `how` is one of these, plus KIND_SIGNED or KIND_FILLS.
enum { PAIR_PRODUCT, PAIR_POWER_OF_TWO, PAIR_SHIFT_RIGHT, QUOTIENT, EXACT_QUOTIENT, REMAINDER };
machine_helper mx_help_pair;

// Tells the error bounds that the variable has been assigned.
void mx_note_assignment(struct mathex_evaluation *e, unsigned offset);

// ---- switch.c ----

// Loads the stay's registers and jumps to that address. When the code jumps to the second, that
// saves the registers again and returns from the first.
void mx_machine_enter(struct stay *stay, const uint8_t *address);
void mx_machine_exit(void);

// ---- survey.c and translate.c ----

// False if the code would have to leave too often for any stay to repay its cost.
bool mx_may_gain(const struct mathex *mathex, const struct code *code);
// Starts a translation of the code, which has no observations and no machine code yet.
void mx_survey(const struct mathex *mathex, struct translation *translation,
               const struct code *code);
// Makes its code from its observations, in the memory up to `limit`. False if that is too little;
// it then has no entries. A frugal one has only the loop of its latest observation. One that the
// host has put off has no entries either, and is still stale.
bool mx_translate(struct mathex *mathex, struct translation *translation, uint8_t *limit,
                  bool is_frugal);

// ---- cache.c ----

struct translation *mx_find_translation(const struct mathex *mathex, const struct code *code);
// Drops each translation that has the code among its routines, or with NULL all.
void mx_forget_translations(struct mathex *mathex, const struct code *code);

// ---- run.c ----

// Runs machine code from that entry, if the values fit it. Returns the checkpoint at which it left,
// with the VM's state ready to go on from there; or else NULL, and the slot that did not fit.
const struct checkpoint *mx_stay(struct stay *stay, const struct checkpoint *entry,
                                 unsigned *misfit);
// The kind of what the VM has in the slot.
unsigned mx_observe(struct stay *stay, unsigned slot);

#endif
