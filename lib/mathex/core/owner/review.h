// What the files of mathex_review() share.
#ifndef MATHEX_REVIEW_H
#define MATHEX_REVIEW_H

#include "../compile/lexer.h"

// What is known of an open bracket, or of the text outside them all.
enum {
    HOLDS_STATEMENTS = 1 << 0, // it is a brace, or the whole text
    IS_BRACE = 1 << 1,
    IS_CONDITION = 1 << 2,     // of an if, a while or a for
    IS_START_OF_FOR = 1 << 3,  //
    IS_NARROWED = 1 << 4,      // it goes to a function or to an &, which may cut off upper bits
    HAS_ASSIGNMENT = 1 << 5,   // a plain =, in a condition
    HAS_ONLY_NUMBERS = 1 << 6, // a brace, in which no name has come yet
    HAS_ARITHMETIC = 1 << 7,   // among those numbers
    // The rest say what has come since the last operator that binds less tightly than they do.
    HAS_NOT = 1 << 8,
    HAS_SPACED_SUM = 1 << 9, // a + or a - with a blank after it
    HAS_SHIFT = 1 << 10,
    HAS_SPACED_SHIFT = 1 << 11,
    HAS_ORDER = 1 << 12,
    HAS_EQUALITY = 1 << 13,
    HAS_BITS_OF_NUMBER = 1 << 14,     // &, | or ^, with no comparison on its left
    HAS_BITS_OF_COMPARISON = 1 << 15, // or with one
};

enum { REVIEWED_LEVELS = 16 }; // all is forgotten of a bracket that has more than these inside it

struct review {
    const struct mathex *mathex;
    void (*visit)(void *context, const struct mathex_diagnostic *note);
    void *context;
    struct mathex_diagnostic note;
    struct lexer before, now, after;
    uint16_t levels[REVIEWED_LEVELS]; // those flags for each open bracket, the innermost first
    const char *assignment;           // the = of the latest HAS_ASSIGNMENT
    size_t indent;                    // of the current line
    size_t assignment_indent; // of the line of the current statement, if that assigns; or SIZE_MAX
    unsigned names_seen;      // a bit for each variable whose name may also end a number
    bool in_definition, has_warned_of_braces;
};

// Visits the note whose message has been put together already.
static inline void report_message(struct review *r, enum mathex_kind kind, const char *place)
{
    r->note.kind = kind;
    r->note.offset = (size_t)(place - r->note.source);
    r->visit(r->context, &r->note);
    r->note.message[0] = '\0';
}

// In the message, %s stands for the word.
static inline void report(struct review *r, enum mathex_kind kind, const char *place,
                          const char *message, struct span word)
{
    mx_append(r->note.message, message, word, 0);
    report_message(r, kind, place);
}

// In the message, %s stands for the current token.
static inline void add_note(struct review *r, const char *message)
{
    report(r, MATHEX_AMBIGUOUS, r->now.start, message, token_text(&r->now));
}

// The base that the token is written in; 0 unless it is a number in digits.
static inline unsigned base_of(const struct lexer *lexer)
{
    if (lexer->token != TOKEN_NUMBER || !(is_digit(*lexer->start) || *lexer->start == '.'))
        return 0;
    int letter = lexer->next - lexer->start > 2 ? lexer->start[1] | 0x20 : 0;
    return letter == 'x' ? 16 : letter == 'b' ? 2 : letter == 'o' ? 8 : 10;
}

// Whether the token is & or &=.
static inline bool is_mask_sign(const struct lexer *lexer)
{
    return (lexer->token == TOKEN_ASSIGN ? lexer->compound : lexer->token) == TOKEN_BIT_AND;
}

// Whether a line end parts the current token from the operand before it.
static inline bool starts_new_line(const struct review *r)
{
    return r->now.after_newline && ends_operand(r->before.token) &&
           (r->now.token >= TOKEN_NUMBER || (r->levels[0] & HOLDS_STATEMENTS));
}

// These get each token in turn, and then TOKEN_END. A bracket counts as part of the level that is
// open before it.
void mx_review_operators(struct review *r);
void mx_review_statements(struct review *r);

#endif
