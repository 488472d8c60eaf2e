# What the tests of lib/coro need beyond the common rules.

$(BUILD)/tests/coro/sweep.elf: private EXTRA_LDFLAGS += \
	-Wl,--wrap=coro_board_set_alarm,--wrap=coro_board_interrupt

$(BUILD)/tests/kernel/programs/%.elf: $(BUILD)/tests/kernel/programs/%.o $(SYSTEM)
	$(link)

M_MODE_PROGRAM_SOURCES += examples/coro_alone.c
