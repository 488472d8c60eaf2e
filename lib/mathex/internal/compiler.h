// The state of a compilation, shared by the parser, the code generator and the assembler.
//
// Nothing here recurses. What is still open waits on a stack of records in the arena, so the C
// stack is the same for any text. After an error every step goes on harmlessly until it is noticed.
#ifndef MATHEX_COMPILER_H
#define MATHEX_COMPILER_H

#include "lexer.h"

enum { NO_REGISTER = -1, IN_ACCUMULATOR = MODES };

// The value of an expression, which is not loaded until it is needed.
struct operand {
    fxp number;      // of MODE_CONSTANT
    uint16_t offset; // of MODE_REGISTER and MODE_VARIABLE
    uint16_t place;
    uint8_t mode; // or IN_ACCUMULATOR
};

// The formula or function being compiled. Registers are counted in bytes.
struct unit {
    char *draft_before; // where the arena's draft ended when it was begun
    parcel *draft;
    parcel *last; // the latest instruction, unless a jump leads past it
    struct function *function;
    enum block_kind kind;
    unsigned length; // of the code so far, in parcels, which also serves as a label
    uint16_t origin; // where its source starts
    uint16_t page;   // the upper bits of the latest place in that
    unsigned parameters;
    int top, frame_size;     // the first free register, and the most that are written
    int unsaved;             // the register where the accumulator must go before it is overwritten
    int held;                // a register that is known to equal the accumulator,
    int held_before;         // and what that was before the latest instruction
    unsigned branches;       // constructs around this point whose code may be skipped
    struct pending *globals; // a record for each variable that it has declared global
    bool may_return;         // before this point
};

enum pending_kind {
    PENDING_PREFIX,
    PENDING_BINARY,
    PENDING_ASSIGN,
    PENDING_RETURN,
    PENDING_SKIPPED, // the right of && or ||, or what follows the : of a choice
    PENDING_THEN,    // between ? and :
    PENDING_STATEMENT,
    PENDING_LIST, // lists/syntax.c says what the fields hold
    PENDING_GROUP,
    PENDING_BODY,  // of $(name, ...)
    PENDING_WHILE, // from here on in the order of enum keyword
    PENDING_SUM,
    PENDING_SOLVE,
    PENDING_CALL,
};

// An operator that waits for its right operand, or a bracket that waits to be closed. statement.c
// says what the fields hold for a statement.
struct pending {
    struct pending *outer;
    uint8_t kind, priority;
    uint8_t token; // of an operator
    uint8_t mode;  // of the left operand, or of what is assigned to
    uint16_t place;
    int16_t offset; // of that operand, or of the first register of a call or a loop
    uint16_t count; // of arguments so far
    int16_t held;   // at the branch of ?:
    union {
        fxp number;            // the left operand
        struct symbol *target; // of an assignment
        struct function *callee;
        struct {
            union {
                parcel *jump;      // that needs its target
                const char *comma; // of a list: the latest between two digits
            };
            parcel *onward;
            uint16_t start;    // the instruction that a loop goes back to
            uint16_t variable; // the place of a loop's variable
        };
    };
};

// A pool as it was when compiling began.
struct survey {
    size_t free;
    size_t dearest;        // the most that replacing a definition takes
    size_t drawn;          // by the line in hand
    const char *draft_top; // where the hole that the draft is in ended
};

struct compiler {
    struct mathex *mathex;
    struct mathex_diagnostic *diagnostic;
    const char *text;
    struct survey survey;
    struct lexer lexer;
    struct unit unit;
    struct operand value; // of the latest expression
    struct pending *pending, *spare;
    struct local *locals;
    struct code *definitions; // made so far, to be undone after an error
    unsigned brackets;        // open ones, of any kind
    unsigned unfinished;      // open brackets and ? within the innermost braces
    bool failed, is_full, is_patch, xor_of_literals;
    union cell nowhere; // takes the output once the draft is full
};

