// The functions of the second UART.
#include "console/devices/devices.h"
#include "drivers/serial.h"

#include <limits.h>

static bool is_ready(const struct mathex_call *call)
{
    return argument_has_calculation(call, "the UART") &&
           devices_ask_for_memory(call, MEMORY_FOR_SERIAL);
}

static fxp end(const struct mathex_call *call, enum device_result result, uint64_t value)
{
    return result == DEVICE_OK ? raw_exactly(call, value) : devices_fail(call, "UART", result);
}

// All bytes are checked first, so that a bad one never leaves half a frame on the line.
fxp devices_uart_write(const struct mathex_call *call)
{
    struct byte_sink sink = {.put = NULL};
    if (!is_ready(call) || !devices_put_arguments(call, 0, &sink))
        return fxp_nan();
    sink.put = serial_put;
    calculation_begin_transfer(call->user);
    serial_begin_writing(&sink.transfer);
    bool is_sound = devices_put_arguments(call, 0, &sink);
    enum device_result result = serial_end_writing(&sink.transfer);
    calculation_end_transfer(call->user);
    return is_sound ? end(call, result, sink.count) : fxp_nan();
}

// It may wait for hours, so unlike a transfer on a bus it can be paused.
fxp devices_uart_read(const struct mathex_call *call)
{
    enum { LIST };
    int wanted = 0;
    size_t count = 0;
    coro_time deadline, gap = CORO_FOREVER;
    if (!is_ready(call) || !argument_whole(call, 1, "a count", 0, UINT16_MAX, &wanted) ||
        !argument_deadline(call, 2, "uart_read", &deadline) ||
        !argument_duration(call, 3, "a gap", &gap) ||
        !mathex_set_length(call, LIST, (size_t)wanted))
        return fxp_nan();
    argument_prepare_to_wait(call);
    struct device_transfer transfer;
    bool is_sound = true;
    serial_begin_reading(&transfer, deadline);
    if (wanted == 0)
        serial_discard(&transfer);
    while (count < (size_t)wanted && is_sound && devices_go_on(call, &transfer)) {
        uint8_t byte = serial_get(&transfer, deadline, gap);
        if (transfer.result == DEVICE_OK)
            is_sound = mathex_set_exact_element(call, LIST, count++, byte);
    }
    enum device_result result = serial_end_reading(&transfer);
    if (!is_sound || !mathex_set_length(call, LIST, count))
        return fxp_nan();
    return end(call, result == DEVICE_TIMEOUT ? DEVICE_OK : result, count);
}

fxp devices_uart_setup(const struct mathex_call *call)
{
    int wanted = 0, parity = 0, stop_bits = 1, direction = SERIAL_NO_PIN;
    if (!is_ready(call) || !argument_whole(call, 0, "a baud rate", 0, INT_MAX, &wanted) ||
        !argument_whole(call, 1, "a parity", SERIAL_NO_PARITY, SERIAL_EVEN_PARITY, &parity) ||
        !argument_whole(call, 2, "the stop bits", 1, 2, &stop_bits) ||
        !argument_whole(call, 3, "a pin", 0, HIGHEST_PIN, &direction))
        return fxp_nan();
    uint32_t baud = (uint32_t)wanted;
    calculation_begin_transfer(call->user);
    enum device_result result =
        serial_setup(&baud, (enum serial_parity)parity, (unsigned)stop_bits, (unsigned)direction);
    calculation_end_transfer(call->user);
    if (result == DEVICE_NO_PIN || result == DEVICE_PIN_TAKEN)
        return devices_fail_at_pin(call, (unsigned)direction, result);
    return end(call, result, baud);
}
