# Builds the HiFive1's drivers and tty for the host, where they run on the devices of the model.
# Also links the program through which tests/store uses the logbook on a board.

MODELLED_OBJECTS := $(call host_objects,boards/hifive1/board.c drivers/clint.c drivers/fe310.c \
	drivers/plic.c drivers/uart/sifive.c drivers/flash/sifive_spi.c drivers/flash/spi_nor.c \
	drivers/flash/on_spi.c drivers/flash/gpt.c drivers/uart/line.c kernel/flash.c \
	kernel/irq.c kernel/time.c kernel/tty.c)
DRIVER_TESTS := $(filter $(HOST_BUILD)/tests/drivers/%,$(HOST_TESTS))

$(DRIVER_TESTS): $(MODELLED_OBJECTS) $$(call host_objects,$$(MODEL_DEVICE_SOURCES))
$(MODELLED_OBJECTS): private HOST_CFLAGS += -Iboards/hifive1
$(HOST_BUILD)/tests/drivers/%.o: private HOST_CFLAGS += -Iboards/hifive1

VIRTIO_OBJECT := $(call host_objects,drivers/flash/virtio_disk.c)
$(HOST_BUILD)/tests/boards/virtio: $(VIRTIO_OBJECT)
$(VIRTIO_OBJECT): private HOST_CFLAGS += -Iboards/virt

$(HOST_BUILD)/tests/pico2/clocks: $(call host_objects,drivers/rp2350/chip.c)

$(BUILD)/tests/store/logbook_probe.elf: $(BUILD)/tests/store/logbook_probe.o $(SYSTEM)
	$(link)
