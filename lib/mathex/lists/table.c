// The table mathex_lists, which switches lists on, and links them.
#include "lists.h"

const struct list_signature mx_list_signatures[LIST_FUNCTION_COUNT] = {
#define LIST_FORM(name, count, lists, least, run, parameters)                        \
    {                                                                                \
        #name, #name "(" parameters ") takes lists by name; make one as v = [1, 2]", \
        run,   count,                                                                \
        lists, least},
#define LIST_FUNCTION(name, count, lists, least, run, parameters, ...) \
    LIST_FORM(name, count, lists, least, run, parameters)
#include "lists.def"
#undef LIST_FORM
#undef LIST_FUNCTION
};

fxp mx_list_refuse_numbers(const struct mathex_call *call)
{
    const struct list_signature *signature = call->context;
    return mathex_fail(call, signature->usage);
}

static bool switch_on(struct mathex *mathex)
{
    static const struct list_hooks hooks = {
        mx_list_parse_name, mx_list_go_on,    mx_list_is_assigned, mx_list_step,
        mx_list_doubt,      mx_lists_collect, mx_lists_clear,      mx_list_describe,
    };
    mathex->list_hooks = &hooks;
    return true;
}

static const struct feature lists = {switch_on};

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
    FEATURE_ROW(&lists),
};
