// The blocks that an arena holds: names, compiled code, patches and borrowed memory.
//
// Each starts with its kind, from which its size follows, so that a pool can be walked and its
// blocks moved. `pinned` is the mover's own mark on those that have to stay (pool/compact.c).
#ifndef MATHEX_BLOCKS_H
#define MATHEX_BLOCKS_H

#include "../mathex.h"
#include "bytecode.h"
#include "shared.h"

enum { GRAIN = 2 * sizeof(void *) }; // of sizes and addresses

static inline size_t round_to_grain(size_t size)
{
    return (size + GRAIN - 1) & ~(size_t)(GRAIN - 1);
}

enum block_kind {
    CODE_FUNCTION, // f(a, b) = ...
    CODE_MACRO,    // $(f, ...), which takes any number of arguments
    CODE_ASSEMBLY, // so does this
    CODE_NATIVE,
    CODE_FORMULA,
    CODE_OF_PATCH = 8, // is added to one of those
    SYMBOL_VARIABLE = 2 * CODE_OF_PATCH,
    SYMBOL_LOCAL, // exists only while compiling
    SYMBOL_FUNCTION,
    BLOCK_PATCH,
    BLOCK_BORROWED,
};

// ---- Code ----

static inline bool is_code(const uint8_t *block)
{
    return *block < SYMBOL_VARIABLE;
}

// A formula, or one version of a function. The instructions are followed by the source.
// Evaluations read only what is fixed before it is published.
struct code {
    uint8_t kind;
    bool pinned : 1;
    uint8_t holders : 2; // the formula that defines it, and the function while it is the definition
    bool empty : 1, defines : 1, xor_of_literals : 1;
    uint16_t length;           // of the instructions, in bytes
    struct function *function; // NULL for a formula
    // The next in its patch, or else among the retired. Of a formula: the definition that ends it.
    struct code *next;
    uint16_t source_length;
    uint16_t frame_size; // in bytes
    uint16_t reach;      // the end of the last variable that it mentions, as a byte offset
    uint8_t parameters;
};

enum { CODE_START = offsetof(struct code, parameters) + sizeof(parcel) };

struct mathex_formula {
    struct code code;
};

// A C function. Its `length` takes in these fields.
struct native {
    struct code code;
    struct mathex_function function;
    void (*cleanup)(void *context);
};

// Ends the block of a version that belongs to a patch.
struct cover {
    struct patch *patch;
    SHARED(struct code *) below; // the function's next older version
};

static inline enum block_kind kind_of(const struct code *code)
{
    return (enum block_kind)(code->kind % CODE_OF_PATCH);
}

static inline bool is_of_patch(const struct code *code)
{
    return code->kind >= CODE_OF_PATCH;
}

FXP_INLINE const parcel *instructions_of(const struct code *code)
{
    return (const void *)((const char *)code + CODE_START);
}

static inline const char *source_of(const struct code *code)
{
    return (const char *)code + CODE_START + code->length;
}

static inline const parcel *end_of_instructions(const struct code *code)
{
    return kind_of(code) == CODE_NATIVE ? instructions_of(code) : (const void *)source_of(code);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `pc` is being declared
#define EACH_INSTRUCTION(pc, code)                                                                 \
    for (const parcel *pc = instructions_of(code), *end_ = end_of_instructions(code); (pc) < end_; \
         (pc) = next_of(pc))
// NOLINTEND(bugprone-macro-parentheses)

static inline size_t code_size(unsigned kind, size_t length, size_t source_length)
{
    return round_to_grain(CODE_START + length + source_length) +
           (kind >= CODE_OF_PATCH ? sizeof(struct cover) : 0);
}

static inline size_t size_of_code(const struct code *code)
{
    return code_size(code->kind, code->length, code->source_length);
}

static inline struct cover *cover_of(const struct code *code)
{
    return (struct cover *)((const char *)code + size_of_code(code)) - 1;
}

static inline struct patch *patch_of(const struct code *code)
{
    return is_of_patch(code) ? cover_of(code)->patch : NULL;
}

// A patch goes through these in order; patch.c describes them.
enum patch_stage { PATCH_PREPARED, PATCH_ON, PATCH_OFF, PATCH_UNLINKED };

struct patch {
    uint8_t kind;
    bool pinned;
    struct patch *next;    // the next newer
    struct code *versions; // one for each function that it covers
    void (*cleanup)(void *context);
    void *context;
    uint32_t number;
    SHARED(unsigned) stage; // one store switches all its functions
};

// ---- Names ----

// A name lives while it has a value or a definition, or while code mentions it.
struct symbol {
    uint8_t kind;
    bool pinned : 1;
    bool has_handle : 1; // of a variable
    bool assigned : 1;   // of a local: on every path to the code being compiled
    bool reached : 1;    // of a function: a passing mark, while the owner follows calls
    bool sealed : 1;     // of a function: it takes no patch
    bool reserved : 1;   // of a function: the name is a built-in's alone, as sin is but not SIN
    uint16_t references; // once it is MOST_REFERENCES, it stays so and the name lives for good
    struct symbol *next; // in its bucket
};

enum { MOST_REFERENCES = UINT16_MAX };

struct variable {
    struct symbol symbol;
    uint16_t offset; // of its slot
    char name[];
};

struct local {
    struct symbol symbol;
    uint16_t offset; // of its register; of a label, the number of its instruction
    uint16_t length;
    const char *name; // in the source
    struct local *outer;
};

// A function's name. Each body that it can have is a version: the built-in, then the definition,
// and over that any patches.
struct function {
    struct symbol symbol;
    // The newest version; NULL stands for the built-in, if there is one. The owner stores it with
    // release order, and evaluations follow it as reclaim.c describes.
    SHARED(struct code *) versions;
    const struct mathex_function *built_in;
    // A name that is reserved ends here, and one that is not goes on with a struct definable.
};

struct definable {
    struct function function;
    // How many definitions are current, or are compiled and waiting to be run. While there is one,
    // the function counts against the limit, so running a definition cannot fail for want of room.
    uint16_t claims;
    char name[];
};

static inline bool gives_way(const struct mathex_function *function)
{
    return function->unary == mathex_gives_way;
}

static inline bool is_reserved(const struct function *function)
{
    return function->symbol.reserved;
}

static inline uint16_t *claims_of(struct function *function)
{
    return &((struct definable *)function)->claims;
}

// Of a variable or a local.
static inline uint16_t offset_of(const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_LOCAL)
        return ((const struct local *)symbol)->offset;
    return ((const struct variable *)symbol)->offset;
}

// Of a variable or a function.
static inline const char *name_of(const struct symbol *symbol)
{
    const struct function *function = (const void *)symbol;
    if (symbol->kind == SYMBOL_VARIABLE)
        return ((const struct variable *)symbol)->name;
    return is_reserved(function) ? function->built_in->name
                                 : ((const struct definable *)symbol)->name;
}

// ---- Borrowed memory ----

enum { MOST_BORROWED_GRAINS = (1 << 20) - 1 };

// The bytes follow in the next grain.
struct borrowed {
    uint8_t kind;
    unsigned use : 3; // enum mathex_use
    unsigned pinned : 1;
    unsigned grains : 20; // of the whole block
    void **holder;        // the one pointer to the bytes; NULL if they never move
};

#endif
