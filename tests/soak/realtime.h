// Tasks of strict priorities that run beside the console in the soak.
#ifndef TESTS_SOAK_REALTIME_H
#define TESTS_SOAK_REALTIME_H

void realtime_start(void);

#endif
