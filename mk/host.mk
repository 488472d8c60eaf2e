# Builds the portable code for this machine, under AddressSanitizer and UBSan.

HOST_BUILD ?= build/host
HOST_CC ?= gcc
HOST_CHECKS ?= -O1 -DRVCALC_CHECKS -fsanitize=address,undefined -fno-sanitize-recover=all
HOST_CFLAGS = $(COMMON_CFLAGS) $(HOST_CHECKS) $(HOST_DEFINES)
# The smallest board's capacities are the easiest to reach.
$(HOST_BUILD)/console/%.o $(HOST_BUILD)/tests/fuzz/%.o: HOST_CFLAGS += -Iboards/hifive1

host_objects = $(patsubst %.c,$(HOST_BUILD)/%.o,$(1))
host_link = $(HOST_CC) $(HOST_CFLAGS) -pthread -Wl,--gc-sections $(filter %.o,$^) \
	$(filter %.a,$^) $(LDLIBS) -o $@

$(HOST_BUILD)/%.o: %.c | need-host
	mkdir -p $(@D)
	$(HOST_CC) $(HOST_CFLAGS) -MMD -MP -c $< -o $@
-include $(shell find $(HOST_BUILD) -name '*.d' 2>/dev/null)

HOST_LIBRARY := $(HOST_BUILD)/libraries.a
$(HOST_LIBRARY): $(call host_objects,$(LIBRARY_SOURCES))
	mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

# Any one-file program, such as an example, by its path without `.c`.
$(HOST_BUILD)/%: $(HOST_BUILD)/%.o $(HOST_LIBRARY)
	$(host_link)
