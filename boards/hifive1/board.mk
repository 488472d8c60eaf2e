# HiFive1 Rev B (FE310-G002), on the bare chip.
MARCH := rv32imac
MABI := ilp32
MODE := machine
OPT := -Os
SOURCES := drivers/clint.c drivers/fe310.c drivers/plic.c drivers/uart/sifive.c
IMAGES := elf hex
FLASH := openocd
OPENOCD_BOARD := board/sifive-hifive1-revb.cfg
# The timer of QEMU 7.2's sifive_e runs 305 times too fast.
QEMU_CFLAGS := -DBOARD_TIMER_HZ=10000000
