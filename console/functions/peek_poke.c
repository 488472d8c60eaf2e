// peek and poke, which read and write memory and device registers with one access each.
#include "console/console.h"

#ifdef CONSOLE_LOCKED

const struct console_part console_peek_poke = {0};

#else

#include "console/functions/raw.h"
#include "console/parts.h"
#include "kernel/own_frame.h"

// The value must be whole, and it or its complement must fit: ~0x80 is -129, and 0x7f.
OWN_FRAME static bool wrap_to_word(const fxp *value, int bits, uint64_t *word)
{
    fxp wrapped = fxp_wrap_unsigned(*value, bits);
    if (!fxp_is_whole(*value) || !fxp_to_uint64(wrapped, word))
        return false;
    fxp beyond = fxp_shift_right(*value, fxp_from_int64(bits));
    return fxp_is_zero(fxp_is_negative(beyond) ? fxp_not(beyond) : beyond);
}

static bool to_word(const fxp *value, int bits, uint64_t *word)
{
    if (!raw_whole(value, word))
        return wrap_to_word(value, bits, word);
    return bits == 64 || *word <= UINT32_MAX >> (32 - bits);
}

OWN_FRAME static fxp fail_at(const struct mathex_call *call, const struct raw_access *access)
{
    char message[RAW_MESSAGE_BYTES];
    raw_explain(access, message);
    return mathex_fail(call, message);
}

static fxp peek_or_poke(const struct mathex_call *call)
{
    struct raw_access access;
    access.bits = (uintptr_t)call->context;
    access.writes = call->count == 2;
    if (!raw_unsigned(&call->arguments[0], &access.address))
        return mathex_fail(call, RAW_BAD_ADDRESS);
    if (access.writes && !to_word(&call->arguments[1], (int)access.bits, &access.value)) {
        mathex_fail(call, "the value must be whole, ");
        return mathex_add_to_failure(call, "and fit %u bits", "", (unsigned)access.bits);
    }
    return raw_transfer(&access) ? raw_result(call, access.writes, access.value)
                                 : fail_at(call, &access);
}

#define WIDTHS(X) X(8) X(16) X(32) X(64)
#define FUNCTIONS(bits)                                                    \
    {"peek" #bits, 1, 1, .call = peek_or_poke, .context = (void *)(bits)}, \
        {"poke" #bits, 2, 2, .call = peek_or_poke, .context = (void *)(bits)},
#define PEEK_HELP(bits) \
    {"peek" #bits, "address", "Reads a register or memory.", "bits(peek" #bits "(gpio), 7, 4)"},
#define POKE_HELP(bits)                                                                    \
    {"poke" #bits, "address, value", "Writes a register or memory, and yields the value.", \
     "poke" #bits "(gpio, peek" #bits "(gpio) | 1<<5)"},

static const struct mathex_function functions[] = {WIDTHS(FUNCTIONS){0}};
static const struct mathex_help help[] = {WIDTHS(PEEK_HELP) WIDTHS(POKE_HELP){0}};

static const struct mathex_shortcut shortcut = {.call = peek_or_poke};
static const struct console_hooks hooks = {.shortcut = &shortcut};

const struct console_part console_peek_poke = {
    .functions = functions, .help = help, .hooks = &hooks};

#endif
