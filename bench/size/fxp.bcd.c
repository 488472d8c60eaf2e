// Links the conversions from and to BCD.
#include "fxp.h"

int main(int count, char **words)
{
    fxp x = fxp_from_bcd((uint8_t *)words[0], (size_t)count, count);
    return fxp_to_bcd(x, count, (uint8_t *)words[1], (size_t)count);
}
