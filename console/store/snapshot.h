// The snapshot: the console's state as lines of text, in the store. For this folder's own files.
#ifndef CONSOLE_SNAPSHOT_H
#define CONSOLE_SNAPSHOT_H

#include "flash_store.h"

extern struct snapshot {
    struct store store; // its `flash` is NULL until restoring has opened it
    // The store holds lines that this boot has not carried out, so only the user may replace them.
    bool is_unrestored;
} snapshot;

// These two return NULL, or why they failed. The console task calls them, and they print nothing.
const char *snapshot_save(void);
const char *snapshot_erase(void);

#endif
