# Finds the board and the application, which may each lie anywhere, and chooses the build folder.

ifneq ($(word 2,$(APP))$(word 2,$(BOARD)),)
$(error make cannot use a folder whose path has a space in it; point a symbolic link at it)
endif
folder = $(abspath $(patsubst ~/%,$(HOME)/%,$(1)))

BOARD_FOLDER := $(if $(filter $(BOARD),$(BOARDS)),boards/$(BOARD),$(call folder,$(BOARD)))
BOARD_NAME := $(notdir $(BOARD_FOLDER))
ifeq ($(wildcard $(BOARD_FOLDER)/board.mk),)
$(error There is no board "$(BOARD)"; choose from: $(BOARDS), or a folder with a board.mk)
endif
QEMU_BOARD := $(BOARD_NAME)
include $(BOARD_FOLDER)/board.mk

# A board with no emulator.ini of its own is run as the one that QEMU_BOARD names.
OWN_EMULATOR := $(if $(filter $(BOARD),$(BOARDS)),,$(wildcard $(BOARD_FOLDER)/emulator.ini))
LAUNCHER_BOARD := $(if $(OWN_EMULATOR),$(BOARD_FOLDER),$(QEMU_BOARD))
emulator_setting = $(shell sed -n 's/^$(1) *= *//p' /dev/null \
	$(or $(OWN_EMULATOR),$(wildcard boards/$(QEMU_BOARD)/emulator.ini)))
RUN_IMAGE = $(or $(call emulator_setting,image),elf)
NEED_EMULATOR = $(if $(filter rp2350js,$(call emulator_setting,program)),need-node,need-qemu)

# The calculator is built into build/, and any other application into a build/ of its own.
ifeq ($(call folder,$(APP)),$(call folder,$(CALCULATOR)))
APP_FOLDER := $(CALCULATOR)
BUILD_ROOT := build
else
APP_FOLDER := $(call folder,$(APP))
BUILD_ROOT := $(APP_FOLDER)/build
endif
APP_NAME := $(notdir $(APP_FOLDER))
APP_SOURCES := $(notdir $(wildcard $(APP_FOLDER)/*.[cS]))
-include $(APP_FOLDER)/app.mk
ifeq ($(APP_SOURCES),)
$(error There is no application in $(APP_FOLDER): that needs a folder of .c files)
endif

# Where QEMU differs from the chip, what runs there (EMULATED=1) is built apart. So is CHECKS=1.
CHIP_BUILD := $(BUILD_ROOT)/$(BOARD_NAME)$(if $(CHECKS),-checked)
EMULATED_BUILD := $(BUILD_ROOT)/$(BOARD_NAME)$(if $(QEMU_CFLAGS),-qemu)$(if $(CHECKS),-checked)
BUILD ?= $(if $(EMULATED),$(EMULATED_BUILD),$(CHIP_BUILD))
IMAGE := $(BUILD)/$(APP_NAME)

# An object's path within the build folder is that of its source within the tree, as in
# kernel/task.o. A folder outside the tree has no such path, so a board there is given the name
# board/, and every application the name app/.
BOARD_PART := $(if $(filter $(BOARD),$(BOARDS)),$(BOARD_FOLDER),board)
within_build = $(patsubst $(BOARD_FOLDER)/%,$(BOARD_PART)/%,$(1))
objects = $(patsubst %,$(BUILD)/%.o,$(basename $(call within_build,$(1))))
APP_OBJECTS := $(call objects,$(APP_SOURCES:%=app/%))
