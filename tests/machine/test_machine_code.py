"""Machine code at the console, where it meets jobs, traps, patches and a full pool."""

import re
from decimal import ROUND_HALF_UP, Decimal

import pytest

from harness import (CROSS_COMPILE, MODEL, PICO, ROOT, SPARE_WORDS, image, model_command, run,
                     succeed)
from rvcalc.store import STORE_BYTES
from serial_console import Batch

COUNT = "count(n) = { t = 0; for (i = 0; i < n; i += 1) { t += i }; return t }"
SPIN = "spin() = { global turns; for (i = 0; 1; i += 1) { if (i%1000 == 0) { turns += step() } } }"


@pytest.fixture(params=["virt-smp", MODEL])
def board(request):
    with Batch(request.param) as booted:
        yield booted


@pytest.fixture
def model():
    with Batch(MODEL) as booted:
        yield booted


def listing(console, name):
    """(address, instruction, remark) for each line of the function's machine code."""
    text = "\n".join(console.ask(f":dis {name}")).partition("machine code, ")[2]
    return [(int(address), " ".join(words.split()), remark) for address, words, remark in
            re.findall(r"(?m)^(\d+) +([^#\n]*)(?:# (.*))?$", text.partition("\n")[2])]


def await_machine_code(console, name):
    console.poll(f":dis {name}", lambda reply: any("machine code, " in line for line in reply))


def instructions(console, line):
    return int(re.search(r"(\d+) instructions", console.ask(f":time {line}")[-1])[1])


def await_more(console, name):
    before = int(console.value(name))
    console.poll(name, lambda reply: int(reply[0][2:]) > before)


@pytest.mark.parametrize("machine", ["virt-smp", "unleashed-smp", "hifive1", MODEL, PICO])
def test_a_hot_function_is_compiled_on_every_board_and_a_cold_one_is_not(machine):
    with Batch(machine) as console:
        console.ask(COUNT)
        assert console.value("count(20)") == "190" and listing(console, "count") == []
        assert console.value("count(100000)") == "4999950000" and listing(console, "count")


@pytest.mark.slow
def test_compile_switches_it_and_a_save_keeps_that(tmp_path):
    (tmp_path / "store").write_bytes(b"\xff" * STORE_BYTES)
    with Batch(MODEL, extra=[f"--store={tmp_path / 'store'}"]) as console:
        console.run(COUNT, "count(1000)", ":compile off")
        assert console.value("count(1000)") == "499500" and listing(console, "count") == []
        assert console.ask(":compile")[0].startswith("error: usage")
        assert "saved" in console.ask(":save")[0]
    with Batch(MODEL, extra=[f"--store={tmp_path / 'store'}"]) as console:
        assert console.value("count(1000)") == "499500" and listing(console, "count") == []
        console.run(":compile on", "count(1000)")
        assert listing(console, "count")
        console.run(":compile now", "count(1)")
        assert listing(console, "count")


@pytest.mark.slow
@pytest.mark.parametrize(("line", "gain"), [
    ("for (i = 0; i < 20000; i += 1) { t += i&7 }", 8),
    ("sum(k, 1, 20000, k%7*k)", 5),
    ("for (i = 0; i < 5000; i += 1) { try { v[i&3] += idiv(6, i%3+1) } catch { t = 0 } }", 3),
    ("for (i = 0; i < 2000; i += 1) { t += total(v) }", 3),
    ("for (i = 0; i < 20000; i += 1) { if (i%1000 == 0) { x = sqrt(i) }; t += i&7 }", 6),
    ("for (i = 0; i < 1000; i += 1) { x = sqrt(i); for (j = 0; j < 50; j += 1) { t += j } }", 3),
    ("for (i = 0; i < 9000; i += 1) { t += round(i*4.5/1200, 2) }", 3),
    ("for (i = 0; i < 9000; i += 1) { v[i&3] = v[i+1&3]>>1 ^ 0xEDB88320 }", 4),
    ("for (i = 0; i < 9000; i += 1) { v[i&3] = (v[i+1&3]>>1) - i }", 4.5),
    ("for (i = 0; i < 3000; i += 1) { t += gcd(i, 12); v[0] = t; push(v, 1); pop(v) }", 0.85),
    ("for (i = 0; i < 3000; i += 1) { x = sqrt(i) + i/7 }", 0.95),
])
def test_what_a_loop_at_the_prompt_gains(model, line, gain):
    """One that has only slow steps must lose next to nothing."""
    model.ask("total(l) = { s = 0; for (k = 0; k < len(l); k += 1) { s += l[k] }; return s }")
    counts, results = [], []
    for mode in ("off", "on"):
        model.run(f":compile {mode}", "t = 0; x = 0; v = [0, 0, 0, 0]")
        counts.append(instructions(model, line))
        results.append(model.run("t", "x", "v"))
    assert counts[0] > gain * counts[1] and results[0] == results[1]


