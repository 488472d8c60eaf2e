/* The flash has 4 MiB, of which the last is the store's. */
MEMORY
{
    CODE (rx) : ORIGIN = 0x10000000, LENGTH = 3M
    RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 520K
}

DATA_ALIGN = 4;

SECTIONS
{
    .image_block : {
        KEEP(*(.image_block))
    } > CODE
}
