// The same as mathex.all.c, and with machine code. tools/bench.py reports how much more that is.
#define MACHINE_CODE
#include "mathex.c" // NOLINT(bugprone-suspicious-include)
