# What the tests of lib/coro and the kernel need beyond the common rules.

$(BUILD)/tests/coro/sweep.elf: private EXTRA_LDFLAGS += \
	-Wl,--wrap=coro_board_set_alarm,--wrap=coro_board_interrupt

# Programs with a main() of their own, which Python tests watch from outside.
WATCHED_PROGRAMS := $(basename $(wildcard tests/coro/programs/*.c tests/kernel/programs/*.c))
$(WATCHED_PROGRAMS:%=$(BUILD)/%.elf): %.elf: %.o $(SYSTEM)
	$(link)

M_MODE_PROGRAM_SOURCES += examples/coro_alone.c
