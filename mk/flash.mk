# Puts the image for the silicon on a board, by the route that its board.mk names. That file may
# also have a target flash-ROUTE of its own.

OPENOCD ?= openocd

.PHONY: flash flash-openocd flash-extlinux flash-uf2 flash-
flash: flash-$(FLASH) ## program BOARD=hifive1, or copy to a mounted boot drive or partition with DEST=folder

flash-openocd: $(CHIP_BUILD)/$(APP_NAME).hex
	$(if $(filter openocd,$(OPENOCD)),$(need) openocd)
	$(PYTHON) tools/flash.py $< --openocd '$(OPENOCD)' $(OPENOCD_BOARD)

# The shell reads DEST from the environment, so a card's label may hold spaces and quotes.
flash-extlinux: $(CHIP_BUILD)/$(APP_NAME).bin
	$(PYTHON) tools/flash.py $< --partition="$$DEST"

flash-uf2: $(CHIP_BUILD)/$(APP_NAME).uf2
	$(PYTHON) tools/flash.py $< --drive="$$DEST" --board-id '$(UF2_BOARD_ID)'

flash-:
	$(error BOARD=$(BOARD) has nothing to flash; name a real board, as in BOARD=hifive1)