@pytest.mark.parametrize("call", [
    "round(i*0.37, 1)", "floor(i*0.37)", "ceil(i*0.37)", "trunc(i*0.37)", "abs(i-9)", "min(i, 9)",
    "max(i, 9)", "clamp(i, 3, 900)", "idiv(i, 7)", "mod(i, 7)", "bits(i, 5, 2)", "u8(i)", "i16(i)",
    "len(v)"])
def test_each_function_that_the_manual_calls_fast_is_so(model, call):
    model.run("v = [1, 2]", f"f() = sum(i, 1, 3000, {call})", ":compile off")
    in_vm = instructions(model, "f()")
    model.run(":compile on", "f()", "f()")
    assert 4 * instructions(model, "f()") < in_vm


def test_a_loop_that_could_gain_nothing_is_never_compiled(model):
    model.run("f(n) = sum(k, 1, n, sqrt(k)*ln(k))", "g(n) = sum(k, 1, n, k%99 ? k : ln(k))",
              "f(500)", "g(500)")
    assert listing(model, "g") and not listing(model, "f")


@pytest.mark.parametrize("rate", ["0.3", "0.00375", "1.004167", "0.99999999"])
def test_a_long_product_is_rounded_to_cents_at_each_edge(model, rate):
    """The last amounts give more than 2^31 cents."""
    model.run(":compile now", "f(a, r) = { for (i = 0; i < 2; i += 1) { c = round(a*r, 2) }; c }")
    for text in ["-9000000.01", "0", "1.01", "-0.05", "42949.67", "-655.36", "250000", "-13333.34",
                 "21474836.47", "-21474836.47", "-21474836.48", "42949672.96", "9999999999.99"]:
        product = Decimal(text) * Decimal(rate)
        assert Decimal(model.value(f"f({text}, {rate})")) == product.quantize(Decimal("0.01"),
                                                                              ROUND_HALF_UP)


def test_short_calls_of_a_loop_that_gains_nothing_stop_having_it_compiled(model):
    model.run("f(b) = { for (m = 0; m < 360; m += 1) {",
              "  d = round(b*4.6/1200, 2); b += d-1266.71 }; return b }", ":compile off")
    in_vm = instructions(model, "f(250000)")
    model.ask(":compile on")
    counts = [instructions(model, "f(250000)") for _ in range(14)]
    assert max(counts[-5:]) < 1.1 * in_vm


def test_bits_takes_its_range_from_its_own_arguments(model):
    model.run(":compile now", "f(x) = bits(x, 7, idiv(3, 4))+0")
    assert model.value("f(255)") == "255" and listing(model, "f")


def test_numbers_that_outgrow_a_word_and_then_63_bits_stay_exact(board):
    board.ask("grow(x, n) = { for (i = 0; i < n; i += 1) { x += x%7 + idiv(x, 50) }; return x }")
    x, turns = 1, 0
    while x < 2**63:
        x, turns = x + x % 7 + x // 50, turns + 1
    assert board.value(f"grow(1, {turns})") == str(x)


def test_a_local_past_64_bits_loses_its_digits_just_as_in_the_vm(board):
    """An evaluation keeps all digits of just two such numbers, and a*a takes the place of b."""
    board.ask("g(a, b) = u8(b) + (a*a + a & 0xffffffff) + u8(b)")
    replies = {}
    for mode in ("off", "now"):
        board.ask(f":compile {mode}")
        replies[mode] = [board.ask("g(0x7000000000000001, 0x8000000000000001*0x80000003)")
                         for _ in range(4)]
    assert replies["now"] == replies["off"] and listing(board, "g")


