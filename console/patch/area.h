// The memory that native patches are loaded into, and who has which part of it.
#ifndef CONSOLE_PATCH_AREA_H
#define CONSOLE_PATCH_AREA_H

#include "capacities.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef CONSOLE_LOCKED
#define PATCH_AREA_BYTES 0
#else
#define PATCH_AREA_BYTES CAPACITY_PATCH_AREA
#endif

#define PATCH_AREA_SLOTS 16

// One patch's part. Zeroing it gives it back.
struct patch_slot {
    uint8_t *place;
    size_t size;
    bool retired; // set by the calculator's owner, which may be the foreground task
};

extern struct patch_slot patch_slots[PATCH_AREA_SLOTS];

// Neither takes what it finds. NULL if there is none.
uint8_t *patch_area_find_gap(size_t size);
struct patch_slot *patch_area_find_slot(void);

// Takes a gap with a free slot.
struct patch_slot *patch_area_take(uint8_t *place, size_t size);

size_t patch_area_used(void);

#endif
