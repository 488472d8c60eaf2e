// Links soft double's counterparts of the functions in fxp.c, but for the allocator they need.
#include <math.h>
#include <stdlib.h>

int main(int count, char **words)
{
    double x = strtod(words[0], words);
    x = pow(sin(log(exp(sqrt(x)))), (x + count) * x / (x - count));
    return *_dtoa_r(_REENT, x, 2, 17, &count, &count, words);
}

void *malloc(size_t size)
{
    (void)size;
    return NULL;
}

void *_calloc_r(struct _reent *state, size_t count, size_t size)
{
    (void)state;
    return malloc(count * size);
}

void __assert_func(const char *file, int line, const char *function, const char *condition)
{
    (void)file, (void)line, (void)function, (void)condition;
    __builtin_trap();
}
