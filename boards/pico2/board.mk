# Raspberry Pi Pico 2 (RP2350), on its two RISC-V cores.
MARCH := rv32imac
MABI := ilp32
MODE := machine
SEVERAL_HARTS := 1
HAS_LRSC := 1
OPT := -Os
SOURCES := $(wildcard drivers/rp2350/*.c)
IMAGES := elf uf2
# The RP2350, as a RISC-V chip.
UF2_FAMILY := 0xe48bff5a
FLASH := uf2
# What INFO_UF2.TXT on its boot drive calls it.
UF2_BOARD_ID := RP2350
# For applications, so that a copy of this folder is known as the same board.
QEMU_BOARD := pico2
