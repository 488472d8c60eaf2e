// Cuts the power at every step of appending to a journal and of erasing it, and again in the calls
// that follow. No confirmed entry may be lost before its time, or be invented or out of order.
// Runs on: host
// Slow on: host
#include <stdlib.h>
#include <string.h>

#include "support/entries.h"
#include "tests/check.h"

enum { FURTHER_CUTS = 3, MOST_SERIALS = 1024 };

// What the journal has been told, and what it has answered.
static struct history {
    struct {
        bool is_confirmed;
        struct sample sample;
        uint32_t sequence; // of the sector that it went to
    } entries[MOST_SERIALS];
    uint32_t last;      // the serial of the last confirmed entry
    uint32_t floor;     // entries below this were erased
    bool erase_was_cut; // since the last confirmed call
    struct {
        uint32_t serial;
        struct sample sample;
    } cut[1 + FURTHER_CUTS]; // appends that may count or not
    unsigned cut_count;
} history;

static unsigned long cuts;
static bool is_slow;  // so that each write is suspended
static bool may_fail; // a call that fails then counts as one that was cut

// An append, or with the number 0 an erase.
static struct sample next_call(void)
{
    static uint32_t number;
    uint32_t room = ring.sector_size - STORE_SLOT, kind = nor_random(16);
    uint32_t most = room < STORE_JOURNAL_MOST_BYTES ? room : STORE_JOURNAL_MOST_BYTES;
    if (kind == 0 && nor_random(ring.sector_size / 128) == 0)
        return (struct sample){0, 0};
    return (struct sample){++number, kind == 1 ? most : nor_random(kind < 4 ? most : 24)};
}

static bool was_appended(const struct entry *entry)
{
    uint32_t serial = entry->reader.serial;
    if (serial < MOST_SERIALS && history.entries[serial].is_confirmed)
        return entry_is(entry, history.entries[serial].sample);
    for (unsigned i = 0; i < history.cut_count; i++)
        if (history.cut[i].serial == serial && entry_is(entry, history.cut[i].sample))
            return true;
    return false;
}

// An entry may go when it is erased, or when all sectors but one have been started since its own.
static bool nothing_is_lost_before(const struct store_journal *journal, uint32_t first)
{
    if (history.erase_was_cut && first > history.last)
        return true;
    for (uint32_t serial = history.floor; serial < first && serial <= history.last; serial++)
        if (history.entries[serial].is_confirmed &&
            journal->sequence < history.entries[serial].sequence + ring.sectors - 1)
            return false;
    return true;
}

// A cut leaves no gap in the serial numbers, either.
static bool boots_to_an_allowed_state(struct store_journal *journal)
{
    struct entry entry;
    uint32_t first = 0, count = 0;
    if (!CHECK_INT(store_journal_open(journal, &ring), STORE_OK))
        return false;
    for (store_journal_seek(&entry.reader, 0); entry_next(journal, &entry); count++) {
        first = count == 0 ? entry.reader.serial : first;
        if (!CHECK_INT(entry.reader.serial, first + count) || !CHECK(was_appended(&entry)))
            return false;
    }
    first = count == 0 ? journal->next : first;
    return CHECK_INT(first + count, journal->next) && CHECK(journal->next > history.last) &&
           CHECK(first >= history.floor) && CHECK(nothing_is_lost_before(journal, first));
}

// A confirmed call settles whether an erase that was cut before it counts.
static void confirm(struct store_journal *journal, struct sample call)
{
    struct store_journal_extent extent;
    CHECK_INT(store_journal_measure(journal, &extent), STORE_OK);
    if (call.number == 0) {
        history.floor = journal->next;
    } else if (CHECK(journal->next <= MOST_SERIALS)) {
        if (history.erase_was_cut && extent.first > history.last)
            history.floor = extent.first;
        history.last = journal->next - 1;
        history.entries[history.last].is_confirmed = true;
        history.entries[history.last].sample = call;
        history.entries[history.last].sequence = journal->sequence;
    }
    history.erase_was_cut = false;
}

// Returns whether the power failed in that step of the call. 0 is no step.
static bool is_cut(struct store_journal *journal, volatile struct sample call, unsigned long step)
{
    const uint32_t serial = journal->next;
    nor.steps = 0;
    nor.cut_at = step;
    if (setjmp(nor.power_cut) != 0) {
        chip_masks = 0;
        cuts++;
        if (call.number == 0) {
            history.erase_was_cut = true;
        } else {
            history.cut[history.cut_count].serial = serial;
            history.cut[history.cut_count++].sample = call;
        }
        return true;
    }
    enum store_result result =
        call.number == 0 ? store_journal_erase(journal) : entry_append(journal, call);
    nor.cut_at = 0;
    if (may_fail && result == STORE_FAILED)
        longjmp(nor.power_cut, 1);
    CHECK_INT(result, STORE_OK);
    confirm(journal, call);
    return false;
}

