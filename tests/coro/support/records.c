// Checks the scheduler's records as a whole, where the library's own checks see one step at a time.
#include "lib/coro/scheduler.h"
#include "tests/coro/support/tasks.h"

// Returns whether `wanted` is in the circle.
static bool check_circle(const struct coro *first, const struct coro *wanted, bool is_queue)
{
    bool found = false;
    const struct coro *task = first;
    for (unsigned steps = 0; first != NULL && CHECK(steps <= MOST_TASKS); steps++) {
        found |= task == wanted;
        CHECK(LINKED(task) && is_queue == ((task->flags & QUEUED) != 0));
        if (task->next == first)
            break;
        CHECK(is_queue ? task->priority >= task->next->priority : task->ring == task->next->ring);
        task = task->next;
    }
    return found;
}

// Worked out from the waiters' side, without the holder's list. A circle of deadlocked tasks may
// keep a priority that its members lend each other, which this allows.
static unsigned due_priority(const struct coro *task, const struct coro *records, unsigned count)
{
    unsigned priority = task->own_priority;
    for (const struct coro *waiter = records; waiter < records + count; waiter++) {
        const struct coro_mutex *mutex = (const struct coro_mutex *)waiter->queue;
        if ((waiter->flags & LOCKING) && mutex->holder_number == task->number &&
            waiter->priority > priority)
            priority = waiter->priority;
    }
    return priority;
}

static void check_task(const struct coro *task)
{
    struct coro_hart *hart = task->home->hart;
    CHECK(hart == NULL || task->home == ring_for(hart, task->priority, task->urgent));
    if (task->flags & QUEUED)
        CHECK(check_circle(task->queue->first, task, true));
    if (task->flags & TIMED) {
        CHECK(*task->link == task);
        CHECK(task->earlier == NULL || task->earlier->deadline <= task->deadline);
        CHECK(task->later == NULL || task->later->deadline >= task->deadline);
    }
    if (task->flags & WAITING)
        CHECK(task->ring == NULL);
    else if (task->ring == NULL)
        CHECK(hart == NULL || (task->flags & POSTED));
    else if (task->ring->hart == port_hart())
        CHECK(task->ring <= port_hart()->top && check_circle(task->ring->first, task, false));
}

void check_records(const struct coro *records, unsigned count)
{
    port_interrupts interrupts = lock();
    unsigned long runnable = port_current()->home->hart != NULL;
    check_task(port_current());
    for (const struct coro *task = records; task < records + count; task++) {
        if (task->flags & FINISHED)
            continue;
        check_task(task);
        CHECK_INT(task->priority, due_priority(task, records, count));
        runnable += !(task->flags & WAITING) && task->home->hart != NULL;
    }
    for (const struct coro_hart *hart = coro_shared.harts; hart != NULL; hart = hart->next)
        runnable -= hart->load;
    CHECK_INT(runnable, 0);
    coro_unlock(interrupts, CORO_OK);
}
