// Moves bytes between the console's line and two rings, and keeps track of where input was lost.
#include "kernel/tty.h"

#include <stdint.h>

#include "board.h"
#include "coro.h"
#include "drivers/mmio.h"
#include "drivers/tty_line.h"
#include "kernel/check.h"
#include "kernel/irq.h"

enum { XON = 0x11, XOFF = 0x13 };

enum {
    // One more than promised, for a Ctrl-C behind all that type-ahead.
    INPUT_FULL = BOARD_TTY_INPUT_BYTES + 1,
    // The slot after the newest byte is always free, to carry the mark of a loss there.
    INPUT_SLOTS = INPUT_FULL + 1,
    // A sender takes a while to stop, so half the ring is kept for what is under way.
    XOFF_LEVEL = BOARD_TTY_INPUT_BYTES / 2,
    XON_LEVEL = BOARD_TTY_INPUT_BYTES / 8,
    OUTPUT_SLOTS = BOARD_TTY_OUTPUT_BYTES,
};

// The lock covers the line and all that follows.
static struct coro_spinlock lock;
static coro_id reader;
static struct coro_queue writers;
static bool sender_stopped; // XOFF was sent last, not XON
static bool wants_room;     // the reader is to be resumed once the output ring has room for a line
static uint8_t holds;       // tasks that want the sender stopped, however empty the ring is

static struct {
    uint16_t first, count;
    int ctrl_c_count;
    uint8_t bytes[INPUT_SLOTS];
    uint8_t lost_before[(INPUT_SLOTS + 7) / 8]; // a bit for each slot
} input;

static struct {
    uint16_t first;
    volatile uint16_t count; // a waiting writer also looks without the lock
    uint8_t bytes[OUTPUT_SLOTS];
} output;

_Static_assert(INPUT_SLOTS <= UINT16_MAX && OUTPUT_SLOTS <= UINT16_MAX, "a ring is too large");

// The fences keep one hart's accesses to the line from passing another's.
static void acquire(void)
{
    coro_spin_lock(&lock);
    mmio_fence();
}

static void release(void)
{
    mmio_fence();
    coro_spin_unlock(&lock);
}

static uint16_t wrap(unsigned index, unsigned slots)
{
    return (uint16_t)(index < slots ? index : index - slots);
}

static void input_mark_loss(void)
{
    unsigned slot = wrap(input.first + input.count, INPUT_SLOTS);
    input.lost_before[slot / 8] |= (uint8_t)(1u << slot % 8);
}

static bool input_take_loss(unsigned slot)
{
    unsigned mark = input.lost_before[slot / 8] & 1u << slot % 8;
    input.lost_before[slot / 8] ^= (uint8_t)mark;
    return mark != 0;
}

// A Ctrl-C gets in even when the ring is full, or a calculation could never be stopped.
static void input_put(uint8_t byte)
{
    if (input.count == INPUT_FULL) {
        if (byte != TTY_CTRL_C) {
            input_mark_loss();
            return;
        }
        input_take_loss(wrap(input.first + input.count, INPUT_SLOTS));
        input.count--;
        input.ctrl_c_count -= input.bytes[wrap(input.first + input.count, INPUT_SLOTS)] == byte;
        input_mark_loss();
    }
    input.bytes[wrap(input.first + input.count++, INPUT_SLOTS)] = byte;
    input.ctrl_c_count += byte == TTY_CTRL_C;
}

static int input_take(void)
{
    if (input_take_loss(input.first))
        return TTY_LOST;
    if (input.count == 0)
        return TTY_EMPTY;
    uint8_t byte = input.bytes[input.first];
    input.first = wrap(input.first + 1, INPUT_SLOTS);
    input.count--;
    input.ctrl_c_count -= byte == TTY_CTRL_C;
    return byte;
}

static inline __attribute__((always_inline)) bool input_has_room(void)
{
    return input.count < INPUT_FULL;
}

static bool receive(void)
{
    unsigned in_a_row = 0;
    int received;
    while ((received = tty_line_receive(input_has_room())) != TTY_LINE_EMPTY) {
        uint8_t byte = (uint8_t)received;
        if (received & TTY_LINE_LOST_BEFORE)
            input_mark_loss();
        if (!BOARD_TTY_XON_XOFF || (byte != XON && byte != XOFF))
            input_put(byte);
        if (tty_line_may_have_overrun(++in_a_row))
            input_mark_loss();
    }
    return in_a_row > 0;
}

static bool flow_control_due(void)
{
    return BOARD_TTY_XON_XOFF && (sender_stopped ? input.count <= XON_LEVEL && holds == 0
                                                 : input.count >= XOFF_LEVEL || holds > 0);
}

