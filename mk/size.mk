# Checks that each stack holds its deepest chain of calls, and reports what each image takes.

FIRMWARE_CFLAGS += -fcallgraph-info=su

# The value of one of the board's settings.
setting = $$(( $$(echo $(1) | $(CROSS_CC) -E -P $(FIRMWARE_CPPFLAGS) -I. -include board.h \
	-include capacities.h - | tail -n 1) ))

# A check that only warned leaves no report, so the next build checks again.
$(BUILD)/rvcalc.stacks: $(BUILD)/rvcalc.elf tools/check_stacks.py tools/stack_rules.py
	$(PYTHON) tools/check_stacks.py $(OBJDUMP) $< >$@ $(foreach size,CAPACITY_CONSOLE_STACK \
		CAPACITY_JOB_STACK BOARD_BOOT_STACK_BYTES BOARD_TRAP_STACK_BYTES,$(call setting,$(size))) \
		$(if $(STACKS_ONLY_WARN),--severity warning || rm $@)

all flash-openocd flash-extlinux install-board: | $(BUILD)/rvcalc.stacks

.PHONY: size board-size
size: ## print flash, RAM and stacks by part, for every board or for BOARD [CHAINS=1]
	$(foreach board,$(if $(filter file,$(origin BOARD)),$(BOARDS),$(BOARD)), \
		$(MAKE) BOARD=$(board) board-size &&) true

board-size: $(BUILD)/rvcalc.stacks
	$(PYTHON) tools/size.py $(BUILD)/rvcalc.elf $(if $(CHAINS),--chains)
