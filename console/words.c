// Takes a command's arguments apart, in place.
#include "console/words.h"

#include "mathex.h"

#include <string.h>

char *words_skip_blanks(char *text)
{
    static const char *const blanks[] = {" ", "\t", "\u00a0", "\ufeff"};
    for (size_t i = 0; i < sizeof blanks / sizeof blanks[0];) {
        size_t size = strlen(blanks[i]);
        if (strncmp(text, blanks[i], size) == 0) {
            text += size;
            i = 0;
        } else {
            i++;
        }
    }
    return text;
}

char *words_skip_comments(char *text)
{
    for (char *close;; text = close + 2) {
        text = words_skip_blanks(text);
        if (strncmp(text, "/*", 2) != 0 || (close = strstr(text + 2, "*/")) == NULL)
            return text;
    }
}

char *words_trim(char *text)
{
    text[mathex_trim(text, strlen(text))] = '\0';
    return words_skip_comments(text);
}

bool words_end_quietly(const char *text)
{
    size_t length = mathex_trim(text, strlen(text));
    return length > 0 && text[length - 1] == ';';
}

bool words_cut_ampersand(char *text)
{
    size_t length = strlen(text);
    if (text[length - 1] != '&' || (length > 1 && text[length - 2] == '&'))
        return false;
    text[length - 1] = '\0';
    return true;
}

char *words_next(char **text)
{
    char *word = words_skip_blanks(*text), *end = word;
    while (*end != '\0' && words_skip_blanks(end) == end)
        end++;
    *text = words_skip_blanks(end);
    *end = '\0';
    return word;
}

char *words_next_argument(char **rest)
{
    char *argument = *rest;
    if (argument == NULL)
        return NULL;
    char *comma = argument + mathex_find_comma(argument, strlen(argument));
    *rest = *comma != '\0' ? words_skip_blanks(comma + 1) : NULL;
    *comma = '\0';
    return argument;
}

char *words_next_item(char **text)
{
    for (char *comma; (comma = strchr(*text, ',')) != NULL;)
        *comma = ' ';
    return words_next(text);
}

bool words_number(const char *word, unsigned least, unsigned most, unsigned *number)
{
    fxp value;
    uint64_t whole;
    if (fxp_parse(word, strlen(word), &value, NULL) != FXP_PARSED || fxp_is_marked(value) ||
        !fxp_to_uint64(value, &whole) || whole < least || whole > most)
        return false;
    *number = (unsigned)whole;
    return true;
}
