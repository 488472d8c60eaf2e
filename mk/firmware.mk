# Builds one application for one board, and runs it on an emulator.

CROSS_CC := $(CROSS_COMPILE)gcc
OBJCOPY := $(CROSS_COMPILE)objcopy
OBJDUMP := $(CROSS_COMPILE)objdump

# The old ISA spec admits CSR instructions and still selects the matching libgcc.
ARCH_FLAGS := -march=$(MARCH) -mabi=$(MABI) -misa-spec=2.2 -mcmodel=medany -mstrict-align
FIRMWARE_CPPFLAGS = -I$(BOARD_FOLDER) -idirafter $(NEWLIB)/include \
	$(addprefix -include ,$(wildcard $(APP_FOLDER)/settings.h)) $(if $(EMULATED),$(QEMU_CFLAGS)) \
	$(if $(filter machine,$(MODE)),-DCORO_MACHINE_MODE $(if $(SEVERAL_HARTS),,-DCORO_ONE_HART)) \
	$(if $(CHECKS),-DRVCALC_CHECKS) $(if $(filter 1,$(LOCKED)),-DCONSOLE_LOCKED) $(DEFINES)
FIRMWARE_CFLAGS = $(ARCH_FLAGS) $(OPT) $(COMMON_CFLAGS) $(FIRMWARE_CPPFLAGS) $(EXTRA_CFLAGS)
# An image that is loaded into RAM is one writable segment. Linkers since 2.39 warn of that.
ALLOW_RWX = $(addprefix -Xlinker ,$(filter --no-warn-rwx-segments,$(shell $(CROSS_COMPILE)ld --help)))
# linker.ld takes each file that it includes from the first of these that has it.
SCRIPT_FOLDERS = $(APP_FOLDER) $(BOARD_FOLDER) boot
FIRMWARE_LDFLAGS = $(ARCH_FLAGS) -nostdlib -static -T linker.ld $(addprefix -L,$(SCRIPT_FOLDERS)) \
	-L$(NEWLIB)/lib -Wl,--gc-sections,--build-id $(ALLOW_RWX) $(EXTRA_LDFLAGS)

KERNEL_SOURCES := $(wildcard $(addsuffix /*.[cS],boot boot/$(MODE) $(BOARD_FOLDER) kernel \
	drivers/devices drivers/flash lib/coro lib/coro/riscv)) drivers/uart/line.c $(SOURCES)
# All that a program with a main() links against; the linker drops what it does not use.
SYSTEM = $(call objects,$(KERNEL_SOURCES) $(LIBRARY_SOURCES)) linker.ld \
	$(wildcard $(SCRIPT_FOLDERS:=/*.ld))
APPLICATION = $(APP_OBJECTS) $(call objects,$(wildcard console/*.c console/*/*.c)) $(SYSTEM)

# Rewritten only when the flags change, which then rebuilds every object.
$(BUILD)/flags: FORCE | need-build
	mkdir -p $(@D)
	echo '$(CROSS_CC) $(FIRMWARE_CFLAGS)' | cmp -s - $@ || echo '$(CROSS_CC) $(FIRMWARE_CFLAGS)' >$@
$(BUILD)/flags: private FIRMWARE_CFLAGS := $(FIRMWARE_CFLAGS)
.PHONY: FORCE

# Whatever the build, the routines that are copied to RAM must be small and call nothing.
$(BUILD)/drivers/flash/sifive_spi.o: private FIRMWARE_CFLAGS += -Os

define compile
mkdir -p $(@D)
$(CROSS_CC) $(FIRMWARE_CFLAGS) -MMD -MP -c $< -o $@
endef
$(BUILD)/%.o: %.c $(BUILD)/flags $(NEWLIB)/lib/libc.a
	$(compile)
$(BUILD)/%.o: %.S $(BUILD)/flags $(NEWLIB)/lib/libc.a
	$(compile)

# The sources of $(2), into the build's folder $(1). Each is also named as a target among its
# dependencies, so that a folder which is moved with its build/ inside still builds.
define compile_folder
$(BUILD)/$(1)/%.o: $(2)/%.$(3) $(BUILD)/flags $(NEWLIB)/lib/libc.a
	$$(compile) -I$(2)
	echo '$$<:' >>$$(@:.o=.d)
endef
$(foreach kind,c S,$(eval $(call compile_folder,app,$(APP_FOLDER),$(kind))) \
	$(eval $(call compile_folder,board,$(BOARD_FOLDER),$(kind))))
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)

link = $(CROSS_CC) $(FIRMWARE_LDFLAGS) -Wl,-Map=$(@:.elf=.map) $(filter %.o,$^) $(LDLIBS) \
	-lc -lgcc -o $@

$(IMAGE).elf: $(APPLICATION) tools/check_image.py
	$(call say,LINK,$@)
	$(link)
	$(PYTHON) tools/check_image.py $(OBJDUMP) $@ \
		$(if $(filter machine,$(MODE)),$(if $(HAS_LRSC),,--no-lrsc))
# A board.mk may have a rule of its own, for a format that is not here.
$(BUILD)/%.bin: $(BUILD)/%.elf
	$(OBJCOPY) -O binary $< $@
$(BUILD)/%.hex: $(BUILD)/%.elf
	$(OBJCOPY) -O ihex $< $@
$(BUILD)/%.uf2: $(BUILD)/%.hex tools/uf2.py
	$(PYTHON) tools/uf2.py $< $@ --family $(UF2_FAMILY)

ON_MODEL := $(if $(filter 1,$(MODEL)),--model)
# What an emulator boots, and the targets that build it.
BOOTED_IMAGE = $(if $(ON_MODEL),$(CHIP_BUILD),$(EMULATED_BUILD))/$(APP_NAME).$(RUN_IMAGE)
BOOT_TARGETS := $(if $(ON_MODEL),all hifive1-model,emulated)
launch = $(if $(LAUNCHER_BOARD),,$(error QEMU has no model of $(BOARD_NAME); see emulator.ini in \
	docs/boards.md)) PYTHONPATH=tools $(PYTHON) -m rvcalc --board $(LAUNCHER_BOARD) \
	--image $(BOOTED_IMAGE) $(ON_MODEL) \
	$(if $(SMP),--harts $(SMP)) $(if $(ICOUNT),--icount) $${STORE:+--store="$$STORE"} \
	$${UART:+--uart="$$UART"} $${ATTACH:+--attach="$$ATTACH"} $(if $(filter 1,$(PINS)),--pins)

.PHONY: all emulated run debug
all: $(addprefix $(IMAGE).,$(IMAGES)) ## build APP's image for BOARD (the default target)

# Another compiler's frames may be larger. On QEMU an overflow harms nothing, and is reported.
emulated: $(NEED_EMULATOR)
	$(MAKE) EMULATED=1 $(if $(STRICT),,STACKS_ONLY_WARN=1) all

run: $(BOOT_TARGETS) ## boot it on an emulator, or with MODEL=1 on our HiFive1
	$(launch)

debug: emulated ## the same, but wait for gdb
	$(launch) --gdb
