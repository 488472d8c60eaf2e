# Installs the launcher with the images, and packs the sources.

VERSION := $(shell sed -n 's/^VERSION = "\(.*\)"/\1/p' tools/rvcalc/__init__.py)
PREFIX ?= /usr/local
INSTALL_BOARDS ?= $(BOARDS)
PACKAGE_FILES = $(shell find tools/rvcalc -name __pycache__ -prune -o -type f -print)
install_prefix = $(patsubst ~/%,$(HOME)/%,$(PREFIX))

# Through the environment, so that any folder's name is one word to the shell.
install: export INSTALL_PREFIX = $(install_prefix)
install uninstall install-board install-model: export INSTALL_ROOT = $(DESTDIR)$(install_prefix)
share := "$$INSTALL_ROOT"/share/rvcalc
man1 := "$$INSTALL_ROOT"/share/man/man1
launcher := "$$INSTALL_ROOT"/bin/rvcalc

.PHONY: install install-board install-model uninstall dist
install: $(if $(filter hifive1,$(INSTALL_BOARDS)),install-model) ## install the command, its Python package and the images under PREFIX=/usr/local [DESTDIR=]
	$(foreach board,$(INSTALL_BOARDS),$(MAKE) BOARD=$(board) install-board &&) true
	install -d "$$INSTALL_ROOT"/bin $(man1)
	rm -rf $(share)/rvcalc
	$(foreach file,$(PACKAGE_FILES),install -D -m 644 $(file) $(share)/$(file:tools/%=%) &&) true
	$(PYTHON) tools/link_package.py "$$INSTALL_ROOT" "$$INSTALL_PREFIX"
	$(foreach file,$(wildcard boards/*/emulator.ini),install -D -m 644 $(file) $(share)/$(file) &&) true
	install -m 644 docs/rvcalc.1 $(man1)
	sed "1s|.*|#!$$(command -v $(PYTHON))|" tools/installed_rvcalc.py >build/rvcalc
	install -m 755 build/rvcalc $(launcher)
	$(call say,PUT,$(launcher))

install-board: $(addprefix $(BUILD)/rvcalc.,$(IMAGES))
	install -d $(share)/$(notdir $(BUILD))
	install -m 644 $^ $(share)/$(notdir $(BUILD))
	$(if $(EMULATED),,$(if $(QEMU_CFLAGS),$(MAKE) EMULATED=1 IMAGES=elf install-board))

install-model: hifive1-model
	install -D $(MODEL_PROGRAM) $(share)/model/$(notdir $(MODEL_PROGRAM))

uninstall: ## remove what `make install` put there
	rm -rf $(launcher) $(man1)/rvcalc.1 $(share)
	for link in "$$INSTALL_ROOT"/lib*/python3*/*-packages/rvcalc; do \
		[ ! -L "$$link" ] || rm "$$link"; done

dist: ## pack the last commit into build/rvcalc-VERSION.tar.gz
	$(if $(wildcard .git),,$(error make dist needs a git checkout, and this folder is not one))
	mkdir -p build
	git archive --prefix=rvcalc-$(VERSION)/ -o build/rvcalc-$(VERSION).tar.gz HEAD
	$(call say,PACK,build/rvcalc-$(VERSION).tar.gz)
