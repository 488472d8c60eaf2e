// Follows a row byte by byte, knowing just enough of the language to find its quotes and its
// comments.
#include "console/editor/ending.h"

#include <ctype.h>

// Returns whether the byte is within quotes, or is the last of them.
static bool follow_quotes(struct ending *ending, unsigned char byte)
{
    if (!ending->in_text && !ending->in_character)
        return false;
    ending->in_text &= byte != '"' || ending->escaped;
    ending->in_character &= byte != '\'' || ending->escaped;
    ending->escaped = ending->backslash = byte == '\\' && !ending->escaped;
    return true;
}

// Returns whether the byte is of a comment, or is a / that may start one. Any // is taken for a
// comment, since the line is refused anyway where it is none.
static bool follow_comments(struct ending *ending, unsigned char byte)
{
    if (ending->in_block_comment) {
        ending->in_block_comment = byte != '/' || !ending->after_star;
        ending->after_star = byte == '*';
        return true;
    }
    ending->in_comment |= (byte == '#' && !ending->in_name) || (byte == '/' && ending->after_slash);
    ending->in_block_comment = byte == '*' && ending->after_slash && !ending->in_comment;
    ending->after_slash = byte == '/';
    if (ending->after_slash)
        ending->in_word = ending->in_name = false;
    return ending->in_comment || ending->in_block_comment || ending->after_slash;
}

// A byte beyond ASCII may be part of a letter or of a blank, and is allowed to be either.
void ending_follow(struct ending *ending, unsigned char byte)
{
    if (follow_quotes(ending, byte) || follow_comments(ending, byte))
        return;
    ending->in_text = byte == '"';
    ending->in_character = byte == '\'';
    ending->depth =
        (short)(ending->depth + (byte == '{' || byte == '[') - (byte == '}' || byte == ']'));
    bool beyond_ascii = byte >= 0x80;
    if (beyond_ascii && ending->backslash)
        return;
    if (byte != ' ' && byte != '\t') {
        ending->backslash = byte == '\\';
        ending->bracket = byte == ')';
    }

    bool word = beyond_ascii || isalnum(byte) || byte == '_' || byte == '#';
    ending->in_name = word && (ending->in_word ? ending->in_name : !isdigit(byte));
    ending->in_word = word;
}
