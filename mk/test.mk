# Builds the test programs, and has pytest run them and the tests of the serial console.

# The C test programs whose "Runs on:" line names the host or a board, without `.c`.
test_programs = $(basename $(shell grep -lE '^// Runs on:.* $(1)\b' tests/*/*.c /dev/null))
test_support = $(wildcard $(dir $(1))support/*.[cS])

HOST_TESTS := $(addprefix $(HOST_BUILD)/,$(call test_programs,host))
$(HOST_TESTS): $(HOST_BUILD)/%: $(HOST_BUILD)/%.o $(HOST_LIBRARY) \
		$$(call host_objects,tests/check.c tests/check_host.c $$(call test_support,$$*))
	$(host_link)

BOARD_TESTS := $(patsubst %,$(BUILD)/%.elf,$(call test_programs,$(BOARD)))
$(BOARD_TESTS): $(BUILD)/%.elf: $(BUILD)/%.o $(SYSTEM) \
		$$(call objects,tests/check.c tests/check_firmware.c $$(call test_support,$$*))
	$(link)

# With OBJECT_CACHE=folder, as in the tests, builds share the objects that would come out the same.
ifdef OBJECT_CACHE
$(call objects,$(LIBRARY_SOURCES) $(filter %.c,$(KERNEL_SOURCES)) \
		$(wildcard console/*.c console/*/*.c)): \
	private CROSS_CC := tests/compile_once.sh $(OBJECT_CACHE) $(CROSS_CC)
endif

EACH_IMAGE := $(addprefix image-,$(BOARDS))
EACH_BOARD_TESTS := $(addprefix tests-,$(EMULATED_BOARDS))
.PHONY: test test-slow suite images host-tests board-programs board-tests $(EACH_IMAGE) \
	$(EACH_BOARD_TESTS)
host-tests: $(HOST_TESTS)
board-programs: $(BOARD_TESTS)
board-tests: all
	$(MAKE) CHECKS=1 board-programs
images: $(EACH_IMAGE) ## build every board's image
$(EACH_IMAGE): image-%:
	$(MAKE) BOARD=$* all
$(EACH_BOARD_TESTS): tests-%: image-%
	$(MAKE) BOARD=$* EMULATED=1 board-tests

# The tests start the launcher hundreds of times, so Python must be free to keep its bytecode.
pytest = CROSS_COMPILE='$(CROSS_COMPILE)' PYTHONDONTWRITEBYTECODE= $(PYTHON) -m pytest
# A file's tests stay with one worker, so that what they share is built and booted once. There is
# a worker to spare, since tests often wait for a board that is asleep.
IN_PARALLEL = -n $$(( $$(nproc) + 1 )) --dist loadfile

ifeq ($(APP_FOLDER),$(CALCULATOR))
test test-slow: export OBJECT_CACHE := build/objects
# Tests build what they need; building it first is only faster.
test: need-test ## run our tests, or APP's transcripts; with ONLY=word, those whose name has it
	$(if $(ONLY),,$(MAKE) host-tests tests-virt tests-hifive1)
	$(pytest) $(if $(ONLY),-k '$(ONLY)',-m 'not slow' $(IN_PARALLEL))
else
test: $(BOOT_TARGETS)
	PYTHONPATH=tools:tests $(PYTHON) tests/apps/run_transcripts.py $(APP_FOLDER)/tests \
		--only='$(ONLY)' $(if $(filter command,$(origin SECONDS)),--seconds $(SECONDS)) \
		--board='$(LAUNCHER_BOARD)' $(ON_MODEL) $(if $(SMP),--harts $(SMP)) \
		--image $(BOOTED_IMAGE) $${ATTACH:+--attach="$$ATTACH"}
endif

test-slow: need-test ## run the long sweeps and further builds that `make test` leaves out
	$(MAKE) host-tests cortex-m0-tests images $(EACH_BOARD_TESTS)
	$(pytest) -m slow $(IN_PARALLEL)

suite: need-build need-qemu ## run the C tests [FILE=tests/PART/NAME.c ON=host|virt ONLY=test]
	$(if $(FILE)$(ON),,$(foreach board,$(EMULATED_BOARDS), \
		$(MAKE) BOARD=$(board) EMULATED=1 CHECKS=1 board-programs &&) true)
	CROSS_COMPILE='$(CROSS_COMPILE)' PYTHONPATH=tools $(PYTHON) tests/suite.py \
		--file '$(FILE)' --on '$(ON)' --only '$(ONLY)'
