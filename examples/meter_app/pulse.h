// The input that gives one pulse for each watt-hour. Each board has a file of its own for it.
#ifndef PULSE_H
#define PULSE_H

// Makes each pulse interrupt, and returns the interrupt's source.
unsigned pulse_start(void);

// For the handler: ends the interrupt.
void pulse_acknowledge(void);

// Has the device itself give a pulse, for testing.
void pulse_make_one(void);

#endif
