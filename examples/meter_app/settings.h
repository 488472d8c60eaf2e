// Read before every source file of the build. What is not set here is as the board has it.

// A tariff needs far less than the calculator does.
#define CAPACITY_LINE 120
#define CAPACITY_HISTORY 160

// In bytes. `make size` shows what each stack needs. The board with one hart is the small one.
#ifdef CORO_ONE_HART
#define CAPACITY_ARENA 3072
#define CAPACITY_CONSOLE_STACK 2288
#define CAPACITY_FOREGROUND_STACK 1216
#define METER_STACK 1792
#else
#define METER_STACK 4096
#endif
