# Starts gdb, with our number printer and list of tasks. docs/debugging.md describes it.

GDB ?= gdb-multiarch
VIA ?= qemu

# The shell reads GDBFLAGS and STORE from the environment, so they may hold quotes and spaces.
start_gdb = $(if $(filter gdb-multiarch,$(GDB)),$(need) gdb-multiarch &&) \
	$(PYTHON) tools/start_gdb.py --gdb '$(GDB)' --flags="$$GDBFLAGS"

ifneq ($(filter gdb,$(MAKECMDGOALS)),)
ifeq ($(VIA),openocd)
ifeq ($(OPENOCD_BOARD),)
$(error Name OpenOCD's file for $(BOARD_NAME) with OPENOCD_BOARD=FILE)
endif
else ifneq ($(VIA),qemu)
$(error VIA is qemu or openocd, and not "$(VIA)")
else ifneq ($(NEED_EMULATOR)$(ON_MODEL)$(if $(LAUNCHER_BOARD),,none),need-qemu)
$(error gdb needs a board that QEMU runs, or a real one with VIA=openocd)
endif
endif

.PHONY: gdb gdb-qemu gdb-openocd
gdb: gdb-$(VIA) ## debug it in gdb, on QEMU or with VIA=openocd on a board [GDBFLAGS=]

gdb-qemu: emulated
	$(start_gdb) $(EMULATED_BUILD)/$(APP_NAME).elf --board $(LAUNCHER_BOARD) \
		$(if $(SMP),--harts $(SMP)) $${STORE:+--store="$$STORE"}

gdb-openocd: $(CHIP_BUILD)/$(APP_NAME).elf
	$(if $(filter openocd,$(OPENOCD)),$(need) openocd)
	$(start_gdb) $< --openocd '$(OPENOCD)' '$(OPENOCD_BOARD)'
