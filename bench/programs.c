// Counts the instructions of whole programs as the console runs them, in the VM and as machine
// code, checking each result.
#include "bench/bench.h"
#include "bench/prompt/prompt.h"
#include "console/run/calculator.h"

#include <stdio.h>
#include <string.h>

struct program {
    const char *row, *definitions, *call, *answer;
};

static const struct program programs[] = {
    {"count", "count(n) = { t = 0; for (i = 0; i < n; i += 1) { t += i }; return t }",
     "count(1000)", "499500"},
    {"fibr", "fibr(n) = n<2 ? n : fibr(n-1)+fibr(n-2)", "fibr(20)", "6765"},
    {"collatz",
     "collatz(n) = {\n"
     "  for (s = 0; n != 1; s += 1) { if (n%2 == 0) { n /= 2 } else { n = 3*n+1 } }\n"
     "  return s\n"
     "}",
     "collatz(6171)", "261"},
    {"crc16",
     "msg = []; while(len(msg) < 64, push(msg, (len(msg)*37+11)%256))\n"
     "crc16(n) = {\n"
     "  c = 0xFFFF\n"
     "  for (i = 0; i < n; i += 1) {\n"
     "    c ^= msg[i]\n"
     "    for (k = 0; k < 8; k += 1) { if (c & 1) { c = c>>1 ^ 0xA001 } else { c >>= 1 } }\n"
     "  }\n"
     "  return c\n"
     "}",
     "crc16(64)", "13328"},
    {"sieve",
     "flag = []; while(len(flag) < 100, push(flag, 0))\n"
     "sieve(n) = {\n"
     "  for (i = 0; i < n; i += 1) { flag[i] = 1 }\n"
     "  found = 0\n"
     "  for (i = 2; i < n; i += 1) {\n"
     "    if (flag[i]) { found += 1; for (j = i*i; j < n; j += i) { flag[j] = 0 } }\n"
     "  }\n"
     "  return found\n"
     "}",
     "sieve(100)", "25"},
    {"bang",
     "bang(port, n) = {\n"
     "  poke32(port, 0x80000100)\n"
     "  for (b = 0; b < n; b += 1) {\n"
     "    for (k = 7; k >= 0; k -= 1) {\n"
     "      poke32(port, peek32(port) & ~3 | b>>k & 1)\n"
     "      poke32(port, peek32(port) | 2)\n"
     "    }\n"
     "  }\n"
     "  return peek32(port)\n"
     "}",
     "bang(port, 32)", "2147483907"},
    {"pid",
     "pid(goal, n) = {\n"
     "  pv = 20.5; area = 0; last = 0\n"
     "  for (i = 0; i < n; i += 1) {\n"
     "    err = goal-pv\n"
     "    area += err*0.1\n"
     "    out = 2.5*err + 0.4*area + 0.05*(err-last)\n"
     "    if (out > 100) { out = 100 } else if (out < 0) { out = 0 }\n"
     "    last = err\n"
     "    pv = round(pv + (out-pv)*0.05, 2)\n"
     "  }\n"
     "  return pv\n"
     "}",
     "pid(65.5, 200)", "63.94"},
    {"prices",
     "cubic(x, y) = ((0.0021*x-0.37)*x+12.5)*x-y\n"
     "tariff(x, y) = (x<=100 ? x*0.195 : 19.5+(x-100)*0.2875)+y\n"
     "prices(n) = {\n"
     "  t = 0; x = 0.37\n"
     "  for (i = 0; i < n; i += 1) { t += cubic(x, 4.99) + tariff(x, 4.99); x += 0.99 }\n"
     "  return t\n"
     "}",
     "prices(200)", "99280.2626915"},

    // More programs of the same kinds. No peer was measured on these.
    {"hash",
     "hash(n) = {\n"
     "  h = 2166136261\n"
     "  for (i = 0; i < n; i += 1) { h = (h ^ i&255)*16777619 & 0xFFFFFFFF }\n"
     "  return h\n"
     "}",
     "hash(500)", "2557354721"},
    {"hash64",
     "hash64(n) = {\n"
     "  h = 0xCBF29CE484222325\n"
     "  for (i = 0; i < n; i += 1) { h = u64((h ^ i&255)*0x100000001B3) }\n"
     "  return h\n"
     "}",
     "hash64(500)", "7407783685129186433"},
    {"lfsr",
     "lfsr(x, n) = {\n"
     "  while (n > 0) { bit = (x ^ x>>2 ^ x>>3 ^ x>>5) & 1; x = x>>1 | bit<<15; n -= 1 }\n"
     "  return x\n"
     "}",
     "lfsr(0xACE1, 1000)", "31929"},
    {"gcds",
     "euclid(a, b) = { while (b != 0) { r = a%b; a = b; b = r }; return a }\n"
     "gcds(n) = sum(k, 1, n, euclid(k*7919, 5040))",
     "gcds(100)", "1408"},
    {"loan",
     "loan(owed, rate, payment, months) = {\n"
     "  paid = 0\n"
     "  for (m = 0; m < months; m += 1) {\n"
     "    interest = round(owed*rate, 2); paid += interest; owed += interest - payment\n"
     "  }\n"
     "  return paid\n"
     "}",
     "loan(250000, 0.00375, 1266.71, 360)", "206018.21"},
};

enum { WITH_PEERS = 8 };

// What the listings of machine code add up to.
struct tally {
    uint32_t bytes, checks, checkpoints;
};

// A checkpoint that is named just before leaving serves no check.
static void count_line(void *context, const char *line)
{
    static const char heading[] = "machine code, ";
    struct tally *tally = context;
    const char *number = line + sizeof heading - 1;
    fxp bytes;
    uint64_t count;
    if (strncmp(line, heading, sizeof heading - 1) == 0 &&
        fxp_parse(number, strcspn(number, " "), &bytes, NULL) == FXP_PARSED &&
        fxp_to_uint64(bytes, &count))
        tally->bytes += (uint32_t)count;
    else if (strstr(line, "# checkpoint") != NULL)
        tally->checkpoints++;
    else if (strstr(line, "# leave") != NULL)
        tally->checkpoints--;
    else if (strstr(line, "# check") != NULL)
        tally->checks++;
}

// With a stub for each check, that stub would name the checkpoint and jump to the exit, at 2 bytes
// each. No checkpoint would then be named on the way.
static void report_sizes(const struct tally *tally)
{
    uint32_t with_stubs = tally->bytes + 4 * tally->checks - 2 * tally->checkpoints;
    bench_report("machine.bytes", tally->bytes, 1);
    bench_report("machine.bytes.stubs", with_stubs, 1);
    bench_report("machine.bytes.share", 100 * tally->bytes, with_stubs);
}

static void report(const char *prefix, const struct program *program)
{
    char row[32];
    snprintf(row, sizeof row, "%s.%s", prefix, program->row);
    bench_report(row, prompt_count(program->call, program->answer), 1000);
}

int main(void)
{
    static uint32_t port;
    struct tally tally = {0};
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        prompt_open();
        prompt_type(":compile off");
        prompt_type("port = %lu;", (unsigned long)&port);
        prompt_define(programs[i].definitions);
        report("program", &programs[i]);
        prompt_compile(programs[i].call, programs[i].answer);
        report("machine", &programs[i]);
        if (i < WITH_PEERS)
            mathex_list_machine_code(calculator, programs[i].row, count_line, &tally);
    }
    report_sizes(&tally);
    return 0;
}
