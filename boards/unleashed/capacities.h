// The console's capacities.
#include "boards/capacities64.h"
