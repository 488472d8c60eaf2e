// The table mathex_lists, which switches lists on, and links them.
#include "lists.h"

static const struct list_hooks hooks = {
    mx_list_parse_name, mx_list_go_on,          mx_list_is_assigned, mx_list_try_element,
    mx_list_step,       mx_list_pass,           mx_list_doubt,       mx_lists_collect,
    mx_list_drop,       mx_list_refuse_numbers,
};

// A call that is given lists never reaches its row: see OP_LIST_CALL in steps.c.
const struct mathex_function mathex_lists[] = {
#define LIST_FORM(...)
#define LIST_FUNCTION(name, count, ...) \
    {#name,                             \
     0,                                 \
     MATHEX_MANY,                       \
     mathex_gives_way,                  \
     mx_list_refuse_numbers,            \
     (void *)&mx_list_signatures[LIST_##name]},
#include "lists.def"
    FEATURE_ROW(lists, &hooks),
};