@pytest.mark.parametrize("operation", ["x + t", "t - x", "x*t", "sum(k, 1, 2, k == 1 ? x : t)"])
def test_a_bound_is_the_same_whatever_zeros_an_exact_operand_ends_in(model, operation):
    """Machine code keeps a number's value, and not how it was written."""
    model.ask("x = 1e18/3 - 3e17")
    listed = {tuple(model.run(f"t = {t}; y = {operation};", ":list y"))
              for t in ["3.5", "1.25 + 2.25", "0.0001 + 3.4999"]}
    assert len(listed) == 1 and "approx" in listed.pop()[0]


def test_an_error_in_machine_code_has_its_caret(board):
    board.run("v = [1, 2, 3]", "f(n) = { for (i = 0; i < n; i += 1) { t = v[idiv(i, 500)] } }")
    replies = [board.run(f":compile {mode}", "f(2000)") for mode in ("off", "on")]
    assert replies[0] == replies[1] and "bad index 3" in replies[0][0] and listing(board, "f")


def test_a_peek_that_traps_repeats_no_poke_and_can_be_caught(board):
    bad = 0x90000000 if board.board == "hifive1" else 0x4000000000
    board.run(f"port = {SPARE_WORDS[board.board]}", f"bad = {bad}", "poke32(port, 0)",
              "f(n) = { caught = 0; for (i = 0; i < n; i += 1) {",
              "  try { poke32(port, peek32(port)+1); peek32(i%400 == 399 ? bad : port) }",
              "  catch { caught += 1 } }; return caught }",
              "g() = { for (i = 0; 1; i += 1) { peek32(i < 900 ? port : bad) } }")
    assert board.value("f(2000)") == "5" and board.value("peek32(port)") == "2000"
    assert listing(board, "f")
    assert re.match("error: bad address 0x.*fault", board.ask("g()")[0]) and listing(board, "g")


@pytest.mark.slow
def test_ctrl_c_stops_it_and_the_variables_are_left_as_they_were(board):
    board.send("for (i = 0; 1; i += 1) { twice = 2*i }\n")
    board.expect(rb"\.\.\r\n")
    board.send("\x03")
    assert "error: interrupted" in board.reply()
    assert board.value("i > 10000 && (twice == 2*i || twice == 2*i-2)") == "1"


def test_a_job_is_compiled_and_can_be_paused_redefined_patched_and_killed(board):
    board.run("turns = 0", "step() = 1", SPIN, "spin() &")
    await_machine_code(board, "spin")
    await_more(board, "turns")
    board.ask(":pause 1")
    board.poll("x = turns; sleep(0.05); turns == x", lambda reply: reply == ["= 1"])
    board.run("step() = -1", "turns = 0", ":resume 1")
    board.poll("turns < -2", lambda reply: reply == ["= 1"])
    board.ask(":patch step() = 1000000")
    board.poll("turns > 1e7", lambda reply: reply == ["= 1"])
    assert board.ask(":kill 1") == ["[1] killed"]


@pytest.mark.parametrize(("change", "complaint"), [
    (":clear v", "unknown variable 'v'"), ("v = 5", "holds a number"), ("pop(v)", "bad index 1"),
])
def test_a_job_in_machine_code_finds_that_its_list_has_changed(board, change, complaint):
    board.run("v = [0, 0]", "f() = { while (1) { t = v[1] } }", "f() &")
    await_machine_code(board, "f")
    board.hear(complaint, board.ask(change))


@pytest.mark.slow
def test_a_list_that_a_job_hides_is_gone_at_once_for_one_on_another_hart():
    with Batch("virt-smp") as virt:
        for _ in range(3):
            virt.run("v = [0]; done = 0; late = 0",
                     "f() = { global done, late; while (1) { d = done; t = v[0]; late += d } }",
                     "f() &")
            await_machine_code(virt, "f")
            virt.run("{ global v, done; sleep(0.05); v = 5; done = 1; sleep(0.05) } &", ":wait")
            assert virt.value("late") == "0"


