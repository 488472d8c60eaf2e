// Keeps one record in NOR flash, so that no power cut loses the last save that was confirmed.
// README.md has the format.
//
// One task at a time may use a store. Stores whose sectors do not overlap are independent.
#ifndef FLASH_STORE_H
#define FLASH_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The release of rvcalc that this is from.
#define FLASH_STORE_VERSION_MAJOR 1
#define FLASH_STORE_VERSION_MINOR 2

#ifdef __cplusplus
extern "C" {
#endif

// No read or program is longer than a slot, and no program crosses from one slot to the next.
enum { STORE_SLOT = 32 };

// The whole porting interface. Each call waits until it is done, and returns false if it failed.
struct store_flash {
    bool (*read)(void *context, uint32_t address, void *data, size_t size);
    // Clears the bits that are clear in `data`. A slot is programmed several times.
    bool (*program)(void *context, uint32_t address, const void *data, size_t size);
    // Sets every bit of the sector that starts there.
    bool (*erase)(void *context, uint32_t address);
    // Returns once all that was done so far would outlast a power cut.
    bool (*sync)(void *context);
    void *context;

    uint32_t start;       // the address of the first sector
    uint32_t sector_size; // a multiple of STORE_SLOT, and 128 or more
    uint32_t sectors;     // 3 or more
    // Others may have data here, so refuse to write unless every sector is blank or the store's.
    bool shared;
};

enum store_result {
    STORE_OK,
    STORE_DAMAGED, // the last save has decayed; the newest whole one, if any, stands in for it
    STORE_NEWER,   // the last save has a later format; only store_erase() writes over it
    STORE_FULL,    // the record is longer than store_capacity(), or has no room beside the last
    STORE_FOREIGN, // a shared flash holds somebody else's data
    STORE_FAILED,  // a call to the flash failed, or a byte did not read back as it was written
    STORE_AGAIN,   // from store_end() alone
};

struct store {
    uint32_t length; // of the record, to be read only; 0 if there is none

    // The rest is the library's. Places count from the flash's `start`.
    const struct store_flash *flash;
    uint32_t record;   // the place of the record's header, or 0
    uint32_t head;     // the place after the last save, where the next one begins
    uint32_t sequence; // the highest number that any save has used, finished or not
    uint8_t state;     // an enum store_result: the first thing to go wrong in the present call
    uint8_t refusal;   // an enum store_result: why nothing may be saved
};

// A save under way. The fields are the library's.
struct store_writer {
    struct store *store;
    uint32_t place; // of the new record's header; 0 while it is only being compared
    uint32_t length, crc;
    uint32_t erased_ahead; // how many of the sectors that it has yet to come to are ready
    bool differs;
    // While comparing, the old record's bytes. While writing, those yet to be programmed.
    uint8_t slot[STORE_SLOT];
};

// Finds the last save, and writes nothing. `flash` is not copied. STORE_FAILED also stands for
// sizes that break the rules above; after it, saving fails until the store is opened again.
enum store_result store_open(struct store *store, const struct store_flash *flash);

// Copies part of the record, which during a save is still the old one. False if that part lies
// past its end, or the flash fails.
bool store_read(struct store *store, uint32_t offset, void *data, size_t size);

// Replaces the record. STORE_OK means that it has been read back, and that a power cut can no
// longer lose it. Saving what is there already writes nothing. After an error or a cut, the store
// opens with the old record or the new one, whole.
enum store_result store_save(struct store *store, const void *data, size_t size);

// The same for a record that is not in memory. It is given in pieces: once to be compared, and if
// need be again to be written. The two need not agree. A save may be dropped before any end.
// The slow erasing is done in the first store_end(), but for what the second pass has more.
//     store_begin(&writer, &store);
//     do {
//         store_put(&writer, piece, size); ...
//     } while ((result = store_end(&writer)) == STORE_AGAIN);
void store_begin(struct store_writer *writer, struct store *store);
void store_put(struct store_writer *writer, const void *data, size_t size);
enum store_result store_end(struct store_writer *writer);

// Saves an empty record, even over one of a later format. Older records stay in the flash until
// their sectors are used again.
enum store_result store_erase(struct store *store);

// The longest record, which is a little under half of the sectors.
uint32_t store_capacity(const struct store_flash *flash);

// The CRC-32 of zlib and Ethernet. Start with 0, and pass each result on with the next piece.
uint32_t store_crc32(uint32_t crc, const void *data, size_t size);

#ifdef __cplusplus
}
#endif

#endif
