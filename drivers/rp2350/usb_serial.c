// A USB device with one CDC serial port: the host's requests, and the data both ways.
#include "drivers/rp2350/usb_serial.h"

#include "board.h"
#include "drivers/rp2350/usb.h"
#include "drivers/rp2350/usb_descriptors.h"
#include "drivers/timer.h"

enum {
    CONTROL_IN = USB_IN(0),
    CONTROL_OUT = USB_OUT(0),
    NOTICES = USB_IN(USB_NOTICE_ENDPOINT),
    DATA_IN = USB_IN(USB_DATA_ENDPOINT),
    DATA_OUT = USB_OUT(USB_DATA_ENDPOINT),
    NO_PIPE = USB_PIPES,
};

// The fields of a request's type.
enum { TO_HOST = 0x80, KIND = 0x60, STANDARD = 0x00, CLASS = 0x20 };
enum { RECIPIENT = 0x1f, OF_DEVICE = 0, OF_INTERFACE = 1, OF_ENDPOINT = 2 };

// A request with the rest of its type, but for its recipient.
#define REQUEST(type, number) ((type) << 8 | (number))
enum {
    GET_STATUS = REQUEST(STANDARD | TO_HOST, 0),
    CLEAR_FEATURE = REQUEST(STANDARD, 1),
    SET_FEATURE = REQUEST(STANDARD, 3),
    SET_ADDRESS = REQUEST(STANDARD, 5),
    GET_DESCRIPTOR = REQUEST(STANDARD | TO_HOST, 6),
    GET_CONFIGURATION = REQUEST(STANDARD | TO_HOST, 8),
    SET_CONFIGURATION = REQUEST(STANDARD, 9),
    GET_INTERFACE = REQUEST(STANDARD | TO_HOST, 10),
    SET_LINE_CODING = REQUEST(CLASS, 0x20),
    GET_LINE_CODING = REQUEST(CLASS | TO_HOST, 0x21),
    SET_CONTROL_LINE_STATE = REQUEST(CLASS, 0x22),
};
enum { FEATURE_HALT = 0, HIGHEST_ADDRESS = 127, DTR = 1 };

// The control transfer that is under way.
static struct {
    struct usb_setup setup;
    const uint8_t *reply; // what is left of it
    size_t reply_bytes;
} control;

static uint8_t configuration; // 0 or 1
static bool is_open;

// 115200 baud and 8N1. The host may set it and read it back, and it has no effect.
static uint8_t line_coding[] = {0x00, 0xc2, 0x01, 0x00, 0, 0, 8};

// The last packet. The next is not accepted until all of this one has been taken.
static struct {
    uint8_t bytes[USB_PACKET_BYTES];
    size_t count, taken;
    bool is_expected;
} input;

static struct {
    uint8_t bytes[USB_SERIAL_BACKLOG];
    size_t first, count;
    size_t offered; // how many of those are in the packet that the host has yet to take
    uint64_t offered_at;
} output;

// ---- The data ----

static void open_pipe(unsigned pipe)
{
    usb_open(pipe, pipe == NOTICES ? USB_INTERRUPT : USB_BULK);
    if (pipe == DATA_OUT)
        input.is_expected = false;
    if (pipe == DATA_IN)
        output.offered = 0;
}

// What the last program did not read is of no use to the next, whose terminal might even echo it.
static void close_port(void)
{
    is_open = false;
    output.count = output.offered;
}

static void configure(uint8_t wanted)
{
    static const uint8_t pipes[] = {NOTICES, DATA_IN, DATA_OUT};
    configuration = wanted;
    output.offered = 0;
    close_port();
    for (size_t i = 0; i < sizeof pipes; i++) {
        if (configuration != 0)
            open_pipe(pipes[i]);
        else
            usb_close(pipes[i]);
    }
}

static void finish_data(uint32_t finished)
{
    if (finished & 1 << DATA_OUT) {
        input.count = usb_read(DATA_OUT, input.bytes, sizeof input.bytes);
        input.taken = 0;
        input.is_expected = false;
        is_open = true; // some programs never raise DTR
    }
    if (finished & 1 << DATA_IN) {
        output.first = (output.first + output.offered) % USB_SERIAL_BACKLOG;
        output.count -= output.offered;
        output.offered = 0;
    }
}

// No packet is full, since after a full one the host would wait for more before it passed that on.
static void start_data(void)
{
    if (!input.is_expected && !usb_serial_has_byte() && !usb_is_stalled(DATA_OUT)) {
        input.is_expected = true;
        usb_expect(DATA_OUT);
    }
    if (output.offered == 0 && output.count > 0 && !usb_is_stalled(DATA_IN)) {
        size_t in_a_row = USB_SERIAL_BACKLOG - output.first;
        size_t count = output.count < in_a_row ? output.count : in_a_row;
        output.offered = count < USB_PACKET_BYTES ? count : USB_PACKET_BYTES - 1;
        output.offered_at = timer_now();
        usb_send(DATA_IN, output.bytes + output.first, output.offered);
    }
}

// ---- The host's requests. Each function that takes one returns false to refuse it. ----

static unsigned request(void)
{
    return REQUEST(control.setup.type & (unsigned)(TO_HOST | KIND), control.setup.request);
}