@pytest.mark.slow
def test_jobs_in_machine_code_share_a_hart_move_and_lose_no_count():
    with Batch("virt-smp") as virt:
        virt.run("n = 0; v = [0]", "go = 0",
                 "add(k) = { global n, go; while (!go) { }; for (i = 0; i < k; i += 1) {",
                 "  n += 0.5; v[0] += 1 } }", *["add(200000); &"] * 4)
        await_machine_code(virt, "add")
        virt.run(":move 1 2", ":move 2 2", ":move 3 1", "go = 1", ":move 4 3", ":wait")
        assert virt.run("n", "v[0]") == ["= 400000", "= 800000"]


def test_a_patch_reaches_a_built_in_that_was_inline(board):
    board.ask("f(n) = { t = 0; for (i = 0; i < n; i += 1) { t += round(i*0.25) }; return t }")
    rounded = sum(int((Decimal(i) / 4).quantize(1, ROUND_HALF_UP)) for i in range(1000))
    assert board.value("f(1000)") == str(rounded) and listing(board, "f")
    board.ask(":patch round(x) = 2")
    assert board.value("f(1000)") == "2000"
    board.ask(":unpatch round")
    assert board.value("f(1000)") == str(rounded)


def test_recursion_has_the_same_limit_and_a_tail_call_none(board):
    board.run("down(n) = n < 1 ? 0 : down(n-1)+1", "odd(n) = n == 0 ? 0 : even(n-1)",
              "even(n) = n == 0 ? 1 : odd(n-1)", "both(n) = even(n)+0")
    replies = [board.run(f":compile {mode}", "down(60)", "down(1e6)", "both(100001)")
               for mode in ("off", "now")]
    assert replies[0] == replies[1] and replies[0][0] == "= 60" and replies[0][-1] == "= 0"


@pytest.mark.slow
@pytest.mark.parametrize("state", [":resume 1", ":pause 1"])
def test_as_much_fits_beside_a_job_in_machine_code(state):
    lengths = []
    for mode in ("off", "on"):
        with Batch(MODEL) as console:
            console.run(f":compile {mode}", "turns = 0; v = []", "step() = 1", SPIN, "spin() &")
            await_more(console, "turns")
            if mode == "on":
                await_machine_code(console, "spin")
            assert "out of memory" in console.run(state, "while (1) { push(v, 0) }")[1]
            lengths.append((console.value("len(v)"), console.limits()))
            console.ask(":resume 1")
            await_more(console, "turns")
    assert lengths[0] == lengths[1]


def test_a_function_too_large_for_the_free_memory_still_gets_its_hot_loop(model):
    filler = ["  x = mod(x*-n*n, 1009)+mod(n*x*-x, 997)"] * 12
    model.run("f(n) = { x = 1", *filler, "  for (i = 0; i < n; i += 1) { x += i&3 }",
              "  return x }", "v = []; while (1) { push(v, 0) }")
    x = 1
    for _ in filler:
        x = x * -5000 * 5000 % 1009 + 5000 * x * -x % 997
    model.ask("for (k = 0; k < 8; k += 1) { pop(v) }")
    assert model.value("f(5000)") == str(x + 7500)
    assert 0 < len(listing(model, "f")) < 40


def test_checks_past_a_short_branchs_reach_are_chained_to_the_exit():
    with Batch("virt") as virt:
        virt.run(":compile now", "f(x, y, z) = {", *["x = x*y*y*y*y + 1"] * 100,
                 "return x*z%1000 }")
        assert virt.value("f(5, 1, 2)") == "210"
        code = listing(virt, "f")
        # The last product overflows, and so goes along the whole chain.
        assert virt.value(f"f(5, 1, {2**62})") == str(105 * 2**62 % 1000)
    targets = {address: int(words.split()[-1]) for address, words, remark in code
               if remark.startswith("check") and "a5" in words}
    assert code[-1][0] > 4096 and sum(remark == "check, chained" for *_, remark in code) > 100
    link = max(targets)
    while link != 0:
        assert 0 < link - targets[link] <= 256
        link = targets[link]


