// A small pool is filled, emptied and compacted, alone and under threads that recurse in it.
// Runs on: host host-narrow
#include "core/memory/memory.h"
#include "mathex_pool.h"
#include "support/calculator.h"
#include "tests/check.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { POOL_BYTES = 16000, WORKERS = 3, NAMES = 40, DEPTH = 40, ROUNDS = 20000 };

static struct worker {
    pthread_t thread;
    struct mathex_formula *formula;
    struct mathex_evaluation *evaluation;
    void (*work)(void *context);
    void *_Atomic request;
    atomic_bool has_ended;
} workers[WORKERS];

static atomic_uint wrong, finished;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void (*after_unlock)(void); // runs once, as a task that was waiting for the lock would

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
    void (*waiter)(void) = after_unlock;
    if (waiter) {
        after_unlock = NULL;
        waiter();
    }
}

// The owner's own evaluations have the mutex for their `user`.
static void ask(void *user, void (*work)(void *context), void *context)
{
    struct worker *worker = user;
    if (user == &mutex) {
        work(context);
        return;
    }
    worker->work = work;
    for (worker->request = context; worker->request;)
        sched_yield();
}

static void serve(void)
{
    for (struct worker *worker = workers; worker < workers + WORKERS; worker++) {
        if (worker->request) {
            worker->work(worker->request);
            worker->request = NULL;
        }
    }
}

static fxp rest(const struct mathex_call *call)
{
    mathex_trim_stack(call);
    sched_yield();
    return fxp_from_int64(0);
}

static void start_in(char *memory, size_t size)
{
    static const struct mathex_function own[] = {{"rest", 0, 0, .call = rest}, {0}};
    static const struct mathex_function *const tables[] = {own, MATHEX_ALL_TABLES, mathex_lists,
                                                           mathex_bounds, NULL};
    static const struct mathex_config config = {.tables = tables, .nesting = NESTING};
    static const struct mathex_host host = {lock, unlock, ask};
    mathex = mathex_create_pool(memory, size, &config, &host);
}

static void start(void)
{
    static char memory[POOL_BYTES];
    start_in(memory, sizeof memory);
}

static unsigned random_below(unsigned limit)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

// As the console does it: the line is compiled before its evaluation is opened. False for want of
// memory.
static bool run(const char *line, fxp *result)
{
    static const struct mathex_options options = {.mode = MATHEX_DEFINING, .user = &mutex};
    struct mathex_formula *formula = mathex_compile(mathex, line, strlen(line), &diagnostic);
    struct mathex_evaluation *evaluation =
        formula ? mathex_open_in_pool(mathex, &options, DEPTH, MATHEX_FOR_LINE) : NULL;
    bool succeeded = evaluation && mathex_evaluate(evaluation, formula, NULL, result);
    if (evaluation) {
        mathex_error(evaluation, &diagnostic);
        mathex_close(evaluation);
    }
    mathex_free(mathex, formula);
    bool lacked_memory = (formula && !evaluation) || strstr(diagnostic.message, "out of memory");
    if (!succeeded && !lacked_memory)
        CHECK_TEXT(diagnostic.message, "out of memory");
    return succeeded;
}

// Each function gives back its argument, in a body of any length.
static bool define(unsigned name, unsigned terms)
{
    char line[200];
    int length = snprintf(line, sizeof line, "f%02u(x) = abs(x)", name);
    while (terms-- > 0)
        length += snprintf(line + length, sizeof line - (size_t)length, "+0*x");
    return run(line, &(fxp){0});
}

static void change_something(void)
{
    char name[8], line[60];
    unsigned number = random_below(NAMES), choice = random_below(8);
    snprintf(name, sizeof name, "%c%02u", choice < 6 ? 'f' : 'v', number);
    if (choice < 3) {
        define(number, random_below(30));
    } else if (choice == 3) {
        snprintf(line, sizeof line, "%s(x) = orig(x) + floor(0)", name);
        patch(line);
    } else if (choice == 4) {
        mathex_unpatch(mathex, name);
    } else if (choice == 6) {
        snprintf(line, sizeof line, "%s = %u", name, number);
        run(line, &(fxp){0});
    } else if (number >= WORKERS || choice == 7) { // the workers' functions are always there
        mathex_clear(mathex, name);
    }
}

