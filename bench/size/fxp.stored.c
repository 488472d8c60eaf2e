// Links encode and decode.
#include "fxp.h"

int main(int count, char **words)
{
    fxp x;
    bool valid = fxp_decode((uint8_t *)words[count], &x);
    fxp_encode((uint8_t *)words[0], x);
    return valid;
}
