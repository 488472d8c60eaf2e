// Hands an evaluation's values from the VM to machine code, runs that, and hands them back.
#include <string.h>

#include "../bounds/bounded.h"
#include "../lists/lists.h"
#include "translation.h"

#if MATHEX_MACHINE_CODE

// Leaving gives each call its frame in the VM, and nothing may hold the processor for long.
enum { MOST_DEPTH = 32 };
// A stay keeps variables in registers, and in the end must see what the embedder has set.
enum { MOST_SLICES = 64 };

// ---- Going in ----

// Whether the variable at that offset has a list, which is then the slot's.
static bool find_list(struct stay *stay, unsigned slot, unsigned offset)
{
    struct view view;
    view.mathex = stay->e->mathex;
    view.e = stay->e;
    view.offset = stay->slots[slot].offset = (uint16_t)offset;
    struct list *list = hold(&view);
    stay->slots[slot].list = list;
    if (stay->mathex->moved.size != 0) // it may be in two pieces, so no helper may trust it
        stay->generation--;
    let_go(&view);
    return list != NULL;
}

// The slot's place in the VM, if it has an ordinary value there. If not, this gives its kind too.
static fxp *locate(struct stay *stay, unsigned slot, unsigned *kind)
{
    const struct translation *translation = stay->translation;
    struct mathex_evaluation *e = stay->e;
    *kind = KIND_BOXED;
    if (slot == ACCUMULATOR)
        return &e->accumulator;
    if (slot >= translation->first_register) {
        unsigned number = slot - translation->first_register;
        const struct code *code = translation->routines[0];
        fxp *place = &e->registers[number];
        if (number * VALUE_SIZE >= code->frame_size)
            *kind = KIND_UNUSED;
        else if (UNLIKELY(is_stand_in(place)) && number < code->parameters &&
                 number < MOST_LIST_PARAMETERS && find_list(stay, slot, referenced_offset(place)))
            *kind = KIND_LIST + slot;
        return place;
    }
    unsigned offset = translation->variables[slot - FIRST_VARIABLE];
    fxp *place = value_at(e->variables, offset);
    if (offset >= e->variables_end ||
        (translation->declared >> slot & 1 && has_own_copy(e, offset)))
        *kind = KIND_UNUSED;
    else if (is_stand_in(place) || (!is_pool(e->mathex) && e->mode != MATHEX_PRIVATE &&
                                    mx_is_held_by_c(e->mathex, offset)))
        *kind = find_list(stay, slot, offset) ? KIND_LIST + slot
                : is_empty(place)             ? KIND_UNUSED
                                              : KIND_SHARED;
    return place;
}

unsigned mx_observe(struct stay *stay, unsigned slot)
{
    unsigned kind;
    const fxp *place = locate(stay, slot, &kind);
    return kind == KIND_BOXED ? mx_kind_of(place) : kind;
}

// The VM would give such a value's locker to the next number past 2^64, and machine code would not.
static bool has_wide_value(const struct stay *stay, const struct checkpoint *entry)
{
    const struct mathex_evaluation *e = stay->e;
    unsigned first = stay->translation->first_register;
    for (const fxp *value = e->values; value < e->registers; value++)
        if (is_wide(value))
            return true;
    unsigned count = stay->translation->routines[0]->frame_size / VALUE_SIZE;
    for (unsigned i = 0; i < count; i++)
        if ((first + i >= MOST_SLOTS || entry->kinds[first + i] == KIND_BOXED) &&
            is_wide(&e->registers[i]))
            return true;
    return entry->kinds[ACCUMULATOR] == KIND_BOXED && is_wide(&e->accumulator);
}

// Slots that the code never touches stay as they are.
FXP_INLINE bool takes_part(const struct translation *translation, unsigned slot, unsigned kind)
{
    return kind != KIND_UNUSED && translation->homes[slot] != NO_HOME;
}

