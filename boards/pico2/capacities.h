// The console's capacities within 520 KiB of RAM.
// An application's settings.h may have defined any of them already.
#ifndef CAPACITIES_H
#define CAPACITIES_H

#ifndef CAPACITY_NESTING
#define CAPACITY_NESTING 64
#endif
#ifndef CAPACITY_CALL_DEPTH
#define CAPACITY_CALL_DEPTH 1000
#endif
#ifndef CAPACITY_JOBS
#define CAPACITY_JOBS 16
#endif

// In bytes.
#ifndef CAPACITY_LINE
#define CAPACITY_LINE 1024
#endif
#ifndef CAPACITY_HISTORY
#define CAPACITY_HISTORY 4096
#endif
#ifndef CAPACITY_ARENA
#define CAPACITY_ARENA 262144
#endif
#ifndef CAPACITY_CONSOLE_STACK
#define CAPACITY_CONSOLE_STACK 8192
#endif
#ifndef CAPACITY_FOREGROUND_STACK
#define CAPACITY_FOREGROUND_STACK 4096
#endif
#ifndef CAPACITY_JOB_STACK
#define CAPACITY_JOB_STACK 3072
#endif
#ifndef CAPACITY_ASSEMBLY
#define CAPACITY_ASSEMBLY 4096
#endif
#ifndef CAPACITY_PATCH_AREA
#define CAPACITY_PATCH_AREA 16384
#endif

#endif
