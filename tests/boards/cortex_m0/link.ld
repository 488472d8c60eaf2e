/* The micro:bit's nRF51822. The stack comes first in RAM, so that an overflow faults. */
MEMORY {
    FLASH (rx) : ORIGIN = 0, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text* .rodata*) } >FLASH
    check_tests : { KEEP(*(check_tests)) } >FLASH
    .ARM.exidx : { *(.ARM.exidx*) } >FLASH
    .stack (NOLOAD) : { . += 4K; stack_top = .; } >RAM
    .data : { *(.data*) } >RAM
    .bss : { *(.bss*) end = .; } >RAM
}
