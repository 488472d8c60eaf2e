/* Lays out every board's image. The board's memory.ld names the regions CODE and RAM, which are
   one and the same where a boot loader puts the image into RAM. */
OUTPUT_ARCH(riscv)
ENTRY(_start)
INCLUDE memory.ld

SECTIONS
{
    /* It comes first so that it has the first pick of the functions. A board that fills it must
       therefore tell its boot loader where _start is. */
    .ram_code : {
        image_code_start = .;
        INCLUDE ram_code.ld
        image_code_end = .;
    } > RAM AT> CODE
    image_code_load = LOADADDR(.ram_code);

    .text : {
        image_start = .;
        KEEP(*(.entry))
        INCLUDE hot_code.ld
        *(.text .text.*)
        *(ram_routine)
    } > CODE

    .note.gnu.build-id : {
        /* The hash follows the note's three words and the name "GNU". */
        image_id_start = . + 16;
        KEEP(*(.note.gnu.build-id))
        image_id_end = .;
    } > CODE

    .ram_tables : {
        image_tables_start = .;
        INCLUDE ram_tables.ld
        image_tables_end = .;
    } > RAM AT> CODE
    image_tables_load = LOADADDR(.ram_tables);

    .rodata : {
        *(.rodata .rodata.* .srodata .srodata.*)
    } > CODE

    .data : ALIGN(DATA_ALIGN) {
        image_data_start = .;
        *(.data .data.*)
        /* What lies within 2 KiB of gp has its address made in one instruction. */
        __global_pointer$ = SIZEOF(.ram_tables) > 0 && SIZEOF(.ram_tables) < 0x700
            ? image_tables_start + 0x700 : ABSOLUTE(.) + 0x800;
        *(.sdata .sdata.*)
        image_data_end = .;
    } > RAM AT> CODE
    image_data_load = LOADADDR(.data);

    /* kernel/restart.h's note must outlast a reset. Where the program runs from flash, it lies in
       the midst of RAM, since a boot loader uses the ends. Elsewhere it lies past the image, all of
       which is loaded again. */
    .restart_note (NOLOAD) : ALIGN(4) {
        . += ORIGIN(CODE) == ORIGIN(RAM) ? 0 : 24;
    } > RAM
    restart_note = ORIGIN(CODE) == ORIGIN(RAM) ? image_ram_end - 64 : ADDR(.restart_note);

    .bss (NOLOAD) : {
        image_bss_start = .;
        *(SORT_BY_ALIGNMENT(.sbss) SORT_BY_ALIGNMENT(.sbss.*))
        *(SORT_BY_ALIGNMENT(.bss) SORT_BY_ALIGNMENT(.bss.*) COMMON)
        image_bss_end = .;
    } > RAM

    .boot_stacks (NOLOAD) : {
        *(.boot_stacks)
    } > RAM

    .patch_area (NOLOAD) : ALIGN(DATA_ALIGN) {
        *(.patch_area)
    } > RAM

    image_ram_end = ORIGIN(RAM) + LENGTH(RAM);
    image_bytes = ABSOLUTE(.) - ORIGIN(RAM);

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
