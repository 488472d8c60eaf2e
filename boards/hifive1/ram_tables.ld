/* The constants that are copied to RAM, since a load from the flash takes about 114 cycles. */

/* For the four operations. */
*(.rodata.fxp_powers_of_ten)
*(.rodata.fxp_fifths)
*(.rodata.fxp_inverse_of_ten_to_19)

/* For e^x, on which all powers are built: those that are read most for their size. */
*(.rodata.fxp_exp_series)
*(.rodata.exp_small)
*(.rodata.fxp_minus_exp_step)

/* For each use of a list's element or a global: the console's lock of the pool. */
*/console/open.o(.rodata.host)
