// Answers the lines that tests/fxp/fxp_accuracy.py asks, on the host or on a board.
#ifndef TESTS_FXP_DRIVER_H
#define TESTS_FXP_DRIVER_H

// Takes one byte of input. Each line is one for operate(), and gets one line in reply.
//
// A line may start with "retry ". Then the estimate's rounding is thrown away, so that the retry
// must decide, and the reply starts with what each pass computed, as hexadecimal floating point.
void driver_take(char byte);

// The platform supplies this.
void driver_write(const char *text);

#endif
