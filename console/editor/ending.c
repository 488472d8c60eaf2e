// Follows a row byte by byte, knowing just enough of the language to find its texts and its
// comment.
#include "console/editor/ending.h"

#include <ctype.h>

// A byte beyond ASCII may be part of a letter or of a blank, and is allowed to be either.
void ending_follow(struct ending *ending, unsigned char byte)
{
    if (ending->in_text) {
        ending->in_text = byte != '"' || ending->escaped;
        ending->escaped = ending->backslash = byte == '\\' && !ending->escaped;
        return;
    }
    ending->in_comment |= byte == '#' && !ending->in_name;
    if (ending->in_comment)
        return;
    ending->in_text = byte == '"';
    ending->depth =
        (short)(ending->depth + (byte == '{' || byte == '[') - (byte == '}' || byte == ']'));
    bool beyond_ascii = byte >= 0x80;
    if (beyond_ascii && ending->backslash)
        return;
    if (byte != ' ' && byte != '\t')
        ending->backslash = byte == '\\';

    bool word = beyond_ascii || isalnum(byte) || byte == '_' || byte == '#';
    ending->in_name = word && (ending->in_word ? ending->in_name : !isdigit(byte));
    ending->in_word = word;
}
