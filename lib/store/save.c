// Appends a record to the ring: its magic, data and header and, once those read back, its seal.
//
// A power cut can leave bits weak, so that they read as 0 at one boot and as 1 at the next. This
// order keeps the last record safe all the same:
// - The magic goes first, so the next save sees that this one began, and goes on in a fresh sector.
// - A save that was cut is marked as dropped before anything is erased, so half a seal that read as
//   blank cannot bring it back later.
// - No save enters the sector where the last record starts. A record may fill at most half the
//   ring, so there is always room.
// - The seal goes last, so a save that was cut can be told from one that is damaged.
#include "internal/ring.h"

// Keeps an unfinished record at that place from ever counting.
static void drop(struct store *store, uint32_t place)
{
    static const uint32_t dropped = 0;
    store_ring_program(store, place + offsetof(struct store_header, dropped), &dropped,
                       sizeof dropped);
}

// Readies the sector whose first place that is.
static void take_sector(struct store *store, uint32_t place)
{
    if (store->record != 0 &&
        store_ring_sector(store, place) == store_ring_sector(store, store->record))
        store_fail(store, STORE_FULL);
    drop(store, place); // an erase that is cut may leave a record there, and weaken it
    store_ring_renew(store, place);
}

// Takes the sectors that a record as long as the one just compared will need. So the caller need
// not keep its data still during an erase.
static void erase_ahead(struct store_writer *writer)
{
    struct store *store = writer->store;
    uint32_t last =
        store_ring_sector(store, store_record_end(store, writer->place, writer->length));
    for (uint32_t place = writer->place; store_ring_sector(store, place) != last;) {
        place = store_ring_next_sector(store, place);
        take_sector(store, place);
        writer->erased_ahead++;
    }
}

// Call it for each place that the writing comes to.
static void reach(struct store_writer *writer, uint32_t place)
{
    if (place - store_ring_sector(writer->store, place) != STORE_SLOT)
        return;
    if (writer->erased_ahead > 0)
        writer->erased_ahead--;
    else
        take_sector(writer->store, place);
}

// Programs the slot that holds the last of the bytes so far.
static void flush(struct store_writer *writer)
{
    uint32_t size = (writer->length - 1) % STORE_SLOT + 1;
    uint32_t place =
        store_ring_after(writer->store, writer->place, STORE_SLOT + writer->length - size);
    reach(writer, place);
    store_ring_program(writer->store, place, writer->slot, size);
}

static void compare(struct store_writer *writer, uint8_t byte)
{
    struct store *store = writer->store;
    writer->differs |= writer->length >= store->length;
    if (!writer->differs && writer->length % STORE_SLOT == 0)
        store_ring_read(store, store_ring_after(store, store->record, STORE_SLOT + writer->length),
                        writer->slot, STORE_SLOT);
    writer->differs = writer->differs || writer->slot[writer->length % STORE_SLOT] != byte;
}

void store_put(struct store_writer *writer, const void *data, size_t size)
{
    if (size > store_capacity(writer->store->flash) - writer->length)
        store_fail(writer->store, STORE_FULL);
    if (writer->store->state != STORE_OK)
        return;
    writer->crc = store_crc32(writer->crc, data, size);
    for (const uint8_t *byte = data; size > 0; size--, byte++) {
        if (writer->place == 0)
            compare(writer, *byte);
        else
            writer->slot[writer->length % STORE_SLOT] = *byte;
        if (++writer->length % STORE_SLOT == 0 && writer->place != 0)
            flush(writer);
    }
}

static void seal(struct store *store, uint32_t place, const struct store_header *header)
{
    store_ring_program(store, place + offsetof(struct store_header, seal), &header->sequence,
                       sizeof header->seal);
    store_ring_sync(store);
}

// Returns the place for the header. Whatever a cut save has left at the head cannot be programmed
// over, so that save is dropped, and the rest of its sector is given up.
static uint32_t start_record(struct store *store)
{
    static const uint32_t magic = STORE_MAGIC;
    uint32_t place = store->head;
    bool is_marked = store_ring_is_marked(store, place);
    bool was_cut = is_marked && !store_ring_is_blank(store, place);
    if (store->sequence >= STORE_BLANK - 1)
        store_fail(store, STORE_FULL);
    if (store->flash->shared) {
        store_ring_claim(store, was_cut);
        is_marked = true;
    }
    if (was_cut)
        drop(store, place);
    if (was_cut || !is_marked) {
        place = store_ring_next_sector(store, place);
        take_sector(store, place);
    }
    store_ring_program(store, place, &magic, sizeof magic);
    return place;
}

static void finish(struct store_writer *writer, struct store_header *header)
{
    struct store *store = writer->store;
    uint32_t place = writer->place, head = store_record_end(store, place, writer->length);
    if (writer->length % STORE_SLOT != 0)
        flush(writer);
    reach(writer, head);
    if (store->state != STORE_OK)
        return; // and no number is used up
    *header = (struct store_header){STORE_MAGIC, STORE_VERSION, ++store->sequence, writer->length,
                                    .data_crc = writer->crc};
    header->header_crc = store_header_crc(header, place);
    store_ring_program(store, place, header, offsetof(struct store_header, seal));
    store_ring_sync(store);
    if (!store_record_header(store, place, header) || header->sequence != store->sequence ||
        !store_record_is_whole(store, place, header))
        store_fail(store, STORE_FAILED);
    seal(store, place, header);
    if (!store_record_header(store, place, header) || header->seal != store->sequence)
        store_fail(store, STORE_FAILED);
    if (store->state != STORE_OK)
        return;
    store->record = place;
    store->length = writer->length;
    store->head = head;
}

void store_begin(struct store_writer *writer, struct store *store)
{
    *writer = (struct store_writer){.store = store};
    store->state = store->refusal;
}

// Ends the pass that compares or the one that writes. Even bytes that are the same are written
// again if a later save has begun, since that one might yet count.
enum store_result store_end(struct store_writer *writer)
{
    struct store *store = writer->store;
    struct store_header header = {0};
    if (writer->place != 0) {
        finish(writer, &header);
        return store->state;
    }
    if (store->record != 0 && !store_record_header(store, store->record, &header))
        header.seal = header.sequence = 0;
    if (!writer->differs && writer->length == store->length && header.seal == header.sequence &&
        header.sequence == store->sequence) {
        store_ring_sync(store); // the save that wrote this record may have failed at its last sync
        return store->state;
    }
    // The last record is about to be relied on, so a seal that might read as blank is finished.
    if (header.seal != header.sequence)
        seal(store, store->record, &header);
    writer->place = start_record(store);
    erase_ahead(writer);
    writer->length = writer->crc = 0;
    return store->state == STORE_OK ? STORE_AGAIN : store->state;
}

enum store_result store_save(struct store *store, const void *data, size_t size)
{
    struct store_writer writer;
    enum store_result result;
    store_begin(&writer, store);
    do
        store_put(&writer, data, size);
    while ((result = store_end(&writer)) == STORE_AGAIN);
    return result;
}

// A record of a later format has the length 0, so saving nothing would look like no change. It is
// given another length for as long as the save takes.
enum store_result store_erase(struct store *store)
{
    if (store->refusal != STORE_NEWER)
        return store_save(store, NULL, 0);
    store->refusal = STORE_OK;
    store->length = 1;
    enum store_result result = store_save(store, NULL, 0);
    store->refusal = result == STORE_OK ? STORE_OK : STORE_NEWER;
    store->length = 0;
    return result;
}
