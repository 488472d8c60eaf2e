// The state of a compilation, shared by the parser, the code generator and the assembler.
//
// There is one pass, and no syntax tree: code is written as soon as the parser knows it. Nothing
// recurses either. What is still open waits on a stack of records in the arena, so the C stack is
// the same for any text. After an error every step goes on harmlessly until that is noticed.
#ifndef MATHEX_COMPILER_H
#define MATHEX_COMPILER_H

#include "../memory/memory.h"
#include "lexer.h"

enum { NO_REGISTER = -1, IN_ACCUMULATOR = MODES };

// The value of an expression. A constant or a name is not loaded until it is needed, since it may
// become the operand of an instruction instead: x*2 is `load x; mul 2`.
struct operand {
    fxp number;      // of MODE_CONSTANT
    uint16_t offset; // of MODE_REGISTER and MODE_VARIABLE
    uint16_t place;  // in the source
    unsigned mode;   // or IN_ACCUMULATOR
};

// The formula or function being compiled. Its code goes into a draft in free memory, since its
// length is not known until it ends. Registers are counted in bytes.
struct unit {
    int mirror;        // a register that is known to equal the accumulator
    int unsaved;       // the register where the accumulator must go before it is overwritten
    int top;           // the first free register
    unsigned branches; // constructs around this point whose code may be skipped
    unsigned length;   // of the code so far, in parcels, which also serves as a label
    parcel *last;      // the latest instruction, unless a jump leads past it
    int mirror_before; // what `mirror` was before that
    int frame_size;    // the most registers that are written
    unsigned parameters;
    parcel *draft;
    char *draft_before; // where the arena's draft ended when it was begun
    uint16_t function;
    uint16_t origin;           // where its source starts
    uint16_t page;             // the upper bits of the latest place in that
    uint16_t retry;            // the label of the latest operator that an UPDATE may repeat
    uint8_t kind;              // enum block_kind
    bool may_return;           // before this point
    bool has_try;              // likewise
    uint8_t number_parameters; // as in struct code
};

// Each kind names the member of struct pending that it uses.
enum pending_kind {
    PENDING_PREFIX,    // operation
    PENDING_BINARY,    // operation
    PENDING_ASSIGN,    // assignment
    PENDING_RETURN,    //
    PENDING_SKIPPED,   // choice: the right of && or ||, or what follows a :
    PENDING_THEN,      // choice: between ? and :
    PENDING_STATEMENT, // statement
    PENDING_GROUP,     // count: brackets around an expression or a sequence
    PENDING_BODY,      // count: of $(name, ...)
    PENDING_WHILE,     // loop; from here on in the order of enum keyword
    PENDING_SUM,       // loop
    PENDING_SOLVE,     // loop
    PENDING_CALL,      // call
    // lists/syntax.c reads the rest.
    PENDING_LIST_CALL, // call
    PENDING_LITERAL,   // literal: [a, b]
    PENDING_INDEX,     // assignment: v[i], which may turn out to be assigned to
};

// Where a binary operator keeps its left operand. A ratio is the a and b of a/b*c, in two
// registers.
enum left_operand { LEFT_IN_REGISTER, LEFT_CONSTANT, LEFT_RATIO };

