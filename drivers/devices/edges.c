// Waits for a pin's edges, and counts them, by its interrupt.
//
// An interrupt is on only while its edge is awaited or counted. A signal that is too fast would
// still leave no time for any task, so its count is given up.
#include "drivers/devices/port.h"

enum { BURST_EDGES = 256, MOST_EDGES_A_SECOND = 100000 };

static struct pin_edges *edges;

static bool is_in_storm(void)
{
    _Static_assert(BURST_EDGES == UINT8_MAX + 1, "burst_length wraps");
    if (++edges->burst_length != 0)
        return false;
    uint32_t start = edges->burst_start;
    edges->burst_start = (uint32_t)coro_board_now();
    return edges->burst_start - start <
           (uint64_t)BOARD_TIMER_HZ * BURST_EDGES / MOST_EDGES_A_SECOND;
}

static void take_edges(enum edge_kind kind)
{
    uint32_t fired = gpio_take_edges(&edges->handler, kind);
    uint32_t counted = kind == RISES ? fired & edges->counted : 0;
    if (fired == 0)
        return;
    for (unsigned pin = 0; fired >> pin != 0; pin++) {
        if (fired >> pin & 1) {
            edges->seen[kind][pin] += edges->awaited[kind] >> pin & 1;
            edges->pulses[pin] += counted >> pin & 1;
        }
    }
    edges->doubted |= edges->is_held_off ? counted : 0;
    if (counted != 0 && is_in_storm()) {
        edges->overrun |= counted;
        edges->counted &= ~counted;
        counted = 0;
    }
    gpio_stop_watching(kind, fired & ~counted);
    if (fired & edges->awaited[kind])
        coro_wake_all(&edges->waiters);
    edges->awaited[kind] &= ~fired;
}

static void handle_edges(void *unused)
{
    (void)unused;
    lock_devices();
    take_edges(RISES);
    take_edges(FALLS);
    unlock_devices();
}

struct pin_edges *pin_edges_open(struct pin_edges *memory)
{
    lock_devices();
    if (edges == NULL && memory != NULL) {
        *memory = (struct pin_edges){.handler = {BOARD_GPIO_SOURCE, .handle = handle_edges}};
        edges = memory;
    }
    unlock_devices();
    return edges;
}

void pin_edges_hold_off(bool is_held_off)
{
    lock_devices();
    if (edges != NULL) {
        take_edges(RISES); // the interrupt may be on its way to another hart
        edges->is_held_off = is_held_off;
    }
    unlock_devices();
}

// Only a pin that can be read has edges.
static enum device_result listen(unsigned pin)
{
    bool level;
    enum device_result result = pin_read(pin, &level);
    if (result != DEVICE_OK)
        return result;
    return edges == NULL ? DEVICE_NO_MEMORY : gpio_attach(&edges->handler, pin);
}

struct wait {
    unsigned pin;
    bool wants[2];
    uint8_t seen[2];
};

static bool has_seen_edge(void *context)
{
    const struct wait *wait = context;
    for (enum edge_kind kind = FALLS; kind <= RISES; kind++)
        if (wait->wants[kind] && edges->seen[kind][wait->pin] != wait->seen[kind])
            return true;
    return false;
}

enum device_result pin_wait(unsigned pin, enum pin_edge edge, coro_time deadline)
{
    enum device_result problem = listen(pin);
    if (problem != DEVICE_OK)
        return problem;
    struct wait wait = {pin, {edge != PIN_RISE, edge != PIN_FALL}, {0, 0}};
    lock_devices();
    for (enum edge_kind kind = FALLS; kind <= RISES; kind++) {
        wait.seen[kind] = edges->seen[kind][pin];
        if (wait.wants[kind]) {
            edges->awaited[kind] |= 1u << pin;
            gpio_watch(kind, pin);
        }
    }
    unlock_devices();
    enum coro_result result = coro_wait(&edges->waiters, has_seen_edge, &wait, deadline);
    return result == CORO_OK        ? DEVICE_OK
           : result == CORO_TIMEOUT ? DEVICE_TIMEOUT
                                    : DEVICE_CANCELLED;
}

enum device_result pin_pulses(unsigned pin, uint64_t *count)
{
    enum device_result result = listen(pin);
    if (result != DEVICE_OK)
        return result;
    uint32_t mask = 1u << pin;
    lock_devices();
    if (edges->overrun & mask) {
        edges->overrun &= ~mask;
        result = DEVICE_TOO_FAST;
    } else if (!(edges->counted & mask)) {
        edges->counted |= mask;
        edges->pulses[pin] = 0;
        gpio_watch(RISES, pin);
    } else {
        take_edges(RISES); // the interrupt may be on its way to another hart
        result = edges->doubted & mask ? DEVICE_MAY_HAVE_MISSED : DEVICE_OK;
    }
    edges->doubted &= ~mask;
    *count = edges->pulses[pin];
    unlock_devices();
    return result;
}
