// Starts, controls and inspects the kernel's tasks.
#include "kernel/task.h"

#include "board.h"
#include "kernel/borrowed.h"
#include "kernel/hart.h"
#include "kernel/private.h"

#include <string.h>

// The records that have held a task, in order of first use. With several harts the list only grows,
// so reading it needs no lock, and two tasks can append at once, since each swaps `list_end` for a
// link of its own. With one hart it may also shrink, and changes only while interrupts are off.
static struct task *_Atomic first_record;
static struct task *_Atomic *_Atomic list_end = &first_record;

static void append_record(struct task *task)
{
    uintptr_t before = interrupts_off();
    atomic_store_explicit(atomic_exchange(&list_end, &task->next), task, memory_order_release);
    interrupts_restore(before);
}

#ifndef CORO_ONE_HART

struct task *task_next(const struct task *task)
{
    return atomic_load_explicit(task != NULL ? &task->next : &first_record, memory_order_acquire);
}

#else

static struct task *follow(struct task *_Atomic const *link)
{
    return atomic_load_explicit(link, memory_order_relaxed);
}

// The link that leads to a record, or the one at the end if it is not listed.
static struct task *_Atomic *link_to(const struct task *task)
{
    struct task *_Atomic *link = &first_record;
    while (follow(link) != NULL && follow(link) != task)
        link = &follow(link)->next;
    return link;
}

// A record that was forgotten while the caller had it in hand may hold anything, so it is not read.
struct task *task_next(const struct task *task)
{
    if (task == NULL)
        return follow(&first_record);
    uintptr_t before = interrupts_off();
    struct task *next = follow(link_to(task)) != NULL ? follow(&task->next) : NULL;
    interrupts_restore(before);
    return next;
}

void task_forget(struct task *task)
{
    KERNEL_CHECK(task_finished(task));
    uintptr_t before = interrupts_off();
    struct task *_Atomic *link = link_to(task);
    if (follow(link) != NULL)
        atomic_store_explicit(link, follow(&task->next), memory_order_relaxed);
    atomic_store_explicit(&list_end, link_to(NULL), memory_order_relaxed);
    interrupts_restore(before);
}

#endif

struct task *task_main(void)
{
    return task_next(NULL);
}

static void run(void *data)
{
    struct task *task = data;
    task->entry(task->data);
}

// Once `live` is cleared the record may be another task's, so the hook is read before.
static void finish(void *data)
{
    struct task *task = data;
    KERNEL_CHECK(!interrupts_are_on() && !task_finished(task));
    task->hart = (unsigned char)hart_self();
    void (*cleanup)(void *) = task->cleanup;
    void *argument = task->data;
    if (!task->faulted && !stack_guard_intact(task->stack - TASK_GUARD_BYTES)) {
        task->fault = (struct trap_record){.cause = TRAP_STACK_OVERFLOW};
        task->faulted = true;
    }
    bool faulted = task->faulted;
    atomic_store_explicit(&task->live, false, memory_order_release);
    if (faulted)
        fault_notify();
    if (cleanup != NULL)
        cleanup(argument);
}

static void fill_record(struct task *task, const struct task_config *config, unsigned hart)
{
    task->name = config->name != NULL ? config->name : "unnamed";
    task->stack = (unsigned char *)config->stack + TASK_GUARD_BYTES;
    task->stack_end = (unsigned char *)config->stack + config->stack_size;
    task->entry = config->entry;
    task->cleanup = config->cleanup;
    task->data = config->data;
    task->innermost = NULL;
    task->faulted = task->fault_taken = task->suspended = false;
    task->hart = (unsigned char)hart;
    atomic_store_explicit(&task->aborted, false, memory_order_relaxed);
    atomic_store_explicit(&task->live, true, memory_order_relaxed);
}

