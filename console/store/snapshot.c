// Writes the console's state to the store, as the lines that bring it back.
#include "console/store/snapshot.h"

#include "console/parts.h"
#include "console/run/calculation.h"
#include "kernel/flash.h"

struct snapshot snapshot;

struct saving {
    struct store_writer writer;
    size_t column;
    bool has_long_line; // which no boot could read back
};

static void put_text(void *context, const char *text, size_t length)
{
    struct saving *saving = context;
    for (size_t i = 0; i < length; i++) {
        saving->column = text[i] == '\n' ? 0 : saving->column + 1;
        saving->has_long_line |= saving->column > CAPACITY_LINE;
    }
    store_put(&saving->writer, text, length);
}

// Names come before the parts' lines, since a patch must find its function, and must not change
// what the names' lines do.
static void put_state(struct saving *saving)
{
    listing_write(NULL, put_text, saving);
    parts_save(put_text, saving);
}

static const char *explain(enum store_result result)
{
    switch (result) {
    case STORE_OK:
        snapshot.is_unrestored = false;
        return NULL;
    case STORE_NEWER:
        return "the store was written by a later release; :erase gives that up";
    case STORE_FULL:
        return "this is too much for the store; the last save stands";
    case STORE_FOREIGN:
        return "the store's part of the flash holds other data, which is left alone";
    default:
        return "the flash failed; the last save stands";
    }
}

static const char *why_not(void)
{
    return snapshot.store.flash == NULL ? "the console is not running yet" : flash_problem();
}

static const char *save_state(void)
{
    struct saving saving = {.column = 0};
    enum store_result result;
    store_begin(&saving.writer, &snapshot.store);
    do {
        put_state(&saving);
        if (saving.has_long_line)
            return "a line of :list is too long to be read back; the last save stands";
    } while ((result = store_end(&saving.writer)) == STORE_AGAIN);
    return explain(result);
}

// Jobs wait meanwhile, so that all is from one moment: a list that was being sorted would otherwise
// be saved with some elements twice, and others not at all.
const char *snapshot_save(void)
{
    const char *problem = why_not();
    if (problem != NULL)
        return problem;
    calculation_hold_jobs(true);
    problem = save_state();
    calculation_hold_jobs(false);
    return problem;
}

const char *snapshot_erase(void)
{
    const char *problem = why_not();
    return problem != NULL ? problem : explain(store_erase(&snapshot.store));
}
