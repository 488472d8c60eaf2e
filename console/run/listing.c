// Writes variables and definitions as the lines that bring them back, for :list and for :save.
#include "console/run/listing.h"

#include "capacities.h"
#include "console/console.h"
#include "console/run/memory.h"
#include "console/terminal/input.h"
#include "console/terminal/lookalike.h"
#include "kernel/own_frame.h"

#include <string.h>

// All text goes through `write`, never straight to the terminal, since :save lists into flash.
struct listing {
    const char *only; // NULL for every name but the variable ans, which is listed last
    listing_writer *write;
    void *context;
    bool found;
};

static const char list_start[] = " = [", list_rest[] = " += [";
static const char in_doubt[] = "if (approx(0, inf)) { ";
static const char assembly_start[] = ":asm ", assembly_end[] = ":end";

static bool is_terminal_line_open;

void listing_to_terminal(void *context, const char *text, size_t length)
{
    (void)context;
    if (length == 0)
        return;
    if (!is_terminal_line_open)
        lookalike_escape_source(text, length);
    lookalike_print_source(text, length);
    is_terminal_line_open = text[length - 1] != '\n';
}

void listing_end_terminal_line(void)
{
    if (is_terminal_line_open)
        listing_to_terminal(NULL, "\n", 1);
}

// Ctrl-C cuts short what is shown, but never what is saved.
static bool is_stopped(const struct listing *listing)
{
    return listing->write == listing_to_terminal && input_interrupted_lately();
}

static void list_string(const struct listing *listing, const char *text)
{
    listing->write(listing->context, text, strlen(text));
}

// The value is read again with its bound, since a job may be assigning it.
OWN_FRAME static void format_variable(char text[MATHEX_TEXT_SIZE], const char *name,
                                      const fxp *seen)
{
    fxp value = *seen, bound = fxp_from_int64(0); // inf and nan are listed, but are no variables
    mathex_get_within(calculator, name, &value, &bound);
    mathex_format_within(text, value, bound);
}

static void list_variable(const struct listing *listing, const char *name, fxp value)
{
    char text[MATHEX_TEXT_SIZE];
    format_variable(text, name, &value);
    list_string(listing, name);
    list_string(listing, " = ");
    list_string(listing, text);
    list_string(listing, "\n");
}

OWN_FRAME static bool format_element(char text[MATHEX_TEXT_SIZE], const char *name, size_t index)
{
    fxp element, bound;
    if (!mathex_list_get_within(calculator, name, index, &element, &bound))
        return false;
    mathex_format_within(text, element, bound);
    return true;
}

OWN_FRAME static size_t length_of(const char *name)
{
    size_t length = 0;
    mathex_list_length(calculator, name, &length);
    return length;
}

void listing_refuse_changed(const char *name)
{
    console_error("a job changed %s while it was being printed; try again, or :pause the job\n",
                  name);
}

// As lines that fit a screen and the limit of a line, and that take little memory to run. Those
// after the first use +=, which unlike push() cannot have been redefined.
static void list_elements(const struct listing *listing, const struct mathex_entry *list)
{
    enum { COLUMNS = CAPACITY_LINE < 79 ? CAPACITY_LINE : 79, MOST_IN_A_LINE = 10 };
    size_t margin = strlen(list->name) + strlen(list_rest), column = margin, in_line = 0;
    uint32_t revision = mathex_list_revision(calculator, list->name);
    bool is_whole = true;
    list_string(listing, list->name);
    list_string(listing, list_start);
    for (size_t i = 0, length = length_of(list->name); i < length && !is_stopped(listing); i++) {
        char text[MATHEX_TEXT_SIZE];
        bool is_there = format_element(text, list->name, i);
        // A save holds the jobs still, but the terminal is too slow for that.
        is_whole = listing->write != listing_to_terminal ||
                   mathex_list_revision(calculator, list->name) == revision;
        if (!is_there || !is_whole)
            break;
        size_t width = strlen(text) + strlen(", ");
        if (in_line == MOST_IN_A_LINE || (in_line > 0 && column + width > COLUMNS)) {
            list_string(listing, "]\n");
            list_string(listing, list->name);
            list_string(listing, list_rest);
            column = margin;
            in_line = 0;
        }
        list_string(listing, in_line++ > 0 ? ", " : "");
        list_string(listing, text);
        column += width;
    }
    list_string(listing, is_whole ? "]\n" : " ...]\n"); // which cannot be pasted back
    if (!is_whole)
        listing_refuse_changed(list->name);
    // A length is in doubt when the list was changed under a branch that was too close to call.
    // Another such branch brings the doubt back.
    if (mathex_list_length_is_in_doubt(calculator, list->name)) {
        list_string(listing, in_doubt);
        list_string(listing, list->name);
        list_string(listing, list_rest);
        list_string(listing, "] };\n");
    }
}

