// Links the four operations, sqrt, exp, ln, sin, pow, parse and format.
#include "fxp.h"

int main(int count, char **words)
{
    fxp x;
    fxp_parse(words[0], (size_t)count, &x, NULL);
    x = fxp_pow(fxp_sin(fxp_ln(fxp_exp(fxp_sqrt(x)))),
                fxp_div(fxp_mul(fxp_add(x, x), x), fxp_sub(x, x)));
    return (int)fxp_format(words[0], (size_t)count, x);
}
