// Receives the text of a native patch, checks it and relocates it. It runs none of the patch.
//
//   :native begin IMAGE_ID BYTES CRC32
//   :native data HEX              (any number of these)
//   :native end
//
// The bytes are the patch as linked for address 0, which starts with its struct rvcalc_patch; then
// the offset of each pointer in it; then the count of those. Offsets and count are 32-bit words.
#ifndef CONSOLE_LOADER_H
#define CONSOLE_LOADER_H

#include <stddef.h>
#include <stdint.h>

struct loader {
    uint8_t *place; // set by the caller after loader_begin(): `size` bytes, aligned for anything
    size_t size, received;
    uint32_t checksum;
};

// Each returns NULL, or else why the patch is refused.
const char *loader_begin(struct loader *loader, char *arguments, const uint8_t *image_id,
                         size_t id_size);
const char *loader_data(struct loader *loader, const char *hex);
const char *loader_end(struct loader *loader);

#endif
