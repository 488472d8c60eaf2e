// The help text, in a file of its own so that a program that shows none does not link it.
#include "../mathex.h"

const struct mathex_help mathex_lists_help[] = {
#define LIST_FORM(...)
#define LIST_FUNCTION(name, count, lists, least, run, parameters, summary, example) \
    {#name, parameters, summary, example},
#include "lists.def"
    {0},
};
