// The calls of drivers/flash_chip.h for the virtio disk at BOARD_FLASH_VIRTIO.
#include "board.h"
#include "drivers/flash/virtio_disk.h"
#include "drivers/flash_chip.h"

#ifdef BOARD_FLASH_VIRTIO

const char *flash_chip_problem(void)
{
    return virtio_disk_answers(BOARD_FLASH_VIRTIO) ? NULL : FLASH_CHIP_NO_FILE;
}

// The disk is the launcher's own file, which has no partitions.
bool flash_chip_leaves_free(uint32_t start, uint32_t size)
{
    (void)start;
    (void)size;
    return true;
}

bool flash_chip_read(uint32_t address, void *data, size_t size)
{
    return virtio_disk_read(BOARD_FLASH_VIRTIO, address, data, size);
}

bool flash_chip_program(uint32_t address, const void *data, size_t size)
{
    return virtio_disk_program(BOARD_FLASH_VIRTIO, address, data, size);
}

bool flash_chip_erase(uint32_t address)
{
    return virtio_disk_erase(BOARD_FLASH_VIRTIO, address);
}

bool flash_chip_sync(void)
{
    return virtio_disk_sync(BOARD_FLASH_VIRTIO);
}

#endif
