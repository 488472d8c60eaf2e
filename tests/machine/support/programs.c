// Writes seeded random programs for machine code to get wrong.
//
// A program has a style, so that it stays exact for long enough to be compiled. In a template, E is
// an expression, C a condition, S a statement, N a name to assign, K a constant and B a bit count.
// R is what takes the registers in a crowded program.
#include "programs.h"

#include <stdbool.h>
#include <string.h>

#define ONE_OF(table) (table)[programs_below(sizeof(table) / sizeof *(table))]

enum style { ON_BITS, WHOLE, DECIMAL, ANY, STYLES };
enum scope { IN_G, IN_H, IN_F, AT_PROMPT };

static uint32_t state;
static char text[PROGRAM_BYTES];
static size_t length;
static enum style style;
static enum scope scope;
static unsigned loops;
static bool is_crowded; // long numbers take most of the registers, so the others live in memory

void programs_seed(uint32_t seed)
{
    state = seed;
    state = programs_below(UINT32_MAX); // so that no seed's numbers are another's, one step on
    style = (enum style)programs_below(STYLES);
    is_crowded = programs_below(4) == 0;
}

uint32_t programs_below(uint32_t limit)
{
    uint32_t mixed = state += 0x9e3779b9u;
    mixed = (mixed ^ mixed >> 16) * 0x85ebca6bu;
    mixed = (mixed ^ mixed >> 13) * 0xc2b2ae35u;
    return (mixed ^ mixed >> 16) % limit;
}

// clang-format off
static const char *const small[] = {"0", "1", "2", "3", "4", "5", "7", "8", "10", "12", "31", "100",
    "255", "1000", "2047", "2048", "65535", "(-1)", "(-3)", "(-2048)"};
static const char *const decimals[] = {"0.5", "0.1", "1.25", "2.50", "0.001", "19.99", "1.004167",
    "(-0.37)", "0.00000001", "1e3", "21.47483647", "(-21.47483648)"};
static const char *const edges[] = {"46341", "0x3fffffff", "0x7ffffffe", "0x7fffffff", "0x80000000",
    "0xffffffff", "0x100000000", "(-0x7fffffff)", "(-0x80000000)", "(-0x80000001)",
    "(-0x100000000)", "16777619", "0x100000001b3", "3037000500", "0x7fffffffffffffff",
    "0x8000000000000000", "0xfffffffffffffffe", "0xffffffffffffffff", "(-0x7fffffffffffffff)",
    "(-0x8000000000000000)", "(-0xffffffffffffffff)", "999999999999999999", "9999999999999999999"};
static const char *const unusual[] = {"(1/3)", "2**64", "1e30", "0.999999999999999999", "inf", "nan",
    "922337203685477580.7", "99999999999999999.99", "1e-19", "approx(2, 0.5)"};
static const char *const bit_counts[] = {"0", "1", "2", "5", "8", "13", "24", "31", "32", "33", "63",
    "(E&7)", "(E&31)", "(E&63)", "i", "i"};

static const char *const on_bits[] = {"(E&E)", "(E|E)", "(E^E)", "~E", "(E<<B)", "(E>>B)", "(E>>B)",
    "(E&K)", "u32(E*E+E)", "u64(E*E)", "u64(E<<B^E)", "(E*K+E&0xffffffff)", "((E*E+K)%0x80000000)",
    "(E-E&0xffffffffffffffff)", "u8(E)", "u16(E)", "i8(E)", "i16(E)", "i32(E*E)", "i64(E+E)",
    "bits(E, 11, 4)", "bits(E, 63, 31)", "(E*E+E*E&255)", "(E*E^E*E^E*E&K)", "peek32(port)"};
static const char *const whole[] = {"(E+E)", "(E-E)", "(E*E)", "(E+K)", "(E-K)", "(E*K)", "(K-E)",
    "-E", "(E%K)", "(E%E)", "mod(E, E)", "mod(E, K)", "idiv(E, K)", "idiv(E, E)", "(E*4/2)", "(E/K)",
    "abs(E)", "min(E, E)", "max(E, K)", "(C)", "!E", "(C ? E : E)", "sum(k, 1, 3, E*k)",
    "sum(k, E&1, i, k+E)", "v[E&3]", "v[i%len(v)]", "tick(E&15)"};
static const char *const decimal[] = {"(E+E)", "(E-E)", "(E*K)", "(E*E)", "(E/4)", "(E/0.5)", "(E/E)",
    "(E*4.5/1200)", "(E*3/0.6)",
    "(E/5*E)", "round(E*1.004167, 2)", "floor(E*0.00375)", "round(E, 2)", "round(E*K, 2)", "round(E)", "floor(E, 1)", "ceil(E)", "trunc(E, 3)",
    "(E%K)", "mod(E, 0.25)", "abs(E)", "max(E, E)", "clamp(E, K, E)", "clamp(E, 0, 100)", "(C ? E : K)", "v[i%4]"};
static const char *const rare[] = {"sqrt(E)", "out(E)", "v[E]", "(E**2)", "gcd(E, 12)", "(E<<E)",
    "roundeven(E, 1)", "round(E, -1)", "peek32(port+(E&1))", "tick(E)", "(N = E)", "mean(v)"};
static const char *const conditions[] = {"E<E", "E<=K", "E>E", "E>=0", "E==E", "E!=K", "i%2==0",
    "i<2", "i==3", "E&&E>K", "E<K||i>1"};

