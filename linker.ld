/* Lays out every board's image. The board's memory.ld names the regions CODE and RAM, which are
   one and the same where a boot loader puts the image into RAM. */
OUTPUT_ARCH(riscv)
ENTRY(_start)
INCLUDE memory.ld

SECTIONS
{
    .text : {
        image_start = .;
        KEEP(*(.entry))
        *(.text .text.*)
        /* drivers/flash/sifive_spi.c copies this to the stack. */
        ram_routine_start = .;
        *(ram_routine)
        ram_routine_end = .;
    } > CODE
    ASSERT(ram_routine_end - ram_routine_start <= 224, "the RAM routine outgrows its copy")

    .note.gnu.build-id : {
        /* The hash follows the note's three words and the name "GNU". */
        image_id_start = . + 16;
        KEEP(*(.note.gnu.build-id))
        image_id_end = .;
    } > CODE

    .rodata : {
        *(.rodata .rodata.* .srodata .srodata.*)
    } > CODE

    .data : ALIGN(DATA_ALIGN) {
        image_data_start = .;
        *(.data .data.*)
        __global_pointer$ = . + 0x800;
        *(.sdata .sdata.*)
        image_data_end = .;
    } > RAM AT> CODE
    image_data_load = LOADADDR(.data);

    .bss (NOLOAD) : {
        image_bss_start = .;
        *(SORT_BY_ALIGNMENT(.sbss) SORT_BY_ALIGNMENT(.sbss.*))
        *(SORT_BY_ALIGNMENT(.bss) SORT_BY_ALIGNMENT(.bss.*) COMMON)
        image_bss_end = .;
    } > RAM

    .boot_stacks (NOLOAD) : {
        *(.boot_guard)
        *(.boot_stacks)
    } > RAM

    .patch_area (NOLOAD) : ALIGN(DATA_ALIGN) {
        *(.patch_area)
    } > RAM

    image_bytes = ABSOLUTE(.) - ORIGIN(RAM);

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
