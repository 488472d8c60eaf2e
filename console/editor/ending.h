// Tells whether a row ends in a backslash or leaves a block open, without keeping the row. The
// lexer cannot be asked about one that was too long to keep.
#ifndef CONSOLE_ENDING_H
#define CONSOLE_ENDING_H

#include <stdbool.h>

// Starts zeroed, but for `in_block_comment`.
struct ending {
    bool backslash : 1; // only blanks or a comment have come since one
    bool bracket : 1;   // the same of a )
    bool in_comment : 1, in_block_comment : 1;
    bool after_slash : 1, after_star : 1; // which may be half of a comment's start or end
    bool in_text : 1, in_character : 1;
    bool escaped : 1; // by a backslash within one of those
    bool in_word : 1;
    bool in_name : 1; // a word that is no number; within it, # starts no comment
    short depth;      // as mathex_depth()
};

void ending_follow(struct ending *ending, unsigned char byte);

#endif
