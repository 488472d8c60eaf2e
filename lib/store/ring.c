// The ring of sectors: reaching the flash, stepping past the marks, and knowing what is ours.
#include "internal/ring.h"

#include <string.h>

enum { MARK_BYTES = 16 };
static const uint8_t mark[MARK_BYTES + 1] = "rvcalc lib/store";

void store_fail(struct store *store, enum store_result result)
{
    if (store->state == STORE_OK)
        store->state = (uint8_t)result;
}

void store_ring_read(struct store *store, uint32_t place, void *data, size_t size)
{
    const struct store_flash *flash = store->flash;
    if (store->state != STORE_OK ||
        !flash->read(flash->context, flash->start + place, data, size)) {
        store_fail(store, STORE_FAILED);
        memset(data, 0xff, size);
    }
}

void store_ring_program(struct store *store, uint32_t place, const void *data, size_t size)
{
    const struct store_flash *flash = store->flash;
    if (store->state == STORE_OK &&
        !flash->program(flash->context, flash->start + place, data, size))
        store->state = STORE_FAILED;
}

void store_ring_sync(struct store *store)
{
    const struct store_flash *flash = store->flash;
    if (store->state == STORE_OK && !flash->sync(flash->context))
        store->state = STORE_FAILED;
}

uint32_t store_ring_sector(const struct store *store, uint32_t place)
{
    return place - place % store->flash->sector_size;
}

uint32_t store_ring_after(const struct store *store, uint32_t place, uint32_t bytes)
{
    uint32_t size = store->flash->sector_size, room = size - STORE_SLOT;
    uint32_t offset = place % size - STORE_SLOT + bytes;
    return (place / size + offset / room) % store->flash->sectors * size + STORE_SLOT +
           offset % room;
}

uint32_t store_ring_next_sector(const struct store *store, uint32_t place)
{
    uint32_t size = store->flash->sector_size;
    return (place / size + 1) % store->flash->sectors * size + STORE_SLOT;
}

// Half of the mark will do, so that a few decayed bits do not disown a sector.
bool store_ring_is_marked(struct store *store, uint32_t place)
{
    uint8_t found[MARK_BYTES];
    store_ring_read(store, store_ring_sector(store, place), found, sizeof found);
    unsigned right = 0;
    for (unsigned i = 0; i < MARK_BYTES; i++)
        right += found[i] == mark[i];
    return right >= MARK_BYTES / 2;
}

// A mark that was only begun counts as blank, since programming it again will finish it.
bool store_ring_is_blank(struct store *store, uint32_t place)
{
    uint8_t found[MARK_BYTES];
    uint32_t sector = store_ring_sector(store, place);
    for (; place - sector < store->flash->sector_size; place += sizeof found) {
        store_ring_read(store, place, found, sizeof found);
        for (unsigned i = 0; i < sizeof found; i++)
            if ((found[i] | (place == sector ? (uint8_t)~mark[i] : 0)) != 0xff)
                return false;
    }
    return true;
}

// An erase that was cut short may look finished and not hold. So a sector is erased even if blank.
void store_ring_renew(struct store *store, uint32_t place)
{
    const struct store_flash *flash = store->flash;
    uint32_t sector = store_ring_sector(store, place);
    store_ring_sync(store);
    if (store->state == STORE_OK && !flash->erase(flash->context, flash->start + sector))
        store->state = STORE_FAILED;
    store_ring_program(store, sector, mark, MARK_BYTES);
    if (!store_ring_is_marked(store, sector))
        store_fail(store, STORE_FAILED);
}

// A cut in an erase can leave anything in that sector. It is told from somebody else's data by two
// signs: there is only one such sector, and the save that was erasing it has visibly begun.
void store_ring_claim(struct store *store, bool was_cut)
{
    uint32_t size = store->flash->sector_size, end = store->flash->sectors * size, torn = end;
    for (uint32_t sector = 0; sector < end; sector += size) {
        if (store_ring_is_marked(store, sector) || store_ring_is_blank(store, sector))
            continue;
        if (!was_cut || torn != end)
            store_fail(store, STORE_FOREIGN);
        torn = sector;
    }
    if (torn != end)
        store_ring_renew(store, torn);
    // Before the first record, a mark that seems good may be one that a cut has left weak.
    for (uint32_t sector = 0; sector < end; sector += size)
        if (store->sequence == 0 || !store_ring_is_marked(store, sector))
            store_ring_program(store, sector, mark, MARK_BYTES);
}
