# Compares lib/fxp with mpmath and decimal, through a driver that runs on the host or on a board,
# and then lib/mathex's error bounds, also in long loops at the console, and its machine code.

FXP_DRIVER_SOURCES := tests/fxp/driver/driver.c tests/fxp/support/operations.c
FXP_DRIVER_WRAPS := -Wl,--wrap=fxp_estimate_round,--wrap=fxp_precise_above_tie
HOST_PROGRAM_SOURCES += tests/fxp/driver/host.c examples/meter.c

$(HOST_BUILD)/tests/fxp/driver/host: $(HOST_LIBRARY) \
		$(call host_objects,tests/fxp/driver/host.c $(FXP_DRIVER_SOURCES))
	$(host_link) $(FXP_DRIVER_WRAPS)

$(BUILD)/tests/fxp/driver/firmware.elf: $(SYSTEM) \
		$(call objects,tests/fxp/driver/firmware.c $(FXP_DRIVER_SOURCES))
	$(link) $(FXP_DRIVER_WRAPS)

# Without the wraps, the same program shows the library's own call graph.
$(BUILD)/fxp_calls.elf: $(SYSTEM) $(call objects,tests/fxp/driver/firmware.c $(FXP_DRIVER_SOURCES))
	$(link)

CASES ?= 1000000
PROGRAMS ?= 100000
TURNS ?= 100000
RUNS ?= 1000000

# Without __int128 the library takes the 32-bit limbs that it has on rv32.
ACCURACY_DRIVER := tests/fxp/driver/host
BOUNDS_DRIVER := build/accuracy/tests/mathex/bounded_replies
.PHONY: accuracy accuracy-fxp accuracy-bounds accuracy-loops accuracy-machine
accuracy: ## check CASES=1000000 of each fxp function, PROGRAMS=100000 with bounds, loops of TURNS=100000, and RUNS=1000000 in machine code [ONLY='sin bounds loops machine'] [JOBS=n] [KEEP=dir]
	$(if $(filter bounds,$(or $(ONLY),bounds)),$(MAKE) accuracy-bounds)
	$(if $(filter loops,$(or $(ONLY),loops)),$(MAKE) accuracy-loops)
	$(if $(filter machine,$(or $(ONLY),machine)),$(MAKE) accuracy-machine)
	$(if $(filter-out bounds loops machine,$(or $(ONLY),all)),$(MAKE) accuracy-fxp)

# The program of tests/machine/agree.c, with no checks of invariants to slow it.
$(BUILD)/machine_accuracy.elf: $(SYSTEM) $(call objects,tests/machine/agree.c tests/check.c \
		tests/check_firmware.c tests/machine/support/programs.c)
	$(link)
$(BUILD)/machine_accuracy.elf $(BUILD)/tests/machine/agree.elf: \
	LDLIBS += -Wl,--wrap=mx_check,--wrap=mx_count_step

accuracy-machine: need-test
	PYTHONPATH=tests:tools $(PYTHON) tests/machine/machine_accuracy.py --runs $(RUNS) \
		$(if $(JOBS),--jobs $(JOBS))

accuracy-loops: need-test
	PYTHONPATH=tests:tools $(PYTHON) tests/mathex/loops_accuracy.py --turns $(TURNS)

accuracy-bounds:
	$(need) python3-mpmath
	$(MAKE) HOST_BUILD=build/accuracy HOST_CHECKS='-O2 -DRVCALC_CHECKS' $(BOUNDS_DRIVER)
	$(PYTHON) tests/mathex/bounds_accuracy.py --programs $(PROGRAMS) --driver $(BOUNDS_DRIVER) \
		$(if $(JOBS),--jobs $(JOBS))

accuracy-fxp:
	$(need) python3-mpmath python3-gmpy2
	$(MAKE) HOST_BUILD=build/accuracy HOST_CHECKS='-O2 -DRVCALC_CHECKS' \
		build/accuracy/$(ACCURACY_DRIVER)
	$(MAKE) HOST_BUILD=build/accuracy32 HOST_CHECKS='-O2 -DRVCALC_CHECKS -U__SIZEOF_INT128__' \
		build/accuracy32/$(ACCURACY_DRIVER)
	$(PYTHON) tests/fxp/fxp_accuracy.py --cases $(CASES) $(filter-out bounds loops machine,$(ONLY)) \
		$(foreach build,accuracy accuracy32,--driver build/$(build)/$(ACCURACY_DRIVER)) \
		$(if $(JOBS),--jobs $(JOBS)) $(if $(KEEP),--keep '$(KEEP)')
