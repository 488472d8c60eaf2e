// Links the scheduler with preemption and the task interface.
#include "bench/size/coro_board.h"

int main(void)
{
    keep_tasks();
    return 0;
}
