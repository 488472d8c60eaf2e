# Builds each program in tests/fuzz with libFuzzer, and runs it.

FUZZERS := $(basename $(wildcard tests/fuzz/$(ONLY)*.c))
SECONDS ?= 600
FUZZ_LIMIT ?= -max_total_time=$(SECONDS)

.PHONY: fuzz fuzzers
fuzz: ## run each libFuzzer target for SECONDS=600 [ONLY=name]
	$(if $(FUZZERS),,$(error There is no fuzzer "$(ONLY)" in tests/fuzz))
	$(need) clang libclang-rt-dev
	$(MAKE) HOST_BUILD=build/fuzz HOST_CC=clang fuzzers \
		HOST_CHECKS='$(subst -fsanitize=,-fsanitize=fuzzer -fsanitize=,$(HOST_CHECKS))'

fuzzers: $(FUZZERS:%=fuzz/%)
fuzz/%: $(HOST_BUILD)/%
	mkdir -p $<.corpus
	$< $(FUZZ_LIMIT) -timeout=20 -print_final_stats=1 -verbosity=0 \
		-artifact_prefix=$<- $(addprefix -dict=,$(wildcard $*.dict)) $<.corpus 2>&1

$(HOST_BUILD)/tests/fuzz/editor: $(call host_objects,$(wildcard console/editor/*.c) \
	$(patsubst %,console/terminal/%.c,terminal out utf8))
$(HOST_BUILD)/tests/fuzz/loader: $(call host_objects,console/patch/loader.c console/words.c)
$(HOST_BUILD)/tests/fuzz/number: $(call host_objects,tests/fxp/support/operations.c)