static void list_source(const struct listing *listing, const struct mathex_entry *entry)
{
    listing->write(listing->context, entry->source, entry->length);
    if (entry->length > 0 && entry->source[entry->length - 1] != '\n')
        list_string(listing, "\n");
}

static void list_entry(void *context, const struct mathex_entry *entry)
{
    struct listing *listing = context;
    bool wanted = listing->only != NULL
                      ? strcmp(entry->name, listing->only) == 0
                      : entry->kind != MATHEX_PRESET &&
                            (entry->kind != MATHEX_VARIABLE || strcmp(entry->name, "ans") != 0);
    if (!wanted || entry->kind == MATHEX_BUILT_IN || is_stopped(listing))
        return;
    listing->found = true;
    if (entry->kind == MATHEX_DEFINITION) {
        list_source(listing, entry);
    } else if (entry->kind == MATHEX_ASSEMBLY) {
        list_string(listing, assembly_start);
        list_string(listing, entry->name);
        list_string(listing, "\n");
        list_source(listing, entry);
        list_string(listing, assembly_end);
        list_string(listing, "\n");
    } else if (entry->kind == MATHEX_LIST) {
        list_elements(listing, entry);
    } else {
        list_variable(listing, entry->name, entry->value);
    }
}

bool listing_write(const char *name, listing_writer *write, void *context)
{
    struct listing listing = {name, write, context, false};
    mathex_walk(calculator, list_entry, &listing);
    // ans comes last, since each line before it sets ans when it is pasted back.
    fxp ans;
    if (name == NULL && !is_stopped(&listing) && mathex_get(calculator, "ans", &ans))
        list_variable(&listing, "ans", ans);
    return listing.found;
}

bool listing_print(const char *name)
{
    return listing_write(name, listing_to_terminal, NULL);
}

static void check_line_ends(void *all_whole, const struct mathex_entry *entry)
{
    if (entry->kind != MATHEX_DEFINITION)
        return;
    const char *line = entry->source, *end = line + mathex_trim(line, entry->length), *line_end;
    struct mathex_lines lines = {0};
    while ((line_end = memchr(line, '\n', (size_t)(end - line))) != NULL) {
        mathex_follow_line(calculator, &lines, line, (size_t)(line_end - line));
        *(bool *)all_whole &= mathex_awaited(&lines) != NULL;
        line = line_end + 1;
    }
}

bool listing_has_whole_definitions(void)
{
    bool all_whole = true;
    mathex_walk(calculator, check_line_ends, &all_whole);
    return all_whole;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// Where a list's line has its name. The ( ends the name of a function, whose body may assign a
// list.
static size_t find_name(const char *line, size_t *end)
{
    size_t start = starts_with(line, in_doubt) ? strlen(in_doubt) : 0;
    *end = start + strcspn(line + start, " (");
    return start;
}

enum listing_line listing_classify(const char *line)
{
    size_t name_end;
    find_name(line, &name_end);
    if (starts_with(line + name_end, list_start))
        return LISTING_LIST_START;
    if (starts_with(line + name_end, list_rest))
        return LISTING_LIST_REST;
    if (starts_with(line, assembly_start))
        return LISTING_ASSEMBLY_START;
    return strcmp(line, assembly_end) == 0 ? LISTING_ASSEMBLY_END : LISTING_OTHER;
}

void listing_clear_list(char *line)
{
    size_t end, start = find_name(line, &end);
    line[end] = '\0';
    mathex_clear(calculator, line + start);
}
