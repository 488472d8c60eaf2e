// The same as mathex.c with the ** operator, which brings in exp and ln.
#define POWER fxp_pow
#include "mathex.c" // NOLINT(bugprone-suspicious-include)