// An operator that waits for its right operand, or a bracket that waits to be closed. At the 3 of
// f(1 + 2*3), there are three: the call, the + and the *. A `jump` is one whose target is not known
// yet, and mx_land() gives it that.
struct pending {
    struct pending *outer;
    uint8_t kind, priority;
    uint16_t place;
    int16_t first;  // the first register that it has taken
    uint16_t count; // of the commas in a bracket so far
    union {
        struct {
            uint64_t coefficient; // of a constant on the left
            int16_t tag;
            uint16_t division_place; // of a ratio on the left
            uint8_t token;
            uint8_t left; // enum left_operand
            bool repeats; // its result goes to an UPDATE
            bool is_term; // see bounds/linear.c
        } operation;
        struct {
            struct symbol *local; // NULL unless the target is one
            uint16_t offset;      // of the target's register, or of its slot
            int16_t b;            // its instruction's field b: the old value, or an element's index
            uint8_t opcode;
        } assignment;
        struct {
            parcel *jump;
            int16_t mirror; // the unit's, at the ?
        } choice;
        struct {
            parcel *exit;              // taken by a false condition, or by a break
            parcel *onward;            // to the end of an if, or to the end of a loop's turn
            uint16_t start;            // the label that a loop goes back to
            uint16_t resume_place;     // of a for: its step while in its body, and then its }
            uint16_t outer_unfinished; // the compiler's `unfinished` outside its braces
            bool has_branched;         // and so counts among the unit's `branches`
            uint8_t word, part;        // see statement.c
        } statement;
        struct {
            parcel *jump;
            uint16_t start, variable_place;
        } loop;
        struct {
            uint16_t function;
            bool is_original;       // it is orig(...) in a patch
            uint8_t texts;          // among its arguments so far
            uint16_t format_offset; // from its place to printf's format; 0 if there is none
            uint8_t list_function;  // see lists/lists.def
            bool has_name_argument; // which may be a list
        } call;
        struct {
            const char *comma; // the latest between two digits
            uint16_t offset;   // of the list's slot
            uint16_t outer_unfinished;
            bool extends;
            bool has_other_separators; // line ends or ;
        } literal;
    };
};

// A pool as it was when compiling began, for pool/reserve.c to judge what compiling has kept.
struct pool_survey {
    size_t free;
    size_t replacement_cost; // the most that replacing any one definition takes
    size_t taken_by_line, taken_by_jobs;
    const char *draft_top; // where the hole that the draft is in ended
};

// The assignment whose right side bounds/linear.c is following, if `hooks` is not NULL.
struct linear {
    const struct linear_hooks *hooks;
    const parcel *last; // the instruction that last gave a term
    uint16_t target;    // the offset of the register, or of the slot
    uint8_t target_mode;
    uint8_t room, depth; // terms that have registers, and those that wait as left operands
    uint8_t negated;     // a bit for each of them
    int16_t first;       // register
};

enum { TARGET_IS_LIST = IN_ACCUMULATOR };

// What is used most comes first and takes whole words, since RISC-V has two-byte loads and stores
// only for the first 32 words of a structure.
struct compiler {
    struct mathex *mathex;
    const char *text;
    struct pending *pending;
    int failed;
    struct lexer lexer;
    struct operand value; // of the latest expression
    struct unit unit;
    struct mathex_diagnostic *diagnostic;
    struct pending *spare; // records that have been popped, to be used again
    struct local *locals;
    struct code *definitions; // made so far, to be undone after an error
    uint16_t brackets;        // open ones, of any kind
    uint16_t unfinished;      // open brackets and ? within the innermost braces
    bool draft_is_full, is_patch, xor_of_literals;
    struct linear linear;
    struct pool_survey survey;
    union {
        struct operand divided; // the operand of the latest division, at the place of its sign
        union cell nowhere;     // takes the output once the draft is full
    };
};

struct text_hooks {
    // Makes the text at `quote` c->value, if it may be the next argument of `call`.
    void (*take)(struct compiler *c, struct pending *call, const char *quote);
    // For a call that has taken text, once it has all its arguments.
    void (*check)(struct compiler *c, const struct pending *call, unsigned count);
};

struct linear_hooks {
    // At the sign of an assignment to the name at that place: sets c->linear, if that is any use.
    void (*begin)(struct compiler *c, unsigned place, unsigned mode, unsigned offset);
    // After a read of that register or variable, or of an element of that list.
    void (*read)(struct compiler *c, unsigned mode, unsigned offset);
    // In place of mx_binary_begin() and mx_operation_end().
    void (*begin_binary)(struct compiler *c, struct pending *binary);
    void (*end_operation)(struct compiler *c, const struct pending *operation);
};

