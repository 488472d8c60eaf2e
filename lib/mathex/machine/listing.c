// Lists machine code as text, with its checks and their chain.
#include <string.h>

#include "../core/owner/owner.h"
#include "translation.h"

#if MATHEX_MACHINE_CODE

enum { MNEMONIC_COLUMN = 5, OPERAND_COLUMN = 14, REMARK_COLUMN = 34, NO_TARGET = -1 };

// An instruction, as a pattern and what goes into it. In the pattern d, s and t stand for the three
// registers, and n for the number.
struct decoded {
    const char *prefix, *mnemonic, *suffix, *pattern;
    unsigned d, s, t;
    int n;
    bool jumps; // by n
};

static int sign_extend(uint32_t bits, int count)
{
    return (int32_t)(bits << (32 - count)) >> (32 - count);
}

static int gather(uint32_t bits, const char *places, int count)
{
    uint32_t offset = 0;
    for (unsigned i = 0; i < sizeof C_J_OFFSET - 1; i++)
        offset |= (bits >> (i + 2) & 1) << places[i];
    return sign_extend(offset & ~1u, count);
}

static struct decoded decode_short(uint32_t bits)
{
    enum { KIND = 0xe003 };
    unsigned kind = bits & KIND, popular = 8 + (bits >> 7 & 7);
    struct decoded it = {"c.",
                         "",
                         "",
                         "d, n",
                         bits >> 7 & 31,
                         bits >> 2 & 31,
                         0,
                         sign_extend((bits >> 2 & 31) | (bits >> 7 & 32), 6),
                         false};
    if (kind == C_LOAD || kind == C_STORE) {
        it = (struct decoded){
            "c.",
            kind == C_LOAD ? "l" : "s",
            HAS_PAIRS ? "w" : "d",
            "d, n(s)",
            8 + (bits >> 2 & 7),
            popular,
            0,
            (int)((bits >> 7 & 0x38) |
                  (HAS_PAIRS ? (bits >> 4 & 4) | (bits << 1 & 0x40) : bits << 1 & 0xc0)),
            false};
    } else if (kind == C_J) {
        it = (struct decoded){"c.", "j", "", "n", .n = gather(bits, C_J_OFFSET, 12), .jumps = true};
    } else if (kind == C_BEQZ || kind == C_BNEZ) {
        it = (struct decoded){
            "c.",         kind == C_BEQZ ? "beqz" : "bnez",      "",           "s, n",
            .s = popular, .n = gather(bits, C_BRANCH_OFFSET, 9), .jumps = true};
    } else if (kind == C_MV) {
        it.mnemonic = it.s == ZERO ? "jr" : (bits & C_ADD) == C_ADD ? "add" : "mv";
        it.pattern = it.s == ZERO ? "d" : "d, s";
    } else {
        it.mnemonic = kind == C_ADDI ? "addi" : kind == C_LI ? "li" : "lui";
    }
    return it;
}

static void decode_operation(uint32_t bits, struct decoded *it)
{
    enum { FUNCTION = 0x7000, MORE_FUNCTION = 0x42000000, OPCODE = 0x7f };
    static const struct {
        uint32_t bits;
        char mnemonic[6];
    } operations[] = {
#define X(name, mnemonic, bits) {bits, #mnemonic},
        OPERATIONS(X)
#undef X
    };
    bool has_immediate = !(bits & RV_REGISTER_FORM), shifts = (bits & 0x3000) == 0x1000;
    uint32_t operation = (bits | RV_REGISTER_FORM) & (OPCODE | FUNCTION);
    operation |= bits & (!has_immediate ? MORE_FUNCTION : shifts ? RV_SUB - RV_ADD : 0);
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
        if (operations[i].bits == operation)
            it->mnemonic = operations[i].mnemonic;
    it->suffix = has_immediate ? "i" : "";
    it->pattern = has_immediate ? "d, s, n" : "d, s, t";
    it->n &= shifts ? 63 : -1;
}

