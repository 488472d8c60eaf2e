// Drives the RP2350's first I2C controller, which is Synopsys's.
//
// It takes a command for each byte, and sends the start and the address by itself before the first.
// A stop has to be part of the last command. So each byte to write is held back until the next call
// shows whether it is the last. Between commands the controller holds the clock low.
#include "drivers/devices/port.h"
#include "drivers/rp2350/chip.h"

enum {
    CONTROL = 0x40090000,
    TARGET = CONTROL + 0x04,
    COMMAND = CONTROL + 0x10, // and the byte that was read
    HIGH_COUNT = CONTROL + 0x1c,
    LOW_COUNT = CONTROL + 0x20,
    EVENTS = CONTROL + 0x34,
    CLEAR_EVENTS = CONTROL + 0x40, // by reading it
    ENABLE = CONTROL + 0x6c,
    STATUS = CONTROL + 0x70,
    SDA_HOLD = CONTROL + 0x7c,
    ABORT_CAUSE = CONTROL + 0x80,
    SPIKE_COUNT = CONTROL + 0xa0,
};

// The counts of the fast mode serve for every rate.
enum { MASTER = 0x41, FAST_MODE = 0x04, MAY_RESTART = 0x20, SENT_MEANS_ON_THE_WIRE = 0x100 };
enum { READ = 0x100, STOP = 0x200, RESTART = 0x400 };
enum { RECEIVED = 0x04, SENT = 0x10, ABORTED = 0x40, STOPPED = 0x200 };
enum { HAS_BYTE = 0x08, ACTIVE = 0x20, FIFO_BYTES = 16 };
enum { BYTE_REFUSED = 0x08, LOST_ARBITRATION = 0x1000 };

// In cycles. The standard has spikes of 50 ns ignored, and SDA held for 300 ns after SCL's fall.
enum { SPIKE = RP2350_SYSTEM_HZ / 20000000 + 1, HOLD = RP2350_SYSTEM_HZ / 10000000 * 3 + 1 };

static uint32_t period; // of SCL, in cycles

static struct progress {
    bool is_open; // an address has been given, and no stop yet
    bool is_holding;
    uint32_t held;    // the command that is held back
    uint32_t restart; // RESTART, if the next command is to begin with one
} now;

// SCL is low for 53% of its period, which meets the standard's least times at 100, 400 and 1000
// kHz.
static uint32_t low_cycles(uint32_t cycles)
{
    return (uint32_t)(((uint64_t)cycles * 53 + 99) / 100);
}

// The controller adds 1 cycle to the low count, and 7 and the spike's to the high one.
static enum device_result reset_controller(void)
{
    now = (struct progress){.is_open = false};
    if (!rp2350_reset_blocks(RP2350_BLOCK_I2C0))
        return DEVICE_TIMEOUT;
    mmio_write32(CONTROL, MASTER | FAST_MODE | MAY_RESTART | SENT_MEANS_ON_THE_WIRE);
    mmio_write32(LOW_COUNT, low_cycles(period) - 1);
    mmio_write32(HIGH_COUNT, period - low_cycles(period) - SPIKE - 7);
    mmio_write32(SPIKE_COUNT, SPIKE);
    mmio_write32(SDA_HOLD, HOLD);
    return DEVICE_OK;
}

enum device_result i2c_port_set_rate(uint32_t *hertz)
{
    uint32_t cycles = (RP2350_SYSTEM_HZ + *hertz - 1) / *hertz;
    if (low_cycles(cycles) > UINT16_MAX)
        return DEVICE_BAD_RATE;
    period = cycles;
    *hertz = RP2350_SYSTEM_HZ / cycles;
    return reset_controller();
}

// Only a reset gets the controller out of a byte that it cannot finish.
static enum device_result poll(uintptr_t address, uint32_t bits, uint32_t busy, uint32_t *value)
{
    enum device_result result = device_poll(address, bits, busy, value);
    if (result == DEVICE_TIMEOUT)
        reset_controller();
    return result;
}

// After a byte that is not acknowledged, the controller makes the stop by itself.
static enum device_result run(uint32_t command, uint32_t awaited)
{
    uint32_t events;
    mmio_write32(COMMAND, command);
    if (command & STOP)
        now.is_open = false;
    enum device_result result = poll(EVENTS, awaited | ABORTED, 0, &events);
    if (result != DEVICE_OK || !(events & ABORTED))
        return result;
    now = (struct progress){.is_open = false};
    uint32_t cause = mmio_read32(ABORT_CAUSE);
    return cause & LOST_ARBITRATION ? DEVICE_ARBITRATION
           : cause & BYTE_REFUSED   ? DEVICE_REFUSED
                                    : DEVICE_NO_ANSWER;
}

static uint32_t take_restart(void)
{
    uint32_t restart = now.restart;
    now.restart = 0;
    return restart;
}

// With no byte held back, the device is sending or has had only its address. A read ends both.
enum device_result i2c_port_stop(bool is_device_sending)
{
    (void)is_device_sending;
    uint32_t status;
    enum device_result result = DEVICE_OK;
    if (now.is_open)
        result = run((now.is_holding ? now.held : READ | take_restart()) | STOP, STOPPED);
    now = (struct progress){.is_open = false};
    enum device_result settled = poll(STATUS, ACTIVE, ACTIVE, &status);
    return result != DEVICE_OK ? result : settled;
}

// The target can be changed only while the controller is off.
enum device_result i2c_port_address(unsigned address, enum i2c_direction direction)
{
    (void)direction; // each command says that
    if (now.is_open && mmio_read32(TARGET) == address) {
        now.restart = RESTART;
        return DEVICE_OK;
    }
    enum device_result result = i2c_port_stop(false);
    if (result != DEVICE_OK)
        return result;
    for (int i = 0; i < FIFO_BYTES && mmio_read32(STATUS) & HAS_BYTE; i++)
        mmio_read32(COMMAND); // one that was read just to end a transfer
    mmio_write32(ENABLE, 0);
    mmio_write32(TARGET, address);
    mmio_read32(CLEAR_EVENTS);
    mmio_write32(ENABLE, 1);
    now.is_open = true;
    return DEVICE_OK;
}

enum device_result i2c_port_put(uint8_t byte)
{
    struct progress before = now;
    now = (struct progress){.is_open = true, .is_holding = true, .held = byte | before.restart};
    return before.is_holding ? run(before.held, SENT) : DEVICE_OK;
}

enum device_result i2c_port_get(uint8_t *byte, bool is_last)
{
    enum device_result result = DEVICE_OK;
    if (now.is_holding) {
        now.is_holding = false;
        result = run(now.held, SENT);
    }
    if (result == DEVICE_OK)
        result = run(READ | take_restart() | (is_last ? STOP : 0), RECEIVED);
    if (result == DEVICE_OK)
        *byte = (uint8_t)mmio_read32(COMMAND);
    return result;
}
