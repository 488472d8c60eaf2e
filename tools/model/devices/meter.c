// Models an energy meter that speaks Modbus RTU, after Eastron's SDM120, and the RS-485 transceiver
// in front of it. The transceiver either sends or listens, as its direction pin says.
//
// It answers function 4 for registers 0 to 13, 10 ms after the request. Another function gets
// exception 1, another address 2, and a bad count 3. A bad CRC, another unit or a gap of over 1.5
// characters gets no reply.
#include <string.h>

#include "parts.h"

enum { UNIT = 1, READ_INPUTS = 4, REQUEST_BYTES = 8, LONGEST_FRAME = 256, MOST_REGISTERS = 125 };
enum { EXCEPTION = 0x80, BAD_FUNCTION = 1, BAD_ADDRESS = 2, BAD_VALUE = 3 };
#define CHARACTER_TIME (10 * SECOND / METER_BAUD)
#define LONGEST_GAP (CHARACTER_TIME * 3 / 2)
#define FRAME_GAP (CHARACTER_TIME * 7 / 2)
#define REPLY_DELAY (10 * MILLISECOND) // from the end of the request

// Each takes two registers: volts at 0, amperes at 6 and watts at 12.
static const float inputs[] = {230.5f, 0, 0, 4.25f, 0, 0, 979.625f};

static struct meter {
    bool chip_sends;
    uint64_t turned_at; // when the direction last changed

    uint8_t request[LONGEST_FRAME];
    size_t heard;
    bool is_spoilt;
    uint64_t heard_at; // the end of the last byte

    uint8_t reply[LONGEST_FRAME];
    size_t reply_bytes, replied;
    uint64_t reply_byte_at; // the end of the next one, or NEVER
} meter;

void meter_model_power_on(void)
{
    meter = (struct meter){.reply_byte_at = NEVER};
}

void meter_model_direct(bool chip_sends)
{
    if (chip_sends != meter.chip_sends)
        meter.turned_at = chip_now;
    meter.chip_sends = chip_sends;
}

// It is 0 for a frame that ends with its own CRC.
static unsigned crc_of(const uint8_t *bytes, size_t count)
{
    unsigned crc = 0xffff;
    for (size_t i = 0; i < count; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xa001 : 0);
    }
    return crc;
}

static void put(unsigned byte)
{
    meter.reply[meter.reply_bytes++] = (uint8_t)byte;
}

static void put_register(unsigned address)
{
    uint32_t bits;
    memcpy(&bits, &inputs[address / 2], sizeof bits);
    bits >>= address % 2 == 0 ? 16 : 0;
    put(bits >> 8);
    put(bits);
}

static unsigned exception_for(unsigned first, unsigned count)
{
    if (meter.request[1] != READ_INPUTS)
        return BAD_FUNCTION;
    if (meter.heard != REQUEST_BYTES || count == 0 || count > MOST_REGISTERS)
        return BAD_VALUE;
    return first + count > 2 * sizeof inputs / sizeof *inputs ? BAD_ADDRESS : 0;
}

static void prepare_reply(void)
{
    unsigned first = meter.request[2] * 256u + meter.request[3];
    unsigned count = meter.request[4] * 256u + meter.request[5];
    unsigned exception = exception_for(first, count);
    meter.reply_bytes = meter.replied = 0;
    put(UNIT);
    put(meter.request[1] | (exception != 0 ? EXCEPTION : 0u));
    put(exception != 0 ? exception : 2 * count);
    for (unsigned i = 0; exception == 0 && i < count; i++)
        put_register(first + i);
    unsigned crc = crc_of(meter.reply, meter.reply_bytes);
    put(crc);
    put(crc >> 8);
    if (fault_model_is_on(FAULT_NOISE))
        meter.reply[meter.reply_bytes - 3] ^= 0x10;
    meter.reply_byte_at = meter.heard_at + REPLY_DELAY + CHARACTER_TIME;
}

static void end_request(void)
{
    if (!meter.is_spoilt && meter.heard >= 4 && crc_of(meter.request, meter.heard) == 0 &&
        meter.request[0] == UNIT && !fault_model_is_on(FAULT_SILENCE))
        prepare_reply();
    meter.heard = 0;
    meter.is_spoilt = false;
}

void meter_model_hear(uint8_t byte, uint64_t began, uint32_t baud)
{
    if (meter.heard > 0 && began >= meter.heard_at + FRAME_GAP)
        end_request();
    bool is_late = meter.heard > 0 && began > meter.heard_at + LONGEST_GAP;
    bool was_sent_whole = meter.chip_sends && meter.turned_at <= began;
    bool is_replying = meter.reply_byte_at != NEVER;
    if (is_late || !was_sent_whole || is_replying || !uart_model_rates_agree(baud, METER_BAUD) ||
        meter.heard == LONGEST_FRAME)
        meter.is_spoilt = true;
    if (meter.heard < LONGEST_FRAME)
        meter.request[meter.heard++] = byte;
    meter.heard_at = chip_now;
}

// A byte is heard only at its end, so one that began within FRAME_GAP needs its own time as well.
uint64_t meter_model_next_step(void)
{
    uint64_t silent_at = meter.heard_at + FRAME_GAP + 2 * CHARACTER_TIME;
    return chip_earlier(meter.heard > 0 ? silent_at : NEVER, meter.reply_byte_at);
}

void meter_model_step(void)
{
    if (chip_now < meter.reply_byte_at) {
        end_request();
        return;
    }
    if (!meter.chip_sends && meter.turned_at + CHARACTER_TIME <= chip_now)
        uart1_model_receive(meter.reply[meter.replied], METER_BAUD);
    meter.reply_byte_at = ++meter.replied < meter.reply_bytes ? chip_now + CHARACTER_TIME : NEVER;
}
