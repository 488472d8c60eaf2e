# Counts instructions, cycles and bytes, and holds them against bench/limits.toml and bench/recorded.tsv.

PROMPT_BENCHES := $(filter bench/$(ONLY)%,bench/programs bench/deadline bench/growth \
	bench/growth_save bench/pin)
BENCHES := $(filter-out bench/console $(PROMPT_BENCHES),$(basename $(wildcard bench/$(ONLY)*.c)))
SIZE_PROBES := $(basename $(wildcard bench/size/$(ONLY)*.c))
CONSOLE_BENCH := $(filter bench/$(ONLY)%,bench/console)
# These run on the model of the HiFive1, and are built as for the chip.
CYCLE_IMAGES := $(addprefix build/hifive1/,bench/cycles/fxp.elf bench/cycles/lateness.elf rvcalc.elf)
PLAIN_BENCHES := $(BENCHES) bench/cycles/fxp

$(PLAIN_BENCHES:%=$(BUILD)/%.elf): LDLIBS += -lm -Wl,-u,_global_impure_ptr,-u,_impure_data
$(PLAIN_BENCHES:%=$(BUILD)/%.elf): $(BUILD)/%.elf: $(BUILD)/%.o \
		$(call objects,$(wildcard bench/support/*.c)) $(SYSTEM)
	$(link)

$(BUILD)/bench/fxp_worst.elf: $(call objects,tests/fxp/support/operations)
$(BUILD)/bench/fxp_worst.elf: LDLIBS += -Wl,--wrap=fxp_estimate_round

$(BUILD)/bench/console.elf: $(call objects,bench/console bench/support/report) $(APPLICATION)
	$(link) -Wl,--wrap=main,--wrap=uart_send

$(patsubst %,$(BUILD)/%.elf,$(PROMPT_BENCHES) bench/cycles/lateness): $(BUILD)/%.elf: \
		$(BUILD)/%.o $(SYSTEM) \
		$(call objects,bench/support/report $(filter-out console/open.c, \
		$(wildcard bench/prompt/*.c console/*.c console/*/*.c)))
	$(link)
$(BUILD)/bench/growth_save.elf: LDLIBS += -Wl,--wrap=flash_for_console,--wrap=flash_problem

# Nothing but main() is a root, so the map lists just what the probe pulls in.
probed_sources = $(wildcard lib/fxp/*.c lib/store/*.c) $(filter lib/%,$(KERNEL_SOURCES)) \
	$(if $(filter %.least,$(1)),bench/size/least/library.c, \
	$(if $(filter %.machine,$(1)),$(wildcard lib/mathex/machine/*.c lib/mathex/core/*/*.c), \
	$(addprefix $(if $(filter %.all,$(1)),vm_only/,basic/),$(wildcard lib/mathex/core/*/*.c))))
$(call objects,bench/size/least/library.c): private OPT = $(FOR_SIZE) -msave-restore
$(SIZE_PROBES:%=$(BUILD)/%.elf): $(BUILD)/%.elf: $(BUILD)/%.o \
		$$(call objects,$$(call probed_sources,$$*))
	$(CROSS_CC) $(ARCH_FLAGS) -nostdlib -static -L$(NEWLIB)/lib $^ -lm -lc -lgcc -o $@ \
		$(ALLOW_RWX) -Wl,--gc-sections,--entry=main,-Map=$(@:.elf=.map)

# virt has no pins. The HiFive1 has no room for ten times the size, or for the flash that the
# journal's benchmark fills.
BENCH_RV64 := $(patsubst %,build/virt/%.elf,$(BENCHES) $(filter-out bench/pin,$(PROMPT_BENCHES)) \
	$(CONSOLE_BENCH) $(SIZE_PROBES))
BENCH_RV32 := $(patsubst %,build/hifive1-qemu/%.elf, \
	$(filter-out bench/growth% bench/journal,$(BENCHES) $(PROMPT_BENCHES)) $(SIZE_PROBES))
BENCH_CYCLES := $(if $(filter $(ONLY)%,cycles),$(CYCLE_IMAGES))
measure = PYTHONPATH=tools $(PYTHON) tools/bench.py $(BENCH_RV64) $(BENCH_RV32) $(BENCH_CYCLES) \
	$(if $(ONLY),--partial)

.PHONY: bench bench-record bench-images
bench-images: need-qemu
	$(if $(BENCH_RV64),$(MAKE) BOARD=virt $(BENCH_RV64) >/dev/null)
	$(if $(BENCH_RV32),$(MAKE) BOARD=hifive1 EMULATED=1 $(BENCH_RV32) >/dev/null)
	$(if $(BENCH_CYCLES),$(MAKE) BOARD=hifive1 hifive1-model $(BENCH_CYCLES) >/dev/null)

bench: bench-images ## count instructions, cycles, bytes [ONLY=fxp]; fails past a Must, or on 5% growth
	$(measure)

bench-record: bench-images ## record a fresh run, and write the tables in the manual
	$(measure) --record
