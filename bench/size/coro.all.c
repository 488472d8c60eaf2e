// Links every function in coro.h.
#include "bench/size/coro_board.h"

int main(void)
{
    keep_tasks();
    KEEP(coro_local);
    KEEP(coro_pause_until);
    KEEP(coro_cancel);
    KEEP(coro_set_urgent);
    KEEP(coro_set_priority);
    KEEP(coro_set_movable);
    KEEP(coro_balance);
    KEEP(coro_inject);
    KEEP(coro_preempt_disable);
    KEEP(coro_preempt_enable);
    KEEP(coro_wait);
    KEEP(coro_wake_one);
    KEEP(coro_wake_all);
    KEEP(coro_mutex_lock);
    KEEP(coro_mutex_unlock);
    KEEP(coro_semaphore_init);
    KEEP(coro_semaphore_give);
    KEEP(coro_semaphore_take);
    KEEP(coro_channel_init_sized);
    KEEP(coro_channel_put);
    KEEP(coro_channel_get);
    KEEP(coro_channel_init);
    KEEP(coro_channel_send);
    KEEP(coro_channel_receive);
    KEEP(coro_spin_lock);
    KEEP(coro_spin_unlock);
    KEEP(coro_inspect);
    KEEP(coro_busy_time);
    KEEP(coro_least_loaded);
    KEEP(coro_set_slice);
    return 0;
}
