// Sorts the functions into the groups that :help shows.
#ifndef CONSOLE_GROUPS_H
#define CONSOLE_GROUPS_H

#include "console/parts.h"

// The groups' names, in the order in which they are shown, and then NULL.
extern const char *const groups[];

// Goes through the help of one group's functions. Set `group`, and zero the rest.
struct group_walk {
    const char *group;
    const char *current; // the group of the latest row
    struct help_walk all;
};

// NULL past the last.
const struct mathex_help *groups_next(struct group_walk *walk);

#endif
