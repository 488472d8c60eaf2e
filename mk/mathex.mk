# Builds the programs that test and measure lib/mathex beyond the usual ones.

HOST_PROGRAM_SOURCES += tests/mathex/replies.c
$(HOST_BUILD)/tests/mathex/replies: $(HOST_BUILD)/tests/mathex/support/calculator.o
