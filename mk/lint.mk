# Checks the sources without running them. A C file is checked again only when it, a header of it
# or the rules have changed.

SOURCE_FOLDERS := apps bench boards boot console drivers examples kernel lib tests tools
find_sources = $(sort $(shell find $(SOURCE_FOLDERS) -name build -prune -o -name '$(1)' -print))

# Releases of it lay out a few things differently. Debian 12 and 13 both have this one.
CLANG_FORMAT ?= clang-format-19

.PHONY: lint lint-format lint-python lint-c need-lint
lint: lint-format lint-python lint-c ## run clang-format, clang-tidy, flake8 and mypy

need-lint:
	$(need) $(CLANG_FORMAT) clang-tidy flake8 mypy python3-serial python3-mpmath

lint-format: need-lint
	$(CLANG_FORMAT) --dry-run --Werror $(call find_sources,*.[ch])

lint-python: need-lint
	$(PYTHON) -m flake8 tests tools
	$(PYTHON) -m mypy --strict --cache-dir build/mypy tools

# Each file is checked once, with the flags of a build that compiles it: virt's, unless it is here.
HOST_ONLY_SOURCES = $(shell grep -lxE '// Runs on: host( host-narrow)?' tests/*/*.c) \
	tests/check_host.c $(wildcard tests/fuzz/*.c tests/drivers/*/*.c) $(HOST_PROGRAM_SOURCES)
MACHINE_MODE_SOURCES = $(wildcard boot/machine/*.c bench/cycles/*.c drivers/sifive/*.c) \
	tests/promises/coro.c examples/meter_app/pulse_hifive1.c $(M_MODE_PROGRAM_SOURCES)
BOARD_SOURCES = $(wildcard boards/*/*.c)
HIFIVE1_SOURCES = drivers/clint.c drivers/fe310.c drivers/flash/on_spi.c
PICO_SOURCES = $(wildcard drivers/rp2350/*.c) kernel/pmp.c examples/meter_app/pulse_pico2.c
CORTEX_M0_SOURCES = $(wildcard tests/boards/cortex_m0/*.c)
VIRT_SOURCES = $(filter-out $(HOST_ONLY_SOURCES) $(MACHINE_MODE_SOURCES) $(BOARD_SOURCES) \
	$(HIFIVE1_SOURCES) $(PICO_SOURCES) $(CORTEX_M0_SOURCES),$(call find_sources,*.c))

lint-c: need-lint
	$(MAKE) BOARD=virt $(VIRT_SOURCES:%=tidy/%) $(HOST_ONLY_SOURCES:%=tidy-host/%) \
		$(CORTEX_M0_SOURCES:%=build/tidy/cortex-m0/%.ok)
	$(MAKE) BOARD=hifive1 $(MACHINE_MODE_SOURCES:%=tidy/%) $(HIFIVE1_SOURCES:%=tidy/%)
	$(MAKE) BOARD=pico2 $(PICO_SOURCES:%=tidy/%)
	$(foreach source,$(BOARD_SOURCES),$(MAKE) BOARD=$(word 2,$(subst /, ,$(source))) \
		tidy/$(source) &&) true

tidy/%: build/tidy/$(BOARD_NAME)/%.ok ;
tidy-host/%: build/tidy/host/%.ok ;

# clang-tidy counts the warnings that it hid in system headers on stderr, even when quiet. It drops
# -MD, so the list of headers is asked of the preprocessor itself.
define tidy
mkdir -p $(@D)
report=$$(clang-tidy --quiet $(TIDY_OPTIONS) $< -- $(COMMON_CFLAGS) $(1) $(TIDY_FLAGS) \
	-Wp,-dependency-file,$(@:.ok=.d),-MT,$@,-MP 2>&1) || { echo "$$report"; exit 1; }
touch $@
endef
-include $(shell find build/tidy -name '*.d' 2>/dev/null)
TIDY_RULES := .clang-tidy Makefile mk/lint.mk mk/firmware.mk

build/tidy/$(BOARD_NAME)/%.ok: % $(TIDY_RULES) $(NEWLIB)/lib/libc.a
	$(call tidy,--target=riscv$(if $(filter rv32%,$(MARCH)),32,64)-unknown-elf -march=$(MARCH) \
		-ffreestanding $(FIRMWARE_CPPFLAGS) -Iconsole)
build/tidy/host/%.ok: % $(TIDY_RULES)
	$(call tidy,-Iboards/hifive1)
build/tidy/cortex-m0/%.ok: % $(TIDY_RULES)
	$(call tidy,--target=armv6m-none-eabi -ffreestanding)

tidy/examples/meter_app/%: TIDY_FLAGS += -include examples/meter_app/settings.h
tidy/examples/sampler_app/%: TIDY_FLAGS += -include examples/sampler_app/settings.h
# With every option off, some values are worked out only for code that is left out.
tidy/bench/size/least/library.c: TIDY_OPTIONS := --checks=-clang-analyzer-deadcode.DeadStores
# A promise fixes the order of a handler's fields.
tidy/tests/kernel/irq.c: TIDY_OPTIONS := --checks=-clang-analyzer-optin.performance.Padding
# Clang has no setjmp of its own for RISC-V.
tidy/kernel/protect.c: TIDY_FLAGS += '-D__builtin_setjmp(buffer)=(task_self() == 0)' \
	'-D__builtin_longjmp(buffer,value)=__builtin_trap()'
