// The calls that fxp.h inlines, as ordinary functions for whoever takes their address.
#define FXP_CALL
#include "fxp.h"