// Recovery is the next call, since opening writes nothing. Its early steps are the delicate ones.
static bool recovers(void)
{
    struct store_journal journal;
    for (int i = 0; i <= FURTHER_CUTS; i++) {
        if (!boots_to_an_allowed_state(&journal))
            return false;
        unsigned long step = i == FURTHER_CUTS ? 0 : 1 + nor_random(nor_random(2) ? 16 : 80);
        if (!is_cut(&journal, next_call(), step))
            break;
    }
    // Twice, since weak bits may read otherwise at each boot.
    bool holds = boots_to_an_allowed_state(&journal);
    return holds && boots_to_an_allowed_state(&journal);
}

// So that a slice is few accesses.
static void slow_down(void)
{
    chip_now += 20 * MICROSECOND;
}

static void sweep(uint32_t sectors, uint32_t sector_size, bool shared, unsigned turns,
                  unsigned stride)
{
    static struct history confirmed;
    ring_make(sectors, sector_size, shared);
    if (is_slow) {
        nor.erase_time = 1500 * MICROSECOND;
        nor.program_time = 500 * MICROSECOND;
        chip_before_access = slow_down;
    }
    uint8_t *before = malloc(nor.size);
    struct store_journal journal = {.sequence = 0};
    bool holds = true;
    memset(&history, 0, sizeof history);
    for (cuts = 0; holds && journal.sequence < turns * sectors;) {
        struct sample call = next_call();
        memcpy(before, nor.cells, nor.size);
        confirmed = history;
        for (unsigned long step = 1 + nor_random(stride); holds; step += 1 + nor_random(stride)) {
            memcpy(nor.cells, before, nor.size);
            memset(nor.weak, 0, nor.size);
            history = confirmed;
            holds = CHECK_INT(store_journal_open(&journal, &ring), STORE_OK);
            if (!is_cut(&journal, call, step))
                break;
            holds = holds && recovers();
        }
        holds = holds && boots_to_an_allowed_state(&journal);
    }
    check_print("%lu cuts in %u sectors of %u bytes\n", cuts, sectors, sector_size);
    CHECK(cuts > turns * sectors * sector_size / stride / 2);
    free(before);
}

TEST(the_smallest_ring)
{
    sweep(3, 128, false, 12, 1);
}

TEST(entries_of_every_length)
{
    sweep(5, 256, false, 4, 1);
}

TEST(a_shared_flash_still_knows_its_own_sectors)
{
    sweep(4, 128, true, 8, 1);
}

TEST(the_first_calls_on_a_blank_flash)
{
    for (int i = 0; i < 20; i++)
        sweep(3, 128, i % 2, 1, 1);
}

TEST(writes_that_are_suspended)
{
    is_slow = true;
    sweep(3, 128, false, 2, 1);
    is_slow = false;
    CHECK(nor.suspensions > cuts);
}

TEST(real_sectors_at_some_of_the_steps)
{
    sweep(3, 4096, true, 2, 100);
}

// Each attempt is cut before its entry is whole, as by a supply that sags whenever it is loaded.
TEST(cuts_at_every_attempt_do_not_use_up_the_ring)
{
    struct store_journal journal;
    struct store_journal_extent extent;
    ring_make(4, 256, true);
    memset(&history, 0, sizeof history);
    CHECK(boots_to_an_allowed_state(&journal) && !is_cut(&journal, (struct sample){1, 8}, 0));
    for (unsigned long attempt = 0; attempt < 500; attempt++) {
        history.cut_count = 0;
        CHECK(is_cut(&journal, (struct sample){2, 100}, 1 + attempt % 100));
        CHECK(boots_to_an_allowed_state(&journal));
    }
    CHECK(store_journal_measure(&journal, &extent) == STORE_OK && extent.first == 1);
}

// One cut has left an erase's new sector half closed, and a second has begun to erase that sector.
static void make_weak_empty_sector(bool shared)
{
    enum { SECTOR_BYTES = 128, MAGIC = 0, CLOSED = 24 };
    struct store_journal journal;
    ring_make(4, SECTOR_BYTES, shared);
    memset(&history, 0, sizeof history);
    CHECK(boots_to_an_allowed_state(&journal) && !is_cut(&journal, (struct sample){1, 8}, 0));
    CHECK_INT(store_journal_erase(&journal), STORE_OK);
    history.erase_was_cut = true;
    uint8_t *weak = nor.weak + journal.sequence * SECTOR_BYTES;
    weak[CLOSED] = 0xff;
    weak[MAGIC] = 1;
}

TEST(further_cuts_after_an_empty_sector_is_left_weak)
{
    struct store_journal journal;
    bool holds = true;
    may_fail = true; // if the header is read well at the boot, and badly in the call
    for (unsigned attempt = 0; holds && attempt < 1000; attempt++) {
        make_weak_empty_sector(attempt % 2);
        if (store_journal_open(&journal, &ring) == STORE_OK)
            is_cut(&journal, (struct sample){2, 1}, 1 + nor_random(80));
        for (uint32_t i = 0; holds && i < 3; i++) {
            holds = boots_to_an_allowed_state(&journal);
            is_cut(&journal, (struct sample){3 + i, 90}, 0);
        }
        holds = holds && boots_to_an_allowed_state(&journal);
    }
    may_fail = false;
}
