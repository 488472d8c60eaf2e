# HiFive Unmatched (FU740), which is built as the Unleashed is.
include boards/unleashed/board.mk
QEMU_BOARD :=
