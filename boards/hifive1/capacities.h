// The console's capacities within 16 KiB of RAM.
// An application's settings.h may have defined any of them already.
#ifndef CAPACITIES_H
#define CAPACITIES_H

#ifndef CAPACITY_NESTING
#define CAPACITY_NESTING 16
#endif
#ifndef CAPACITY_CALL_DEPTH
#define CAPACITY_CALL_DEPTH 100
#endif
#ifndef CAPACITY_JOBS
#define CAPACITY_JOBS 3
#endif

// In bytes.
#ifndef CAPACITY_LINE
#define CAPACITY_LINE 160
#endif
#ifndef CAPACITY_HISTORY
#define CAPACITY_HISTORY 176
#endif
#ifndef CAPACITY_ARENA
#define CAPACITY_ARENA 9264
#endif
#ifndef CAPACITY_CONSOLE_STACK
#define CAPACITY_CONSOLE_STACK 2368
#endif
#ifndef CAPACITY_FOREGROUND_STACK
#define CAPACITY_FOREGROUND_STACK 1216
#endif
#ifndef CAPACITY_JOB_STACK
#define CAPACITY_JOB_STACK 1056
#endif
#ifndef CAPACITY_ASSEMBLY
#define CAPACITY_ASSEMBLY 0
#endif
#ifndef CAPACITY_PATCH_AREA
#define CAPACITY_PATCH_AREA 0
#endif

#endif
