# Builds the C tests whose "Runs on:" line names cortex-m0, with the libraries but no kernel.

M0_BUILD := build/cortex-m0
M0_CC := arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb --specs=nano.specs
m0_objects = $(patsubst %.c,$(M0_BUILD)/%.o,$(1))

$(M0_BUILD)/%.o: %.c | need-cortex-m0
	mkdir -p $(@D)
	$(M0_CC) -Os $(COMMON_CFLAGS) -DRVCALC_CHECKS $(M0_DEFINES) -MMD -MP -c $< -o $@
-include $(shell find $(M0_BUILD) -name '*.d' 2>/dev/null)
# The core has no atomic instructions, and these programs have one task.
$(M0_BUILD)/tests/check.o: M0_DEFINES := -D_Atomic=

M0_TESTS := $(patsubst %,$(M0_BUILD)/%.elf,$(call test_programs,cortex-m0))
$(M0_TESTS): $(M0_BUILD)/%.elf: $(M0_BUILD)/%.o tests/boards/cortex_m0/link.ld \
		$(call m0_objects,$(LIBRARY_SOURCES) tests/check.c tests/boards/cortex_m0/start.c) \
		$$(call m0_objects,$$(call test_support,$$*))
	$(M0_CC) --specs=nosys.specs -nostartfiles -T $(filter %.ld,$^) -Wl,--gc-sections \
		$(filter %.o,$^) -o $@

.PHONY: need-cortex-m0 cortex-m0-tests
cortex-m0-tests: $(M0_TESTS)
need-cortex-m0:
	$(need) gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm
