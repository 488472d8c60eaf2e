// Appends to a journal and erases it, starting a new sector when either needs one.
//
// A power cut can leave bits weak, so that they read as 0 at one boot and as 1 at the next. This
// order keeps every confirmed entry safe all the same:
// - An entry is read back before it is sealed, so a sealed one has no weak bits.
// - Each new header has the next serial number, so a cut entry that was passed over cannot count
//   later.
// - The head is closed before the next sector is erased, so nothing more is appended to it,
//   whatever becomes of the new one.
#include "internal/journal.h"

enum {
    CLOSED = offsetof(struct journal_header, closed),
    DROPPED = offsetof(struct journal_header, dropped),
};

static uint8_t get_byte(struct store_journal *journal, uint32_t sequence, uint32_t offset)
{
    uint8_t byte;
    store_journal_get(journal, sequence, offset, &byte, 1);
    return byte;
}

// Sets a flag or seals an entry, for good.
static void clear_byte(struct store_journal *journal, uint32_t sequence, uint32_t offset)
{
    static const uint8_t zero = 0;
    store_journal_put(journal, sequence, offset, &zero, 1);
    store_journal_sync(journal);
    if (!journal_is_set(get_byte(journal, sequence, offset)))
        store_journal_fail(journal, STORE_FAILED);
}

// A decayed bit or two do not disown a sector.
static bool has_magic(struct store_journal *journal, uint32_t sequence)
{
    uint32_t magic;
    store_journal_get(journal, sequence, 0, &magic, sizeof magic);
    return store_journal_count_ones(magic ^ JOURNAL_MAGIC) <= 2;
}

// Fails if the flash is shared, and that sector holds somebody else's data.
static void claim(struct store_journal *journal, uint32_t sequence)
{
    if (journal->flash->shared && !has_magic(journal, sequence) &&
        store_journal_written(journal, sequence, 0) > 0)
        store_journal_fail(journal, STORE_FOREIGN);
}

// A cut erase can leave anything in the next sector. So that sector is claimed just once, and the
// flag records that it was. The flag is programmed every time, in case a cut has left it weak.
static void close_sector(struct store_journal *journal, uint32_t sequence)
{
    if (!journal_is_set(get_byte(journal, sequence, CLOSED)))
        claim(journal, sequence + 1);
    clear_byte(journal, sequence, CLOSED);
}

// An erase that was cut short may look finished and not hold. So a sector is erased even if blank.
// It may also leave the old header readable, which is why that is dropped first.
static void renew(struct store_journal *journal, uint32_t sequence)
{
    clear_byte(journal, sequence, DROPPED);
    store_journal_wipe(journal, sequence);
    store_journal_sync(journal);
}

static void make_header(struct journal_header *header, uint32_t sequence, uint32_t first,
                        uint32_t oldest)
{
    *header = (struct journal_header){JOURNAL_MAGIC, JOURNAL_VERSION, sequence, first, oldest, 0, 0,
                                      JOURNAL_BLANK};
    header->crc = journal_header_crc(header);
}

// Programs all but the flags, and then reads the header back over `header`.
static void put_header(struct store_journal *journal, struct journal_header *header)
{
    uint32_t sequence = header->sequence, crc = header->crc;
    store_journal_put(journal, sequence, 0, header, CLOSED);
    store_journal_sync(journal);
    if (!store_journal_header(journal, sequence, header) || header->crc != crc ||
        journal_is_set(header->dropped))
        store_journal_fail(journal, STORE_FAILED);
}

// Whether the first sector is blank, apart from bits that this header clears too.
static bool can_take(struct store_journal *journal, const struct journal_header *header)
{
    const uint8_t *wanted = (const uint8_t *)header;
    for (uint32_t i = 0; i < JOURNAL_FIRST_ENTRY; i++)
        if ((get_byte(journal, 0, i) & wanted[i]) != wanted[i])
            return false;
    return store_journal_written(journal, 0, JOURNAL_FIRST_ENTRY) == 0;
}

// Gives a new journal a head, which never has entries. No closed sector would vouch for a cut erase
// of this one, so it is not erased if that can be helped. Its header is always the same, and can be
// programmed over one that was cut.
static void start_journal(struct store_journal *journal, struct journal_header *header)
{
    make_header(header, 0, 1, 1);
    if (!can_take(journal, header)) {
        claim(journal, 0);
        renew(journal, 0);
    }
    claim(journal, 1);
    put_header(journal, header);
}

