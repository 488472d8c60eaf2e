// Receives the text of a native patch, checks it and relocates it. It runs none of the patch.
#include "console/patch/loader.h"

#include "console/rvcalc_patch.h"
#include "console/words.h"
#include "flash_store.h"

#include <limits.h>
#include <string.h>

static const char corrupt[] = "it is corrupt";

static int hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

// Negative unless the text starts with two hex digits.
static int hex_byte(const char *text)
{
    int high = hex_digit(text[0]), low = high < 0 ? -1 : hex_digit(text[1]);
    return low < 0 ? -1 : high * 16 + low;
}

const char *loader_begin(struct loader *loader, char *arguments, const uint8_t *image_id,
                         size_t id_size)
{
    const char *id = words_next(&arguments), *size_word = words_next(&arguments);
    unsigned size, checksum;
    if (!words_number(size_word, sizeof(uint32_t), UINT_MAX, &size) ||
        !words_number(arguments, 0, UINT32_MAX, &checksum))
        return "its first line is corrupt";
    size_t same = 0;
    while (same < id_size && hex_byte(id + 2 * same) == image_id[same])
        same++;
    if (same < id_size || id[2 * same] != '\0')
        return "it was built for another image";
    *loader = (struct loader){.size = size, .checksum = checksum};
    return NULL;
}

const char *loader_data(struct loader *loader, const char *hex)
{
    for (; *hex != '\0'; hex += 2) {
        int byte = hex_byte(hex);
        if (byte < 0 || loader->received == loader->size)
            return corrupt;
        loader->place[loader->received++] = (uint8_t)byte;
    }
    return NULL;
}

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static const char *relocate(uint8_t *place, size_t size)
{
    size -= sizeof(uint32_t);
    size_t count = word_at(place + size);
    if (count > size / sizeof(uint32_t) || size - count * sizeof(uint32_t) < sizeof rvcalc_patch)
        return corrupt;
    size -= count * sizeof(uint32_t);
    for (size_t i = 0; i < count; i++) {
        size_t offset = word_at(place + size + i * sizeof(uint32_t));
        uintptr_t pointer;
        if (offset > size - sizeof pointer)
            return corrupt;
        memcpy(&pointer, place + offset, sizeof pointer);
        pointer += (uintptr_t)place;
        memcpy(place + offset, &pointer, sizeof pointer);
    }
    return NULL;
}

const char *loader_end(struct loader *loader)
{
    if (loader->received < loader->size)
        return "it is cut short";
    if (store_crc32(0, loader->place, loader->size) != loader->checksum)
        return "it is corrupt: the checksum differs";
    return relocate(loader->place, loader->size);
}
