// One virtio block device, made to behave as NOR flash with 4 KiB sectors. For tasks; the caller
// does the locking.
#ifndef DRIVERS_VIRTIO_DISK_H
#define DRIVERS_VIRTIO_DISK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether there is such a device at that address, in the form of virtio 1.0.
bool virtio_disk_answers(uintptr_t device);

// These are as lib/store asks. What is written may wait in memory until the next sync.
bool virtio_disk_read(uintptr_t device, uint32_t address, void *data, size_t size);
bool virtio_disk_program(uintptr_t device, uint32_t address, const void *data, size_t size);
bool virtio_disk_erase(uintptr_t device, uint32_t address);
bool virtio_disk_sync(uintptr_t device);

#endif
