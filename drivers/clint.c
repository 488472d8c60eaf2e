// The timer and the software interrupt of one hart, by the CLINT at BOARD_CLINT. The accesses are
// of 32 bits, and the halves of its 64-bit registers are not latched.
#include "drivers/clint.h"

#include "board.h"
#include "drivers/harts.h"
#include "drivers/mmio.h"
#include "drivers/timer.h"

_Static_assert(BOARD_HARTS == 1, "a CLINT has no way to start another hart");

#define SIGNAL ((uintptr_t)BOARD_CLINT + sizeof(uint32_t) * BOARD_FIRST_HART)
#define COMPARE ((uintptr_t)BOARD_CLINT + 0x4000 + sizeof(uint64_t) * BOARD_FIRST_HART)
#define TIME ((uintptr_t)BOARD_CLINT + CLINT_TIME)

uint64_t timer_now(void)
{
    return timer_read_halves(TIME);
}

void timer_set_alarm(uint64_t time)
{
    timer_write_halves(COMPARE, time);
}

void timer_zero(void)
{
    mmio_write32(TIME, 0);
    mmio_write32(TIME + sizeof(uint32_t), 0);
}

void harts_init(void)
{
}

bool harts_start(unsigned hart, void (*entry)(void), void *stack_end)
{
    (void)hart;
    (void)entry;
    (void)stack_end;
    return false;
}

void harts_signal(unsigned hart)
{
    (void)hart;
    mmio_write32(SIGNAL, 1);
}

void harts_take_signal(void)
{
    mmio_write32(SIGNAL, 0);
}

void harts_fence_instructions(void)
{
    mmio_fence_instructions();
}
