// What the owner of an arena does with names, definitions and patches.
#ifndef MATHEX_SYMBOLS_H
#define MATHEX_SYMBOLS_H

#include "arena.h"

// Whether C reads and writes the variable at that offset directly: by a handle, or as a bound one.
static inline bool is_held_by_c(const struct mathex *mathex, int offset)
{
    const struct symbol *name = mathex->owners[offset / VALUE_SIZE];
    return name && (name->has_handle || is_bound(value_at(mathex->variables, offset)));
}

// symbols.c

// Finds the innermost local or else the variable, or finds the function.
struct symbol *mx_symbol_find(const struct mathex *mathex, struct span name, bool function);
void mx_symbol_link(struct mathex *mathex, struct symbol *symbol);
void mx_symbol_unlink(struct mathex *mathex, struct symbol *symbol);
// These return NULL when memory or slots run out. A new name has no reference yet.
struct symbol *mx_variable_add(struct mathex *mathex, struct span name);
struct function *mx_function_intern(struct mathex *mathex, struct span name);
const struct mathex_function *mx_built_in_find(const struct mathex *mathex, struct span name);
size_t mx_symbol_size(const struct symbol *symbol);
void mx_symbol_retain(struct symbol *symbol);
// Frees the name if nothing needs it.
void mx_symbol_prune(struct mathex *mathex, struct symbol *symbol);
// `visit` may prune the symbol that it is given.
void mx_symbols_visit(struct mathex *mathex, void (*visit)(struct mathex *, struct symbol *));
fxp mx_slot_first_value(unsigned slot);
bool mx_span_is(struct span span, const char *word);
// The same, if the span's capitals are taken for small letters.
bool mx_span_is_like(struct span span, const char *word);

// reclaim.c

// Gives up a reference, and frees the name if nothing else needs it.
void mx_symbol_release(struct mathex *mathex, struct symbol *symbol);
// Counts the code's references to names, and works out its reach.
void mx_code_retain_names(struct mathex *mathex, struct code *code);
void mx_code_release(struct mathex *mathex, struct code *code);
void mx_code_free(struct mathex *mathex, struct code *code);
// Makes `code`, or nothing, the function's definition. It neither takes nor frees memory.
void mx_function_define(struct mathex *mathex, struct function *function, struct code *code);
struct code *mx_definition_of(const struct function *function);
// Must follow each change to a function's versions: it makes calls look again.
void mx_publish(struct mathex *mathex);
// Whether any evaluation is running `code` or, if that belongs to a patch, any of the patch. Unless
// `inside_only`, one that is just looking at it, or whose diagnostic quotes it, counts too.
bool mx_code_in_use(const struct mathex *mathex, const struct code *code, bool inside_only);

// names.c

// Finds or adds the variable. NULL for a bad name, at the limit of variables, or with no memory.
struct symbol *mx_variable_named(struct mathex *mathex, const char *string);
// Returns a version of the function that nothing holds yet; NULL for a bad name or with no memory.
struct code *mx_native_create(struct mathex *mathex, const struct mathex_function *function,
                              bool of_patch);

// patch.c

// The version of a function that a new evaluation would call; NULL for a built-in, or for none.
const struct code *mx_current_version(const struct mathex *mathex, const char *string);

// walk.c

static inline bool is_function_entry(const struct mathex_entry *entry)
{
    return entry->kind >= MATHEX_DEFINITION && entry->kind <= MATHEX_BUILT_IN;
}

// Visits every name, in no order and perhaps twice. Variables have the values given.
void mx_names_visit(const struct mathex *mathex, fxp *variables,
                    void (*visit)(void *context, const struct mathex_entry *entry), void *context);

#endif
