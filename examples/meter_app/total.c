// Keeps the meter's reading in the application's own region of flash, which :erase leaves alone.
#include "total.h"

#include "console/console.h"
#include "kernel/flash.h"

// The bytes of an fxp may change with the release, and those of its encoding never do.
struct record {
    uint32_t used_wh, billed_wh, is_live;
    uint8_t cost[FXP_ENCODED_SIZE];
};

static struct store store;

struct reading total_load(void)
{
    struct reading reading = {.cost = fxp_from_int64(0)};
    struct record record;
    fxp cost;
    enum store_result opened = store_open(&store, &flash_for_application);
    bool has_record =
        store_read(&store, 0, &record, sizeof record) && fxp_decode(record.cost, &cost);
    if (has_record)
        reading = (struct reading){record.used_wh, record.billed_wh, cost, record.is_live};
    if (flash_problem() == NULL && (opened != STORE_OK || (store.length > 0 && !has_record)))
        console_print("warning: the store has lost the last reading\n");
    return reading;
}

bool total_save(const struct reading *reading)
{
    struct record record = {reading->used_wh, reading->billed_wh, .is_live = reading->is_live};
    fxp_encode(record.cost, reading->cost);
    return flash_problem() != NULL || store_save(&store, &record, sizeof record) == STORE_OK;
}
