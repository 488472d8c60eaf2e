# Counts instructions and bytes, and compares them with the figures in docs/figures.md.

BENCHES := $(basename $(filter-out bench/bench.c,$(wildcard bench/$(ONLY)*.c)))
SIZE_PROBES := $(basename $(wildcard bench/size/$(ONLY)*.c))
BENCH_IMAGES := $(patsubst %,$(BUILD)/%.elf,$(BENCHES) $(SIZE_PROBES))

$(BENCHES:%=$(BUILD)/%.elf): LDLIBS += -lm
$(BENCHES:%=$(BUILD)/%.elf): $(BUILD)/%.elf: $(BUILD)/%.o $(BUILD)/bench/bench.o $(SYSTEM)
	$(link)

# Nothing but main() is a root, so the map lists just what the probe pulls in.
$(SIZE_PROBES:%=$(BUILD)/%.elf): $(BUILD)/%.elf: $(BUILD)/%.o \
		$(call objects,$(filter lib/%,$(KERNEL_SOURCES)) $(LIBRARY_SOURCES))
	$(CROSS_CC) $(ARCH_FLAGS) -nostdlib -static -L$(NEWLIB)/lib $^ -lc -lgcc -o $@ \
		-Wl,--gc-sections,--entry=main,--no-warn-rwx-segments,-Map=$(@:.elf=.map)

measure = PYTHONPATH=tools $(PYTHON) tools/bench.py $(BENCHES) $(SIZE_PROBES)

.PHONY: bench bench-record bench-images bench-build
bench-images: $(BENCH_IMAGES)
bench-build: need-qemu
	$(MAKE) BOARD=virt bench-images
	$(MAKE) BOARD=hifive1 EMULATED=1 bench-images

bench: bench-build ## count instructions and bytes [ONLY=fxp]; fails past a limit or 5% over record
	$(measure) $(if $(ONLY),--partial)

bench-record: bench-build ## write the figures of a fresh run into docs/figures.md
	$(measure) --record
