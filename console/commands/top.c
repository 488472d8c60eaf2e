// :top, a live view of the load, the harts and the tasks.
#include "board.h"
#include "console/commands.h"
#include "console/commands/status.h"
#include "console/editor/editor.h"
#include "console/editor/keys.h"
#include "console/run/calculation.h"
#include "console/run/jobs.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"
#include "console/terminal/terminal.h"
#include "kernel/hart.h"
#include "kernel/load.h"
#include "kernel/time.h"
#include "kernel/tty.h"

enum { FIRST_FRAME_MS = 250, FRAME_MS = 1000, GRAPH_ROWS = 4, BAR_COLUMNS = LOAD_HISTORY - 2 };
enum { TASK_COLUMNS = 45, FULL_COLUMNS = 80 };

// Times at the last frame. Differences over a frame fit 32 bits.
struct sample {
    uint32_t now;
    uint32_t harts[BOARD_HARTS];
    uint32_t tasks[CALCULATIONS];
};

// The rows of the frame on the screen, which ends just above the cursor.
static unsigned rows_shown;

static void end_row(void)
{
    out_string(terminal.batch ? "\n" : "\033[K\n");
    rows_shown++;
}

static void rewind_frame(void)
{
    if (rows_shown > 0)
        out_format("\033[%uA", rows_shown);
    rows_shown = 0;
}

static void erase_frame(void)
{
    if (rows_shown == 0)
        return;
    rewind_frame();
    out_string("\033[J");
}

// The percentage of the frame by which a time has grown. It also moves *last on.
static unsigned share(uint32_t *last, coro_time now, uint32_t frame)
{
    uint64_t percent = (100 * (uint64_t)((uint32_t)now - *last) + frame / 2) / frame;
    *last = (uint32_t)now;
    return percent < 100 ? (unsigned)percent : 100;
}

static void draw_header(void)
{
    unsigned long seconds = (unsigned long)time_to(time_now(), TIME_SECONDS);
    struct coro_counts counts;
    coro_count(&counts);
    out_format("up %lu:%02lu:%02lu  load ", seconds / 3600, seconds / 60 % 60, seconds % 60);
    status_print_averages();
    out_format(" jobs %u  preemptions %lu%s", jobs_count(), counts.preemptions,
               terminal.batch ? "" : "  q leaves");
    end_row();
}

// Each row has three steps of height.
static void draw_graph(void)
{
    uint16_t history[LOAD_HISTORY];
    load_history(history);
    unsigned top = 100;
    for (int i = 0; i < LOAD_HISTORY; i++)
        top = history[i] > top ? (history[i] + 99u) / 100 * 100 : top;

    for (int row = GRAPH_ROWS - 1; row >= 0; row--) {
        if (row == GRAPH_ROWS - 1 || row == 0)
            out_format("%5u |", row == 0 ? 0 : top / 100);
        else
            out_string("      |");
        for (int i = 0; i < LOAD_HISTORY; i++) {
            int steps = (int)((history[i] * 3u * GRAPH_ROWS + top - 1) / top) - 3 * row;
            out_repeat(" .:#"[steps < 0 ? 0 : steps > 3 ? 3 : steps], 1);
        }
        out_string(row == GRAPH_ROWS - 1 ? "| 1-min load" : row == 0 ? "| last 5 min" : "|");
        end_row();
    }
}

static void draw_hart(unsigned hart, unsigned percent)
{
    unsigned filled = (percent * BAR_COLUMNS + 50) / 100;
    out_format("hart %u [", hart);
    out_repeat('#', filled);
    out_repeat(' ', BAR_COLUMNS - filled);
    out_format("] %3u%%", percent);
    end_row();
}

// The console takes the place of the foreground calculation, which is not running.
static bool inspect(unsigned number, struct task_info *info)
{
    if (number > 0 && !jobs_is_live(number))
        return false;
    return task_inspect(number > 0 ? &calculations[number].task : task_main(), info) == CORO_OK;
}

static void draw_task(unsigned number, const struct task_info *info, unsigned percent)
{
    out_format(number > 0 ? "%3u" : "  -", number);
    out_format(" %-8s %4u %3u%% %5lu/%-5lu %8lu  ", jobs_state_name(info), info->hart, percent,
               (unsigned long)info->stack_used, (unsigned long)info->stack_size,
               info->coro.switches);
    if (number > 0)
        jobs_print_formula(number, FULL_COLUMNS - 1 - TASK_COLUMNS);
    else
        out_string("console");
    end_row();
}

static void draw_tasks(struct sample *last, uint32_t frame)
{
    out_string("job state    hart  cpu stack/size  switches  task");
    end_row();
    unsigned left_out = 0;
    for (unsigned number = 0; number < CALCULATIONS; number++) {
        struct task_info info;
        if (!inspect(number, &info))
            continue;
        unsigned percent = share(&last->tasks[number], info.coro.cpu_time, frame);
        if (terminal.batch || rows_shown + 2 < terminal.rows)
            draw_task(number, &info, percent);
        else
            left_out++;
    }
    if (left_out > 0) {
        out_format("and %u more; see :jobs", left_out);
        end_row();
    }
}

static void draw_frame(struct sample *last)
{
    uint32_t frame = (uint32_t)time_now() - last->now;
    last->now += frame;
    rewind_frame();
    draw_header();
    draw_graph();
    for (unsigned i = 0, hart = BOARD_FIRST_HART; i < BOARD_HARTS; i++, hart++)
        if (hart_online(hart))
            draw_hart(hart, share(&last->harts[i], hart_busy_time(hart), frame));
    draw_tasks(last, frame);
    out_string(terminal.batch ? "" : "\033[J");
}

static void take_first_sample(struct sample *sample)
{
    struct task_info info;
    sample->now = (uint32_t)time_now();
    for (unsigned i = 0, hart = BOARD_FIRST_HART; i < BOARD_HARTS; i++, hart++)
        sample->harts[i] = hart_online(hart) ? (uint32_t)hart_busy_time(hart) : 0;
    for (unsigned number = 0; number < CALCULATIONS; number++)
        sample->tasks[number] = inspect(number, &info) ? (uint32_t)info.coro.cpu_time : 0;
}

// The key is used up, unless it starts pasted text: without it, that would mean something else.
// The q that the header asks for is exempt, if it came after the header.
static bool key_pressed(bool typed_ahead)
{
    for (int input; (input = input_read()) != TTY_EMPTY;) {
        int key = input == TTY_LOST ? input : editor_swallow(input);
        if (key == KEY_NONE)
            continue;
        bool starts_text =
            key == input && (typed_ahead || key != 'q') && input_peek_soon() != TTY_EMPTY;
        if (input == TTY_LOST || starts_text)
            input_unread(input);
        return true;
    }
    return false;
}

// A program gets one frame.
bool command_top(char *arguments)
{
    (void)arguments;
    struct sample last;
    take_first_sample(&last);
    rows_shown = 0;
    if (!terminal.batch)
        terminal_greet();
    // The first frame comes before any key counts, so that :top in a paste shows something.
    coro_time next_frame = time_after(FIRST_FRAME_MS, TIME_MS);
    for (; time_now() < next_frame; coro_pause_until(next_frame))
        if (input_interrupted())
            return true;
    for (bool first = true;; first = false) {
        jobs_serve(erase_frame);
        if (time_now() >= next_frame) {
            next_frame = time_after(FRAME_MS, TIME_MS);
            draw_frame(&last);
        }
        if (terminal.batch || key_pressed(first))
            return true;
        coro_pause_until(next_frame);
    }
}
