// The same as mathex.c without the ** operator, and so without exp and ln.
#define POWER NULL
#include "mathex.c" // NOLINT(bugprone-suspicious-include)