@pytest.mark.parametrize("machine", ["virt", MODEL])
def test_the_listing_is_what_objdump_reads_in_memory(machine, tmp_path):
    with Batch(machine) as console:
        console.run(f"port = {SPARE_WORDS[console.board]}", "v = [1]", ":compile now",
                    "g(a) = round(a*-1.25, 1) + (a < 3) - v[0]",
                    "f(a) = g(a) + g(a>>2 ^ ~a | 1<<a)*3e12 + poke32(port, peek32(port)&70000)%9/1",
                    "f(5)")
        code = listing(console, "f")
        elf = image(console.board, emulated=machine != MODEL)
        symbols = succeed([f"{CROSS_COMPILE}nm", elf])
        way_out = int(re.search(r"(\w+) T mx_machine_exit", symbols)[1], 16)
        upper, lower = (int(re.search(r", (-?\d+)", words)[1]) for _, words, _ in code[:2])
        start = (way_out - lower - (upper << 12)) % 2**32
        halves = [int(console.value(f"peek16({start + offset})"))
                  for offset in range(0, code[-1][0] + 4, 2)]
    (tmp_path / "code").write_bytes(b"".join(half.to_bytes(2, "little") for half in halves))
    dump = succeed([f"{CROSS_COMPILE}objdump", "-D", "-b", "binary", "-M", "no-aliases", "-m",
                    "riscv:rv64" if machine == "virt" else "riscv:rv32", tmp_path / "code"])

    def plain(words):
        words = re.sub(r"0x\w+", lambda number: str(int(number[0], 16)), words.split("#")[0])
        words = re.sub(r"(c\.lui\W+\w+,) ?(\d{7})", lambda m: f"{m[1]}{int(m[2]) - 2**20}", words)
        return re.findall(r"-?[\w.]+", words.replace("iorw", "").replace("sltui", "sltiu"))

    read = {int(address, 16): plain(words)
            for address, words in re.findall(r"(?m)^ +(\w+):\t\w+ +\t(.*)$", dump)}
    assert len(code) > 80
    assert [plain(words) for _, words, _ in code] == [read[address] for address, _, _ in code]


def test_the_model_finds_a_missing_fence(tmp_path):
    elf = image("hifive1", emulated=False)
    fence, nop = bytes.fromhex("0f100000"), bytes.fromhex("13000000")
    dump = succeed([f"{CROSS_COMPILE}objdump", "-dF", elf,
                    "--disassemble=platform_sync_instructions"])
    start = int(re.search(r"File Offset: (\w+)", dump)[1], 16)
    original = elf.read_bytes()
    unfenced = original[:start] + original[start:].replace(fence, nop, 1)
    (tmp_path / "unfenced.elf").write_bytes(unfenced)
    results = [run(model_command(each), input=f"{COUNT}\ncount(1000)\n:quit\n")
               for each in (elf, tmp_path / "unfenced.elf")]
    assert results[0].returncode == 0 and "= 499500" in results[0].stdout
    assert results[1].returncode != 0 and "no fence.i since it was written" in results[1].stderr


@pytest.mark.slow
def test_compiling_costs_a_job_none_of_its_periods(model):
    """The function takes about 15 ms to compile."""
    model.run("worst = 0", ":compile now", "f(y, i) = {",
              *["  y = round(y*0.5 + i%3*0.1, 2)"] * 12, "}",
              "{ global worst; last = 0; while (every(0.002)) {",
              "  if (last) { worst = max(worst, uptime()-last) }; last = uptime() } } &")
    assert model.value("sleep(1); worst = 0; f(1, 2); sleep(0.1); worst < 0.004") == "1"
    assert len(listing(model, "f")) > 200


@pytest.mark.slow
@pytest.mark.parametrize("flags", [
    ["-march=rv32im", "-mabi=ilp32"], ["-march=rv32i", "-mabi=ilp32"],
    ["-march=rv64imac", "-mabi=lp64", "-DMATHEX_ALL=0", "-DMATHEX_FEATURES=1",
     "-DMATHEX_MACHINE_CODE=1"],
])
def test_it_builds_for_other_processors_and_with_every_other_option_off(flags):
    image("virt")
    (newlib,) = re.findall(r"-idirafter (\S+)", (ROOT / "build/virt/flags").read_text())
    succeed([f"{CROSS_COMPILE}gcc", "-fsyntax-only", "-std=c11", "-Wall", "-Wextra", "-Wconversion",
             "-Werror", *flags, "-Ilib/fxp", "-idirafter", newlib, "lib/mathex/mathex.c",
             *ROOT.glob("lib/mathex/machine/*.c")])
