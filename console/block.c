// Gathers the lines of a block, in memory that is borrowed from the calculator.
//
// A block that cannot be kept is still read to its end. Its remaining lines would otherwise run on
// their own, outside the if or the function that they belong to.
#include "console/block.h"

#include "console/console.h"
#include "console/run/memory.h"
#include "console/run/reply.h"
#include "console/words.h"

#include <string.h>

enum { MOST_BYTES = UINT16_MAX }; // that the calculator compiles

// From this length on, a list that is being pasted gets all the memory that can be spared.
enum { LONG_LIST_BYTES = 512 };

static struct {
    void *text; // NULL in a block that is spoiled
    struct mathex_lines lines;
    uint16_t length, room; // of the text, and of the memory that it is in
    bool has_code : 1;     // and not just a comment
    bool is_long_list : 1;
    bool is_spare : 1; // see block_make_way()
    bool follows_failed_head : 1;
} block;

const char *block_awaited(void)
{
    return mathex_awaited(&block.lines);
}

bool block_is_in_comment(void)
{
    return block.lines.in_comment;
}

static void drop_text(void)
{
    reply_block.text = NULL;
    if (block.text != NULL)
        mathex_borrow(calculator, &block.text, 0, MATHEX_FOR_LINE);
    block.length = block.room = 0;
}

void block_end(void)
{
    drop_text();
    block.has_code = block.is_long_list = block.is_spare = false;
}

void block_abandon(void)
{
    block_end();
    block.lines = (struct mathex_lines){0};
    block.follows_failed_head = false;
}

static bool has_free(size_t size)
{
    void *trial = NULL;
    return mathex_borrow(calculator, &trial, size, MATHEX_FOR_LINE) &&
           mathex_borrow(calculator, &trial, 0, MATHEX_FOR_LINE);
}

// Each enlargement copies the text, so it takes room for a quarter more. But compiling the block
// needs memory too, so a pool that is nearly full gives up no more than it must.
static bool make_room(size_t needed)
{
    enum { PLENTY = 4 }; // times the text, which is enough to compile it
    if (needed <= block.room)
        return true;
    size_t room = has_free(PLENTY * needed) ? needed + needed / 4 : needed;
    room = room < MOST_BYTES ? room : MOST_BYTES;
    if (!mathex_borrow(calculator, &block.text, room, MATHEX_FOR_LINE))
        return false;
    block.room = (uint16_t)room;
    return true;
}

static void append(const char *line, size_t length)
{
    size_t total = block.length + length + 1;
    if (total > MOST_BYTES) {
        console_error("block too long: the limit is %d bytes\n", MOST_BYTES);
    } else if (!make_room(total)) {
        memory_refuse("this block");
    } else {
        char *end = (char *)block.text + block.length;
        memcpy(end, line, length);
        end[length] = '\n';
        block.length = (uint16_t)total;
        return;
    }
    drop_text();
}

// A licence may be longer than the pool, and a table may have a comment on each row. Of such lines
// only the line ends must stay, for the messages that count lines.
static void append_what_matters(char *line, bool was_in_comment)
{
    char *code = line, *start = line;
    if (was_in_comment) {
        char *close = strstr(line, "*/");
        code = close != NULL ? close + 2 : line + strlen(line);
        start = block.has_code ? line : close != NULL ? close : code;
    }
    code = words_skip_comments(code);
    block.has_code |= *code != '\0' && strncmp(code, "/*", 2) != 0;
    bool is_row = block.lines.in_list && block.length > LONG_LIST_BYTES && !was_in_comment;
    block.is_long_list |= is_row;
    if (is_row)
        append(code, mathex_trim(code, strlen(code)));
    else
        append(start, strlen(start));
}

static void refuse_if_ended(void)
{
    if (block_awaited() == NULL)
        console_error("the block was not run, since a line of it was refused\n");
}

static bool is_lone_brace(char *line)
{
    char *code = words_skip_comments(line);
    return *code == '{' && mathex_trim(code, strlen(code)) == 1;
}

static void follow(const char *line)
{
    mathex_follow_line(calculator, &block.lines, line, strlen(line));
}

char *block_take(char *line)
{
    bool is_first = block_awaited() == NULL, was_in_comment = block.lines.in_comment;
    follow(line);
    if (block.lines.has_stray_sign)
        console_print("warning: this sign starts a new formula; to go on, end the line before "
                      "with \\\n");
    if (is_first && block_awaited() == NULL)
        return line;
    if (is_first && block.follows_failed_head && is_lone_brace(line))
        console_error("the line before this { has failed, so its block will not run\n");
    else if (is_first || block.text != NULL)
        append_what_matters(line, was_in_comment);
    if (block.text == NULL)
        refuse_if_ended();
    if (block.text == NULL || block_awaited() != NULL)
        return NULL;
    char *text = block.text;
    text[block.length - 1] = '\0';
    reply_block = (struct reply_block){text, block.length};
    return text;
}

// Only the start of the line may have been kept.
static bool is_head(const struct line *line)
{
    struct mathex_lines start = block.lines;
    mathex_follow_line(calculator, &start, line->text, strlen(line->text));
    const char *awaited = mathex_awaited(&start);
    return line->ends_in_bracket && awaited != NULL && *awaited == '{';
}

// In the line's place, short ones are followed that mean the same for the lines after it.
void block_spoil(const struct line *line)
{
    bool was_open = block_awaited() != NULL, awaits_body = is_head(line);
    drop_text();
    if (block.lines.in_comment && !line->in_comment)
        follow("*/");
    if (block.lines.depth == 0 && !block.lines.in_comment)
        follow(awaits_body ? "{} while (0)" : "{}");
    for (int depth = line->typed_depth; depth != 0; depth += depth < 0 ? 1 : -1)
        follow(depth < 0 ? "}" : "{");
    if (line->in_comment)
        follow("/*");
    if (was_open)
        refuse_if_ended();
}

void block_note_outcome(bool is_failed_head)
{
    block.follows_failed_head = is_failed_head;
}

// The formula has its own copy of the text. It cannot move, and goes to the top of the free memory.
// So this copy must lie at the bottom, or what it gives back would be cut off from the rest.
const char *block_make_way(const char *text)
{
    void *low = NULL;
    uint16_t length = block.length;
    if (!block.is_long_list || !mathex_borrow(calculator, &low, length, MATHEX_FOR_LISTS))
        return text;
    size_t start = (size_t)(text - (char *)block.text);
    memcpy(low, block.text, length);
    drop_text();
    block.text = low;
    mathex_borrow(calculator, &block.text, length, MATHEX_FOR_LISTS); // tells it of its new holder
    block.is_spare = true;
    reply_block = (struct reply_block){block.text, length};
    return (char *)block.text + start;
}

// The table of variables may have grown above the text, and cannot move once the formula runs.
void block_note_compiled(void)
{
    if (!block.is_spare)
        return;
    drop_text();
    mathex_compact(calculator);
}
