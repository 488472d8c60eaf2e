/* The first 64 KiB of flash hold the boot loader. The chip has more after it, but 256 KiB is this
   firmware's budget. RAM is the FE310's DTIM; its ITIM is left alone. */
MEMORY
{
    CODE (rx) : ORIGIN = 0x20010000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x80000000, LENGTH = 16K
}

DATA_ALIGN = 4;
