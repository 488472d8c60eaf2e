# HiFive Unleashed (FU540), under OpenSBI.
MARCH := rv64imac
MABI := lp64
MODE := supervisor
OPT := -O2
SOURCES := drivers/plic.c drivers/uart/sifive.c
SOURCES += $(wildcard drivers/sifive/*.c)
QEMU_BOARD := unleashed
IMAGES := elf bin
FLASH := extlinux
