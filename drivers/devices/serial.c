// Takes turns at the second UART. An interrupt fills a ring with what it receives, and the sending
// task tops up the FIFO between naps.
#include "drivers/serial.h"

#include "drivers/devices/port.h"

enum { USUAL_BAUD = 115200 };

static struct serial_port *port;

static bool can_receive(void)
{
    return port->count < SERIAL_RING_BYTES || !serial_port_holds_sender();
}

static void handle_bytes(void *unused)
{
    (void)unused;
    lock_devices();
    int byte;
    for (unsigned in_a_row = 1;
         can_receive() && (byte = serial_port_receive(in_a_row)) != SERIAL_EMPTY; in_a_row++) {
        if (byte < 0 || port->count == SERIAL_RING_BYTES)
            port->problem = byte == SERIAL_DAMAGED ? DEVICE_DAMAGED_BYTE : DEVICE_LOST_BYTES;
        else
            port->ring[(port->first + port->count++) % SERIAL_RING_BYTES] = (uint8_t)byte;
        port->last_byte_at = coro_board_now();
    }
    serial_port_set_interrupt(can_receive());
    coro_wake_all(&port->waiters);
    unlock_devices();
}

// Under the lock.
static void drop_bytes(unsigned count)
{
    port->first = (uint16_t)((port->first + count) % SERIAL_RING_BYTES);
    port->count = (uint16_t)(port->count - count);
    port->problem = DEVICE_OK;
    serial_port_set_interrupt(true);
}

struct serial_port *serial_open(struct serial_port *memory)
{
    lock_devices();
    if (port == NULL && memory != NULL) {
        *memory = (struct serial_port){.handler = {BOARD_SERIAL_SOURCE, .handle = handle_bytes},
                                       .direction = SERIAL_NO_PIN};
        port = memory;
    }
    unlock_devices();
    return port;
}

static enum device_result check_port(void)
{
    return BOARD_PINS == 0 ? DEVICE_ABSENT : port == NULL ? DEVICE_NO_MEMORY : DEVICE_OK;
}

// ---- Setting up, under the writer's mutex ----

static enum device_result check_direction(unsigned pin)
{
    if (pin == SERIAL_NO_PIN || pin == port->direction)
        return DEVICE_OK;
    return pin < 32 && BOARD_SERIAL_PINS >> pin & 1 ? DEVICE_PIN_TAKEN : pin_check(PIN_NOBODY, pin);
}

static enum device_result set_direction(unsigned pin)
{
    if (pin == port->direction)
        return DEVICE_OK;
    if (pin != SERIAL_NO_PIN) {
        enum device_result result = pin_write_as(PIN_OF_UART, pin, false, true);
        if (result != DEVICE_OK)
            return result;
    }
    if (port->direction != SERIAL_NO_PIN)
        pins_disown(PIN_OF_UART, port->direction); // it stays low
    port->direction = (uint8_t)pin;
    return DEVICE_OK;
}

static uint32_t divide_clock(uint32_t by)
{
    return (serial_traits.clock_hz + by / 2) / by;
}

static enum device_result configure(uint32_t *baud, enum serial_parity parity, unsigned stop_bits,
                                    unsigned direction)
{
    enum { TOLERANCE = 50 }; // one part in so many
    if (parity != SERIAL_NO_PARITY && !serial_traits.has_parity)
        return DEVICE_NO_PARITY;
    uint32_t divisor = divide_clock(*baud);
    if (divisor < serial_traits.least_divisor || divisor > serial_traits.most_divisor)
        return DEVICE_BAD_RATE;
    uint32_t rate = divide_clock(divisor);
    if ((rate > *baud ? rate - *baud : *baud - rate) > *baud / TOLERANCE)
        return DEVICE_BAD_RATE;
    if (parity > SERIAL_EVEN_PARITY || (stop_bits != 1 && stop_bits != 2))
        return DEVICE_BAD_SETTING;
    enum device_result result = check_direction(direction);
    if (result != DEVICE_OK)
        return result;
    if (!irq_attach_one_of(&port->handler, 0))
        return DEVICE_PINS_IN_USE; // the application has a handler of its own
    // The pins come first, or the receiver could take the lack of one for a start bit.
    if (port->byte_time == 0 &&
        (result = pins_give_to_bus(BOARD_SERIAL_PINS, PIN_OF_UART)) != DEVICE_OK)
        return result;
    unsigned bits = (parity == SERIAL_NO_PARITY ? 9u : 10u) + stop_bits;
    lock_devices();
    serial_port_start(divisor, parity, stop_bits);
    serial_port_set_interrupt(true);
    if (port->problem == DEVICE_DAMAGED_BYTE) // by the settings that have just been replaced
        drop_bytes(port->count);
    port->byte_time = bits * BOARD_TIMER_HZ / rate + 1;
    unlock_devices();
    *baud = rate;
    return set_direction(direction); // last, so that a setup that is refused leaves that pin alone
}

enum device_result serial_setup(uint32_t *baud, enum serial_parity parity, unsigned stop_bits,
                                unsigned direction)
{
    struct device_transfer transfer;
    if (check_port() != DEVICE_OK)
        return check_port();
    if (device_begin(&transfer, DEVICE_OK, &port->writer, CORO_FOREVER) && *baud != 0) {
        transfer.result = configure(baud, parity, stop_bits, direction);
    } else if (transfer.has_bus) {
        set_direction(SERIAL_NO_PIN);
        if (port->byte_time != 0)
            pins_give_to_bus(BOARD_SERIAL_PINS, PIN_NOBODY);
        port->byte_time = 0;
    }
    return device_end(&transfer, &port->writer);
}

