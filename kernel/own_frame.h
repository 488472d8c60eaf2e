// A way to save stack, for the kernel and the console.
#ifndef KERNEL_OWN_FRAME_H
#define KERNEL_OWN_FRAME_H

// Keeps a function from being inlined. Its locals would otherwise join its caller's frame, and so
// lie under everything else that the caller calls. The HiFive1's stacks have no room for that.
#define OWN_FRAME __attribute__((noinline))

#endif
