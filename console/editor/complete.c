// Completes the name of a command, function or variable that ends at the cursor.
#include "console/editor/complete.h"

#include "console/parts.h"
#include "console/run/calculator.h"
#include "console/terminal/out.h"
#include "console/terminal/terminal.h"
#include "console/terminal/utf8.h"

#include <string.h>

struct search {
    const char *word;
    size_t length;
    struct out_flow *listing; // if not NULL, gets each name that fits
    unsigned count;
    const char *first;
    size_t shared;      // how much of the first name the others share
    const char *ending; // what follows the first name in a line
};

static void consider(struct search *search, const char *name, const char *ending)
{
    if (strncmp(name, search->word, search->length) != 0)
        return;
    if (search->listing != NULL)
        out_flow_word(search->listing, "", name, ending);
    if (search->count++ == 0) {
        search->first = name;
        search->shared = strlen(name);
        search->ending = ending;
    }
    while (strncmp(name, search->first, search->shared) != 0)
        search->shared -= utf8_last_size(search->first, search->shared);
}

static void consider_entry(void *search, const struct mathex_entry *entry)
{
    bool is_value = entry->kind == MATHEX_VARIABLE || entry->kind == MATHEX_PRESET ||
                    entry->kind == MATHEX_LIST;
    consider(search, entry->name, is_value ? "" : "(");
}

bool complete_at_command(const struct line *line)
{
    size_t start = line_word_start(line);
    return start > 0 && line->text[start - 1] == ':' && strspn(line->text, " \t") == start - 1;
}

static struct search find(const struct line *line, struct out_flow *listing)
{
    size_t start = line_word_start(line);
    struct search search = {line->text + start, line->cursor - start, listing, 0, "", 0, ""};
    if (complete_at_command(line)) {
        const struct console_command *command;
        for (struct command_walk walk = {0}; (command = parts_next_shown_command(&walk)) != NULL;)
            consider(&search, command->name, " ");
    } else {
        mathex_walk(calculator, consider_entry, &search);
    }
    return search;
}

bool complete_extend(struct line *line)
{
    struct search search = find(line, NULL);
    size_t before = line->length;
    if (search.shared > search.length)
        line_insert(line, search.first + search.length, search.shared - search.length);
    // A command such as :help takes a function's bare name.
    bool wants_ending =
        line->cursor == line->length && (complete_at_command(line) || line->text[0] != ':');
    if (search.count == 1 && wants_ending)
        line_insert(line, search.ending, strlen(search.ending));
    return line->length > before || search.count <= 1;
}

void complete_list(const struct line *line)
{
    struct out_flow listing = {.width = terminal.columns};
    find(line, &listing);
    out_string("\n");
}
