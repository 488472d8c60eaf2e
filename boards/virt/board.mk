# QEMU's virt machine, under OpenSBI.
MARCH := rv64imac
MABI := lp64
MODE := supervisor
OPT := -O2
SOURCES := drivers/goldfish.c drivers/plic.c drivers/uart/ns16550.c
QEMU_BOARD := virt
IMAGES := elf bin
