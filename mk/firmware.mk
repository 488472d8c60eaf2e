# Builds one board's firmware, and runs it on QEMU.

ifeq ($(filter $(BOARD),$(BOARDS)),)
$(error There is no board "$(BOARD)"; choose from: $(BOARDS))
endif
include boards/$(BOARD)/board.mk

# Where QEMU differs from the chip, what runs there (EMULATED=1) is built apart.
ifneq ($(and $(EMULATED),$(QEMU_CFLAGS)),)
BUILD ?= build/$(BOARD)-qemu
BOARD_CFLAGS := $(QEMU_CFLAGS)
endif
BUILD ?= build/$(BOARD)

CROSS_CC := $(CROSS_COMPILE)gcc
OBJCOPY := $(CROSS_COMPILE)objcopy
OBJDUMP := $(CROSS_COMPILE)objdump

# The old ISA spec admits CSR instructions and still selects the matching libgcc.
ARCH_FLAGS := -march=$(MARCH) -mabi=$(MABI) -misa-spec=2.2 -mcmodel=medany -mstrict-align
FIRMWARE_CPPFLAGS = -Iboards/$(BOARD) -Iboot/$(MODE) -idirafter $(NEWLIB)/include $(BOARD_CFLAGS) \
	$(if $(filter machine,$(MODE)),-DCORO_MACHINE_MODE) \
	$(if $(filter 1,$(LOCKED)),-DCONSOLE_LOCKED) $(DEFINES)
FIRMWARE_CFLAGS = $(ARCH_FLAGS) $(OPT) $(COMMON_CFLAGS) $(FIRMWARE_CPPFLAGS) $(EXTRA_CFLAGS)
# An image that is loaded into RAM is one writable segment. Linkers since 2.39 warn of that.
ALLOW_RWX = $(addprefix -Xlinker ,$(filter --no-warn-rwx-segments,$(shell $(CROSS_COMPILE)ld --help)))
FIRMWARE_LDFLAGS = $(ARCH_FLAGS) -nostdlib -static -T linker.ld -Lboards/$(BOARD) -L$(NEWLIB)/lib \
	-Wl,--gc-sections,--build-id $(ALLOW_RWX) $(EXTRA_LDFLAGS)

objects = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))
KERNEL_SOURCES := $(wildcard $(addsuffix /*.[cS],boot boot/$(MODE) boards/$(BOARD) kernel \
	lib/coro lib/coro/riscv)) $(SOURCES)
CONSOLE_SOURCES := $(wildcard console/*.c console/*/*.c)
# All that a program with a main() links against; the linker drops what it does not use.
SYSTEM = $(call objects,$(KERNEL_SOURCES) $(LIBRARY_SOURCES)) linker.ld \
	$(wildcard boards/$(BOARD)/*.ld)

# Rewritten only when the flags change, which then rebuilds every object.
$(BUILD)/flags: FORCE | need-build
	mkdir -p $(@D)
	echo '$(CROSS_CC) $(FIRMWARE_CFLAGS)' | cmp -s - $@ || echo '$(CROSS_CC) $(FIRMWARE_CFLAGS)' >$@
$(BUILD)/flags: private FIRMWARE_CFLAGS := $(FIRMWARE_CFLAGS)
.PHONY: FORCE

define compile
mkdir -p $(@D)
$(CROSS_CC) $(FIRMWARE_CFLAGS) -MMD -MP -c $< -o $@
endef
$(BUILD)/%.o: %.c $(BUILD)/flags $(NEWLIB)/lib/libc.a
	$(compile)
$(BUILD)/%.o: %.S $(BUILD)/flags $(NEWLIB)/lib/libc.a
	$(compile)
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)

link = $(CROSS_CC) $(FIRMWARE_LDFLAGS) -Wl,-Map=$(@:.elf=.map) $(filter %.o,$^) $(LDLIBS) \
	-lc -lgcc -o $@

$(BUILD)/rvcalc.elf: $(call objects,$(CONSOLE_SOURCES)) $(SYSTEM) tools/check_image.py
	$(call say,LINK,$@)
	$(link)
	$(PYTHON) tools/check_image.py $(OBJDUMP) $@ $(if $(filter machine,$(MODE)),--no-lrsc)
$(BUILD)/%.bin: $(BUILD)/%.elf
	$(OBJCOPY) -O binary $< $@
$(BUILD)/%.hex: $(BUILD)/%.elf
	$(OBJCOPY) -O ihex $< $@

EMULATED_BUILD := build/$(BOARD)$(if $(QEMU_CFLAGS),-qemu)
launch = PYTHONPATH=tools $(PYTHON) -m rvcalc --board $(BOARD) \
	--image $(EMULATED_BUILD)/rvcalc.elf $(if $(SMP),--harts $(SMP)) $(if $(ICOUNT),--icount)

.PHONY: all emulated run debug
all: $(addprefix $(BUILD)/rvcalc.,$(IMAGES)) ## build the image for BOARD (the default target)

# Another compiler's frames may be larger. On QEMU an overflow harms nothing, and is reported.
emulated: need-qemu
	$(MAKE) EMULATED=1 $(if $(STRICT),,STACKS_ONLY_WARN=1) all

run: emulated ## boot the calculator on QEMU
	$(launch)

debug: emulated ## the same, but wait for gdb
	$(launch) --gdb
