// Lists at the console: their functions, and a name alone on a line, which prints one.
#include "console/parts.h"
#include "console/run/calculator.h"
#include "console/run/listing.h"
#include "console/run/result.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"

_Static_assert(SHOWN_EXACTLY < SHOWN_ROUNDED && SHOWN_ROUNDED < SHOWN_DOUBTFULLY,
               "the worst certainty is the greatest");

// It is one result, so it is one line, which is exact only if all of it is.
static bool show_list(char *name)
{
    size_t length;
    uint32_t revision = mathex_list_revision(calculator, name);
    if (!mathex_list_length(calculator, name, &length))
        return false;
    bool doubts_length = mathex_list_length_is_in_doubt(calculator, name);
    enum certainty worst = doubts_length ? SHOWN_DOUBTFULLY : SHOWN_EXACTLY;
    fxp element, bound;
    for (size_t i = 0; worst != SHOWN_DOUBTFULLY && i < length &&
                       mathex_list_get_within(calculator, name, i, &element, &bound);
         i++) {
        enum certainty certainty = result_certainty(element, bound);
        worst = certainty > worst ? certainty : worst;
    }
    if (doubts_length)
        out_string("note: neither its length nor any digit is certain\n");
    else if (worst == SHOWN_DOUBTFULLY)
        console_print("note: not every digit is certain; :list %s shows the bounds\n", name);
    out_string(worst == SHOWN_EXACTLY ? "= [" : "~ [");
    bool is_whole = true;
    for (size_t i = 0; i < length; i++) {
        out_string(i > 0 ? ", " : "");
        is_whole = mathex_list_get(calculator, name, i, &element) &&
                   mathex_list_revision(calculator, name) == revision;
        if (!is_whole || input_interrupted_lately()) {
            out_string("...");
            break;
        }
        console_print_value(element);
    }
    out_string("]\n");
    if (!is_whole)
        listing_refuse_changed(name);
    return true;
}

bool console_share_list(const char *name, fxp *array, size_t length, size_t capacity)
{
    if (mathex_bind_list(calculator, name, array, length, capacity))
        return true;
    console_error("cannot share the list %s: it needs console_lists, a valid name and memory\n",
                  name);
    return false;
}

static const struct console_hooks hooks = {.take_text = show_list};

const struct console_part console_lists = {
    .functions = mathex_lists, .help = mathex_lists_help, .hooks = &hooks};
