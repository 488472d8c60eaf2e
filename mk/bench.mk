# Counts instructions and bytes, and holds them against bench/limits.toml and bench/recorded.tsv.

BENCHES := $(basename $(filter-out bench/console.c,$(wildcard bench/$(ONLY)*.c)))
SIZE_PROBES := $(basename $(wildcard bench/size/$(ONLY)*.c))
CONSOLE_BENCH := $(filter bench/$(ONLY)%,bench/console)

$(BENCHES:%=$(BUILD)/%.elf): LDLIBS += -lm -Wl,-u,_global_impure_ptr,-u,_impure_data
$(BENCHES:%=$(BUILD)/%.elf): $(BUILD)/%.elf: $(BUILD)/%.o \
		$(call objects,$(wildcard bench/support/*.c)) $(SYSTEM)
	$(link)

$(BUILD)/bench/fxp_worst.elf: $(call objects,tests/fxp/support/operations)
$(BUILD)/bench/fxp_worst.elf: LDLIBS += -Wl,--wrap=fxp_estimate_round

$(BUILD)/bench/console.elf: $(call objects,bench/console bench/support/report) $(APPLICATION)
	$(link) -Wl,--wrap=main,--wrap=uart_send

# Nothing but main() is a root, so the map lists just what the probe pulls in.
$(SIZE_PROBES:%=$(BUILD)/%.elf): $(BUILD)/%.elf: $(BUILD)/%.o \
		$(call objects,$(filter lib/%,$(KERNEL_SOURCES)) $(LIBRARY_SOURCES))
	$(CROSS_CC) $(ARCH_FLAGS) -nostdlib -static -L$(NEWLIB)/lib $^ -lm -lc -lgcc -o $@ \
		$(ALLOW_RWX) -Wl,--gc-sections,--entry=main,-Map=$(@:.elf=.map)

BENCH_RV64 := $(patsubst %,build/virt/%.elf,$(BENCHES) $(CONSOLE_BENCH) $(SIZE_PROBES))
BENCH_RV32 := $(patsubst %,build/hifive1-qemu/%.elf,$(BENCHES) $(SIZE_PROBES))
measure = PYTHONPATH=tools $(PYTHON) tools/bench.py $(BENCH_RV64) $(BENCH_RV32) \
	$(if $(ONLY),--partial)

.PHONY: bench bench-record bench-images
bench-images: need-qemu
	$(MAKE) BOARD=virt $(BENCH_RV64) >/dev/null
	$(if $(BENCH_RV32),$(MAKE) BOARD=hifive1 EMULATED=1 $(BENCH_RV32) >/dev/null)

bench: bench-images ## count instructions and bytes [ONLY=fxp]; fails past a Must, or on 5% growth
	$(measure)

bench-record: bench-images ## record a fresh run, and write the tables in the manual
	$(measure) --record
