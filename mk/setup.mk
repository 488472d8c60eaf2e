# Installs the Debian packages that a target needs, and builds newlib into a cache.

need = CROSS_COMPILE='$(CROSS_COMPILE)' PYTHON='$(PYTHON)' tools/need.sh

.PHONY: need-build need-qemu need-node need-host need-test
need-build:
	$(need) gcc-riscv64-unknown-elf python3
need-qemu:
	$(need) qemu-system-misc python3
need-node:
	$(need) nodejs npm python3
need-host:
	$(need) gcc libc6-dev
need-test: need-cortex-m0 need-node
	$(need) gcc-riscv64-unknown-elf qemu-system-misc python3 gcc libc6-dev g++ clang cmake git \
		pkgconf libclang-rt-dev gdb-multiarch spin u-boot-qemu python3-pytest \
		python3-pytest-xdist python3-mpmath python3-pyte python3-serial python3-pip \
		python3-setuptools python3-wheel

# The recipe's checksum is in the path, so a changed recipe never meets a stale build.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rvcalc
NEWLIB_CACHE := $(CACHE)/newlib-$(firstword $(shell cksum tools/build_newlib.sh))
NEWLIB ?= $(NEWLIB_CACHE)/$(MARCH)-$(MABI)

$(NEWLIB_CACHE)/%/lib/libc.a: | need-build
	$(need) newlib-source xz-utils
	tools/build_newlib.sh '$(CROSS_COMPILE)' $(subst -, ,$*) $(NEWLIB_CACHE)/$*
