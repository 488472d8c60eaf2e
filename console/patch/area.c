// The memory that native patches are loaded into, and who has which part of it.
#include "console/patch/area.h"

enum { ALIGNMENT = 16 };

// C has no empty arrays. Where the size is 0 nothing refers to this, and the linker drops it.
__attribute__((section(".patch_area"),
               aligned(ALIGNMENT))) static uint8_t patch_area[PATCH_AREA_BYTES + 1];

struct patch_slot patch_slots[PATCH_AREA_SLOTS];

static bool is_free(const uint8_t *place, size_t size)
{
    if (size > (size_t)(patch_area + PATCH_AREA_BYTES - place))
        return false;
    for (const struct patch_slot *patch = patch_slots; patch < patch_slots + PATCH_AREA_SLOTS;
         patch++)
        if (patch->size > 0 && patch->place < place + size && place < patch->place + patch->size)
            return false;
    return true;
}

// A gap starts at the start of the area, or at the end of a patch.
uint8_t *patch_area_find_gap(size_t size)
{
    if (is_free(patch_area, size))
        return patch_area;
    for (const struct patch_slot *patch = patch_slots; patch < patch_slots + PATCH_AREA_SLOTS;
         patch++)
        if (patch->size > 0 && is_free(patch->place + patch->size, size))
            return patch->place + patch->size;
    return NULL;
}

struct patch_slot *patch_area_find_slot(void)
{
    for (struct patch_slot *patch = patch_slots; patch < patch_slots + PATCH_AREA_SLOTS; patch++)
        if (patch->size == 0)
            return patch;
    return NULL;
}

struct patch_slot *patch_area_take(uint8_t *place, size_t size)
{
    struct patch_slot *patch = patch_area_find_slot();
    *patch = (struct patch_slot){place, (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, false};
    return patch;
}

size_t patch_area_used(void)
{
    size_t used = 0;
    for (size_t i = 0; PATCH_AREA_BYTES > 0 && i < PATCH_AREA_SLOTS; i++)
        used += patch_slots[i].size;
    return used;
}
