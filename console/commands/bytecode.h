// Gathers the lines between :asm and :end.
#ifndef CONSOLE_ASSEMBLY_H
#define CONSOLE_ASSEMBLY_H

#include <stdbool.h>

bool assembly_is_open(void);

// Takes the next line of the open block.
void assembly_add(char *line);

// A line of the block was refused, so the block will be.
void assembly_spoil(void);

void assembly_abandon(void);

#endif
