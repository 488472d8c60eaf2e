# Looks for faults without the test suite's expected values: linters, fuzzers and coverage.

SOURCE_FOLDERS := apps bench boards boot console drivers examples kernel lib tests tools
find_sources = $(sort $(shell find $(wildcard $(SOURCE_FOLDERS)) -name '$(1)'))

.PHONY: lint lint-format lint-python lint-c fuzz fuzzers coverage
lint: lint-format lint-python lint-c ## run clang-format, clang-tidy, flake8 and mypy

lint-format: need-lint
	$(CLANG_FORMAT) --dry-run --Werror $(call find_sources,*.[ch])

lint-python: need-lint
	$(PYTHON) -m flake8 tests tools
	$(PYTHON) -m mypy --strict --cache-dir build/mypy tools

# Each file is checked once, with the flags of a build that compiles it.
HOST_ONLY_SOURCES = $(shell grep -lxE '// Runs on: host( host-narrow)?' tests/*/*.c) tests/check_host.c \
	$(wildcard tests/fuzz/*.c tests/drivers/*/*.c) $(HOST_PROGRAM_SOURCES)
MACHINE_MODE_SOURCES = $(wildcard boot/machine/*.c boards/hifive1/*.c) tests/promises/coro.c \
	$(M_MODE_PROGRAM_SOURCES)
BOARD_SOURCES = $(wildcard $(BOARDS:%=boards/%/*.c))

lint-c: need-lint
	$(MAKE) BOARD=virt $(addprefix tidy-host/,$(HOST_ONLY_SOURCES)) $(addprefix tidy/,$(filter-out \
		$(HOST_ONLY_SOURCES) $(MACHINE_MODE_SOURCES) $(BOARD_SOURCES),$(call find_sources,*.c)))
	$(MAKE) BOARD=hifive1 $(addprefix tidy/,$(MACHINE_MODE_SOURCES))
	$(foreach board,$(filter-out hifive1,$(BOARDS)),$(foreach source,$(wildcard \
		boards/$(board)/*.c),$(MAKE) BOARD=$(board) tidy/$(source) &&)) true

# clang-tidy counts the warnings that it hid in system headers on stderr, even when quiet.
tidy = report=$$(clang-tidy --quiet $< -- $(COMMON_CFLAGS) $(1) 2>&1) || \
	{ echo "$$report"; exit 1; }
tidy/%: % $(NEWLIB)/lib/libc.a
	$(call tidy,--target=riscv$(if $(filter rv32%,$(MARCH)),32,64)-unknown-elf -march=$(MARCH) \
		-ffreestanding $(FIRMWARE_CPPFLAGS) -Iconsole $(TIDY_FLAGS))
tidy/examples/meter_app/%: TIDY_FLAGS += -include examples/meter_app/settings.h
# Clang has no setjmp of its own for RISC-V.
tidy/kernel/protect.c: TIDY_FLAGS += '-D__builtin_setjmp(buffer)=(task_self() == 0)' \
	'-D__builtin_longjmp(buffer,value)=__builtin_trap()'
tidy-host/%: %
	$(call tidy,-Iboards/hifive1 $(TIDY_FLAGS))

FUZZERS := $(basename $(wildcard tests/fuzz/$(ONLY)*.c))
SECONDS ?= 600

fuzz: ## run each libFuzzer target for SECONDS=600 [ONLY=name]
	$(need) clang libclang-rt-dev
	$(MAKE) HOST_BUILD=build/fuzz HOST_CC=clang fuzzers \
		HOST_CHECKS='$(subst -fsanitize=,-fsanitize=fuzzer -fsanitize=,$(HOST_CHECKS))'

$(HOST_BUILD)/tests/fuzz/editor: $(call host_objects,$(wildcard console/editor/*.c) \
	$(patsubst %,console/terminal/%.c,terminal out utf8))
$(HOST_BUILD)/tests/fuzz/loader: $(call host_objects,console/patch/loader.c console/words.c)

fuzzers: $(FUZZERS:%=fuzz/%)
fuzz/%: $(HOST_BUILD)/%
	mkdir -p $<.corpus
	$< -max_total_time=$(SECONDS) -timeout=20 -print_final_stats=1 -verbosity=0 \
		-artifact_prefix=$<- $(addprefix -dict=,$(wildcard $*.dict)) $<.corpus

coverage: need-test ## report line and branch coverage of the libraries
	$(need) gcovr
	find build/coverage -name '*.gcda' -delete 2>/dev/null || true
	HOST_BUILD=build/coverage HOST_CHECKS='-O0 --coverage -fprofile-update=atomic' \
		$(pytest) -k 'host and (fxp or mathex)'
	$(PYTHON) -m gcovr --filter lib/ --print-summary --txt - \
		--html-details build/coverage/index.html build/coverage
