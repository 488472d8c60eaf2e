// Handlers for device interrupts, on virt's real-time clock and the FE310's GPIO.
// Runs on: virt virt-smp hifive1
#include "kernel/irq.h"

#include "board.h"
#include "boot/xlen.h"
#include "drivers/intc.h"
#include "drivers/mmio.h"
#include "kernel/hart.h"
#include "kernel/task.h"
#include "kernel/time.h"
#include "tests/check.h"

#if XLEN == 64
enum { SOURCE = 11, RTC = 0x101000, ALARM_LOW = 0x08, IRQ_ENABLED = 0x10, CLEAR_INTERRUPT = 0x1c };

static void device_raise(void)
{
    mmio_write32(RTC + IRQ_ENABLED, 1);
    mmio_write32(RTC + ALARM_LOW, 0); // a time long past
}

static void device_quiet(void)
{
    mmio_write32(RTC + CLEAR_INTERRUPT, 1);
}
#else
enum { PIN = 2, SOURCE = 8 + PIN, GPIO = 0x10012000 };
enum { INPUT_ENABLE = 0x04, OUTPUT_ENABLE = 0x08, OUTPUT = 0x0c, RISE_ENABLE = 0x18, ROSE = 0x1c };

static void device_raise(void)
{
    mmio_write32(GPIO + INPUT_ENABLE, 1 << PIN);
    mmio_write32(GPIO + OUTPUT_ENABLE, 1 << PIN);
    mmio_write32(GPIO + RISE_ENABLE, 1 << PIN);
    mmio_write32(GPIO + OUTPUT, 0);
    mmio_write32(GPIO + OUTPUT, 1 << PIN);
}

static void device_quiet(void)
{
    mmio_write32(GPIO + ROSE, 1 << PIN);
}
#endif

static atomic_uint strays;

static void note_stray(void)
{
    strays++;
    coro_resume(task_main()->id);
}

static void count(void *counter)
{
    device_quiet();
    ++*(atomic_uint *)counter;
    coro_resume(task_main()->id);
}

// One test, since a handler stays attached.
TEST(a_stray_is_masked_and_reported_once_and_can_then_be_attached)
{
    kernel_on_fault(note_stray);
    CHECK_INT(irq_take_stray(), 0);
    intc_enable(SOURCE);
    device_raise();
    CHECK_INT(coro_pause(), CORO_OK);
    coro_sleep(time_from(5, TIME_MS)); // the device has not been quieted
    CHECK_INT(strays, 1);
    CHECK_INT(irq_take_stray(), SOURCE);
    CHECK_INT(irq_take_stray(), 0);

    static atomic_uint handled;
    static struct irq_handler handler = {SOURCE, count, .context = &handled};
    CHECK(irq_attach(&handler));
    for (int i = 0; i < 100; i++) {
        unsigned before = handled;
        device_raise();
        while (handled == before)
            coro_pause();
    }
    coro_sleep(time_from(5, TIME_MS));
    unsigned settled = handled;
    coro_sleep(time_from(5, TIME_MS));
    CHECK(handled == settled && settled >= 100 && strays == 1);
}

TEST(a_bad_handler_is_refused)
{
    static struct irq_handler bad[] = {
        {0, .handle = count},
        {BOARD_PLIC_SOURCES + 1, .handle = count},
        {BOARD_UART_SOURCE, .handle = count},
        {1, .handle = NULL},
    };
    for (unsigned i = 0; i < sizeof bad / sizeof bad[0]; i++)
        CHECK(!irq_attach(&bad[i]));
}
