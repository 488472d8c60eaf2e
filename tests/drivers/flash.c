// The HiFive1's store, from kernel/flash.h down to the registers, while a terminal is sending.
// Runs on: host
#include "kernel/flash.h"

#include <string.h>

#include "board.h"
#include "kernel/tty.h"
#include "support/chip.h"
#include "support/one_task.h"
#include "support/ring.h"
#include "tests/check.h"

static struct store store;

// The chip's model fails the test at a touch of anything but the 320 KiB at 3 MiB.
static void boot(void)
{
    nor_make(3 << 20, 80, 4096, false);
    task_boot(false);
    CHECK_INT(store_open(&store, &flash_for_console), STORE_OK);
}

// A loss reads as `!`.
static const char *read_waiting(void)
{
    static char text[2 * BOARD_TTY_INPUT_BYTES];
    size_t length = 0;
    task_idle(20 * MILLISECOND);
    for (int byte; (byte = tty_read()) != TTY_EMPTY;)
        text[length++] = (char)(byte == TTY_LOST ? '!' : byte);
    text[length] = '\0';
    return text;
}

static const char typed[] = "the quick brown fox jumps over the lazy dog";

// Starts typing as the erase begins, which is the worst moment.
static void type_once_busy(void)
{
    if (nor_is_busy() && nor.erases[1] > 0) { // the first save goes to the second sector
        terminal_type(typed, terminal.typed_count);
        chip_before_access = NULL;
    }
}

static void save_while_typing(size_t count)
{
    terminal.typed_count = count;
    terminal.next_byte_at = UINT64_MAX;
    chip_before_access = type_once_busy;
    CHECK_INT(sample_save(&store, (struct sample){1, 300}), STORE_OK);
    CHECK(chip_before_access == NULL);
}

TEST(the_two_regions_keep_their_own_records)
{
    struct store other;
    boot();
    CHECK(flash_problem() == NULL);
    CHECK_INT(store_open(&other, &flash_for_application), STORE_OK);
    CHECK_INT(sample_save(&store, (struct sample){1, 5000}), STORE_OK);
    CHECK_INT(sample_save(&other, (struct sample){2, 30}), STORE_OK);
    CHECK(store_open(&store, &flash_for_console) == STORE_OK &&
          sample_is_in(&store, (struct sample){1, 5000}));
    CHECK(store_open(&other, &flash_for_application) == STORE_OK &&
          sample_is_in(&other, (struct sample){2, 30}));
    CHECK(spi.window == 1 && chip_masks == 0);
}

TEST(a_chip_that_does_not_answer_is_named)
{
    boot();
    nor.absent = true;
    CHECK(flash_problem() != NULL && strstr(flash_problem(), "does not answer") != NULL);
}

TEST(a_sender_that_obeys_xoff_loses_nothing)
{
    boot();
    terminal.xoff_lag = 0;
    save_while_typing(strlen(typed));
    CHECK_TEXT(read_waiting(), typed);
    CHECK_INT(terminal.overruns, 0);
}

TEST(a_few_keys_wait_in_the_fifo)
{
    boot();
    save_while_typing(FIFO_BYTES - 1);
    CHECK_TEXT(read_waiting(), "the qui");
}

TEST(what_a_deaf_sender_loses_is_marked)
{
    boot();
    save_while_typing(strlen(typed));
    CHECK_TEXT(read_waiting(), "the quic!");
    CHECK_INT(terminal.overruns, strlen(typed) - FIFO_BYTES);
}
