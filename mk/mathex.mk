# Builds the programs that test and measure lib/mathex beyond the usual ones.

HOST_PROGRAM_SOURCES += tests/mathex/replies.c tests/mathex/bounded_replies.c examples/calibration.c
$(HOST_BUILD)/tests/mathex/replies: $(HOST_BUILD)/tests/mathex/support/calculator.o

# Only the VM gains from a board's -O2, and the rest of the library is built for size. Most of its
# core also calls shared code to save registers. That costs a few instructions for each call, and the
# stack that a tail call would spare. So it is not for the VM's own calls nor, on a board that is
# built for speed, for the compiler's inner loops. lib/fxp's rarest paths do the same.
FOR_SIZE := -Os -malign-data=natural -fno-move-loop-invariants -fno-jump-tables
MATHEX_HOT := vm evaluation
MATHEX_WARM := call forget slow value look run kinds helpers \
	$(if $(filter -O2,$(OPT)),formula lexer parser generate draft scope versions arena)
FXP_COLD := $(addprefix lib/fxp/,precise precise_functions)
all_but = $(filter-out $(patsubst %,\%/%.c,$(2)),$(filter $(1),$(LIBRARY_SOURCES)))
MATHEX_SMALL := $(call all_but,lib/mathex/%,$(MATHEX_HOT))
MATHEX_COLD := $(call all_but,lib/mathex/core/% lib/mathex/machine/%,$(MATHEX_HOT) $(MATHEX_WARM))
each_way = $(call objects,$(1) $(addprefix basic/,$(1)) $(addprefix vm_only/,$(1)))
$(call each_way,$(MATHEX_SMALL) $(FXP_COLD)): private OPT := $(FOR_SIZE)
$(call each_way,$(MATHEX_COLD) $(FXP_COLD)): private OPT += -msave-restore
$(call each_way,$(MATHEX_SMALL) $(FXP_COLD)): mk/mathex.mk

# The library for size.mathex: without try, lists as arguments, C's text, or what only the console needs.
$(BUILD)/basic/%.o: %.c $(BUILD)/flags $(NEWLIB)/lib/libc.a
	$(compile) -UMATHEX_POOL -DMATHEX_TRY=0 -DMATHEX_LIST_ARGUMENTS=0 -DMATHEX_C_TEXT=0 \
		-DMATHEX_MACHINE_CODE=0

# And that for size.mathex.all, which lacks only machine code.
$(BUILD)/vm_only/%.o: %.c $(BUILD)/flags $(NEWLIB)/lib/libc.a
	$(compile) -DMATHEX_MACHINE_CODE=0

$(BUILD)/bench/mathex.o: $(wildcard examples/fibonacci/*.calc)
$(BUILD)/bench/mathex_switch.elf: LDLIBS += -Wl,--wrap=mx_vm_run
