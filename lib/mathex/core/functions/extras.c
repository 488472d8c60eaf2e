// The table mathex_extras. Its functions are in products.c, guards.c, random.c, words.c and
// floats.c.
#include "extras.h"

const struct mathex_function mathex_extras[] = {
#define EXTRA(name, count, rule, ...) \
    {OWN_STRING(#name), count, count, mathex_gives_way, mx_call_##name, RULE(rule)},
#include "extras.def"
#undef EXTRA
    {0},
};
