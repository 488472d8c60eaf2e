// Single accesses to memory and device registers, which survive a bad address.
#ifndef CONSOLE_RAW_H
#define CONSOLE_RAW_H

#include "fxp.h"

struct raw_access {
    uintptr_t address;
    uintptr_t bits; // 8, 16, 32 or 64
    bool writes;
    uint64_t value;
    const char *fault; // why it failed, or NULL if the address was misaligned
};

enum { RAW_MESSAGE_BYTES = 64 };

#define RAW_BAD_ADDRESS "bad address: it must be exact, whole and in the address space"

// A register takes no guesses, so this is false unless the number is exact, whole and from 0 up.
bool raw_unsigned(fxp number, uintptr_t *word);

// After false, raw_explain() puts the reason into words.
bool raw_transfer(struct raw_access *access);
void raw_explain(const struct raw_access *access, char message[RAW_MESSAGE_BYTES]);

#endif