static struct decoded decode_long(uint32_t bits)
{
    static const char widths[][3] = {"b", "h", "w", "d", "bu", "hu", "wu"};
    static const char relations[][4] = {"eq", "ne", "", "", "lt", "ge", "ltu", "geu"};
    unsigned function = bits >> 12 & 7, opcode = bits & 0x7f;
    struct decoded it = {"",
                         "",
                         "",
                         "d, n(s)",
                         bits >> 7 & 31,
                         bits >> 15 & 31,
                         bits >> 20 & 31,
                         (int32_t)bits >> 20,
                         false};
    if (opcode == RV_LOAD || opcode == RV_STORE) {
        it.mnemonic = opcode == RV_LOAD ? "l" : "s";
        it.suffix = widths[function];
        if (opcode == RV_STORE) {
            it.n = (it.n & ~31) | (int)it.d;
            it.d = it.t;
        }
    } else if (opcode == RV_BRANCH) {
        it = (struct decoded){"",
                              "b",
                              relations[function],
                              "s, t, n",
                              0,
                              it.s,
                              it.t,
                              sign_extend((bits >> 7 & 0x1e) | (bits >> 20 & 0x7e0) |
                                              (bits << 4 & 0x800) | (bits >> 19 & 0x1000),
                                          13),
                              true};
    } else if (opcode == RV_JAL) {
        it = (struct decoded){"",
                              "jal",
                              "",
                              "d, n",
                              it.d,
                              0,
                              0,
                              sign_extend((bits >> 20 & 0x7fe) | (bits >> 9 & 0x800) |
                                              (bits & 0xff000) | (bits >> 11 & 0x100000),
                                          21),
                              true};
    } else if (opcode == RV_LUI || opcode == RV_AUIPC) {
        it = (struct decoded){
            "", opcode == RV_LUI ? "lui" : "auipc", "", "d, n", it.d, .n = (int)(bits >> 12)};
    } else if (opcode == RV_JALR) {
        it.mnemonic = "jalr";
    } else if (opcode == RV_ADDIW || bits == RV_FENCE) {
        it.mnemonic = bits == RV_FENCE ? "fence" : "addiw";
        it.pattern = bits == RV_FENCE ? "" : "d, s, n";
    } else {
        decode_operation(bits, &it);
    }
    return it;
}

static void add(char *line, const char *pattern, const char *word, unsigned number)
{
    mx_append(line, pattern, mx_span_of(word), number);
}

static void add_at(char *line, size_t column, const char *word)
{
    while (strlen(line) < column)
        add(line, " ", "", 0);
    add(line, "%s", word, 0);
}

static void add_register(char *line, unsigned r)
{
    if (r <= RETURN_ADDRESS)
        add(line, "%s", r == ZERO ? "zero" : "ra", 0);
    else if (r < STAY || r >= FIRST_UNSAVED)
        add(line, "t%u", "", r < STAY ? r - 5 : r - 25);
    else if (r < ARGUMENTS || r >= DEPTH)
        add(line, "s%u", "", r < ARGUMENTS ? r - 8 : r - 16);
    else
        add(line, "a%u", "", r - ARGUMENTS);
}

// What a jump to the exit is for. Only a check branches on FLAG to somewhere else.
static const char *remark_on(const struct decoded *it, unsigned address)
{
    bool is_branch = it->jumps && it->mnemonic[0] == 'b';
    if (address == 0)
        return "the exit";
    if (it->d == CHECKPOINT && !it->jumps)
        return "checkpoint";
    if (it->jumps && address + (unsigned)it->n == 0)
        return is_branch ? "check" : "leave";
    return is_branch && it->s == FLAG && it->t == ZERO && it->n < 0 ? "check, chained" : NULL;
}

static void describe(char *line, struct decoded *it, unsigned address)
{
    const char *remark = remark_on(it, address);
    int n = it->jumps ? (int)address + it->n : it->n;
    add(line, "%u", "", address);
    add_at(line, MNEMONIC_COLUMN, it->prefix);
    add(line, "%s", it->mnemonic, 0);
    add(line, "%s", it->suffix, 0);
    add_at(line, it->pattern[0] ? OPERAND_COLUMN : 0, "");
    for (const char *letter = it->pattern; *letter; letter++) {
        if (*letter == 'n')
            add(line, "%s%u", it->jumps ? "-> " : n < 0 ? "-" : "", (unsigned)(n < 0 ? -n : n));
        else if (*letter >= 'd')
            add_register(line, *letter == 'd' ? it->d : *letter == 's' ? it->s : it->t);
        else
            add(line, "%s", (const char[]){*letter, '\0'}, 0);
    }
    if (remark) {
        add_at(line, REMARK_COLUMN, " # ");
        add(line, "%s", remark, 0);
    }
}

bool mathex_list_machine_code(const struct mathex *mathex, const char *name, mathex_writer *write,
                              void *context)
{
    const struct code *code = mx_current_version(mathex, name);
    const struct translation *translation = mx_find_translation(mathex, code);
    if (!translation || translation->code_size == 0)
        return false;
    char line[LINE_SIZE] = "";
    add(line, "machine code, %u bytes:", "", translation->code_size);
    write(context, line);
    for (unsigned address = 0; address < translation->code_size;) {
        const uint16_t *halves = (const void *)(translation->code + address);
        bool is_long = (halves[0] & 3) == 3;
        struct decoded it =
            is_long ? decode_long(halves[0] | (uint32_t)halves[1] << 16) : decode_short(halves[0]);
        line[0] = '\0';
        describe(line, &it, address);
        write(context, line);
        address += is_long ? 4 : 2;
    }
    return true;
}

#else

bool mathex_list_machine_code(const struct mathex *mathex, const char *name, mathex_writer *write,
                              void *context)
{
    (void)mathex, (void)name, (void)write, (void)context;
    return false;
}

#endif
