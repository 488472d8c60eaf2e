// Takes turns on the SPI bus, and works each device's select.
#include "drivers/spi.h"

#include "drivers/devices/port.h"

enum { USUAL_HZ = 1000000, MODES = 4 };

// The mutex covers the registers and the flag.
static struct coro_mutex bus;
static bool is_set_up;

static enum device_result configure(uint32_t *hertz, unsigned mode)
{
    enum device_result result = mode < MODES ? spi_port_configure(hertz, mode) : DEVICE_BAD_SETTING;
    if (result != DEVICE_OK)
        return result;
    result = pins_give_to_bus(BOARD_SPI_PINS, PIN_OF_SPI);
    is_set_up = result == DEVICE_OK;
    return result;
}

enum device_result spi_setup(uint32_t *hertz, unsigned mode)
{
    struct device_transfer transfer;
    if (device_begin(&transfer, buses_check(), &bus, CORO_FOREVER) && *hertz != 0) {
        transfer.result = configure(hertz, mode);
    } else if (transfer.has_bus && is_set_up) {
        pins_give_to_bus(BOARD_SPI_PINS, PIN_NOBODY);
        is_set_up = false;
    }
    return device_end(&transfer, &bus);
}

void spi_begin_as(unsigned owner, struct device_transfer *transfer, unsigned select)
{
    if (device_begin(transfer, buses_check(), &bus, CORO_FOREVER) && !is_set_up)
        transfer->result = configure(&(uint32_t){USUAL_HZ}, 0);
    if (transfer->result == DEVICE_OK && select < 32 && BOARD_SPI_PINS >> select & 1)
        transfer->result = DEVICE_PIN_TAKEN;
    if (transfer->result != DEVICE_OK)
        return;
    spi_port_discard();
    // A device knows a new command by the fall, so a pin that was low goes high first.
    pin_write_as(owner, select, true, false);
    transfer->result = pin_write_as(owner, select, false, false);
    transfer->has_byte = transfer->result == DEVICE_OK;
    transfer->select = (uint8_t)select;
}

uint8_t spi_exchange(struct device_transfer *transfer, uint8_t byte)
{
    if (transfer->result != DEVICE_OK)
        return 0;
    transfer->result = spi_port_exchange(&byte);
    return byte;
}

enum device_result spi_end(struct device_transfer *transfer)
{
    if (transfer->has_byte) {
        pins_deselect(transfer->select);
        pins_disown(PIN_OF_SPI, transfer->select);
    }
    return device_end(transfer, &bus);
}