// text.c, which is reached only through this, and so is linked only if it is switched on.
struct text_compiler {
    // Makes the text at `quote` c->value, if it may be the next argument of `call`.
    void (*take)(struct compiler *c, struct pending *call, const char *quote);
    // For a call that has taken text, once it has all its arguments.
    void (*check)(struct compiler *c, const struct pending *call, unsigned count);
};

static inline uint16_t token_place(const struct compiler *c)
{
    return (uint16_t)(c->lexer.start - c->text);
}

static inline void advance(struct compiler *c)
{
    mx_lexer_next(&c->lexer);
}

// After } the next statement needs no separator.
static inline bool follows_block(const struct compiler *c)
{
    return c->lexer.token >= TOKEN_NUMBER && c->lexer.previous_end[-1] == '}';
}

static inline bool is_digit_at(const struct compiler *c, const char *text)
{
    return text < c->lexer.end && *text >= '0' && *text <= '9';
}

static inline bool at_comma_between_digits(const struct compiler *c)
{
    return c->lexer.token == TOKEN_COMMA && *c->lexer.start == ',' &&
           is_digit_at(c, c->lexer.start - 1) && is_digit_at(c, c->lexer.next);
}

// compiler.c

void mx_compiler_begin(struct compiler *c, struct mathex *mathex, const char *text, size_t length,
                       struct mathex_diagnostic *diagnostic);
// Fails the compilation if a pool cannot spare what it has made. For a formula, that is asked while
// it is still a draft.
void mx_admit(struct compiler *c);
// Frees what was borrowed and, after an error, all that was made. Returns true if there was none.
bool mx_compiler_end(struct compiler *c);

// refuse.c

// The message is a pattern for mx_append().
void mx_refuse_with(struct compiler *c, enum mathex_kind kind, size_t place, const char *message,
                    struct span name, unsigned number);
void mx_refuse_limit(struct compiler *c, const char *message, unsigned limit);
void mx_refuse_memory(struct compiler *c);
// A syntax error at the current token. An invalid token gives its own message instead.
void mx_refuse_token(struct compiler *c, const char *message);
// The same where an operand, or what follows one, was expected. If the text is a habit from
// another language, the message says what to write instead.
void mx_refuse_operand(struct compiler *c);
void mx_refuse_after_operand(struct compiler *c, const char *expected);

// Warns of a comma or a sign that may have been misread, unless there is a diagnostic already.
void mx_warn(struct compiler *c, const char *place, const char *message);

// locals.c

// Returns the first of `count` more registers.
int mx_reserve(struct compiler *c, unsigned count);
// Gives a name to a register, or a label to an instruction, until it is forgotten.
struct symbol *mx_local_declare(struct compiler *c, struct span name, int offset);
void mx_local_forget(struct compiler *c);

// draft.c

// The unit's source starts at `origin`.
void mx_unit_begin(struct compiler *c, enum block_kind kind, struct function *function,
                   unsigned origin);
// A field is given as it is stored, but for a jump, which is given as a label.
parcel *mx_emit(struct compiler *c, enum opcode opcode, int a, int b, unsigned place);
union cell *mx_emit_cell(struct compiler *c, enum opcode opcode, int b, unsigned place);
// Makes the next instruction the target of a jump.
void mx_land(struct compiler *c, parcel *jump);

// finish.c

// Moves the unit from the draft to a block of its own, with its source up to that place.
struct code *mx_unit_finish(struct compiler *c, size_t end);

// generate.c

void mx_set_constant(struct compiler *c, fxp number, unsigned place);
// Brings c->value into the accumulator.
void mx_load(struct compiler *c);
// Loads it, and has it saved in a new register as soon as the accumulator is needed again.
int mx_hold(struct compiler *c);
void mx_save_held(struct compiler *c);
void mx_save(struct compiler *c, int offset, unsigned place);
// Emits an opcode in the mode of the operand.
void mx_emit_operand(struct compiler *c, enum opcode opcode, const struct operand *operand, int b,
                     unsigned place);
// accumulator = accumulator (token) operand, or the other way round.
void mx_emit_operator(struct compiler *c, enum token token, const struct operand *operand,
                      bool reversed, unsigned place);
