// Finds the known name that is nearest to a mistyped one.
#include <string.h>

#include "owner.h"

enum { MOST_BYTES = 31, SHORTEST_STEM = 4 };

// A letter in the wrong case costs nothing.
static unsigned cost_of_change(char a, char b)
{
    bool is_letter = (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
    return a != b && !(is_letter && (a ^ b) == 0x20);
}

static unsigned lesser(unsigned a, unsigned b)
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
            unsigned cost = i + j;
            if (i > 0 && j > 0)
                cost = lesser(lesser(above[j], row[j - 1]) + 1,
                              above[j - 1] + cost_of_change(a.text[i - 1], b.text[j - 1]));
            if (i > 1 && j > 1 && a.text[i - 1] == b.text[j - 2] && a.text[i - 2] == b.text[j - 1])
                cost = lesser(cost, two_above[j - 2] + 1u);
            row[j] = (uint8_t)cost;
        }
    }
    return rows[a.length % 3][b.length];
}

// Near enough is one edit from three bytes on, and one more for every four after that. So is a name
// that the word spells out, as factorial does fact.
void mathex_offer(struct mathex_nearest *nearest, const char *name)
{
    struct span word = {nearest->word, nearest->length}, offered = mx_span_of(name);
    if (word.length > MOST_BYTES || offered.length > MOST_BYTES)
        return;
    unsigned distance = distance_between(word, offered);
    bool is_stem = offered.length >= SHORTEST_STEM && offered.length < word.length &&
                   mx_span_is_like((struct span){word.text, offered.length}, name);
    if (distance > (word.length + 1) / 4 && !is_stem)
        return;
    if (!nearest->best || distance < nearest->distance ||
        (distance == nearest->distance && strcmp(name, nearest->best) < 0)) {
        nearest->best = name;
        nearest->distance = distance;
    }
}

struct suggestion {
    struct mathex_nearest nearest;
    bool wants_function;
    bool is_other_kind; // the very name exists, but as a variable or function instead
    bool is_list;       // or as a list
};

static void consider(void *context, const struct mathex_entry *entry)
{
    struct suggestion *search = context;
    bool is_function = is_function_entry(entry);
    if (mx_span_is((struct span){search->nearest.word, search->nearest.length}, entry->name)) {
        search->is_other_kind |= is_function != search->wants_function;
        search->is_list |= entry->kind == MATHEX_LIST;
    } else if (is_function == search->wants_function) {
        mathex_offer(&search->nearest, entry->name);
    }
}

// What stands for a function or a constant of C's or Python's, or NULL.
static const char *counterpart_of(struct span name)
{
    static const char pairs[] = "fmod\0a % b\0fmodf\0a % b\0fabs\0abs(x)\0fabsf\0abs(x)\0"
                                "fmin\0min(a, b)\0fmax\0max(a, b)\0logf\0ln(x)\0"
                                "constrain\0clamp(x, low, high)\0sizeof\0len(v)\0int\0trunc(x)\0"
                                "not\0!(x)\0and\0a && b\0or\0a || b\0M_PI\0pi\0"
                                "true\0"
                                "1\0false\0"
                                "0\0";
    for (const char *word = pairs; *word;) {
        const char *counterpart = word + strlen(word) + 1;
        if (mx_span_is(name, word))
            return counterpart;
        word = counterpart + strlen(counterpart) + 1;
    }
    return NULL;
}

// What the name means elsewhere, where it was read as a variable or a call here.
static const char *advice_on(struct span name, bool is_called, bool is_bracketed)
{
    if (is_called)
        return mx_span_is(name, "if") || mx_span_is(name, "for") ? "; write %s (...) { ... }"
                                                                 : NULL;
    if (mx_span_is(name, "break") || mx_span_is(name, "continue") || mx_span_is(name, "return"))
        return "; " STARTS_STATEMENT;
    if (name.length >= 3 && memcmp(name.text, "\u201C", 3) == 0)
        return "; text stands between plain \" quotes";
    return is_bracketed && mx_is_type_of_c(name) ? "; " NO_CASTS : NULL;
}

static struct span name_at_fault(const struct mathex_diagnostic *error)
{
    return mx_name_at(error->source + error->offset, error->source + error->length);
}

// Arguments are evaluated first, but in prod(i, 1, 5, i) it is not i that is at fault. A call that
// comes later in the code and earlier in the source is one around the variable.
static void blame_unknown_call(const struct mathex_evaluation *e, struct mathex_diagnostic *error)
{
    const struct code *code = code_at_fault(e, &e->error);
    const parcel *first = instructions_of(code);
    EACH_INSTRUCTION(pc, code) {
        if (pc < first + e->error.position ||
            (opcode_of(pc) != OP_CALL && opcode_of(pc) != OP_TAIL_CALL))
            continue;
        const struct function *callee = function_at(e->mathex, callee_of(pc));
        if (LOAD_RELAXED(callee->built_in) || LOAD_RELAXED(callee->versions))
            continue;
        size_t place = mx_place_of(first, end_of_instructions(code), pc);
        if (place < error->offset) {
            error->kind = MATHEX_UNKNOWN_FUNCTION;
            error->offset = place;
            error->message[0] = '\0';
            mx_append(error->message, "unknown function '%s'", name_at_fault(error), 0);
            return;
        }
    }
}

void mathex_suggest(const struct mathex_evaluation *evaluation, struct mathex_diagnostic *error)
{
    enum problem problem = evaluation->error.problem;
    if (problem == PROBLEM_UNKNOWN_VARIABLE && error->kind == MATHEX_UNKNOWN_VARIABLE)
        blame_unknown_call(evaluation, error);
    bool wants_function = error->kind == MATHEX_UNKNOWN_FUNCTION;
    if (!MATHEX_MESSAGES || (!wants_function && error->kind != MATHEX_UNKNOWN_VARIABLE) ||
        problem == PROBLEM_UNASSIGNED || problem == PROBLEM_NO_ORIGINAL ||
        problem == PROBLEM_RETHROWN)
        return;
    struct span name = name_at_fault(error);
    struct suggestion search = {{name.text, name.length, NULL, 0}, wants_function, false, false};
    mx_names_visit(evaluation->mathex, evaluation, consider, &search);

    const char *after = name.text + name.length, *end = error->source + error->length;
    bool is_bracketed = error->offset > 0 && name.text[-1] == '(' && after < end && *after == ')';
    const char *advice = advice_on(name, wants_function, is_bracketed);
    const char *best = search.nearest.best, *counterpart = counterpart_of(name);
    if (search.is_list) {
        error->message[0] = '\0';
        advice = "'%s' is a list; use an element, as in %s[0], or a function such as mean";
    }
    if (advice)
        mx_append(error->message, advice, name, 0);
    else if (search.is_other_kind)
        mx_append(error->message,
                  wants_function ? "; did you mean %s*(...)?" : "; did you mean %s(...)?", name, 0);
    else if (counterpart)
        mx_append(error->message, "; write %s", mx_span_of(counterpart), 0);
    else if (best)
        mx_append(error->message, "; did you mean %s?", mx_span_of(best), 0);
}
