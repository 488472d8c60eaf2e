// The block by which the boot ROM knows a program. It must lie in the first 4 KiB of the flash.
    .section .image_block, "a"
    .balign 4
    .word 0xffffded3            // the start of a block
    .byte 0x42, 1               // the image's type, in one word:
    .half 0x1101                // a program, for RISC-V, on the RP2350
    .byte 0x44, 3, 0, 0         // where to enter it, in three words:
    .word _start, image_ram_end // the pc and the sp
    .byte 0xff, 4, 0, 0         // the last item, after four words of others
    .word 0                     // the distance to the next block: this is the only one
    .word 0xab123579            // the end