static inline bool is_linear(const struct compiler *c)
{
    return MATHEX_FEATURES && c->linear.hooks;
}

static inline uint16_t token_place(const struct compiler *c)
{
    return (uint16_t)(c->lexer.start - c->text);
}

static inline void advance(struct compiler *c)
{
    mx_lexer_next(&c->lexer);
}

// Whether c->value has just been made by a division.
FXP_INLINE bool is_quotient(const struct compiler *c)
{
    const parcel *last = c->unit.last;
    return c->value.mode == IN_ACCUMULATOR && last && *last >= HANDLER(OP_DIV) &&
           *last < HANDLER(OP_BINARY) && !c->draft_is_full;
}

// After } the next statement needs no separator.
static inline bool follows_block(const struct compiler *c)
{
    return MATHEX_STATEMENTS && c->lexer.token >= TOKEN_NUMBER && c->lexer.previous_end[-1] == '}';
}

static inline bool is_digit_at(const struct compiler *c, const char *text)
{
    return text < c->lexer.end && is_digit(*text);
}

static inline bool at_comma_between_digits(const struct compiler *c)
{
    return is_separator(&c->lexer, ',') && is_digit_at(c, c->lexer.start - 1) &&
           is_digit_at(c, c->lexer.next);
}

// The files follow from the lowest up: each calls only those above it here.

// ---- refuse.c: a message is a pattern for mx_append() ----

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
// Gives a warning, unless there is a diagnostic already.
void mx_warn(struct compiler *c, enum mathex_kind kind, size_t place, const char *message,
             struct span name);

// These keep the messages out of a program that is built without them.
#define mx_refuse_with(c, kind, place, message, ...) \
    mx_refuse_with(c, kind, place, PROSE(message), __VA_ARGS__)
#define mx_refuse_limit(c, message, limit) mx_refuse_limit(c, PROSE(message), limit)
#define mx_refuse_token(c, message) mx_refuse_token(c, PROSE(message))
#define mx_refuse_after_operand(c, expected) mx_refuse_after_operand(c, PROSE(expected))
#define mx_warn(c, kind, place, message, name) mx_warn(c, kind, place, PROSE(message), name)
// But any program says what it has left out.
#define mx_refuse_left_out(c, place, what) \
    (mx_refuse_with)(c, MATHEX_SYNTAX, place, what LEFT_OUT, NO_NAME, 0)

// ---- draft.c ----

// The unit's source starts at `origin`.
void mx_unit_begin(struct compiler *c, enum block_kind kind, unsigned function, unsigned origin);
// A field is given as it is stored, but for a jump, which is given as a label.
parcel *mx_emit(struct compiler *c, enum opcode opcode, int a, int b, unsigned place);
union cell *mx_emit_cell(struct compiler *c, enum opcode opcode, int b, unsigned place);
// Takes the latest instruction back.
void mx_unemit(struct compiler *c);
// Emits a jump forward, which will land with `earlier`, unless that is NULL.
parcel *mx_emit_jump(struct compiler *c, enum opcode opcode, int a, const parcel *earlier,
                     unsigned place);
// Makes the next instruction the target of a jump, and of those that land with it.
void mx_land(struct compiler *c, parcel *jump);
// Moves the unit from the draft to a block of its own, with its source up to that place.
struct code *mx_unit_finish(struct compiler *c, size_t end);

// ---- scope.c ----

// Returns the first of `count` more registers.
int mx_reserve(struct compiler *c, unsigned count);
// Gives a name to a register, or a label to an instruction, until it is forgotten.
struct local *mx_local_declare(struct compiler *c, struct span name, int offset);
void mx_local_forget(struct compiler *c);
// Adds the name if it is new. `is_assigned` makes it an error that no slot is left.
struct symbol *mx_find_variable(struct compiler *c, struct span name, bool is_assigned);
// The function's number; 0 after an error.
uint16_t mx_find_function(struct compiler *c, struct span name);
// Whether the arena or this text has given a function of that name a body.
bool mx_is_known_function(const struct mathex *mathex, struct span name);
// Declares the names of a `global` at the lexer's token, and passes over them. False if none is.
bool mx_parse_globals(struct compiler *c, struct lexer *lexer);