// XON and XOFF go ahead of the ring.
static void send(void)
{
    if (flow_control_due()) {
        if (!tty_line_send(sender_stopped ? XON : XOFF))
            return;
        sender_stopped = !sender_stopped;
    }
    while (output.count > 0 && tty_line_send(output.bytes[output.first])) {
        output.first = wrap(output.first + 1, OUTPUT_SLOTS);
        output.count--;
    }
}

// Every change to the rings ends here.
static void update_interrupts(void)
{
    KERNEL_CHECK(coro_spin_is_held(&lock));
    KERNEL_CHECK(input.count <= INPUT_FULL && output.count <= OUTPUT_SLOTS);
    KERNEL_CHECK(input.ctrl_c_count >= 0 && input.ctrl_c_count <= input.count);
    tty_line_set_interrupts(input_has_room(), output.count > 0 || flow_control_due());
}

static bool half_empty(void *unused)
{
    (void)unused;
    return output.count <= OUTPUT_SLOTS / 2;
}

// Half of a small ring would not hold a line.
static bool has_room_for_line(void)
{
    return output.count <= OUTPUT_SLOTS / (OUTPUT_SLOTS < 256 ? 8 : 2);
}

// It masks at the line and never at the interrupt controller, which might ignore the completion.
static void handle_interrupt(void *unused)
{
    (void)unused;
    acquire();
    bool received = receive();
    bool was_sending = output.count > 0;
    send();
    update_interrupts();
    bool has_made_room = wants_room && has_room_for_line();
    wants_room &= !has_made_room;
    if (received || has_made_room)
        coro_resume(reader);
    if (was_sending)
        coro_wake_all(&writers);
    release();
}

void tty_init(void)
{
    static struct irq_handler handler = {.handle = handle_interrupt};
    sender_stopped = tty_line_init(&handler);
    acquire();
    update_interrupts();
    release();
}

void tty_listen(void)
{
    acquire();
    reader = coro_self();
    release();
}

int tty_read(void)
{
    acquire();
    bool was_full = !input_has_room();
    int byte = input_take();
    if (was_full || flow_control_due())
        update_interrupts();
    release();
    return byte;
}

bool tty_has_ctrl_c(void)
{
    acquire();
    bool has_ctrl_c = input.ctrl_c_count > 0;
    release();
    return has_ctrl_c;
}

// The lock is let go between bytes: discarding a whole ring takes longer than a FIFO lasts.
bool tty_take_ctrl_c(void)
{
    bool waiting = tty_has_ctrl_c();
    while (waiting && tty_read() != TTY_CTRL_C)
        continue;
    return waiting;
}

bool tty_has_input(void)
{
    acquire();
    bool has_input = input.count > 0;
    release();
    return has_input;
}

// Only the reader takes bytes out, so those that have been counted stay put without the lock.
bool tty_has_byte(int byte)
{
    acquire();
    unsigned count = input.count;
    release();
    while (count-- > 0)
        if (input.bytes[wrap(input.first + count, INPUT_SLOTS)] == byte)
            return true;
    return false;
}

void tty_hold_sender(bool held)
{
    acquire();
    holds = (uint8_t)(held ? holds + 1 : holds - 1);
    update_interrupts();
    release();
}

// Takes a little at a time, since interrupts are off and the receive FIFO is filling.
size_t tty_offer(const char *bytes, size_t count)
{
    enum { MOST_AT_ONCE = 64 };
    size_t taken = 0;
    acquire();
    while (taken < count && taken < MOST_AT_ONCE && output.count < OUTPUT_SLOTS)
        output.bytes[wrap(output.first + output.count++, OUTPUT_SLOTS)] = (uint8_t)bytes[taken++];
    send();
    update_interrupts();
    release();
    return taken;
}

bool tty_has_room(void)
{
    if (has_room_for_line())
        return true;
    acquire();
    bool has_room = has_room_for_line();
    wants_room |= !has_room;
    release();
    return has_room;
}

void tty_write(const char *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += tty_offer(bytes + done, count - done)) {
        if (output.count == OUTPUT_SLOTS)
            coro_wait(&writers, half_empty, NULL, CORO_FOREVER);
    }
}

// No UART interrupts when its last bit has left, so this polls.
void tty_drain(void)
{
    bool sent;
    do {
        acquire();
        sent = output.count == 0 && tty_line_all_sent();
        release();
        coro_sleep(BOARD_TIMER_HZ / 500); // also outlasts the final byte, down to 9600 baud
    } while (!sent);
}

static void send_polled(uint8_t byte)
{
    while (!tty_line_send(byte))
        continue;
}

// The lock's holder may be the one that trapped, so the ring is read without it.
void tty_write_polled(const char *text)
{
    unsigned first = output.first, count = output.count;
    output.count = 0;
    for (unsigned i = 0; i < count; i++)
        send_polled(output.bytes[(first + i) % OUTPUT_SLOTS]);
    while (*text != '\0')
        send_polled((uint8_t)*text++);
    while (!tty_line_all_sent())
        continue;
}
