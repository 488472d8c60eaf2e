// Links every call of lib/store.
#include "flash_store.h"

int main(int count, char **words)
{
    const struct store_flash *flash = (const void *)words;
    struct store store;
    store_open(&store, flash);
    store_read(&store, store_capacity(flash), words, (size_t)count);
    store_save(&store, words, (size_t)count);
    return (int)store_erase(&store);
}
