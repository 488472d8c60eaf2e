// The board with one hart is the small one.
#ifdef CORO_ONE_HART
#define CAPACITY_ARENA 6144
#define SAMPLER_STACK 512
#else
#define SAMPLER_STACK 4096
#endif
