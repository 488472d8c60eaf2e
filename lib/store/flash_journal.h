// Keeps a series of short entries in NOR flash, so that no power cut loses one that was confirmed.
// When the flash is full, the oldest sector of entries gives way. JOURNAL.md has the format.
//
// One task at a time may use a journal. Its sectors must not overlap a store's, or another
// journal's, and their number and size must stay the same for as long as it is kept.
#ifndef FLASH_JOURNAL_H
#define FLASH_JOURNAL_H

#include "flash_store.h"

#ifdef __cplusplus
extern "C" {
#endif

// The longest payload. It must also be at least STORE_SLOT bytes shorter than a sector.
enum { STORE_JOURNAL_MOST_BYTES = 128 };

struct store_journal {
    uint32_t next; // the serial number that the next entry gets, from 1; to be read only

    // The rest is the library's. The "head" is the newest sector, where entries are appended.
    uint32_t sequence; // the head's number
    const struct store_flash *flash;
    uint32_t used;   // bytes of the head: all once it takes no more, and 0 if there is no head
    uint16_t live;   // how many sectors, ending with the head, have entries that count
    uint8_t state;   // an enum store_result: the first thing to go wrong in the present call
    uint8_t refusal; // STORE_NEWER, or STORE_FAILED if the next call must open the journal again
};

// Every call that gives STORE_FAILED leaves the journal fit to be tried again. That result also
// stands for sizes that break the rules of struct store_flash, and for more than 65,535 sectors.
// A journal of a later format gives STORE_NEWER, to every call but store_journal_erase().

// Finds the last entry, and writes nothing. A flash that holds no journal opens as an empty one.
// `flash` is not copied.
enum store_result store_journal_open(struct store_journal *journal,
                                     const struct store_flash *flash);

// STORE_OK means that the entry has been read back, and that a power cut can no longer lose it.
// After an error or a cut it is there whole, or not at all. STORE_FULL: the payload is too long, or
// the serial numbers have run out. STORE_FOREIGN: the next sector of a shared flash is not ours.
enum store_result store_journal_append(struct store_journal *journal, const void *data,
                                       size_t size);

// Drops every entry, or after an error or a cut perhaps none. The serial numbers go on. The bytes
// stay in the flash until their sectors are used again.
enum store_result store_journal_erase(struct store_journal *journal);

struct store_journal_extent {
    uint32_t first, next;     // serial numbers, which are equal if the journal is empty
    uint32_t bytes, capacity; // of flash: in use, and the most that can be
};
enum store_result store_journal_measure(struct store_journal *journal,
                                        struct store_journal_extent *extent);

// A position in a journal. Entries may be appended or erased between one read and the next.
struct store_journal_reader {
    uint32_t serial; // of the entry that was just read, or 0 if there was none left
    uint32_t size;   // of its payload

    // The rest is the library's.
    uint32_t wanted;           // the serial number to be read next
    uint32_t sequence, offset; // where that entry is, so long as `wanted` is below `end`
    uint32_t end;
};

// Makes the next read give the entry with that serial number, or else the first one after it.
void store_journal_seek(struct store_journal_reader *reader, uint32_t serial);

// Reads the next entry, and copies as much of its payload as there is room for. Entries that have
// decayed or given way are passed over, which the serial numbers show. At the end the result is
// STORE_OK, and reader->serial is 0; a later read gives what has been appended since.
enum store_result store_journal_read(struct store_journal *journal,
                                     struct store_journal_reader *reader, void *data, size_t room);

#ifdef __cplusplus
}
#endif

#endif
