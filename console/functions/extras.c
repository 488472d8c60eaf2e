// The maths functions beyond those that every console has.
#include "console/console.h"

const struct console_part console_extras = {.functions = mathex_extras, .help = mathex_extras_help};
