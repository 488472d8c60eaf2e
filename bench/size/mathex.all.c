// The same as mathex.c, but linked with every option of the console's, less machine code.
#include "mathex.c" // NOLINT(bugprone-suspicious-include)
