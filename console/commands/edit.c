// :edit, which puts a definition's lines on the prompt, one after the other.
//
// What the user enters is a block like any other, and replaces the definition at its last line.
// Until then the old source is still there, so it needs no copy.
#include "console/commands/edit.h"

#include "console/block.h"
#include "console/console.h"
#include "console/editor/editor.h"
#include "console/run/memory.h"
#include "console/terminal/terminal.h"

#include <string.h>

struct editing {
    size_t offset; // of the next line in the source
    char name[];
};

static void *borrowed; // a struct editing, or NULL

static size_t line_length(const struct mathex_entry *definition, size_t offset)
{
    const char *line = definition->source + offset;
    const char *end = memchr(line, '\n', definition->length - offset);
    return end != NULL ? (size_t)(end - line) : definition->length - offset;
}

// Only an application can make a definition that could not have been typed.
static bool can_be_typed(const struct mathex_entry *definition)
{
    struct mathex_lines lines = {0};
    for (size_t offset = 0, length; offset < definition->length; offset += length + 1) {
        length = line_length(definition, offset);
        if (length > CAPACITY_LINE || (offset > 0 && mathex_awaited(&lines) == NULL))
            return false;
        mathex_follow_line(calculator, &lines, definition->source + offset, length);
    }
    return true;
}

// This may draw on the reserve, since it is given back before the definition is compiled. It must
// be memory that can move, or it would leave a gap then, which a full pool cannot spare.
static void remember(const char *name)
{
    size_t size = strlen(name) + 1;
    mathex_keep_reserve(calculator, false);
    mathex_borrow(calculator, &borrowed, sizeof(struct editing) + size, MATHEX_FOR_SETTINGS);
    mathex_keep_reserve(calculator, true);
    struct editing *editing = borrowed;
    if (editing == NULL) {
        memory_refuse(":edit");
        return;
    }
    editing->offset = 0;
    memcpy(editing->name, name, size);
}

void edit_begin(const char *name)
{
    struct mathex_entry entry;
    mathex_find_function(calculator, name, &entry);
    if (entry.kind != MATHEX_DEFINITION) {
        console_error("'%s' is in assembly; :list prints its lines\n", name);
    } else if (terminal.batch) {
        console_error(":edit needs a terminal; in batch mode, use :list\n");
    } else if (!can_be_typed(&entry)) {
        console_error("'%s' has a line that cannot be typed here\n", name);
    } else {
        remember(name);
    }
}

// The editing is over once the block is, also if the user has closed it early or abandoned it.
void edit_offer_line(void)
{
    struct editing *editing = borrowed;
    struct mathex_entry entry;
    if (editing == NULL)
        return;
    bool goes_on = (editing->offset == 0 || block_awaited() != NULL) &&
                   mathex_find_function(calculator, editing->name, &entry) &&
                   entry.kind == MATHEX_DEFINITION && editing->offset < entry.length;
    if (goes_on) {
        size_t length = line_length(&entry, editing->offset);
        editor_offer(entry.source + editing->offset, length);
        editing->offset += length + 1;
    }
    if (!goes_on || editing->offset >= entry.length)
        mathex_borrow(calculator, &borrowed, 0, MATHEX_FOR_SETTINGS);
}
