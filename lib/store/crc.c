// CRC-32, a bit at a time: a table would be a third of the library, and flash is slower anyway.
#include "flash_store.h"

#define REVERSED_POLYNOMIAL 0xedb88320u

uint32_t store_crc32(uint32_t crc, const void *data, size_t size)
{
    crc = ~crc;
    for (const uint8_t *byte = data; size > 0; size--) {
        crc ^= *byte++;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? REVERSED_POLYNOMIAL : 0);
    }
    return ~crc;
}
