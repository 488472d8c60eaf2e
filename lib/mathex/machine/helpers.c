// The C functions that machine code calls: for lists, shared variables, devices and long numbers.
#include "../bounds/bounded.h"
#include "../lists/lists.h"
#include "translation.h"

#if MATHEX_MACHINE_CODE

static uint64_t decline(struct stay *stay)
{
    stay->is_blameless = true;
    stay->registers[FLAG] = 1;
    return 0;
}

void mx_note_assignment(struct mathex_evaluation *e, unsigned offset)
{
    if (HAS_FEATURE(e->mathex, bounds) && record_of(e)->watched == offset)
        record_of(e)->watched |= WATCHED_IS_ASSIGNED;
}

static void lock(const struct stay *stay)
{
    if (stay->locker)
        stay->locker->lock();
}

static void unlock(const struct stay *stay)
{
    if (stay->locker)
        stay->locker->unlock();
}

// Under the lock: whether each list is still where it was at the entry. Another task can hide
// one by assigning a number to its name, which moves no generation until the owner frees the list.
FXP_INLINE bool has_stayed(const struct stay *stay)
{
    return LOAD_RELAXED(stay->mathex->generation) == stay->generation &&
           !LOAD_RELAXED(stay->mathex->may_hide_list);
}

// Under the lock. NULL if the VM must see to it.
FXP_INLINE fxp *element_of(const struct stay *stay, struct list *list, uintptr_t index)
{
    if (!has_stayed(stay) || index >= list->length || list->doubts_elements ||
        list->has_lost_bounds)
        return NULL;
    return (list->array ? list->array : list->elements) + index;
}

// The same for an element or a shared variable.
static fxp *place_of(const struct stay *stay, unsigned how, uintptr_t index)
{
    const union kept *kept = &stay->slots[(uint8_t)(how >> HOW_SLOT)];
    if (kept->list)
        return element_of(stay, kept->list, index);
    fxp *place = mx_place_of_value(stay->mathex, kept->offset);
    return is_stand_in(place) ? NULL : place;
}

uint64_t mx_help_read(struct stay *stay, unsigned how, uint64_t x, uint64_t y)
{
    fxp *copy = &stay->e->operand;
    lock(stay);
    const fxp *place = place_of(stay, how, (uintptr_t)x);
    if (place)
        mx_copy(copy, place);
    unlock(stay);
    if (place && mx_unbox(copy, (uint8_t)how, &y))
        return y;
    stay->misread = place ? (uint8_t)(how >> HOW_SLOT) : 0;
    return decline(stay);
}

// After a doubtful branch, what others can read has to be marked.
uint64_t mx_help_write(struct stay *stay, unsigned how, uint64_t x, uint64_t y)
{
    unsigned expected = how >> HOW_EXPECTED;
    uint64_t found;
    lock(stay);
    fxp *place = stay->e->doubt ? NULL : place_of(stay, how, (uintptr_t)x);
    bool writes = place && (expected == KIND_BOXED || (mx_unbox(place, expected, &found) &&
                                                       found == stay->slots[ACCUMULATOR].number));
    if (writes)
        mx_box(place, (uint8_t)how, y);
    unlock(stay);
    if (!writes)
        return decline(stay);
    const union kept *kept = &stay->slots[(uint8_t)(how >> HOW_SLOT)];
    if (expected != KIND_BOXED || !kept->list) // as the VM does
        mx_note_assignment(stay->e, kept->offset);
    return 0;
}

// These two call nothing while the stay has the lock, and so need no frame.
uint64_t mx_help_get_whole(struct stay *stay, unsigned how, uint64_t x, uint64_t y)
{
    const fxp *element =
        stay->locker ? NULL : element_of(stay, stay->slots[how >> HOW_SLOT].list, (uintptr_t)x);
    if (element && element->coefficient >> 32 == 0) {
        uint32_t word = (uint32_t)element->coefficient;
        if (element->tag == 0 && (word >> 31 == 0 || (how & (KIND_FILLS | KIND_LONG))))
            return word;
        if (element->tag == FXP_TAG_NEGATIVE && word >> 31 == 0 && (how & KIND_SIGNED))
            return -(uint64_t)word;
    }
    return mx_help_read(stay, how, x, y);
}

uint64_t mx_help_set_whole(struct stay *stay, unsigned how, uint64_t x, uint64_t y)
{
    fxp *element = stay->locker || stay->e->doubt
                       ? NULL
                       : element_of(stay, stay->slots[how >> HOW_SLOT].list, (uintptr_t)x);
    if (!element)
        return mx_help_write(stay, how | KIND_BOXED << HOW_EXPECTED, x, y);
    bool is_negative = (how & KIND_SIGNED) && (intptr_t)y < 0;
    uintptr_t magnitude = is_negative ? -(uintptr_t)y : (uintptr_t)y;
    element->coefficient = magnitude;
    element->tag = is_negative ? FXP_TAG_NEGATIVE : 0;
    return 0;
}

uint64_t mx_help_length(struct stay *stay, unsigned how, uint64_t x, uint64_t y)
{
    (void)x, (void)y;
    const struct list *list = stay->slots[how >> HOW_SLOT].list;
    lock(stay);
    bool is_known = has_stayed(stay) && !list->doubts_length && !list->is_refilling;
    size_t length = is_known ? list->length : SIZE_MAX;
    unlock(stay);
    return length > INT32_MAX ? decline(stay) : length;
}

static uint64_t overflow(struct stay *stay)
{
    stay->registers[FLAG] = 1;
    return 0;
}

// Rounding divides by a power of ten, which up to 10^6 has 16 bits once its twos are gone. The
// processor can then do it in three steps.
FXP_INLINE uint64_t divide(uint64_t x, uint64_t y)
{
    for (; y >> 16 != 0; x >>= 1, y >>= 1)
        if (y % 2 != 0)
            return x / y;
    uint32_t divisor = (uint32_t)y, high = (uint32_t)(x >> 32), low = (uint32_t)x;
    uint32_t upper = high % divisor << 16 | low >> 16,
             lower = upper % divisor << 16 | (uint16_t)low;
    return (uint64_t)(high / divisor) << 32 | upper / divisor << 16 | lower / divisor;
}

uint64_t mx_help_pair(struct stay *stay, unsigned how, uint64_t x, uint64_t y)
{
    unsigned operation = how & KIND_PLACES;
    bool x_is_negative = (how & KIND_SIGNED) && (int64_t)x < 0;
    bool y_is_negative = (how & KIND_SIGNED) && (int64_t)y < 0;
    if (operation == PAIR_POWER_OF_TWO)
        return (uint64_t)1 << y;
    if (operation == PAIR_SHIFT_RIGHT)
        return x_is_negative ? ~(~x >> y) : x >> y;
    uint64_t result;
    x = x_is_negative ? -x : x;
    if (operation == PAIR_PRODUCT) {
        if (!fxp_try_product(x, y_is_negative ? -y : y, &result) ||
            !((how & KIND_FILLS) || fxp_is_short(result)))
            return overflow(stay);
    } else {
        if (y == 0 || y_is_negative)
            return decline(stay);
        result = divide(x, y);
        uint64_t rest = x - result * y;
        if (operation == EXACT_QUOTIENT && rest != 0)
            return overflow(stay);
        result = operation == REMAINDER ? rest : result;
    }
    return x_is_negative != y_is_negative ? -result : result;
}

#endif
