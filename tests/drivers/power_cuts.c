// Cuts the power at every step of every save, and again in the saves that follow. What comes back
// must be the last save that was confirmed, or one that has been in flight since.
// Runs on: host
// Slow on: host
#include <stdlib.h>
#include <string.h>

#include "support/ring.h"
#include "tests/check.h"

enum { FURTHER_CUTS = 3 };

static struct sample allowed[3 + FURTHER_CUTS];
static unsigned allowed_count;
static unsigned long cuts;
static bool is_slow; // so that each write is suspended

// Mostly short, and now and then as long as can be, or just filling its last slot.
static struct sample next_sample(void)
{
    static uint32_t number;
    uint32_t most = store_capacity(&ring), kind = nor_random(8);
    uint32_t length = kind == 0   ? most
                      : kind == 1 ? nor_random(most + 1)
                      : kind == 2 ? nor_random(4) * STORE_SLOT
                                  : nor_random(most / 4);
    return (struct sample){++number, length};
}

// No cut is taken for damage, either.
static bool boots_to_an_allowed_state(struct store *store)
{
    if (!CHECK_INT(store_open(store, &ring), STORE_OK))
        return false;
    bool is_allowed = false;
    for (unsigned i = 0; i < allowed_count && !is_allowed; i++)
        is_allowed = sample_is_in(store, allowed[i]);
    return CHECK(is_allowed);
}

// Returns whether the power failed in that step of the save. 0 is no step.
static bool is_cut(struct store *store, struct sample sample, unsigned long step)
{
    allowed[allowed_count++] = sample;
    nor.steps = 0;
    nor.cut_at = step;
    if (setjmp(nor.power_cut) != 0) {
        chip_masks = 0;
        cuts++;
        return true;
    }
    CHECK_INT(sample_save(store, sample), STORE_OK);
    nor.cut_at = 0;
    allowed[0] = sample;
    allowed_count = 1;
    return false;
}

// Recovery is the next save, since opening writes nothing. Its early steps are the delicate ones.
// One time in three it saves what is confirmed already, which must then stand all the same.
static bool recovers(void)
{
    struct store store;
    for (int i = 0; i <= FURTHER_CUTS; i++) {
        if (!boots_to_an_allowed_state(&store))
            return false;
        unsigned long step = i == FURTHER_CUTS ? 0 : 1 + nor_random(nor_random(2) ? 16 : 200);
        if (!is_cut(&store, nor_random(3) == 0 ? allowed[0] : next_sample(), step))
            break;
    }
    // Twice, since weak bits may read otherwise at each boot.
    bool holds = boots_to_an_allowed_state(&store);
    return holds && boots_to_an_allowed_state(&store);
}

// So that a slice is few accesses.
static void slow_down(void)
{
    chip_now += 20 * MICROSECOND;
}

static void sweep(uint32_t sectors, uint32_t sector_size, bool shared, unsigned turns,
                  unsigned stride)
{
    ring_make(sectors, sector_size, shared);
    if (is_slow) {
        nor.erase_time = 1500 * MICROSECOND;
        nor.program_time = 500 * MICROSECOND;
        chip_before_access = slow_down;
    }
    uint8_t *before = malloc(nor.size);
    struct sample confirmed = {0, 0};
    bool holds = true;
    cuts = 0;
    for (unsigned long erases = 0; holds && erases < turns * sectors;) {
        struct sample sample = next_sample();
        memcpy(before, nor.cells, nor.size);
        for (unsigned long step = 1; holds; step += 1 + nor_random(stride)) {
            struct store store;
            memcpy(nor.cells, before, nor.size);
            memset(nor.weak, 0, nor.size);
            memset(nor.erases, 0, sizeof nor.erases);
            allowed[0] = confirmed;
            allowed_count = 1;
            holds = boots_to_an_allowed_state(&store);
            if (!is_cut(&store, sample, step))
                break;
            holds = holds && recovers();
        }
        confirmed = sample;
        for (uint32_t i = 0; i < sectors; i++)
            erases += nor.erases[i];
    }
    check_print("%lu cuts in %u sectors of %u bytes\n", cuts, sectors, sector_size);
    CHECK(cuts > turns * sectors * sector_size / stride);
    free(before);
}

TEST(the_smallest_ring)
{
    sweep(3, 256, false, 12, 1);
}

TEST(records_that_span_sectors)
{
    sweep(7, 128, false, 12, 1);
}

TEST(a_shared_flash_still_knows_its_own_sectors)
{
    sweep(3, 256, true, 12, 1);
    sweep(6, 128, true, 12, 1);
}

TEST(writes_that_are_suspended)
{
    is_slow = true;
    sweep(5, 128, false, 2, 1);
    is_slow = false;
    CHECK(nor.suspensions > cuts);
}

TEST(real_sectors_at_some_of_the_steps)
{
    sweep(4, 4096, true, 3, 40);
}