static void clear_everything(void)
{
    for (unsigned number = 0; number < NAMES; number++) {
        char name[8];
        snprintf(name, sizeof name, "f%02u", number);
        while (mathex_unpatch(mathex, name))
            continue;
    }
    mathex_clear_all(mathex);
}

// With nothing running, all that is free but the reserve can be had in one piece.
TEST(fragments_never_refuse_what_fits)
{
    start();
    size_t empty = bytes_in_use();
    void *kept = NULL;
    CHECK(mathex_borrow(mathex, &kept, sizeof "kept", MATHEX_FOR_LISTS));
    memcpy(kept, "kept", sizeof "kept");
    for (int round = 0; round < ROUNDS / 10; round++) {
        change_something();
        struct mathex_holdings holdings;
        mathex_count_holdings(mathex, &holdings);
        if (holdings.free <= holdings.reserve)
            continue;
        size_t spare = (holdings.free - holdings.reserve) / 16 * 16;
        CHECK(!mathex_borrow(mathex, &kept, 16 + spare + 32, MATHEX_FOR_LISTS));
        CHECK(mathex_borrow(mathex, &kept, 16 + spare, MATHEX_FOR_LISTS));
        CHECK(mathex_borrow(mathex, &kept, sizeof "kept", MATHEX_FOR_LISTS));
        CHECK_TEXT(kept, "kept");
    }
    mathex_borrow(mathex, &kept, 0, MATHEX_FOR_LISTS);
    clear_everything();
    CHECK_INT(bytes_in_use(), empty);
}

// In a pool like the Pico 2's, with room for 16384 numbers, makes a list of that length above a
// hole of 4000. Returns how far it then grows by short lines, such as those of a save.
static unsigned grow_by_lines(unsigned length, unsigned most)
{
    static char memory[256 << 10];
    char line[100];
    start_in(memory, sizeof memory);
    snprintf(line, sizeof line, "v = []; while (len(v) < %u) { push(v, 1) }", length);
    CHECK(run("u = []; a = b = c = 0; while (len(u) < 4000) { push(u, 1) }", &(fxp){0}));
    CHECK(run(line, &(fxp){0}) && mathex_clear(mathex, "u"));
    while (length < most && run("v += [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]", &(fxp){0}))
        length += 10;
    return length;
}

TEST(a_list_fills_a_large_pool_a_line_at_a_time)
{
    for (unsigned length = 0; length <= 10000; length += 2000)
        CHECK_INT(grow_by_lines(length, 15900), 15900);
}

// A job may be paused just after it has pinned code that was freed, and a list may then be made at
// that address.
TEST(a_stale_pin_does_not_keep_a_list)
{
    static const struct mathex_options options = {.mode = MATHEX_PRIVATE};
    fxp result;
    start();
    struct mathex_evaluation *job = mathex_open_in_pool(mathex, &options, 1, MATHEX_FOR_JOBS);
    size_t before = mathex_measure(mathex).bytes;
    CHECK(run("u = [1, 2, 3, 4, 5, 6]; v = [1, 2, 3]", &result));
    job->entering = any_list_at(mathex, mx_symbol_find(mathex, mx_span_of("v"), false)->offset);
    CHECK(mathex_clear(mathex, "v") && mathex_clear(mathex, "u") && run("1+1", &result));
    CHECK_INT(mathex_measure(mathex).bytes, before);
}

static struct {
    struct mathex_evaluation *evaluation;
    struct mathex_formula *formula;
    unsigned turns, turns_in_a_move;
} counter;

static void count_in_every_element(void)
{
    fxp sum;
    counter.turns_in_a_move += mathex->moved.size > 0;
    CHECK(mathex_evaluate(counter.evaluation, counter.formula, NULL, &sum));
    CHECK(fxp_compare(sum, fxp_from_int64(299 * 300 / 2 + 300 * ++counter.turns)) == FXP_EQUAL);
    after_unlock = count_in_every_element;
}