// Another task may have set the port up while this one waited for the mutex.
static enum device_result set_up_as_usual(void)
{
    struct device_transfer transfer;
    if (device_begin(&transfer, DEVICE_OK, &port->writer, CORO_FOREVER) && port->byte_time == 0)
        transfer.result = configure(&(uint32_t){USUAL_BAUD}, SERIAL_NO_PARITY, 1, SERIAL_NO_PIN);
    return device_end(&transfer, &port->writer);
}

// ---- Transfers ----

static void begin(struct device_transfer *transfer, bool writes, coro_time deadline)
{
    struct coro_info self;
    *transfer = (struct device_transfer){.result = check_port()};
    if (transfer->result == DEVICE_OK && port->byte_time == 0)
        transfer->result = set_up_as_usual();
    coro_inspect(coro_self(), &self); // before the mutex can lend it a priority
    if (transfer->result != DEVICE_OK ||
        !device_begin(transfer, DEVICE_OK, writes ? &port->writer : &port->reader, deadline))
        return;
    transfer->has_priority = self.priority == 0;
    if (transfer->has_priority)
        coro_set_priority(coro_self(), 1);
}

static enum device_result end(struct device_transfer *transfer, bool writes)
{
    if (!transfer->has_bus)
        return transfer->result;
    device_end(transfer, writes ? &port->writer : &port->reader);
    if (transfer->has_priority)
        coro_set_priority(coro_self(), 0);
    return transfer->result;
}

void serial_begin_writing(struct device_transfer *transfer)
{
    begin(transfer, true, CORO_FOREVER);
}

// A FIFO that is full makes room within a byte's time, unless the UART has been turned off.
void serial_put(struct device_transfer *transfer, uint8_t byte)
{
    enum { NAP_BYTES = 3, MOST_NAPS = 1000 };
    if (transfer->result == DEVICE_OK && !transfer->has_byte && port->direction != SERIAL_NO_PIN)
        pin_write_as(PIN_OF_UART, port->direction, true, false);
    transfer->has_byte |= transfer->result == DEVICE_OK;
    for (int naps = 0; transfer->result == DEVICE_OK && !serial_port_send(byte); naps++) {
        if (coro_sleep((coro_time)NAP_BYTES * port->byte_time) == CORO_CANCELLED ||
            naps == MOST_NAPS)
            transfer->result = naps == MOST_NAPS ? DEVICE_TIMEOUT : DEVICE_CANCELLED;
    }
}

// What is in the FIFO cannot be taken back, so this short wait goes on even when it is cancelled.
static void await_last_bit(struct device_transfer *transfer)
{
    enum { MOST_NAPS = 1000 };
    for (int naps = 0; serial_port_is_sending() && naps < MOST_NAPS; naps++)
        if (coro_sleep(port->byte_time / 4 + 1) == CORO_CANCELLED)
            transfer->result = DEVICE_CANCELLED;
    if (serial_port_is_sending())
        transfer->result = DEVICE_TIMEOUT;
    if (serial_traits.sees_last_bit)
        return;
    for (coro_time sent = coro_board_now() + port->byte_time + 1;
         coro_sleep_until(sent) == CORO_CANCELLED;)
        transfer->result = DEVICE_CANCELLED;
}

enum device_result serial_end_writing(struct device_transfer *transfer)
{
    if (transfer->has_byte) {
        await_last_bit(transfer);
        if (port->direction != SERIAL_NO_PIN)
            pin_write_as(PIN_OF_UART, port->direction, false, false);
    }
    return end(transfer, true);
}

void serial_begin_reading(struct device_transfer *transfer, coro_time deadline)
{
    begin(transfer, false, deadline);
}

static bool has_news(void *unused)
{
    (void)unused;
    return port->count > 0 || port->problem != DEVICE_OK;
}

uint8_t serial_get(struct device_transfer *transfer, coro_time deadline, coro_time gap)
{
    if (transfer->result != DEVICE_OK)
        return 0;
    // A byte is seen at its end, so one that starts within the gap comes a byte's time later.
    lock_devices();
    coro_time since = port->last_byte_at + port->byte_time;
    unlock_devices();
    if (transfer->has_byte && since < deadline && gap < deadline - since)
        deadline = since + gap;
    enum coro_result waited = coro_wait(&port->waiters, has_news, NULL, deadline);
    if (waited == CORO_TIMEOUT && serial_traits.interrupts_late) {
        handle_bytes(NULL);
        waited = has_news(NULL) ? CORO_OK : CORO_TIMEOUT;
    }
    if (waited != CORO_OK) {
        transfer->result = waited == CORO_TIMEOUT ? DEVICE_TIMEOUT : DEVICE_CANCELLED;
        return 0;
    }
    lock_devices();
    uint8_t byte = port->ring[port->first];
    transfer->has_byte = true;
    transfer->result = port->problem;
    drop_bytes(port->problem != DEVICE_OK ? port->count : 1);
    unlock_devices();
    return byte;
}

void serial_discard(struct device_transfer *transfer)
{
    if (transfer->result != DEVICE_OK)
        return;
    if (serial_traits.interrupts_late)
        handle_bytes(NULL);
    lock_devices();
    drop_bytes(port->count);
    unlock_devices();
}

enum device_result serial_end_reading(struct device_transfer *transfer)
{
    return end(transfer, false);
}
