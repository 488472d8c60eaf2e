/* The constants of the code in ram_code.ld that is hottest. */
*/lib/mathex/core/run/*.o(.rodata .rodata.* .srodata .srodata.*)
*/lib/mathex/bounds/*.o(.rodata .rodata.* .srodata .srodata.*)
*/lib/fxp/*.o(.rodata .rodata.* .srodata .srodata.*)
*libgcc.a:(.rodata .rodata.*)
