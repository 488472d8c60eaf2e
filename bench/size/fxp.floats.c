// Links every conversion from and to a float.
#include "fxp.h"

int main(int count, char **words)
{
    uint32_t narrow = (uint32_t)count;
    uint64_t wide = (uintptr_t)words;
    return fxp_to_binary32(fxp_from_binary64(wide), &narrow) &&
           fxp_to_binary64(fxp_from_binary32(narrow), &wide) &&
           fxp_to_binary32(fxp_from_binary64_shortest(wide), &narrow) &&
           fxp_to_binary64(fxp_from_binary32_shortest(narrow), &wide);
}
