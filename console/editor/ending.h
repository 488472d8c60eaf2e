// Tells whether a row ends in a backslash or leaves a block open, without keeping the row. The
// lexer cannot be asked about one that was too long to keep.
#ifndef CONSOLE_ENDING_H
#define CONSOLE_ENDING_H

#include <stdbool.h>

// Starts zeroed.
struct ending {
    bool backslash : 1; // only blanks or a comment have come since one
    bool in_comment : 1;
    bool in_text : 1;
    bool escaped : 1; // by a backslash within the text
    bool in_word : 1;
    bool in_name : 1; // a word that is no number; within it, # starts no comment
    short depth;      // as mathex_depth()
};

void ending_follow(struct ending *ending, unsigned char byte);

#endif
