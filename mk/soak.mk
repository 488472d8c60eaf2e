# Keeps the console busy with everything at once, under a very fast tick, leaves jobs running for
# a simulated day, and cuts the power at every step of the journal's work. It also runs the tests of
# the Pico 2 that take too long for `make test`.

PREEMPTIONS ?= 10000000
SEED ?= 1
DAYS ?= 1
TICK_MICROSECONDS ?= 15

$(BUILD)/soak.elf: $(call objects,tests/soak/fast_tick tests/soak/realtime) $(APPLICATION)
	$(link) -Wl,--wrap=main

.PHONY: soak
soak: need-test ## torment jobs for PREEMPTIONS=10000000 [SEED=1], and leave them alone for DAYS=1
	SOAK_PREEMPTIONS=$(PREEMPTIONS) SOAK_SEED=$(SEED) SOAK_TICK=$(TICK_MICROSECONDS) \
		SOAK_SECONDS=$$(( $(DAYS) * 86400 )) $(pytest) -s tests/soak tests/pico2 \
		$(if $(ONLY),-k '$(ONLY)')

# tests/pico2 runs this one too, though its "Runs on:" line names only the faster machines.
ifeq ($(BOARD),pico2)
$(BUILD)/tests/kernel/tasks.o: private FIRMWARE_CFLAGS += -DUNMAPPED=0x30000000
$(BUILD)/tests/kernel/tasks.elf: $(SYSTEM) \
		$(call objects,tests/kernel/tasks.c tests/check.c tests/check_firmware.c)
	$(link)
endif