// Returns the first slot that does not fit the entry, or NO_SLOT. It changes nothing of the VM's,
// and so leaves a bit for each register whose number must take the place of its value.
static unsigned unbox_all(struct stay *stay, const struct checkpoint *entry, uint32_t *in_place)
{
    const struct translation *translation = stay->translation;
    uint64_t number;
    for (unsigned slot = 0; slot < translation->slots; slot++) {
        unsigned wanted = entry->kinds[slot], found, home = translation->homes[slot];
        if (!takes_part(translation, slot, wanted))
            continue;
        const fxp *place = locate(stay, slot, &found);
        if (!is_number_kind(wanted)) {
            if (found != wanted)
                return slot;
        } else if (found != KIND_BOXED || !mx_unbox(place, wanted, &number)) {
            return slot;
        } else if (home != HOME_IN_MEMORY) {
            stay->registers[home] = (uintptr_t)number;
            if (HAS_PAIRS && (wanted & KIND_LONG))
                stay->registers[home + 1] = (uintptr_t)(number >> 32);
        } else if (slot < translation->first_register) {
            stay->slots[slot].number = number;
        } else {
            *in_place |= (uint32_t)1 << (slot - translation->first_register);
        }
    }
    return NO_SLOT;
}

static void unbox_in_place(const struct stay *stay, const struct checkpoint *entry, uint32_t bits)
{
    const uint8_t *kind = &entry->kinds[stay->translation->first_register];
    for (fxp *place = stay->e->registers; bits != 0; place++, kind++, bits >>= 1)
        if (bits & 1)
            mx_unbox(place, *kind, &place->coefficient);
}

// ---- Coming out ----

static uint64_t number_in(const struct stay *stay, unsigned low, unsigned high)
{
    return stay->registers[low] |
           (HAS_PAIRS ? (uint64_t)stay->registers[high % REGISTERS] << 32 : 0);
}

static void put_back(const struct stay *stay, fxp *place, unsigned kind, uint64_t number)
{
    if (is_number_kind(kind)) {
        mx_box(place, kind, number);
    } else if (list_of_kind(kind) != 0) {
        place->coefficient = fxp_nan().coefficient;
        place->tag = reference_to_list(stay->slots[list_of_kind(kind)].offset).tag |
                     (kind >= KIND_NEW_LIST ? REFERENCE_IS_NEW : 0);
    }
}

static void put_back_variables(const struct stay *stay, const struct checkpoint *exit)
{
    const struct translation *translation = stay->translation;
    struct mathex_evaluation *e = stay->e;
    for (unsigned slot = FIRST_VARIABLE; slot < translation->first_register; slot++) {
        if (stay->is_unassigned[slot])
            continue;
        unsigned offset = translation->variables[slot - FIRST_VARIABLE];
        unsigned home = translation->homes[slot];
        mx_box(value_at(e->variables, offset), exit->kinds[slot],
               home == HOME_IN_MEMORY ? stay->slots[slot].number : number_in(stay, home, home + 1));
        mx_note_assignment(e, offset);
        if (e->assigned)
            e->assigned[offset / VALUE_SIZE] = true;
    }
}

static const struct checkpoint *find_caller(const struct translation *translation, const fxp *frame)
{
    const uint8_t *address = *(const uint8_t *const *)value_at(frame, RETURN_ADDRESS_AT);
    const struct checkpoint *call = checkpoint_at(translation, 0);
    while (call->reason != AT_CALL || translation->code + call->address != address)
        call = (const void *)((const char *)call - checkpoint_size(translation));
    return call;
}

// From the innermost call outward. Only the innermost has numbers in the processor's registers.
static void put_back_frames(const struct stay *stay, const struct checkpoint *at, unsigned depth)
{
    const struct translation *translation = stay->translation;
    struct mathex_evaluation *e = stay->e;
    fxp *frame = e->registers = (fxp *)stay->registers[FRAME];
    struct frame *record = e->frame += depth;
    for (;;) {
        const struct checkpoint *caller = depth > 0 ? find_caller(translation, frame) : NULL;
        fxp *place = frame;
        // A parameter that is no longer needed must still be a value, for the next look at it.
        for (unsigned i = depth > 0 ? translation->routines[at->routine]->parameters : 0; i-- > 0;)
            frame[i].tag = 0;
        for (unsigned slot = translation->first_register; slot < translation->slots; slot++) {
            unsigned home = translation->homes[slot];
            if (takes_part(translation, slot, at->kinds[slot]))
                put_back(stay, place, at->kinds[slot],
                         home == HOME_IN_MEMORY || at->reason == AT_CALL
                             ? place->coefficient
                             : number_in(stay, home, home + 1));
            place++;
        }
        if (depth-- == 0)
            return;
        record--;
        record->call = instructions_of(translation->routines[caller->routine]) + caller->position;
        STORE_RELEASE(record->code, translation->routines[at->routine]);
        frame = value_at(frame, -halfword_at(record->call + CALL_FIRST));
        at = caller;
    }
}

