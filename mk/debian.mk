# Checks that the project also works on the newer Debian release.

DEBIAN_ROOT ?= $(CACHE)/debian13
THEN ?= test

.PHONY: debian13
debian13: ## in a Debian 13 root, as root: `make run` for each board, then the targets THEN=test
	$(need) debootstrap git
	tools/in_debian.sh trixie '$(DEBIAN_ROOT)' '$(EMULATED_BOARDS)' '$(THEN)'
