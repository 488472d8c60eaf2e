# HiFive1 Rev B (FE310-G002), on the bare chip.
MARCH := rv32imac
MABI := ilp32
MODE := machine
# The chip has no data cache, and no RAM to spare for the VM's table of addresses.
OPT := -Os -DMATHEX_TABLE_OF_JUMPS
SOURCES := drivers/clint.c drivers/fe310.c drivers/plic.c drivers/uart/sifive.c
SOURCES += $(wildcard drivers/sifive/*.c)
QEMU_BOARD := hifive1
IMAGES := elf hex
FLASH := openocd
OPENOCD_BOARD := board/sifive-hifive1-revb.cfg
# QEMU's timer runs at 10 MHz in older releases, and at the chip's rate in newer ones, so ask it.
QEMU_TIMER_HZ := $(if $(EMULATED),$(shell printf 'info qtree\nquit\n' | qemu-system-riscv32 \
	-M sifive_e -S -display none -nic none -serial none -monitor stdio 2>&1 | \
	awk '$$1 == "timebase-freq" { print $$3 }'))
# QEMU has PMP, but then checks each access to a page with a guard in it, at a tenth of its speed.
QEMU_CFLAGS := -DBOARD_TIMER_HZ=$(or $(QEMU_TIMER_HZ),10000000) -DBOARD_PMP_ENTRIES=0