void mx_prefix(struct compiler *c, enum token token, unsigned place);
void mx_binary_begin(struct compiler *c, struct pending *binary);
void mx_binary_end(struct compiler *c, const struct pending *binary);
parcel *mx_emit_jump(struct compiler *c, enum opcode opcode, int a, unsigned place);
void mx_emit_jump_back(struct compiler *c, enum opcode opcode, int a, unsigned target,
                       unsigned place);
// Jumps unless c->value is true, and leaves no value.
parcel *mx_branch(struct compiler *c, unsigned place);
// Calls with the last argument in the accumulator, and the others in registers from `first`.
void mx_emit_call(struct compiler *c, enum opcode opcode, struct function *function, int first,
                  unsigned count, unsigned place);

// parser.c

// Compiles an expression, up to a comma or newline outside brackets, into c->value.
void mx_parse_expression(struct compiler *c);
// Fails the compilation, and returns NULL, if there is no room.
struct pending *mx_pending_push(struct compiler *c, enum pending_kind kind, enum priority priority,
                                unsigned place);
void mx_pending_pop(struct compiler *c);
// Adds the name if it is new. `is_assigned` makes it an error that no slot is left.
struct symbol *mx_find_variable(struct compiler *c, struct span name, bool is_assigned);
// At the sign of an assignment. The first refuses one that binds too loosely there. The second
// begins the operator of += or the like, with c->value on its left.
void mx_check_assignment(struct compiler *c);
void mx_begin_compound(struct compiler *c);

// brackets.c

// These count the nesting.
struct pending *mx_bracket_push(struct compiler *c, enum pending_kind kind, unsigned place);
void mx_bracket_pop(struct compiler *c);
// Each of these starts at its token, and passes over it.
struct pending *mx_bracket_open(struct compiler *c, enum pending_kind kind, unsigned place);
void mx_bracket_comma(struct compiler *c, struct pending *open);
void mx_bracket_close(struct compiler *c, const struct pending *open);
// Opens the bracket after a name. Returns true if it is empty, so that the call is complete.
bool mx_call_open(struct compiler *c, struct span name, unsigned place);
// Makes the text at `quote` the next argument of the innermost call.
void mx_call_take_text(struct compiler *c, const char *quote);
// Keeps c->value as an argument, since another follows.
void mx_call_hold_argument(struct compiler *c, struct pending *call);
// Emits a call whose last argument, if it has any, is c->value.
void mx_call_close(struct compiler *c, const struct pending *call, unsigned count);
// Passes over the comma or newline between two parts of a sequence.
void mx_parse_sequence_comma(struct compiler *c);

// statement.c

enum opening {
    OPENING_NONE,    // the token is an ordinary name
    OPENING_PENDING, // an operand must follow
    OPENING_WHOLE,
};
// Reads the start of an operand at a name or a {.
enum opening mx_statement_begin(struct compiler *c);
// Whether an operand may be left out before the current token, which cannot start one.
bool mx_statement_is_empty(const struct compiler *c);
// Takes the token after an operand, which is TOKEN_COMMA for a newline that separates. Returns true
// if another operand must follow, and false once the statement is whole.
bool mx_statement_go_on(struct compiler *c, struct pending *statement, enum token token);
void mx_emit_return(struct compiler *c, unsigned place);

// global.c

// Declares the names of a `global` at the lexer's token, and passes over them. False if none is.
bool mx_parse_globals(struct compiler *c, struct lexer *lexer);
bool mx_is_global(const struct compiler *c, unsigned offset);
// Must end each unit that was parsed.
void mx_forget_globals(struct compiler *c);

// compile.c

// Finds the function that a definition or a patch is for, if that is allowed.
struct function *mx_function_to_define(struct compiler *c, struct span name, unsigned place);
// Finishes the unit as a definition, which counts against the limit from now on.
struct code *mx_definition_finish(struct compiler *c, size_t end);
// Compiles the definition at the current token; NULL if there is none, or after an error.
struct code *mx_compile_definition(struct compiler *c);

#endif
