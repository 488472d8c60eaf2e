# Builds the programs that test and measure lib/mathex beyond the usual ones.

HOST_PROGRAM_SOURCES += tests/mathex/replies.c tests/mathex/bounded_replies.c examples/calibration.c
$(HOST_BUILD)/tests/mathex/replies: $(HOST_BUILD)/tests/mathex/support/calculator.o

# Only the VM and the compiler's inner loops gain from a board's -O2. The rest is built for size.
MATHEX_COLD := $(filter-out %/vm.c %/evaluation.c %/generate.c %/reclaim.c \
	%/compiler.c %/draft.c %/finish.c %/locals.c,$(filter lib/mathex/%,$(LIBRARY_SOURCES)))
$(call objects,$(MATHEX_COLD)): private OPT := -Os
$(call objects,$(MATHEX_COLD)): mk/mathex.mk

$(BUILD)/bench/mathex.o: $(wildcard examples/fibonacci/*.calc)
$(BUILD)/bench/mathex_switch.elf: LDLIBS += -Wl,--wrap=mx_vm_run
