// The Pico 2's pins and buses, for board.h. Where Raspberry Pi names a usual pin, it is that one.
#ifndef BOARD_DEVICES_H
#define BOARD_DEVICES_H

#define BOARD_DEVICE_HZ 150000000
#define BOARD_GPIO_SOURCE 21
#define BOARD_PINS 30
#define BOARD_FREE_PINS 0x1ffffffc
#define BOARD_PIN_LABELS                                                                           \
    "header 1", "header 2", "header 4", "header 5", "header 6", "header 7", "header 9",            \
        "header 10", "header 11", "header 12", "header 14", "header 15", "header 16", "header 17", \
        "header 19", "header 20", "header 21", "header 22", "header 24", "header 25", "header 26", \
        "header 27", "header 29", "regulator", "VBUS sense", "LED", "header 31 ADC0",              \
        "header 32 ADC1", "header 34 ADC2", "VSYS/3, ADC3"
#define BOARD_PIN_HOLDERS [0] = "the console", [1] = "the console", [29] = "the supply's divider"

// These are pins of I2C0, SPI0 and UART1.
#define BOARD_SDA 4
#define BOARD_SCL 5
#define BOARD_SPI_PINS (1 << 16 | 1 << 18 | 1 << 19)
#define BOARD_SERIAL_SOURCE 34
#define BOARD_SERIAL_PINS (1 << 8 | 1 << 9)

#define BOARD_ADC_CHANNELS 5
#define BOARD_ADC_MICROVOLTS 3300000

#endif