static enum coro_result start(struct task *task, const struct task_config *config, bool borrowed)
{
    unsigned hart = config->hart == TASK_ANY_HART ? hart_least_loaded() : config->hart;
    if (!task_finished(task) || !hart_online(hart) || config->entry == NULL ||
        config->stack_size < TASK_GUARD_BYTES + CORO_STACK_RESERVE ||
        config->priority > CORO_TOP_PRIORITY || !stack_guard_place(config->stack))
        return CORO_MISUSE;
    if (!borrowed)
        stack_guard_fix(config->stack);
    bool is_new = task->name == NULL;
    fill_record(task, config, hart);
    if (is_new)
        append_record(task);
    size_t size = (size_t)(task->stack_end - task->stack);
    memset(task->stack, STACK_PAINT, size);
    struct coro_config coro = {
        .record = &task->coro,
        .stack = task->stack,
        .stack_size = size,
        .entry = run,
        .data = task,
        .cleanup = finish,
        .local = task,
        .hart = hart_scheduler(hart),
        .urgent = config->urgent,
        .movable = config->hart == TASK_ANY_HART,
        .priority = config->priority,
    };
    return coro_start(&coro, &task->id);
}

enum coro_result task_start(struct task *task, const struct task_config *config)
{
    return start(task, config, false);
}

enum coro_result task_start_borrowed(struct task *task, const struct task_config *config)
{
    return start(task, config, true);
}

bool task_finished(const struct task *task)
{
    return !atomic_load_explicit(&task->live, memory_order_acquire);
}

// After the join, all that can be left is a few instructions of finish() on another hart.
enum coro_result task_join(struct task *task, coro_time deadline)
{
    enum coro_result result = coro_join(task->id, deadline);
    while (result == CORO_OK && !task_finished(task))
        coro_yield();
    return result;
}

const struct trap_record *task_fault(const struct task *task)
{
    return task_finished(task) && task->faulted ? &task->fault : NULL;
}

const struct trap_record *task_take_fault(struct task *task)
{
    if (task_fault(task) == NULL || task->fault_taken)
        return NULL;
    task->fault_taken = true;
    return &task->fault;
}

struct task *task_self(void)
{
    return coro_local();
}

// Balancing may have moved the task since it was last told where to run.
enum coro_result task_suspend(struct task *task)
{
    struct coro_info info;
    if (BOARD_HARTS > 1 && coro_inspect(task->id, &info) == CORO_OK && info.hart != NULL)
        task->hart = (unsigned char)hart_id(info.hart);
    task->suspended = true;
    return coro_detach(task->id);
}

enum coro_result task_continue(struct task *task)
{
    if (!task->suspended)
        return task_finished(task) ? CORO_STALE : CORO_OK;
    task->suspended = false;
    return coro_attach(task->id, hart_scheduler(task->hart));
}

// It is pinned first, or balancing could take it away again in between.
enum coro_result task_move(struct task *task, unsigned hart)
{
    if (!hart_online(hart))
        return CORO_MISUSE;
    if (coro_set_movable(task->id, false) != CORO_OK)
        return CORO_STALE;
    task->hart = (unsigned char)hart;
    return task->suspended ? CORO_OK : coro_attach(task->id, hart_scheduler(hart));
}

// The task may be running meanwhile. The lowest word is the scheduler's canary.
static size_t stack_used(const struct task *task)
{
    const volatile uintptr_t *word = (const uintptr_t *)task->stack + 1;
    const uintptr_t paint = UINTPTR_MAX / UINT8_MAX * STACK_PAINT;
    while ((uintptr_t)word < (uintptr_t)task->stack_end && *word == paint)
        word++;
    return (uintptr_t)task->stack_end - (uintptr_t)word;
}

enum coro_result task_inspect(const struct task *task, struct task_info *info)
{
    enum coro_result result = coro_inspect(task->id, &info->coro);
    if (result != CORO_OK)
        return result;
    info->hart = info->coro.hart != NULL ? hart_id(info->coro.hart) : task->hart;
    info->stack_size = (size_t)(task->stack_end - task->stack);
    info->stack_used = stack_used(task);
    return CORO_OK;
}

bool task_preemption_is_due(void)
{
    return *(const volatile uint8_t *)&task_self()->coro.deferred != 0;
}
