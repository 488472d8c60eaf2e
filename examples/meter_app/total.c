// Keeps the meter's reading in the application's own region of flash, which :erase leaves alone.
#include "total.h"

#include "console/console.h"
#include "kernel/flash.h"

#include <string.h>

// The cost is text, so that the record does not depend on how a release lays out a number.
struct record {
    uint32_t used_wh, billed_wh;
    char cost[FXP_TEXT_SIZE];
};

static struct store store;

struct reading total_load(void)
{
    struct record record = {.cost = "0"};
    enum store_result opened = store_open(&store, &flash_for_application);
    bool is_whole = store.length == 0 || store_read(&store, 0, &record, sizeof record);
    if (!is_whole || (opened != STORE_OK && flash_problem() == NULL))
        console_print("warning: the store has lost the last reading\n");
    struct reading reading = {.used_wh = record.used_wh, .billed_wh = record.billed_wh};
    fxp_parse(record.cost, strlen(record.cost), &reading.cost, NULL);
    return reading;
}

bool total_save(const struct reading *reading)
{
    struct record record = {.used_wh = reading->used_wh, .billed_wh = reading->billed_wh};
    fxp_format(record.cost, sizeof record.cost, reading->cost);
    return flash_problem() != NULL || store_save(&store, &record, sizeof record) == STORE_OK;
}
