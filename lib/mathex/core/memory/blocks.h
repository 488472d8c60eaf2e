// The blocks that an arena holds: code, patches, names, lists and borrowed memory.
//
// Each starts with a byte for its kind, from which its size follows. So an arena can be walked in
// order of address, and a pool can move its blocks. records.h says who may touch what.
#ifndef MATHEX_BLOCKS_H
#define MATHEX_BLOCKS_H

#include "../base/bytecode.h"

enum { GRAIN = 2 * sizeof(void *) }; // each block's size and address is a multiple of this

static inline size_t round_to_grain(size_t size)
{
    return (size + GRAIN - 1) & ~(size_t)(GRAIN - 1);
}

enum block_kind {
    CODE_FUNCTION, // f(a, b) = ...
    CODE_MACRO,    // $(f, ...), which takes any number of arguments
    CODE_ASSEMBLY, // so does this
    CODE_NATIVE,   // a C function
    CODE_FORMULA,
    CODE_OF_PATCH = 8, // is added to one of those
    SYMBOL_VARIABLE = 2 * CODE_OF_PATCH,
    SYMBOL_FUNCTION,
    SYMBOL_LOCAL, // exists only while compiling
    BLOCK_PATCH,
    BLOCK_BORROWED,
    BLOCK_LIST,
};

// ---- Code ----

// A formula, or one version of a function. It is followed by its instructions, and then by its
// source, which diagnostics and listings quote. An evaluation reads it under a pin.
struct code {
    uint8_t kind;
    // The owner's. A definition is held by the formula that contains it, and by its function for as
    // long as it is that function's definition.
    uint8_t holders : 2;
    bool empty : 1, defines : 1, xor_of_literals : 1; // for mathex_inspect()
    uint16_t length;                                  // of the instructions, in bytes
    uint16_t function;                                // its number, unless this is a formula
    uint16_t source_length;
    union {
        struct code *next;   // of a function: the next in its patch, or else among the retired
        const char *defined; // of a formula: the name of the definition that ends it, or NULL
    };
    uint16_t frame_size;    // in bytes
    uint16_t variables_end; // the offset past the last variable that it mentions
    uint8_t parameters;
    uint8_t number_parameters : 7; // a bit for each of the first that cannot be given a list
    bool has_try : 1;
};

enum { MOST_LIST_PARAMETERS = 7 };

enum { CODE_START = offsetof(struct code, parameters) + 2 };

struct mathex_formula {
    struct code code;
};

// A C function. Its `length` takes in these fields.
struct native {
    struct code code;
    struct mathex_function function;
    void (*cleanup)(void *context);
};

// A patch covers one function or several, and has a version of each. owner/patch.c has its stages.
enum patch_stage { PATCH_PREPARED, PATCH_ON, PATCH_OFF, PATCH_UNLINKED };

struct patch {
    uint8_t kind;
    struct patch *next; // the next newer; the owner's
    struct code *versions;
    void (*cleanup)(void *context);
    void *context;
    uint32_t number;
    SHARED(unsigned) stage; // the owner stores it, and that one store switches all its functions
};

// Ends the block of a version that belongs to a patch.
struct cover {
    struct patch *patch;
    SHARED(struct code *) below; // the function's next older version; the owner stores it
};

static inline bool is_code(const uint8_t *block)
{
    return *block < SYMBOL_VARIABLE;
}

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
         (pc) = mx_next(pc))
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

// ---- Names ----

// A name in the hash table, followed by its text. It lives while it has a value or a definition,
// or while code mentions it. Code knows a name only by its number, so names are the owner's alone.
struct symbol {
    uint8_t kind;
    bool has_handle : 1;   // of a variable: see mathex_variable()
    uint8_t global_in : 2; // of a variable, while code that declares it is compiled
    bool is_global : 1;    // of a variable: some code has declared it so
    bool is_assigned : 1;  // of a local: on every path to the code being compiled
    bool is_unread : 1;    // of a local: the function assigns it, and has not read it so far
    bool is_sealed : 1;    // of a function: it takes no patch
    bool is_counted : 1;   // for one pass over some code, which must take it off again
    uint16_t references;   // once it is MOST_REFERENCES, it stays so and the name lives for good
    struct symbol *next;   // in its bucket
    union {
        uint16_t offset; // of a variable's slot, or of a local's register
        uint16_t number; // of a function's row, or of the instruction at a label in assembly
    };
};

enum { MOST_REFERENCES = UINT16_MAX, NAME_START = offsetof(struct symbol, offset) + 2 };

// Of a variable or a function.
static inline const char *name_of(const struct symbol *symbol)
{
    return (const char *)symbol + NAME_START;
}

// A formula and a definition inside it each have their own globals, and so their own bit.
static inline unsigned global_bit_of(unsigned code_kind)
{
    return code_kind == CODE_FORMULA ? 1 : 2;
}

// A parameter, a local or a label. Its text stays in the source.
struct local {
    struct symbol symbol;
    uint16_t length, place;
    const char *name;
    struct local *outer;
};

// ---- Borrowed memory, and lists ----

enum { MOST_BORROWED_GRAINS = (1 << 21) - 1 };

// Bytes that can be resized, and that follow in the next grain. Just one pointer leads to them, so
// that moving them takes one store.
struct borrowed {
    uint8_t kind;
    unsigned use : 3;     // enum mathex_use
    unsigned grains : 21; // of the whole block
    union {
        void **holder;             // that pointer; NULL if the bytes never move
        struct symbol *name;       // of a list, whose pointer is its entry in `list_or_name`
        struct list *next_retired; // of a list that has been given up
    };
};

static inline struct borrowed *block_of(const void *bytes)
{
    return (struct borrowed *)((char *)bytes - GRAIN);
}

static inline size_t size_of_borrowed(const struct borrowed *block)
{
    return (size_t)block->grains * GRAIN;
}

// The values of a list. All but `block` is used only while the list is held: see lists/lists.h.
struct list {
    struct borrowed block;
    size_t length, capacity;
    fxp *array; // the embedder's, if the list is tied to one; otherwise the elements follow
    // Counts up when elements are replaced wholesale or change places, so that a function which is
    // half way through them can tell.
    uint32_t changes : 28;
    bool is_refilling : 1; // the owner has emptied it to make room, and is storing the new elements
    bool has_lost_bounds : 1; // a marked value has gone into `array`, which holds plain numbers
    // Until it is replaced: a doubtful index or branch may have changed it wrongly.
    bool doubts_elements : 1, doubts_length : 1;
    _Alignas(GRAIN) fxp elements[];
};

#endif
