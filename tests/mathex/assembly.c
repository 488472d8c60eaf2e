// The assembler: each instruction, each kind of target, and what it refuses.
// Runs on: host hifive1
#include "support/calculator.h"
#include "tests/check.h"

#include <string.h>

static int64_t printed;

static fxp print(const struct mathex_call *call)
{
    int64_t n = 0;
    fxp_to_int64(call->arguments[0], &n);
    printed = printed * 10 + n;
    return call->arguments[0];
}

static const char *run(const char *text, const char *call)
{
    static const struct mathex_function table[] = {{"print", 1, 1, .call = print}, {0}};
    calculator_start(table);
    const char *reply = assemble("f", text);
    return strcmp(reply, "ok") == 0 ? calculate(call) : reply;
}

TEST(arithmetic)
{
    static const char *const cases[][2] = {
        {"add #0 #1 #0", "= -5"},
        {"sub $1.5 #0 #0", "= 8.5"},
        {"mul #0 $−3 #0", "= 21"},
        {"div #0 #1 #0", "= -3"},
        {"div #0 $+3 #0", "= -2"},
        {"mod #0 #1 #0", "= -1"},
        {"and #0 $0xFF #0", "= 249"},
        {"or #1 $5 #0", "= 7"},
        {"xor #1 $3 #0", "= 1"},
        {"not #0 #0", "= 6"},
        {"lsl #0 #1 #0", "= -28"},
        {"asr #0 $1 #0", "= -4"},
        {"lsr #0 $60 #0", "= 15"},
        {"add #63 #15 #0", "= 0"},
        {"", "= -7"},
        {"\uFEFF\tadd\u00A0#1 #1 #0; 4\r\n; nothing\r\nhalt\r\nadd $9 $9 #0", "= 4"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK_TEXT(run(cases[i][0], "f(-7, 2)"), cases[i][1]);
}

// Each function gives 1 if it jumps. The digits are for -1, 0, 1 and nan.
TEST(branches)
{
#define BRANCH(mnemonic)                                                                        \
    run(mnemonic " #0 #3\nadd $0 $0 #0\njmp $4\nadd $1 $0 #0", "f(-1)*1000+f(0)*100+f(1)*10+f(" \
                                                               "nan)")
    CHECK_TEXT(BRANCH("jz"), "= 100");
    CHECK_TEXT(BRANCH("jnz"), "= 1011");
    CHECK_TEXT(BRANCH("jlt"), "= 1000");
    CHECK_TEXT(BRANCH("jle"), "= 1100");
    CHECK_TEXT(BRANCH("jgt"), "= 10");
    CHECK_TEXT(BRANCH("jge"), "= 110");
}

TEST(subroutines_share_the_registers)
{
    printed = 0;
    CHECK_TEXT(
        run("call :down\nadd #1 $0 #0\njmp :end\n"
            "down: print #0\nadd #1 #0 #1\nsub #0 $1 #0\njz #0 :back\ncall :down\nback: ret\nend:",
            "1+f(4)"),
        "= 11");
    CHECK_INT(printed, 4321);
    CHECK_TEXT(run("call #1\ncall #2\nhalt", "g(x) = f(x)+f(x), g(2)+g(3)"), "= 10");
    CHECK_TEXT(run("call #0", "f()"), "error: call depth: the limit is 20");
    CHECK_TEXT(run("jmp #1\nret", "g() = 1+f(), g()"), "error: ret without a call");
    CHECK_TEXT(fault_place(), "jmp #1\n@ret");
    CHECK_TEXT(run("add #0 #0 #0\n div $1 #0 #0", "f(0)"), "warning: division by zero; = inf");
    CHECK_TEXT(fault_place(), "add #0 #0 #0\n @div $1 #0 #0");
}

TEST(refusals)
{
    static const char *const cases[][3] = {
        {"add #0 #64 #0", "registers run from #0 to #63", "add #0 @#64 #0"},
        {"add #0 #0 #99999999999", "registers run", "add #0 #0 @#99999999999"},
        {"add #0 #0 $1", "a register for the result", "add #0 #0 @$1"},
        {"add #0, #1 #2", "expected a register such as", "add @#0, #1 #2"},
        {"add #0", "expected a register such as", "add #0@"},
        {"print $1x", "expected a number", "print @$1x"},
        {"print $1e1000", "expected a number", "print @$1e1000"},
        {"jmp #2", "past the end, which is #1", "jmp @#2"},
        {"jmp #-1", "expected a target", "jmp @#-1"},
        {"jmp :nowhere", "unknown label :nowhere", "jmp @:nowhere"},
        {"a:\na: halt", "declared twice", "a:\n@a: halt"},
        {"1: halt", "expected a name", "@1: halt"},
        {"ret #0", "the end of the line", "ret @#0"},
        {"mov #0 #1", "unknown instruction 'mov'", "@mov #0 #1"},
        {"\x1B[A", "expected an instruction", "@\x1B[A"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CHECK(strstr(run(cases[i][0], "0"), cases[i][1]) != NULL);
        CHECK_TEXT(fault_place(), cases[i][2]);
        CHECK_INT(mathex_measure(mathex).functions, 0);
    }
    CHECK_TEXT(assemble("sqrt", ""), "error: sqrt is built-in, and can only be patched");
    CHECK_TEXT(assemble("2", ""), "error: expected a name for the function");
}
