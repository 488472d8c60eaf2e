/* The code that runs from RAM, since both cores share one 16 KiB cache of the flash. Nothing here
   may be called before start-up has copied it, which rules out memcpy() and the clocks' driver. */

/* What must run while the flash is being written. */
*(.ram_code .ram_code.*)

/* Traps, the scheduler and the clock. */
*/kernel/vector.o(.text .text.*)
*/kernel/trap.o(.text .text.*)
*/kernel/irq.o(.text .text.*)
*/kernel/coro_board.o(.text .text.*)
*/kernel/time.o(.text .text.*)
*/boot/machine/platform.o(.text .text.*)
*/drivers/rp2350/cores.o(.text .text.*)
*/drivers/rp2350/intc.o(.text .text.*)
*/lib/coro/*.o(.text .text.*)

/* The VM and the arithmetic. */
*/lib/mathex/core/run/*.o(.text .text.*)
*/lib/mathex/bounds/*.o(.text .text.*)
*/lib/fxp/*.o(.text .text.*)
*libgcc.a:(.text .text.*)
