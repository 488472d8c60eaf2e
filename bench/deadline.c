// Finds the longest that a strict-priority task waits for console_evaluate(), while lines at the
// prompt work the pool.
//
// The task wakes every few thousand instructions. A wait runs from its deadline to its answer, less
// the least that this takes. Under -icount, a nanosecond is an instruction.
#include "bench/bench.h"
#include "bench/prompt/prompt.h"
#include "boot/xlen.h"
#include "kernel/time.h"

enum {
    LONG_LIST = XLEN == 32 ? 120 : 20000,
    VARIABLES = XLEN == 32 ? 40 : 1000,
    // So many lists of this length fill most of the pool.
    FILLERS = 12,
    FILLER_LENGTH = (CAPACITY_ARENA - 3000) / (FILLERS + 3) / (int)sizeof(fxp),
};

static struct console_formula formula = CONSOLE_FORMULA("x", "price(x)", 2, 100);
static volatile uint32_t quickest = UINT32_MAX, slowest;

static void evaluate_often(void *unused)
{
    (void)unused;
    for (uint32_t turn = 0;; turn++) {
        coro_time due = time_after(1000 + turn * 700 % 1900, TIME_NS);
        coro_sleep_until(due);
        fxp x = fxp_from_int64(5), result;
        int64_t answer;
        bool succeeded = console_evaluate(&formula, &x, &result, NULL);
        uint32_t taken = (uint32_t)(time_now() - due);
        if (!succeeded || !fxp_to_int64(result, &answer) || answer != 5 * 3 + 7)
            __builtin_trap();
        quickest = taken < quickest ? taken : quickest;
        slowest = taken > slowest ? taken : slowest;
    }
}

static void report(const char *row)
{
    coro_sleep(time_from(1, TIME_MS)); // the task may still be waiting
    if (slowest < quickest)
        __builtin_trap();
    bench_report(row, time_to(slowest - quickest, TIME_NS), 1);
    slowest = 0;
}

static void push_one_by_one(void)
{
    prompt_type("w = []; while(len(w) < 256, push(w, 1));");
    prompt_type(":clear w");
}

// The lists beside it keep it from growing where it lies.
static void grow_what_it_reads(void)
{
    for (int part = 1; part <= 4; part++)
        prompt_type("w%d = [1]; while(len(table) < %d, push(table, 1));", part,
                    LONG_LIST / 4 * part);
    prompt_type("table = [0, 7];");
}

static void redefine(void)
{
    for (int i = 0; i < 20; i++)
        prompt_type("price(x) = { global rate; return x*rate + table[1] + %d - %d }", i, i);
}

// Each definition drops the machine code, so each round compiles again.
static void compile_and_run(void)
{
    for (int i = 0; i < 5; i++) {
        prompt_type("grown(n, x) = n < 1 ? x : round(grown(n-1, x)*1.01, 2)");
        prompt_type("v = [1, 2]; for (i = 0; i < 2000; i += 1) { v[i&1] = grown(4, i) };");
    }
    prompt_type(":clear grown v i");
}

static void add_variables(void)
{
    for (int i = 0; i < VARIABLES; i += 10)
        prompt_type("a%d=b%d=c%d=d%d=f%d=g%d=h%d=i%d=j%d=k%d=1;", i, i, i, i, i, i, i, i, i, i);
}

static void make_list(int number, int length)
{
    prompt_type("u%d = []; while(len(u%d) < %d, u%d += [1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]);", number,
                number, length, number);
}

// Every other list goes, and the next one fits only if those that stay are moved together.
static void compact(void)
{
    for (int i = 0; i < FILLERS; i += 2)
        prompt_type(":clear u%d", i);
    make_list(FILLERS, 4 * FILLER_LENGTH);
}

int main(void)
{
    static struct task task;
    static TASK_STACK(XLEN == 32 ? 1200 : 8192) stack;
    prompt_open();
    prompt_define("rate = 3; table = [0, 7]; price(x) = { global rate; return x*rate + table[1] }");
    for (int i = 0; i < FILLERS; i++)
        make_list(i, FILLER_LENGTH);
    if (!console_compile(&formula))
        return 1;
    task_start(&task, &(struct task_config){"deadline", evaluate_often, .stack = &stack,
                                            .stack_size = sizeof stack, .priority = 1});
    compact();
    report("deadline.compact");
    for (int i = 1; i < FILLERS; i += 2)
        prompt_type(":clear u%d", i);
    prompt_type(":clear u%d", FILLERS);
    push_one_by_one();
    report("deadline.push");
    grow_what_it_reads();
    report("deadline.grow");
    redefine();
    report("deadline.define");
    compile_and_run();
    report("deadline.machine");
    add_variables();
    report("deadline.variables");
    return 0;
}
