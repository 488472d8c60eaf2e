// Feeds the patch loader any text, and any bytes under a right checksum.
#include "console/patch/loader.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST = 1 << 16 };

static const uint8_t image_id[] = {0xab, 0x01};

static void load_text(char *text)
{
    struct loader loader;
    char *line = strtok(text, "\n");
    if (line == NULL || loader_begin(&loader, line, image_id, sizeof image_id) != NULL ||
        loader.size > LARGEST)
        return;
    loader.place = malloc(loader.size);
    while ((line = strtok(NULL, "\n")) != NULL && loader_data(&loader, line) == NULL)
        assert(loader.received <= loader.size);
    if (loader_end(&loader) == NULL)
        assert(loader.received == loader.size);
    free(loader.place);
}

// A fuzzer would never guess a checksum, and so never reach the relocations.
static void load_bytes(const uint8_t *data, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * size; bit++)
        crc = (crc ^ (uint32_t)(data[bit / 8] >> bit % 8)) & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
    char line[64];
    snprintf(line, sizeof line, "ab01 %zu %u", size, (unsigned)~crc);
    struct loader loader;
    if (loader_begin(&loader, line, image_id, sizeof image_id) != NULL)
        return;
    loader.place = memcpy(malloc(size), data, size);
    loader.received = size;
    const char *refusal = loader_end(&loader);
    assert(refusal == NULL || strstr(refusal, "checksum") == NULL);
    free(loader.place);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    load_text(memcpy(text, data, size));
    free(text);
    load_bytes(data, size);
    return 0;
}
