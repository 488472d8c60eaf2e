# Checks that each stack holds its deepest chain of calls, and reports what each image takes.

FIRMWARE_CFLAGS += -fcallgraph-info=su

# The value of one of the kernel's settings.
setting = $$(( $$(echo $(1) | $(CROSS_CC) -E -P $(ARCH_FLAGS) $(INCLUDES) $(FIRMWARE_CPPFLAGS) \
	-include kernel/irq.h -include kernel/task.h - | tail -n 1 | tr -d uUlL) ))

# Each may declare its tasks and callbacks in a stacks.ini.
DECLARING_FOLDERS := $(foreach part,kernel drivers console lib/mathex lib/store,$(part)=$(part)) \
	$(BOARD_PART)=$(BOARD_FOLDER) app=$(APP_FOLDER)

# A check that only warned leaves no report, so the next build checks again.
$(IMAGE).stacks: $(IMAGE).elf tools/check_stacks.py \
		$(wildcard $(addsuffix /stacks.ini,$(subst =, ,$(DECLARING_FOLDERS))))
	$(PYTHON) tools/check_stacks.py $(OBJDUMP) $< >$@ $(foreach size,BOARD_BOOT_STACK_BYTES \
		CAPACITY_TRAP_STACK TASK_GUARD_BYTES,$(call setting,$(size))) $(DECLARING_FOLDERS) \
		$(if $(STACKS_ONLY_WARN),--severity warning || rm $@)

all flash-$(or $(FLASH),none) install-board: | $(IMAGE).stacks

.PHONY: size board-size
size: ## print flash, RAM and stacks by part, for every board, or for BOARD or APP [CHAINS=1]
	$(foreach board,$(if $(filter filefile,$(origin BOARD)$(origin APP)),$(BOARDS),$(BOARD)), \
		$(MAKE) BOARD=$(board) board-size &&) true

board-size: $(IMAGE).stacks
	$(PYTHON) tools/size.py $(IMAGE).elf $(if $(CHAINS),--chains)
