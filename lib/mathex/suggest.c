// Finds the known name that is nearest to a mistyped one.
#include <string.h>

#include "evaluation.h"
#include "lexer.h"

enum { MOST_BYTES = 31, EDIT = 2 }; // a letter in the wrong case costs half an edit

static unsigned cost_of_change(char a, char b)
{
    bool is_letter = (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
    return a == b ? 0 : is_letter && (a ^ b) == 0x20 ? EDIT / 2 : EDIT;
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

// The cheapest way from one to the other by adding, dropping, changing and swapping bytes.
static unsigned distance_between(struct span a, struct span b)
{
    uint8_t rows[3][MOST_BYTES + 1];
    for (unsigned i = 0; i <= a.length; i++) {
        uint8_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (unsigned j = 0; j <= b.length; j++) {
            unsigned cost = (i + j) * EDIT;
            if (i > 0 && j > 0)
                cost = least(least(above[j], row[j - 1]) + EDIT,
                             above[j - 1] + cost_of_change(a.text[i - 1], b.text[j - 1]));
            if (i > 1 && j > 1 && a.text[i - 1] == b.text[j - 2] && a.text[i - 2] == b.text[j - 1])
                cost = least(cost, two_above[j - 2] + (unsigned)EDIT);
            row[j] = (uint8_t)cost;
        }
    }
    return rows[a.length % 3][b.length];
}

// Near enough is one edit for every three bytes, rounded up, but never the whole word.
void mathex_offer(struct mathex_nearest *nearest, const char *name)
{
    struct span word = {nearest->word, nearest->length}, offered = {name, strlen(name)};
    if (word.length > MOST_BYTES || offered.length > MOST_BYTES)
        return;
    unsigned distance = distance_between(word, offered);
    if (distance > (word.length + 2) / 3 * EDIT || distance >= word.length * EDIT)
        return;
    if (!nearest->best || distance < nearest->distance ||
        (distance == nearest->distance && strcmp(name, nearest->best) < 0)) {
        nearest->best = name;
        nearest->distance = distance;
    }
}

struct search {
    struct mathex_nearest nearest;
    bool wants_function;
    bool is_other_kind; // the very name exists, but as a variable or function instead
};

static void consider(void *context, const struct mathex_entry *entry)
{
    struct search *search = context;
    bool is_function = entry->kind > MATHEX_PRESET;
    if (mx_span_is((struct span){search->nearest.word, search->nearest.length}, entry->name))
        search->is_other_kind |= is_function != search->wants_function;
    else if (is_function == search->wants_function)
        mathex_offer(&search->nearest, entry->name);
}

void mathex_suggest(const struct mathex_evaluation *evaluation, struct mathex_diagnostic *error)
{
    enum problem problem = evaluation->error.problem;
    bool wants_function = error->kind == MATHEX_UNKNOWN_FUNCTION;
    if ((!wants_function && error->kind != MATHEX_UNKNOWN_VARIABLE) ||
        problem == PROBLEM_UNASSIGNED || problem == PROBLEM_NO_ORIGINAL)
        return;
    struct span name = mx_name_at(error->source + error->offset, error->source + error->length);
    struct search search = {{name.text, name.length, NULL, 0}, wants_function, false};
    mx_names_visit(evaluation->mathex, evaluation->variables, consider, &search);

    const char *best = search.nearest.best;
    if (search.is_other_kind)
        mx_append(error->message,
                  wants_function ? "; did you mean %s*(...)?" : "; did you mean %s(...)?", name, 0);
    else if (best)
        mx_append(error->message, "; did you mean %s?", (struct span){best, strlen(best)}, 0);
}
