# Turns a C file into the text of a native patch for the built image.

PATCH_IMAGE ?= $(IMAGE).elf
PATCH_TEXT ?= $(BUILD)/$(notdir $(SRC:.c=.patch))
# The patch is moved as a whole, so it must address itself by pc alone.
PATCH_CFLAGS = $(filter-out $(WARNINGS),$(FIRMWARE_CFLAGS)) -Wall -Iconsole -mno-relax

.PHONY: patch
patch: $(PATCH_IMAGE) ## link SRC=examples/patch_fib.c against the image, as text to paste
	$(if $(SRC),,$(error Name the patch's source, as in SRC=examples/patch_fib.c))
	$(PYTHON) tools/make_patch.py --cross '$(CROSS_COMPILE)' --image $< --output '$(PATCH_TEXT)' \
		'$(SRC)' -- $(PATCH_CFLAGS) $(ALLOW_RWX) -L$(NEWLIB)/lib \
		$(call objects,$(LIBRARY_SOURCES))
	$(call say,PATCH,$(PATCH_TEXT))
