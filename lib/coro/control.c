// Changes another task: its hart, its level, or the call that it makes when preempted.
#include "scheduler.h"

enum change { DETACH, ATTACH, SET_URGENT, SET_PRIORITY, SET_MOVABLE, INJECT };

union setting {
    struct coro_hart *hart;
    uintptr_t number;
    void (*function)(void);
};

RARE static enum coro_result change_task(coro_id id, union setting to, enum change change)
{
    struct coro *task = id.record;
    port_interrupts interrupts = lock();
    enum coro_result result = CORO_OK;
    if (!id_lives(id)) {
        result = CORO_STALE;
    } else if (change == DETACH || change == ATTACH) {
        coro_rehome(task, change == ATTACH && to.hart == NULL ? port_hart() : to.hart);
    } else if (change == SET_URGENT) {
        task->urgent = to.number & 1;
        coro_rehome(task, task->home->hart);
    } else if (change == SET_MOVABLE) {
        task->movable = to.number & 1;
    } else if (change == SET_PRIORITY && to.number <= CORO_TOP_PRIORITY) {
        task->own_priority = (uint8_t)to.number;
        coro_update_priority(task);
    } else if (change == INJECT && to.function != NULL) {
        PUBLISH(task->injected, to.function);
        coro_settle(task);
    } else {
        result = CORO_MISUSE;
    }
    return coro_unlock(interrupts, result);
}

enum coro_result coro_detach(coro_id id)
{
    return change_task(id, (union setting){.hart = NULL}, DETACH);
}

enum coro_result coro_attach(coro_id id, struct coro_hart *hart)
{
    return change_task(id, (union setting){.hart = hart}, ATTACH);
}

enum coro_result coro_set_urgent(coro_id id, bool urgent)
{
    return change_task(id, (union setting){.number = urgent}, SET_URGENT);
}

enum coro_result coro_set_priority(coro_id id, unsigned priority)
{
    return change_task(id, (union setting){.number = priority}, SET_PRIORITY);
}

enum coro_result coro_set_movable(coro_id id, bool movable)
{
    return change_task(id, (union setting){.number = movable}, SET_MOVABLE);
}

enum coro_result coro_inject(coro_id id, void (*function)(void))
{
    return change_task(id, (union setting){.function = function}, INJECT);
}
