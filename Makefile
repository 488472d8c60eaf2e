# Builds, runs and tests rvcalc. `make help` lists the targets; each job has its own file in mk/.

BOARD ?= virt
CALCULATOR := apps/rvcalc
APP := $(CALCULATOR)
CROSS_COMPILE ?= riscv64-unknown-elf-
# Debian's python3-* packages belong to this interpreter, which may not be first on PATH.
PYTHON ?= /usr/bin/python3

BOARDS := $(patsubst boards/%/board.mk,%,$(wildcard boards/*/board.mk))
# Those that QEMU has a model of.
EMULATED_BOARDS := $(patsubst boards/%/emulator.ini,%, \
	$(shell grep -l '^program = qemu' boards/*/emulator.ini))

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
ifndef V
.SILENT:
endif
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
.DEFAULT_GOAL := all

# Progress goes to stderr, so that a piped `make run` prints results alone.
say = printf '  %-6s %s\n' $(1) $(2) >&2

# lib/mathex's core is built file by file here, and not through mathex.c, so that each has its own -O.
LIBRARY_SOURCES := $(wildcard lib/fxp/*.c lib/store/*.c lib/mathex/*/*.c lib/mathex/core/*/*.c)
INCLUDES := -I. -Ilib/fxp -Ilib/mathex -Ilib/coro -Ilib/store
# CI sets STRICT=1. Without it, a newer compiler's new warning does not stop a build.
WARNINGS := -Wall -Wextra -Wconversion $(if $(STRICT),-Werror)
COMMON_CFLAGS := -std=c11 -g -ffunction-sections -fdata-sections $(WARNINGS) $(INCLUDES) \
	-DMATHEX_POOL=1

CORE_MAKEFILES := mk/folders.mk mk/setup.mk mk/firmware.mk mk/host.mk mk/test.mk
include $(CORE_MAKEFILES) $(filter-out $(CORE_MAKEFILES),$(sort $(wildcard mk/*.mk)))

.PHONY: clean help
# An application's build/ may hold other things too, so only the folders that are ours go.
clean: ## remove build/, or what was built for APP (the newlib cache stays)
	rm -rf $(if $(filter build,$(BUILD_ROOT)),build,$(dir $(wildcard $(BUILD_ROOT)/*/flags)))

help: ## list the targets
	awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' \
		$(filter Makefile mk/%,$(MAKEFILE_LIST))
	echo
	echo 'Settings: BOARD=$(subst $() ,|,$(BOARDS))|folder APP=folder'
	echo '          SMP=1..8 ICOUNT=1 STORE=file UART=path|pty LOCKED=1 STRICT=1 CHECKS=1'
	echo '          MODEL=1 ATTACH=bme280,flash,meter,room PINS=1'
	echo '          V=1 CROSS_COMPILE=prefix- NEWLIB=folder PYTHON=interpreter'