// An empty head may have been passed over at an earlier boot, for a weak `closed` flag, and then
// have met a cut erase. So its header is programmed again before another sector comes to rest on
// it.
static void firm_up_head(struct store_journal *journal, struct journal_header *header)
{
    store_journal_get(journal, journal->sequence, 0, header, CLOSED);
    if (header->crc != journal_header_crc(header))
        store_journal_fail(journal, STORE_FAILED);
    store_journal_put(journal, journal->sequence, 0, header, CLOSED);
}

// Makes the next sector the head. `live` is how many sectors then count, that one among them.
static void start_sector(struct store_journal *journal, uint32_t live)
{
    struct journal_header header;
    uint32_t sequence = journal->sequence + 1;
    if (sequence == UINT32_MAX)
        store_journal_fail(journal, STORE_FULL);
    if (journal->used == 0)
        start_journal(journal, &header);
    else if (journal->live == 0)
        firm_up_head(journal, &header);
    close_sector(journal, journal->sequence);
    renew(journal, sequence);
    make_header(&header, sequence, journal->next, sequence + 1 - live);
    put_header(journal, &header);
    if (journal->state != STORE_OK)
        return;
    journal->sequence = sequence;
    journal->live = (uint16_t)live;
    journal->used = JOURNAL_FIRST_ENTRY;
}

// The state goes first, so that an entry which has begun always shows. If a cut leaves those bits
// weak, and they read as blank, the next entry programs the same ones.
static void put_entry(struct store_journal *journal, const void *data, uint8_t size)
{
    struct journal_entry entry = {
        journal->sequence, journal->used, journal->next, {JOURNAL_BEGUN, size}};
    uint32_t payload = entry.offset + sizeof entry.prefix;
    uint32_t crc = store_crc32(store_crc32(entry.serial, &size, 1), data, size);
    store_journal_put(journal, entry.sequence, entry.offset, &entry.prefix.state, 1);
    store_journal_put(journal, entry.sequence, entry.offset + 1, &entry.prefix.size, 1);
    store_journal_put(journal, entry.sequence, payload, data, size);
    store_journal_put(journal, entry.sequence, payload + size, &crc, sizeof crc);
    store_journal_sync(journal);
    if (get_byte(journal, entry.sequence, entry.offset + 1) != size ||
        !store_journal_is_whole(journal, &entry, NULL, 0))
        store_journal_fail(journal, STORE_FAILED);
    clear_byte(journal, entry.sequence, entry.offset);
    if (get_byte(journal, entry.sequence, entry.offset) != JOURNAL_SEALED)
        store_journal_fail(journal, STORE_FAILED);
}

enum store_result store_journal_append(struct store_journal *journal, const void *data, size_t size)
{
    const struct store_flash *flash = journal->flash;
    store_journal_enter(journal);
    if (size > STORE_JOURNAL_MOST_BYTES || journal->next == UINT32_MAX ||
        JOURNAL_FIRST_ENTRY + JOURNAL_OVERHEAD + size > flash->sector_size)
        store_journal_fail(journal, STORE_FULL);
    // One sector is always left out of the count, so that erasing it loses nothing.
    uint32_t live = journal->live + 1u;
    if (journal->used == 0 || JOURNAL_OVERHEAD + size > flash->sector_size - journal->used)
        start_sector(journal, live < flash->sectors ? live : flash->sectors - 1);
    if (journal->state == STORE_OK)
        put_entry(journal, data, (uint8_t)size);
    if (journal->state == STORE_OK) {
        journal->used += JOURNAL_OVERHEAD + (uint32_t)size;
        journal->next++;
    }
    return store_journal_leave(journal);
}

// The new head has no entries, so it is closing that makes it count.
enum store_result store_journal_erase(struct store_journal *journal)
{
    store_journal_enter(journal);
    if (journal->state == STORE_NEWER)
        journal->state = STORE_OK;
    if (journal->state == STORE_OK && journal->used != 0) {
        start_sector(journal, 0);
        close_sector(journal, journal->sequence);
        journal->used = journal->flash->sector_size;
        journal->refusal = journal->state == STORE_OK ? STORE_OK : STORE_FAILED;
    }
    return store_journal_leave(journal);
}
