// Reports a trap that the program cannot survive. It trusts no lock, scheduler or C library, and
// needs next to no stack.
#include "boot/platform.h"
#include "boot/xlen.h"
#include "drivers/csr.h"
#include "drivers/pins.h"
#include "kernel/hart.h"
#include "kernel/private.h"
#include "kernel/restart.h"
#include "kernel/tty.h"

enum { FATAL_STATUS = 1, REGISTERS_A_LINE = XLEN == 64 ? 3 : 5 };

// The first hart to set it makes the report. The others read it after the signal that follows.
static atomic_uint reporting;

static void write_hex(const char *label, uintptr_t value, int digits)
{
    char text[XLEN / 4 + 1];
    text[digits] = '\0';
    for (; digits > 0; value /= 16)
        text[--digits] = "0123456789abcdef"[value % 16];
    tty_write_polled(label);
    tty_write_polled(text);
}

static void write_registers(const struct trap_frame *frame)
{
    static const char names[FRAME_REGISTERS][4] = {
        "pc ", "ra ", "sp ", "gp ", "tp ", "t0 ", "t1 ", "t2 ", "s0 ", "s1 ", "a0 ",
        "a1 ", "a2 ", "a3 ", "a4 ", "a5 ", "a6 ", "a7 ", "s2 ", "s3 ", "s4 ", "s5 ",
        "s6 ", "s7 ", "s8 ", "s9 ", "s10", "s11", "t3 ", "t4 ", "t5 ", "t6 ",
    };
    for (int i = 1; i < FRAME_REGISTERS; i++) {
        tty_write_polled((i - 1) % REGISTERS_A_LINE == 0 ? "\r\n  " : "  ");
        tty_write_polled(names[i]);
        write_hex(" ", frame->x[i], XLEN / 4);
    }
}

static _Noreturn void halt(void)
{
    interrupts_off();
    csr_write(CSR_IE, 0);
    for (;;)
        __asm__ volatile("wfi");
}

void fatal_check(void)
{
    if (atomic_load_explicit(&reporting, memory_order_relaxed))
        halt();
}

void fatal_trap(const struct trap_record *record, const struct trap_frame *frame)
{
    interrupts_off();
    if (atomic_exchange(&reporting, true))
        halt();
    for (unsigned id = 0; id < HART_LIMIT; id++) {
        if (hart_online(id))
            platform_send_ipi(id);
    }

    const struct task *task = task_self();
    restart_note.trap = *record;
    restart_prepare(RESTART_BY_TRAP, task != NULL ? task->name : NULL,
                    task != NULL ? task->number : 0);
    tty_write_polled("\r\nfatal: ");
    tty_write_polled(cause_name(record->cause));
    tty_write_polled(task != NULL ? " in task " : " outside the kernel's tasks");
    tty_write_polled(task != NULL ? task->name : "");
    write_hex(" on hart ", hart_self(), 1);
    if (frame != NULL) {
        write_hex("\r\n  pc 0x", record->pc, XLEN / 4);
        write_hex("  address 0x", record->address, XLEN / 4);
        write_registers(frame);
    }
    tty_write_polled("\r\n");
    if (BOARD_HARTS > 1)
        pins_make_all_safe(); // again, since another hart may have driven one before it stopped
    if (restart_note.restarts_at_trap)
        platform_reset();
    platform_power_off(FATAL_STATUS);
    halt();
}
