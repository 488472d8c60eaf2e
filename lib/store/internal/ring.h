// The layout of the flash, and the calls that move about in it. For the library's own files.
//
// The sectors form a ring of slots. A "place" is an offset from the first sector's start. The first
// slot of each sector holds the store's mark, and records flow around those.
//
// A call that fails sets store->state, and from then on the others do nothing. So a run of them
// needs one test, at its end.
#ifndef STORE_RING_H
#define STORE_RING_H

#include "../flash_store.h"

#include <limits.h>

#if INT_MAX < 2147483647
#error "lib/store needs an int of at least 32 bits"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "a header is stored as it lies in memory, and the format is little-endian"
#endif

#define STORE_MAGIC 0xc0537672u // "rvS", and a byte that UTF-8 never has
#define STORE_VERSION 1u
#define STORE_BLANK 0xffffffffu

// The first slot of a record. Every version of the format has these fields in these places.
struct store_header {
    uint32_t magic; // programmed first, so a save that has begun always shows
    uint32_t version;
    uint32_t sequence;
    uint32_t length;
    uint32_t data_crc;
    uint32_t header_crc; // of the fields above, starting from the header's place
    uint32_t seal;       // the sequence again, programmed last: without it a record does not count
    uint32_t dropped;    // blank, or 0 once a later save has passed over this one as unfinished
};

static inline uint32_t store_header_crc(const struct store_header *header, uint32_t place)
{
    return store_crc32(place, header, offsetof(struct store_header, header_crc));
}

void store_fail(struct store *store, enum store_result result);

// Reading gives blank bytes after a failure. Programming does not read back.
void store_ring_read(struct store *store, uint32_t place, void *data, size_t size);
void store_ring_program(struct store *store, uint32_t place, const void *data, size_t size);
void store_ring_sync(struct store *store);

// The place so many bytes of record further on.
uint32_t store_ring_after(const struct store *store, uint32_t place, uint32_t bytes);

// The start of the sector that a place lies in, and the first slot for records in the next one.
uint32_t store_ring_sector(const struct store *store, uint32_t place);
uint32_t store_ring_next_sector(const struct store *store, uint32_t place);

// Whether the sector of a place has the store's mark.
bool store_ring_is_marked(struct store *store, uint32_t place);

// Whether all is blank from a place to the end of its sector.
bool store_ring_is_blank(struct store *store, uint32_t place);

// Erases and marks the sector of a place.
void store_ring_renew(struct store *store, uint32_t place);

// On a shared flash: makes sure that every sector is marked, or fails with STORE_FOREIGN.
// `was_cut` says that the last save may not have finished.
void store_ring_claim(struct store *store, bool was_cut);

// The rest are in find.c.

// Reads a header, and returns whether it is whole.
bool store_record_header(struct store *store, uint32_t place, struct store_header *header);

// Whether the data after a header has that header's checksum.
bool store_record_is_whole(struct store *store, uint32_t place, const struct store_header *header);

// The slot after a record.
uint32_t store_record_end(const struct store *store, uint32_t place, uint32_t length);

#endif
