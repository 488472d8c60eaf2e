// What :load and :top share.
#ifndef CONSOLE_STATUS_H
#define CONSOLE_STATUS_H

// The three load averages, each followed by a space.
void status_print_averages(void);

#endif
