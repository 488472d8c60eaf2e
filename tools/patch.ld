/* Lays out a native patch as one block that starts with its struct rvcalc_patch. */
SECTIONS
{
    . = patch_base;
    .head : { KEEP(*(.rodata.rvcalc_patch .srodata.rvcalc_patch)) }
    .text : { *(.text .text.*) }
    .data : {
        *(.rodata .rodata.* .srodata .srodata.*)
        *(.data .data.* .sdata .sdata.* .sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(8);
    }
    /DISCARD/ : { *(.eh_frame .note.*) }
}
ASSERT(rvcalc_patch == patch_base, "the patch must define const struct rvcalc_patch rvcalc_patch")
