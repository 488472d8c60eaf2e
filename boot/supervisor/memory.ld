/* Where OpenSBI and U-Boot put a payload: 2 MiB into RAM, above OpenSBI itself. */
MEMORY
{
    RAM (rwx) : ORIGIN = 0x80200000, LENGTH = 62M
}
REGION_ALIAS("CODE", RAM);

/* QEMU slows to a crawl on stores to a page that also holds instructions. */
DATA_ALIGN = 4096;
