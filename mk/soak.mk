# Keeps the console busy with everything at once, under a very fast tick.

PREEMPTIONS ?= 10000000
SEED ?= 1
TICK_MICROSECONDS ?= 15

$(BUILD)/soak.elf: $(call objects,tests/soak/fast_tick tests/soak/realtime) $(APPLICATION)
	$(link) -Wl,--wrap=main

.PHONY: soak
soak: need-test ## start, move, pause, patch and kill jobs for PREEMPTIONS=10000000 [SEED=1]
	SOAK_PREEMPTIONS=$(PREEMPTIONS) SOAK_SEED=$(SEED) SOAK_TICK=$(TICK_MICROSECONDS) \
		$(pytest) -s tests/soak