static inline bool is_declared_global(const struct compiler *c, const struct symbol *variable)
{
    return (variable->global_in & global_bit_of(c->unit.kind)) != 0;
}

// Fails the compilation, and returns NULL, if there is no room.
struct pending *mx_pending_push(struct compiler *c, enum pending_kind kind, enum priority priority,
                                unsigned place);
void mx_pending_pop(struct compiler *c);

// ---- compiler.c ----

// Its first unit is a formula.
void mx_compiler_begin(struct compiler *c, struct mathex *mathex, const char *text, size_t length,
                       struct mathex_diagnostic *diagnostic);
// Fails the compilation if a pool cannot spare what it has made. For a formula, that is asked while
// it is still a draft.
void mx_admit(struct compiler *c);
// Frees what was borrowed and, after an error, all that was made. Returns true if there was none.
bool mx_compiler_end(struct compiler *c);

// ---- generate.c ----

void mx_set_constant(struct compiler *c, fxp number, unsigned place);
// Brings c->value into the accumulator.
void mx_load(struct compiler *c);
// Loads it, and has it saved in a new register as soon as the accumulator is needed again.
int mx_hold(struct compiler *c);
void mx_save_unsaved(struct compiler *c);
void mx_save(struct compiler *c, int offset, unsigned place);
// accumulator = accumulator (token) operand, or the other way round.
void mx_emit_operator(struct compiler *c, enum token token, const struct operand *operand,
                      bool reversed, unsigned place);
// The first takes c->value as the left operand. The second applies a prefix or a binary operator.
void mx_binary_begin(struct compiler *c, struct pending *binary);
void mx_operation_end(struct compiler *c, const struct pending *operation);
// Jumps unless c->value is true, and leaves no value.
parcel *mx_branch(struct compiler *c, unsigned place);
// Calls with the last argument in the accumulator, and the others in registers from `first`.
void mx_emit_call(struct compiler *c, enum opcode opcode, unsigned function, int first,
                  unsigned count, unsigned place);

// ---- brackets.c ----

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

// ---- statement.c ----

// Reads the start of an operand at a name or a {.
enum opening mx_statement_begin(struct compiler *c);
// Whether an operand may be left out before the current token, which cannot start one.
bool mx_statement_is_empty(const struct compiler *c);
// Takes the token after an operand, which is TOKEN_COMMA for a newline that separates. Returns true
// if another operand must follow, and false once the statement is whole.
bool mx_statement_go_on(struct compiler *c, struct pending *statement, enum token token);
bool mx_is_in_condition(const struct pending *statement);
void mx_emit_return(struct compiler *c, unsigned place);

// ---- parser.c ----

// Compiles an expression, up to a comma or newline outside brackets, into c->value.
void mx_parse_expression(struct compiler *c);
// At the sign of an assignment: refuses one that binds too loosely there.
void mx_check_assignment(struct compiler *c);
// The same, and then pushes its record, whose opcode the caller sets. The target is named at
// `place`.
struct pending *mx_assignment_begin(struct compiler *c, unsigned place, unsigned mode,
                                    unsigned offset);
// Begins the operator of += or the like, with the target's value, which is c->value, on its left.
void mx_begin_compound(struct compiler *c, const struct pending *assignment);

// ---- formula.c ----

// Finds the function that a definition or a patch is for, and refuses it unless that is allowed.
uint16_t mx_function_to_define(struct compiler *c, struct span name, unsigned place);
// Finishes the unit as a definition, which counts against the limit from now on.
struct code *mx_definition_finish(struct compiler *c, size_t end);
// Compiles the definition at the current token; NULL if there is none, or after an error.
struct code *mx_compile_definition(struct compiler *c);

#endif
