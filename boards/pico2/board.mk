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
QEMU_BOARD := pico2
RUN_IMAGE := uf2
NEED_EMULATOR := need-node
