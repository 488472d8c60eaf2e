// Where the rest of the library turns to lists/. It goes through a table, so that lists are linked
// only if the config names mathex_lists.
#ifndef MATHEX_LIST_HOOKS_H
#define MATHEX_LIST_HOOKS_H

#include "compiler.h"

struct list_hooks {
    // At the token after a name, which is left to the parser if this gives OPENING_NONE.
    enum opening (*parse_name)(struct compiler *c, struct span name, unsigned place);
    // As mx_statement_go_on(), for a PENDING_LIST.
    bool (*go_on)(struct compiler *c, struct pending *open, enum token token);
    // Whether the assignment at this sign is of a list, which makes no name local.
    bool (*is_assigned)(const struct lexer *sign);
    // As mx_step_slowly().
    const parcel *(*step)(struct mathex_evaluation *e, const parcel *pc);
    // For any instruction that a doubtful branch may or may not have reached. If it could change a
    // list, nothing is certain of that list from now on.
    void (*doubt)(const struct mathex *mathex, const parcel *pc);

    // The rest are the owner's. This frees the lists whose names have been given numbers.
    void (*collect)(struct mathex *mathex);
    // Forgets the variable's list, if it has one, but leaves its name to be pruned. With NULL it
    // forgets all that are not bound.
    bool (*clear)(struct mathex *mathex, const struct symbol *variable);
    // Fills in the kind and the length. False if the variable at that offset has no list.
    bool (*describe)(const struct mathex *mathex, int offset, struct mathex_entry *entry);
};

#endif
