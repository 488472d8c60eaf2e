# Without this file, every .c and .S file in the folder would be built.
ifeq ($(wildcard $(APP_FOLDER)/pulse_$(QEMU_BOARD).c),)
$(error The meter has no pulse input for $(BOARD_NAME); it runs on virt, hifive1 and pico2)
endif
APP_SOURCES := main.c meter.c total.c pulse_$(QEMU_BOARD).c