// The list goes down at the next line after the one before it has shrunk, and up when that grows.
TEST(a_half_moved_list_is_read_and_written)
{
    static const struct mathex_options options = {.mode = MATHEX_PRIVATE};
    static const char text[] = "sum(i, 0, 299, v[i] += 1)";
    static const char *const moves[] = {"0", "while(len(u) < 5, push(u, 1))"};
    fxp result;
    start();
    CHECK(run("u = [1, 2, 3]; v = []; while(len(v) < 300, push(v, len(v)))", &result));
    counter.formula = mathex_compile(mathex, text, strlen(text), &diagnostic);
    counter.evaluation = mathex_open_in_pool(mathex, &options, 1, MATHEX_FOR_JOBS);
    CHECK(run("u = []", &result));
    after_unlock = count_in_every_element;
    for (int i = 0; i < 2; i++) {
        counter.turns_in_a_move = 0;
        CHECK(run(moves[i], &result));
        CHECK(counter.turns_in_a_move >= 4);
    }
    after_unlock = NULL;
}

TEST(the_reserve_can_be_waived_for_a_while)
{
    start();
    void *filler = NULL;
    struct mathex_holdings holdings;
    mathex_count_holdings(mathex, &holdings);
    size_t spare = (holdings.free - holdings.reserve) / 16 * 16 - 16;
    CHECK(mathex_borrow(mathex, &filler, spare, MATHEX_FOR_LISTS));
    CHECK(!define(0, 0));
    CHECK(!mathex_borrow(mathex, &filler, spare + 32, MATHEX_FOR_LISTS));
    mathex_keep_reserve(mathex, false);
    CHECK(define(0, 0));
    CHECK(mathex_borrow(mathex, &filler, spare + 32, MATHEX_FOR_LISTS));
    mathex_keep_reserve(mathex, true);
    CHECK(!define(1, 0));
}

// It may run out of memory, but must never give a wrong number.
static void *work(void *context)
{
    struct worker *worker = context;
    struct mathex_diagnostic error = {0};
    while (error.kind != MATHEX_INTERRUPTED) {
        fxp result;
        if (mathex_evaluate(worker->evaluation, worker->formula, NULL, &result)) {
            wrong += !fxp_is_zero(result);
            finished++;
        } else if (mathex_error(worker->evaluation, &error) && error.kind != MATHEX_INTERRUPTED) {
            wrong += strstr(error.message, "out of memory") == NULL;
        }
    }
    worker->has_ended = true;
    return NULL;
}

static void start_worker(struct worker *worker)
{
    char line[60];
    int number = (int)(worker - workers);
    snprintf(line, sizeof line, "f%02d(down(%d)) - %d + rest()", number, 12 * number, 12 * number);
    worker->formula = mathex_compile(mathex, line, strlen(line), &diagnostic);
    struct mathex_options options = {.mode = MATHEX_PRIVATE, .user = worker};
    if (worker->formula)
        worker->evaluation = mathex_open_in_pool(mathex, &options, DEPTH, MATHEX_FOR_JOBS);
    worker->has_ended = false;
    if (worker->evaluation)
        pthread_create(&worker->thread, NULL, work, worker);
}

static void stop_worker(struct worker *worker)
{
    if (worker->evaluation) {
        mathex_interrupt(worker->evaluation);
        for (; !worker->has_ended; sched_yield())
            serve();
        pthread_join(worker->thread, NULL);
        mathex_close(worker->evaluation);
    }
    mathex_free(mathex, worker->formula);
    *worker = (struct worker){0};
}

TEST(blocks_move_under_running_evaluations)
{
    static const char down[] = "down(n) = n > 0 ? f00(1) + down(n - 1) : 0";
    start();
    size_t empty = bytes_in_use();
    CHECK(run(down, &(fxp){0}) && define(0, 0) && define(1, 0) && define(2, 0));
    for (unsigned round = 0; round < ROUNDS || (finished < ROUNDS && !wrong); round++) {
        change_something();
        if (round % 8 == 0)
            run(down, &(fxp){0});
        if (round % 64 == 0) {
            stop_worker(&workers[round / 64 % WORKERS]);
            start_worker(&workers[round / 64 % WORKERS]);
        }
        serve();
    }
    for (struct worker *worker = workers; worker < workers + WORKERS; worker++)
        stop_worker(worker);
    CHECK_INT(wrong, 0);
    clear_everything();
    CHECK_INT(bytes_in_use(), empty);
}
