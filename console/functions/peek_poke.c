// peek and poke, which read and write memory and device registers with one access each.
#include "console/console.h"

#ifdef CONSOLE_LOCKED

const struct console_part console_peek_poke = {0};

#else

#include "kernel/protect.h"

#include <stdio.h>

struct access {
    uintptr_t address;
    uintptr_t bits;
    bool writes;
    uint64_t value;
};

#define TRANSFER(bits)                                                               \
    if (access->writes)                                                              \
        *(volatile uint##bits##_t *)access->address = (uint##bits##_t)access->value; \
    else                                                                             \
        access->value = *(volatile uint##bits##_t *)access->address

static void transfer(void *context)
{
    struct access *access = context;
    // Devices must see pokes and peeks in the order that the formula made them.
    __asm__ volatile("fence iorw, iorw" ::: "memory");
    if (access->bits == 8) {
        TRANSFER(8);
    } else if (access->bits == 16) {
        TRANSFER(16);
    } else if (access->bits == 32) {
        TRANSFER(32);
    } else {
        TRANSFER(64);
    }
}

// A register takes no guesses: the value must be exact, and fit as unsigned or as signed.
static bool to_word(fxp value, int bits, uint64_t *word)
{
    fxp wrapped =
        fxp_is_negative(value) ? fxp_wrap_signed(value, bits) : fxp_wrap_unsigned(value, bits);
    return !fxp_is_marked(value) && fxp_compare(wrapped, value) == FXP_EQUAL &&
           fxp_to_uint64(fxp_wrap_unsigned(value, bits), word);
}

static fxp peek_or_poke(const struct mathex_call *call)
{
    struct access access = {.bits = (uintptr_t)call->context, .writes = call->count == 2};
    uint64_t address;
    char message[64];
    struct trap_record fault;
    if (fxp_is_negative(call->arguments[0]) ||
        !to_word(call->arguments[0], 8 * sizeof(uintptr_t), &address))
        return mathex_fail(call, "bad address: it must be exact, whole and in the address space");
    access.address = (uintptr_t)address;

    if (access.writes && !to_word(call->arguments[1], (int)access.bits, &access.value))
        snprintf(message, sizeof message, "the value must be exact, whole and fit %u bits",
                 (unsigned)access.bits);
    else if (access.address % (access.bits / 8) != 0)
        snprintf(message, sizeof message, "misaligned address 0x%lx: not a multiple of %u",
                 (unsigned long)address, (unsigned)access.bits / 8);
    else if (!protect_call(transfer, &access, &fault))
        snprintf(message, sizeof message, "bad address 0x%lx: %s", (unsigned long)address,
                 cause_name(fault.cause));
    else
        return fxp_from_uint64(access.value);
    return mathex_fail(call, message);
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

const struct console_part console_peek_poke = {.functions = functions, .help = help};

#endif
