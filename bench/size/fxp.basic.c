// Links the four operations, parse and format.
#include "fxp.h"

int main(int count, char **words)
{
    fxp x;
    fxp_parse(words[0], (size_t)count, &x, NULL);
    x = fxp_div(fxp_mul(fxp_sub(fxp_add(x, x), x), x), x);
    return (int)fxp_format(words[0], (size_t)count, x);
}