static const char *const assignments[] = {"N = E", "N = E", "N = E", "N += E", "N -= E", "u += E",
    "v[i&3] = E", "v[i&3] += E", "out(E)", "tick(i)", "poke32(port, u32(peek32(port)*5+i))",
    "N = tick(i)+E", "N = poke32(port, peek32(port)+1&0xffff)*E", "poke32(port, E)"};
static const char *const compounds[] = {"if (C) { S }", "if (C) { S } else { S }", "S; S", "S; S",
    "try { S; S } catch { S }", "for (j = 0; j < 3; j += 1) { S; if (C) { break } }",
    "if (C) { N = 0.5 }", "if (i == 4) { N = K }", "N = N + (E-N)/10", "if (C) { v = [E, 1, 2, 3] }"};
static const char *const functions_g[] = {"E", "{ t = E; S; return t+E }", "a < 1 ? b : g(a%4-1, E)",
    "a < 1 ? E : g(a%4-1, b)+E", "C ? h(v, a) : E", "a < 1 ? b : k2(a%8-1, E)"};
static const char *const crowd = sizeof(void *) == 4 ? "o|p|q|r; " : "o|p|q|r|s|m|n|d; ";
// clang-format on

static void put(const char *piece, size_t size)
{
    size = size < PROGRAM_BYTES - 1 - length ? size : PROGRAM_BYTES - 1 - length;
    memcpy(text + length, piece, size);
    text[length += size] = '\0';
}

static const char *constant(unsigned edges_in_16)
{
    unsigned roll = programs_below(16);
    if (roll < edges_in_16)
        return style == ANY && programs_below(4) == 0 ? ONE_OF(unusual) : ONE_OF(edges);
    return style >= DECIMAL && roll % 2 == 0 ? ONE_OF(decimals) : ONE_OF(small);
}

static const char *name(bool assigns)
{
    static const char *const names[][6] = {[IN_G] = {"a", "b", "b", "u", "a", "w"},
                                           [IN_H] = {"a", "a", "a", "u", "l[i]", "len(l)"},
                                           [IN_F] = {"a", "b", "c", "u", "t", "w"},
                                           [AT_PROMPT] = {"x", "y", "z", "u", "w", "i"}};
    return names[scope][programs_below(!assigns ? 6 : scope == IN_H ? 4 : 5)];
}

static const char *expression(unsigned depth)
{
    unsigned roll = programs_below(32);
    if (depth == 0 || roll < 5 || length > PROGRAM_BYTES * 2 / 3)
        return roll % 4 == 0 ? constant(2) : name(false);
    if (roll == 5 && style == ANY)
        return ONE_OF(rare);
    if (roll < 8 && scope >= IN_F)
        return programs_below(8) == 0 ? "g0()" : roll % 2 ? "g(E, E)" : "h(v, E)";
    unsigned family = style == ANY ? roll % 3 : roll % 3 == 0 ? WHOLE : style;
    return family == ON_BITS ? ONE_OF(on_bits) : family == WHOLE ? ONE_OF(whole) : ONE_OF(decimal);
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
static void expand(const char *template, unsigned depth)
{
    unsigned less = depth - (depth > 0);
    for (; *template; template ++) {
        switch (*template) {
        case 'E':
            expand(expression(depth), less);
            break;
        case 'C':
            expand(ONE_OF(conditions), less);
            break;
        case 'S':
            if (depth > 1 && loops++ < 3 && programs_below(3) == 0)
                expand(ONE_OF(compounds), less);
            else
                expand(ONE_OF(assignments), 1 + programs_below(2));
            break;
        case 'N':
            expand(name(true), 0);
            break;
        case 'K':
            expand(constant(3), 0);
            break;
        case 'R':
            expand(is_crowded ? crowd : "", 0);
            break;
        case 'B':
            expand(ONE_OF(bit_counts), 0);
            break;
        default:
            put(template, 1);
        }
    }
}

static void begin(enum scope new_scope, const char *template, unsigned depth)
{
    scope = new_scope;
    expand(template, depth);
}

const char *programs_definitions(void)
{
    length = loops = 0;
    begin(IN_H, "h(l, a) = { global u; for (i = 0; i < 2; i += 1) { a = E }; return a }\n", 1);
    begin(IN_G, "g0() = g(u, 2)+1\nk2(a, b) = g(a, b+1)\ng(a, b) = { global u; i = 1; return ", 0);
    const char *body = ONE_OF(functions_g);
    length -= body[0] == '{' ? strlen("return ") : 0;
    expand(body, 2);
    begin(IN_F,
          " }\nf(a, b, c) = { global u; Rt = K; for (i = 0; i < 6; i += 1) { S; S }; return E }",
          2);
    return text;
}

const char *programs_arguments(void)
{
    static const unsigned edges_in_16[] = {0, 0, 2, 8};
    unsigned share = ONE_OF(edges_in_16);
    length = 0;
    for (const char *name = crowd; is_crowded && *name != ' '; name += 2) {
        put(name, 1);
        put(" = 1<<40; ", strlen(" = 1<<40; "));
    }
    for (const char *template = "i = 0; u = #; w = #; x = #; y = #; z = #; v = [#, #, #, #]";
         *template; template ++) {
        const char *number = *template == '#' ? constant(share) : NULL;
        put(number ? number : template, number ? strlen(number) : 1);
    }
    return text;
}

const char *programs_line(void)
{
    length = loops = 0;
    begin(AT_PROMPT,
          programs_below(3) ? "f(x, y, z)"
                            : "{ global u; Rfor (i = 0; i < 6; i += 1) { S; S }; E }",
          2);
    return text;
}