static void continue_reply(void)
{
    size_t count = control.reply_bytes < USB_PACKET_BYTES ? control.reply_bytes : USB_PACKET_BYTES;
    usb_send(CONTROL_IN, control.reply, count);
    control.reply += count;
    control.reply_bytes -= count;
}

// The host ends the transfer with an empty packet, and may do so before it has read everything.
static bool reply(const uint8_t *bytes, size_t count)
{
    control.reply = bytes;
    control.reply_bytes = count < control.setup.length ? count : control.setup.length;
    continue_reply();
    usb_expect(CONTROL_OUT);
    return true;
}

static bool acknowledge(void)
{
    usb_send(CONTROL_IN, NULL, 0);
    return true;
}

// The pipe that the request is addressed to, if we have it now.
static unsigned named_pipe(void)
{
    unsigned index = control.setup.index, endpoint = index & ~(unsigned)TO_HOST;
    unsigned pipe = index & TO_HOST ? USB_IN(endpoint) : USB_OUT(endpoint);
    bool is_ours = pipe == NOTICES || pipe == DATA_IN || pipe == DATA_OUT;
    bool exists = endpoint == 0 || (is_ours && configuration != 0);
    return (control.setup.type & RECIPIENT) == OF_ENDPOINT && exists ? pipe : NO_PIPE;
}

static bool names_interface(void)
{
    return (control.setup.type & RECIPIENT) == OF_INTERFACE && configuration != 0 &&
           control.setup.index < USB_INTERFACES;
}

static bool get_status(void)
{
    static const uint8_t clear[] = {0, 0}, halted[] = {1, 0};
    unsigned pipe = named_pipe();
    if (pipe != NO_PIPE)
        return reply(usb_is_stalled(pipe) ? halted : clear, sizeof clear);
    bool exists = (control.setup.type & RECIPIENT) == OF_DEVICE || names_interface();
    return exists && reply(clear, sizeof clear);
}

static bool set_halt(bool halted)
{
    unsigned pipe = named_pipe();
    if (pipe == NO_PIPE || pipe <= CONTROL_OUT || control.setup.value != FEATURE_HALT)
        return false;
    if (halted)
        usb_stall(pipe);
    else
        open_pipe(pipe);
    return acknowledge();
}

static bool get_descriptor(void)
{
    size_t size;
    const uint8_t *descriptor = usb_descriptor(control.setup.value, &size);
    return descriptor != NULL && reply(descriptor, size);
}

static bool begin_request(void)
{
    static const uint8_t only_setting = 0;
    uint16_t value = control.setup.value;
    switch (request()) {
    case GET_STATUS:
        return get_status();
    case CLEAR_FEATURE:
    case SET_FEATURE:
        return set_halt(request() == SET_FEATURE);
    case SET_ADDRESS:
        return value <= HIGHEST_ADDRESS && acknowledge();
    case GET_DESCRIPTOR:
        return get_descriptor();
    case GET_CONFIGURATION:
        return reply(&configuration, 1);
    case SET_CONFIGURATION:
        if (value <= 1)
            configure((uint8_t)value);
        return value <= 1 && acknowledge();
    case GET_INTERFACE:
        return names_interface() && reply(&only_setting, 1);
    case SET_LINE_CODING:
        if (control.setup.length == sizeof line_coding)
            usb_expect(CONTROL_OUT);
        return control.setup.length == sizeof line_coding;
    case GET_LINE_CODING:
        return reply(line_coding, sizeof line_coding);
    case SET_CONTROL_LINE_STATE:
        if (value & DTR)
            is_open = configuration != 0;
        else
            close_port();
        return acknowledge();
    default:
        return false;
    }
}

// A new address holds only once the host has had the answer, which goes out from the old one.
static void continue_request(const struct usb_events *events)
{
    if (events->finished & 1 << CONTROL_IN && request() == SET_ADDRESS)
        usb_set_address((uint8_t)control.setup.value);
    if (events->has_setup)
        return; // the host has gone on to another
    if (events->finished & 1 << CONTROL_IN && control.reply_bytes > 0)
        continue_reply();
    if (events->finished & 1 << CONTROL_OUT && request() == SET_LINE_CODING) {
        usb_read(CONTROL_OUT, line_coding, sizeof line_coding);
        acknowledge();
    }
}

void usb_serial_serve(void)
{
    struct usb_events events = usb_take_events();
    finish_data(events.finished);
    continue_request(&events);
    if (events.was_reset) {
        usb_set_address(0);
        configure(0);
    }
    if (events.has_setup) {
        control.setup = usb_take_setup();
        control.reply_bytes = 0;
        if (!begin_request()) {
            usb_stall(CONTROL_IN);
            usb_stall(CONTROL_OUT);
        }
    }
    if (configuration != 0)
        start_data();
}

bool usb_serial_has_byte(void)
{
    return input.taken < input.count;
}

uint8_t usb_serial_take(void)
{
    return input.bytes[input.taken++];
}

void usb_serial_put(uint8_t byte)
{
    if (is_open && output.count < USB_SERIAL_BACKLOG)
        output.bytes[(output.first + output.count++) % USB_SERIAL_BACKLOG] = byte;
}

bool usb_serial_is_drained(void)
{
    return output.count == 0 || timer_now() - output.offered_at > BOARD_TIMER_HZ / 10;
}
