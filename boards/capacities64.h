// The console's capacities on the boards where memory is plentiful.
#ifndef BOARDS_CAPACITIES64_H
#define BOARDS_CAPACITIES64_H

#define CAPACITY_NESTING 64
#define CAPACITY_VARIABLES 256
#define CAPACITY_FUNCTIONS 128
#define CAPACITY_CALL_DEPTH 1000
#define CAPACITY_JOBS 64

// In bytes. A board may set the last two to 0, and so leave out the assembler or native patches.
#define CAPACITY_LINE 1024
#define CAPACITY_HISTORY 8192
#define CAPACITY_ARENA 524288
#define CAPACITY_CONSOLE_STACK 16384
#define CAPACITY_JOB_STACK 16384
#define CAPACITY_ASSEMBLY 16384
#define CAPACITY_PATCH_AREA 65536

#endif
