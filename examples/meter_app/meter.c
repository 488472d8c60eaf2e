// Counts energy, and bills each watt-hour at the price that the installer's tariff gives it.
#include "meter.h"

#include "console/console.h"
#include "kernel/irq.h"
#include "kernel/time.h"
#include "pulse.h"
#include "total.h"

enum { PERIOD_MS = 100, MOST_BILLED_A_PERIOD = 50, PERIODS_A_SAVE = 100 };

static struct console_formula price = CONSOLE_FORMULA("kwh", "tariff(kwh)", 3, 200);
static atomic_bool saving_fails;

// The lock covers the rest. The handler, the meter's task and the console all use it.
static struct coro_spinlock lock;
static struct reading reading;
static struct mathex_diagnostic untold; // a fault that the console has yet to print

static void count_pulse(void *unused)
{
    (void)unused;
    pulse_acknowledge();
    coro_spin_lock(&lock);
    reading.used_wh++;
    coro_spin_unlock(&lock);
}

struct reading meter_read(void)
{
    coro_spin_lock(&lock);
    struct reading copy = reading;
    coro_spin_unlock(&lock);
    return copy;
}

void meter_set_live(bool is_live)
{
    coro_spin_lock(&lock);
    reading.is_live = is_live;
    coro_spin_unlock(&lock);
}

bool meter_take_fault(struct mathex_diagnostic *fault)
{
    coro_spin_lock(&lock);
    *fault = untold;
    untold.kind = MATHEX_NONE;
    coro_spin_unlock(&lock);
    return fault->kind != MATHEX_NONE;
}

// Only this task changes the cost and what is billed, so it reads those two without the lock.
static bool bill_one_wh(struct mathex_diagnostic *fault)
{
    static const struct mathex_diagnostic endless = {MATHEX_DOMAIN, "",
                                                     .message = "the cost would not be finite"};
    fxp so_far = meter_kwh(reading.billed_wh), per_kwh;
    if (!console_evaluate(&price, &so_far, &per_kwh, fault))
        return false;
    fxp cost = fxp_add(reading.cost, fxp_mul(per_kwh, meter_kwh(1)));
    if (!fxp_is_finite(cost)) {
        *fault = endless;
        return false;
    }
    coro_spin_lock(&lock);
    reading.cost = cost;
    reading.billed_wh++;
    coro_spin_unlock(&lock);
    return true;
}

// Energy that cannot be priced is not lost: it is billed once the tariff works again.
static void bill(void)
{
    static bool was_working = true;
    for (int i = 0; i < MOST_BILLED_A_PERIOD && reading.billed_wh != meter_read().used_wh; i++) {
        struct mathex_diagnostic fault;
        bool works = bill_one_wh(&fault);
        if (was_working && !works) {
            coro_spin_lock(&lock);
            untold = fault;
            coro_spin_unlock(&lock);
            console_wake();
        }
        was_working = works;
        if (!works)
            return;
    }
}

bool meter_is_saving(void)
{
    return !saving_fails;
}

// A reading that has not changed is not written again.
static void keep(void)
{
    static unsigned periods;
    if (++periods % PERIODS_A_SAVE != 0)
        return;
    struct reading now = meter_read();
    bool fails = !total_save(&now);
    if (fails != saving_fails) {
        saving_fails = fails;
        console_wake();
    }
}

// Each deadline is a period after the last, so the time that the work takes does not add up.
static void meter_main(void *unused)
{
    (void)unused;
    for (coro_time due = time_now();; coro_sleep_until(due += time_from(PERIOD_MS, TIME_MS))) {
        if (!meter_read().is_live)
            pulse_make_one();
        bill();
        keep();
    }
}

bool meter_start(void)
{
    static struct irq_handler handler = {.handle = count_pulse};
    static struct task task;
    static TASK_STACK(METER_STACK) stack;
    struct task_config config = {.name = "meter",
                                 .entry = meter_main,
                                 .stack = &stack,
                                 .stack_size = sizeof stack,
                                 .hart = TASK_ANY_HART};
    reading = total_load();
    handler.source = pulse_start();
    return console_compile(&price) && irq_attach(&handler) && task_start(&task, &config) == CORO_OK;
}