// ---- Running ----

// Built-ins count their steps without looking, so the last few of a budget are left to the VM.
static intptr_t next_slice(const struct stay *stay, unsigned depth)
{
    uint32_t slice = stay->translation->slice, left = stay->e->steps_held_back;
    uint32_t margin = stay->translation->unpolled_steps * (depth + 1);
    if (stay->e->budget == 0 || left >= slice + margin)
        return (intptr_t)slice;
    return left > margin ? (intptr_t)(left - margin) : 0;
}

static bool may_stay(const struct stay *stay)
{
    const struct mathex_machine_host *host = stay->mathex->machine.host;
    return !LOAD_RELAXED(stay->e->interrupted) &&
           LOAD_RELAXED(stay->mathex->generation) == stay->generation &&
           !(host->is_wanted && host->is_wanted());
}

static unsigned prepare_calls(struct stay *stay)
{
    const struct translation *translation = stay->translation;
    const struct mathex_evaluation *e = stay->e;
    unsigned depth = 0;
    for (unsigned i = 1; i < translation->routine_count; i++) {
        unsigned size = translation->routines[i]->frame_size;
        stay->limits[i] = (uintptr_t)e->values_end - (size > 0 ? size : VALUE_SIZE);
        depth = (unsigned)(e->frames_end - e->frame);
    }
    return depth < MOST_DEPTH ? depth : MOST_DEPTH;
}

const struct checkpoint *mx_stay(struct stay *stay, const struct checkpoint *entry,
                                 unsigned *misfit)
{
    const struct translation *translation = stay->translation;
    struct mathex_evaluation *e = stay->e;
    unsigned depth = prepare_calls(stay), slices = 0;
    intptr_t slice = next_slice(stay, depth);
    uint32_t in_place = 0;
    *misfit = NO_SLOT;
    // From a cold cache the way in is slow, and another task may have come due meanwhile.
    if (slice == 0 || translation->variables_end > e->variables_end ||
        (translation->skips_lockers && has_wide_value(stay, entry)) ||
        (*misfit = unbox_all(stay, entry, &in_place)) != NO_SLOT || !may_stay(stay))
        return NULL;
    unbox_in_place(stay, entry, in_place);
    for (unsigned slot = FIRST_VARIABLE; slot < translation->first_register; slot++)
        stay->is_unassigned[slot] = true;
    stay->registers[ZERO] = stay->registers[FLAG] = 0;
    stay->registers[FRAME] = (uintptr_t)e->registers;
    stay->registers[DEPTH] = depth;
    stay->is_blameless = false;
    stay->misread = 0;
    stay->user = e->user;
    stay->locker = translation->keeps_lock ? NULL : stay->mathex->host;

    const struct checkpoint *at = entry;
    do {
        stay->registers[STEPS] = (uintptr_t)slice;
        if (translation->keeps_lock)
            mx_lock(stay->mathex);
        mx_machine_enter(stay, translation->code + at->address);
        if (translation->keeps_lock)
            mx_unlock(stay->mathex);
        e->steps_held_back -= (uint32_t)((uintptr_t)slice - stay->registers[STEPS]);
        at = checkpoint_at(translation, (unsigned)stay->registers[CHECKPOINT]);
    } while (at->reason == AT_POLL && (intptr_t)stay->registers[STEPS] <= 0 &&
             ++slices < MOST_SLICES && may_stay(stay) && (slice = next_slice(stay, depth)) > 0);

    put_back(stay, &e->accumulator, at->kinds[ACCUMULATOR], number_in(stay, at->low, at->high));
    put_back_variables(stay, at);
    put_back_frames(stay, at, depth - (unsigned)stay->registers[DEPTH]);
    return at;
}

#endif
