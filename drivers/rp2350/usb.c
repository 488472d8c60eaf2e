// Drives the RP2350's USB controller, with one buffer for each pipe.
#include "drivers/rp2350/usb.h"

#include "board.h"
#include "drivers/timer.h"

// The memory that the controller shares with the cores.
enum {
    SHARED = 0x50100000,
    SETUP_PACKET = SHARED,
    PIPE_SETTINGS = SHARED, // a word for each pipe; endpoint 0 has none, and the packet lies there
    PIPE_STATES = SHARED + 0x80,
    CONTROL_BUFFER = SHARED + 0x100, // for both directions of endpoint 0
    OTHER_BUFFERS = SHARED + 0x180,
};

#define SETTING_ENABLED (1u << 31)
enum { SETTING_INTERRUPTS = 1 << 29, SETTING_TRANSFER_SHIFT = 26 };
enum {
    STATE_LENGTH = 0x3ff,
    STATE_AVAILABLE = 1 << 10, // the buffer is the controller's
    STATE_STALL = 1 << 11,
    STATE_DATA1 = 1 << 13,
    STATE_FULL = 1 << 15,
};

enum {
    ADDRESS = 0x50110000,
    MAIN_CONTROL = 0x50110040,
    LINE_CONTROL = 0x5011004c,
    LINE_STATUS = 0x50110050,
    FINISHED = 0x50110058,
    CONTROL_STALL = 0x50110068,
    WIRING = 0x50110074,
    POWER = 0x50110078,
    INTERRUPTS = 0x50110090,
    FORCED = 0x50110094,
};

enum { ENABLE_AS_DEVICE = 1 }; // which also ends the transceiver's isolation
enum { PULL_UP = 1 << 16, CONTROL_INTERRUPTS = 1 << 29 };
enum { STATUS_SETUP = 1 << 17, STATUS_RESET = 1 << 19 };
enum { TO_TRANSCEIVER = 0x9, VBUS_IS_PRESENT = 0xc };
enum { ON_FINISHED = 1 << 4, ON_RESET = 1 << 12, ON_SETUP = 1 << 16 };

// A bit for each pipe whose next packet is DATA1.
static uint32_t toggles;

static uintptr_t state_of(uintptr_t pipe)
{
    return PIPE_STATES + 4 * pipe;
}

static uintptr_t buffer_of(uintptr_t pipe)
{
    return pipe < USB_IN(1) ? CONTROL_BUFFER
                            : OTHER_BUFFERS + USB_PACKET_BYTES * (pipe - USB_IN(1));
}

// The Pico 2 does not wire VBUS to the controller, which is therefore told that it is there.
void usb_start(void)
{
    rp2350_reset_blocks(RP2350_BLOCK_USB);
    for (uintptr_t address = SHARED; address < CONTROL_BUFFER; address += 4)
        mmio_write32(address, 0);
    mmio_write32(WIRING, TO_TRANSCEIVER);
    mmio_write32(POWER, VBUS_IS_PRESENT);
    mmio_write32(MAIN_CONTROL, ENABLE_AS_DEVICE);
    mmio_write32(LINE_CONTROL, CONTROL_INTERRUPTS);
    mmio_write32(INTERRUPTS, ON_FINISHED | ON_RESET | ON_SETUP);
    // A restart may have left the pull-up on until now, and the host must see it go for a while.
    for (uint64_t start = timer_now(); timer_now() - start < BOARD_TIMER_HZ / 500;)
        continue;
    mmio_write32(LINE_CONTROL, CONTROL_INTERRUPTS | PULL_UP);
}

// Writing a one clears a flag. The status is read first, so that a packet which finished before a
// request is never reported after it.
struct usb_events usb_take_events(void)
{
    uint32_t status = mmio_read32(LINE_STATUS) & (STATUS_SETUP | STATUS_RESET);
    uint32_t finished = mmio_read32(FINISHED);
    if (status != 0)
        mmio_write32(LINE_STATUS, status);
    if (finished != 0)
        mmio_write32(FINISHED, finished);
    return (struct usb_events){finished, status & STATUS_SETUP, status & STATUS_RESET};
}

void usb_force_interrupt(bool forced)
{
    mmio_write32(FORCED, forced ? ON_FINISHED : 0);
}

struct usb_setup usb_take_setup(void)
{
    mmio_write32(state_of(USB_IN(0)), 0);
    mmio_write32(state_of(USB_OUT(0)), 0);
    toggles |= 1 << USB_IN(0) | 1 << USB_OUT(0);
    uint32_t low = mmio_read32(SETUP_PACKET), high = mmio_read32(SETUP_PACKET + 4);
    return (struct usb_setup){(uint8_t)low, (uint8_t)(low >> 8), (uint16_t)(low >> 16),
                              (uint16_t)high, (uint16_t)(high >> 16)};
}

void usb_set_address(uint8_t address)
{
    mmio_write32(ADDRESS, address);
}

void usb_open(unsigned pipe, enum usb_transfer transfer)
{
    usb_close(pipe);
    toggles &= ~(1u << pipe);
    mmio_write32(PIPE_SETTINGS + 4 * pipe, SETTING_ENABLED | SETTING_INTERRUPTS |
                                               (uint32_t)transfer << SETTING_TRANSFER_SHIFT |
                                               (uint32_t)(buffer_of(pipe) - SHARED));
}

void usb_close(unsigned pipe)
{
    mmio_write32(PIPE_SETTINGS + 4 * pipe, 0);
    mmio_write32(state_of(pipe), 0);
    mmio_write32(FINISHED, 1u << pipe);
}

// Endpoint 0 has a second pair of bits, which the next request clears.
void usb_stall(unsigned pipe)
{
    if (pipe < USB_IN(1))
        rp2350_set_bits(CONTROL_STALL, 1u << pipe);
    mmio_write32(state_of(pipe), STATE_STALL);
}

bool usb_is_stalled(unsigned pipe)
{
    return mmio_read32(state_of(pipe)) & STATE_STALL;
}

// The controller has a slower clock, and could read a word that is half written. So it is given the
// buffer only once the rest has stood for a few of its cycles.
static void hand_over(unsigned pipe, uint32_t state)
{
    enum { SETTLING_READS = 12 };
    state |= toggles >> pipe & 1 ? STATE_DATA1 : 0;
    toggles ^= 1u << pipe;
    mmio_write32(state_of(pipe), state);
    for (int i = 0; i < SETTLING_READS; i++)
        mmio_read32(state_of(pipe));
    mmio_write32(state_of(pipe), state | STATE_AVAILABLE);
}

void usb_send(unsigned pipe, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mmio_write8(buffer_of(pipe) + i, bytes[i]);
    hand_over(pipe, STATE_FULL | (uint32_t)count);
}

void usb_expect(unsigned pipe)
{
    hand_over(pipe, USB_PACKET_BYTES);
}

size_t usb_read(unsigned pipe, uint8_t *bytes, size_t room)
{
    size_t length = mmio_read32(state_of(pipe)) & STATE_LENGTH;
    size_t count = length < room ? length : room;
    for (size_t i = 0; i < count; i++)
        bytes[i] = mmio_read8(buffer_of(pipe) + i);
    return count;
}
