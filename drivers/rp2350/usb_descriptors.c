// The descriptors of USB 2.0's chapter 9, and those of CDC 1.2 for an abstract control model.
#include "drivers/rp2350/usb_descriptors.h"

#include "board.h"
#include "drivers/rp2350/usb.h"

enum { DEVICE = 1, CONFIGURATION = 2, STRING = 3, INTERFACE = 4, ENDPOINT = 5 };
enum { ASSOCIATION = 11, CLASS_INTERFACE = 0x24, TO_HOST = 0x80 };
enum { CONTROL_CLASS = 2, ABSTRACT_CONTROL = 2, DATA_CLASS = 10 };
enum { CONTROL_INTERFACE, DATA_INTERFACE };
enum { LANGUAGES, MAKER, PRODUCT, SERIAL_NUMBER };
enum { CONFIGURATION_BYTES = 75, LONGEST_STRING = 30 };

// The first four rows of the one-time memory are a number that the maker gave this chip.
enum { CHIP_ID = 0x40130000, CHIP_ID_DIGITS = 16 };

#define TWO_BYTES(value) (value) & 0xff, (value) >> 8

// clang-format off
static const uint8_t device[] = {
    18, DEVICE, TWO_BYTES(0x0200),
    0xef, 2, 1, // an association says what its class is
    USB_PACKET_BYTES, TWO_BYTES(BOARD_USB_VENDOR), TWO_BYTES(BOARD_USB_PRODUCT), TWO_BYTES(0x0100),
    MAKER, PRODUCT, SERIAL_NUMBER, 1,
};

static const uint8_t configuration[] = {
    // The only one, powered by the bus with up to 250 mA.
    9, CONFIGURATION, TWO_BYTES(CONFIGURATION_BYTES), USB_INTERFACES, 1, 0, 0x80, 250 / 2,
    8, ASSOCIATION, CONTROL_INTERFACE, USB_INTERFACES, CONTROL_CLASS, ABSTRACT_CONTROL, 0, 0,

    // Its protocol is 0, since it takes no AT commands.
    9, INTERFACE, CONTROL_INTERFACE, 0, 1, CONTROL_CLASS, ABSTRACT_CONTROL, 0, 0,
    5, CLASS_INTERFACE, 0, TWO_BYTES(0x0120),                 // the release of CDC
    5, CLASS_INTERFACE, 1, 0, DATA_INTERFACE,                 // it manages no calls
    4, CLASS_INTERFACE, 2, 0x02,                              // it has a line coding and DTR
    5, CLASS_INTERFACE, 6, CONTROL_INTERFACE, DATA_INTERFACE, // the two belong together
    7, ENDPOINT, TO_HOST | USB_NOTICE_ENDPOINT, USB_INTERRUPT, TWO_BYTES(16), 255,

    9, INTERFACE, DATA_INTERFACE, 0, 2, DATA_CLASS, 0, 0, 0,
    7, ENDPOINT, USB_DATA_ENDPOINT, USB_BULK, TWO_BYTES(USB_PACKET_BYTES), 0,
    7, ENDPOINT, TO_HOST | USB_DATA_ENDPOINT, USB_BULK, TWO_BYTES(USB_PACKET_BYTES), 0,
};
// clang-format on

static const uint8_t languages[] = {4, STRING, TWO_BYTES(0x0409)}; // English

_Static_assert(sizeof configuration == CONFIGURATION_BYTES, "it gives its own length");

// In UTF-16, and cut to less than a packet.
static const uint8_t *string_of(const char *text)
{
    static uint8_t string[2 + 2 * LONGEST_STRING] = {0, STRING};
    size_t length = 0;
    for (; length < LONGEST_STRING && text[length] != '\0'; length++)
        string[2 + 2 * length] = (uint8_t)text[length];
    string[0] = (uint8_t)(2 + 2 * length);
    return string;
}

static const uint8_t *serial_number(void)
{
    uint64_t id = (uint64_t)mmio_read32(CHIP_ID + 4) << 32 | mmio_read32(CHIP_ID);
    char digits[CHIP_ID_DIGITS + 1] = "";
    for (int place = CHIP_ID_DIGITS; place-- > 0; id /= 16)
        digits[place] = "0123456789ABCDEF"[id % 16];
    return string_of(digits);
}

static const uint8_t *find(uint16_t value)
{
    switch (value) {
    case DEVICE << 8:
        return device;
    case CONFIGURATION << 8:
        return configuration;
    case STRING << 8 | LANGUAGES:
        return languages;
    case STRING << 8 | MAKER:
        return string_of("rvcalc");
    case STRING << 8 | PRODUCT:
        return string_of(BOARD_NAME);
    case STRING << 8 | SERIAL_NUMBER:
        return serial_number();
    default:
        return NULL;
    }
}

const uint8_t *usb_descriptor(uint16_t value, size_t *size)
{
    const uint8_t *found = find(value);
    *size = found == configuration ? sizeof configuration : found != NULL ? found[0] : 0;
    return found;
}
