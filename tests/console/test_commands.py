"""Display settings, help, :list, :bits, :time, peek and poke."""

import random
import re

import pytest

from harness import CROSS_COMPILE, image, run
from serial_console import Batch


def address_of(board, symbol):
    symbols = run([f"{CROSS_COMPILE}nm", image(board)]).stdout
    return int(re.search(rf"^(\w+) . {symbol}$", symbols, re.MULTILINE)[1], 16)


def test_display_settings(batch):
    for setting, formula, reply in [
        (":digits 3", "2/3", "~ 0.667"), (":digits 3", "1.23456", "= 1.23456"),
        (":digits 3", "10000/3", "~ 3.33e3"), (":digits 16", "ans", "~ 3333.333333333333"),
        (":fix 2", "12.5", "= 12.50"), (":fix 2", "2.675", "~ 2.68"),
        (":fix 2", "-0.125", "~ -0.13"),
        (":fix 2", "-0.001", "~ 0.00"), (":fix 2", "1/3+1/3+1/3", "~ 1.00"),
        (":fix 0", "2.5", "~ 3"),
        (":fix 2", "2**100", "~ 1.267650600228229e30"), (":fix 2", "1e999", "= 1e999"),
        (":fix 25", "1/3", "~ 0.3333333333333333"), (":fix 2", "inf", "= inf"),
        (":fix off", "12.5", "= 12.5"), (":base 16", "255", "= 0xff"), (":base 16", "-1", "= -0x1"),
        (":base 16", "2.5", "= 2.5"), (":base 8", "15", "= 0o17"), (":base 2", "5", "= 0b101"),
        ("\ufeff :base\u00a010 # again", "0xff", "= 255"),
    ]:
        assert batch.run(setting, formula) == [reply], (setting, formula)


def test_bad_arguments_show_the_usage(batch):
    for line in [":digits", ":digits 0", ":digits 20", ":digits 2.5", ":digits 3 4", ":fix -1",
                 ":base 3", ":batch", ":kill", ":kill x", ":move 1", ":plot x, 1", ":plot ,,,x"]:
        (reply,) = batch.ask(line)
        assert reply.startswith(f"error: usage: {line.split()[0]} ")
    assert batch.ask(":quit now") == ["error: :quit takes no arguments"]


def test_mistyped_names_get_a_suggestion(batch):
    batch.ask("rate=1")
    for line, meant in [(":digts 3", ":digits"), ("sqtr(4)", "sqrt"), ("rtae", "rate"),
                        (":help ruond", "round"), (":clear rat", "rate")]:
        assert re.match(rf"error: unknown .*did you mean {meant}", batch.ask(line)[0])


def test_each_note_points_at_its_place_each_time(batch):
    reply = ["note: a leading 0 is ignored; for octal, write 0o10", "  010^8", "  ^",
             "note: ^ is xor; ** is power", "  010^8", "     ^", "= 2"]
    assert batch.run("010^8", "010^8") == 2 * reply
    assert batch.ask(":patch abs(x) = x^2")[::3] == ["note: ^ is xor; ** is power", "patched abs"]


def test_the_caret_finds_the_fault_in_a_long_line(batch):
    _, source, caret = batch.ask("1+" * 35 + "9e999*10" + "+1" * 35)
    assert len(source) < 80 and source[caret.index("^") - 5:].startswith("9e999*10")


def functions_in(overview):
    """The names under each group's label."""
    rows = re.search(r"(?s)Examples.*?\n(.*)Commands", "\n".join(overview))[1]
    groups = re.findall(r"(?m)^  (\w+)((?:.|\n   )*)", rows)
    return {label: names.split() for label, names in groups}


def test_help_fits_a_screen_and_explains_every_name(batch):
    overview = batch.ask("help")
    assert len(overview) <= 23 and max(map(len, overview)) < 80
    groups = functions_in(overview)
    assert "other" not in groups and {"sin", "degrees"} < set(groups["angles"])
    names = [name for names in groups.values() for name in names]
    names += re.search(r"(?s)Commands(.*)More", "\n".join(overview))[1].split()
    assert {"sqrt", "solve", "peek32", ":plot", ":quit"} < set(names)
    for name in names:
        usage, _, example = batch.ask(f":help {name}")[:3]
        assert usage.startswith(name) and example.startswith("  Example: ") and name in example
    for group, members in groups.items():
        assert [row.split("(")[0] for row in batch.ask(f":help {group}")[-len(members):]] == members
    for topic in [*groups, *overview[-1].split("|")[2:], "functions", "commands"]:
        page = batch.ask(f":help {topic}")
        assert 1 < len(page) <= 22 and not page[0].startswith("error") and max(map(len, page)) < 80
    assert "did you mean operators" in batch.ask(":help operator")[0]


def test_help_knows_the_words_of_statements(batch):
    for word in ("if", "else", "for", "break", "continue", "return", "global"):
        assert re.search(rf"\b{word} ", "\n".join(batch.ask(f":help {word}")[1:]))


def test_help_shows_the_function_that_a_call_would_reach(batch):
    assert batch.run("lcm(a, b) = a*b", ":help lcm") == ["defined lcm", "lcm(a, b) = a*b"]
    assert batch.run(":clear lcm", "lcm = 3", ":help lcm")[1] == "lcm(a, b)"


@pytest.mark.slow
def test_the_examples_in_the_help_work(virt):
    groups = functions_in(virt.ask(":help"))
    del groups["devices"]  # tests/devices runs those
    names = [name for names in groups.values() for name in names]
    names.remove("save")  # these two need a store; tests/store and tests/unattended run them
    names.remove("record")
    virt.ask(f"gpio={address_of('virt', 'patch_area')}")
    for name in [*names, ":plot", ":bits", ":time", ":dis", ":patch", ":unpatch", ":fix", ":dump",
                 ":watch", ":list", ":wait"]:
        example = virt.ask(f":help {name}")[2].removeprefix("  Example: ")
        assert not any(line.startswith(("error", "warning")) for line in virt.ask(example)), example


def test_a_variable_may_be_called_exit(batch):
    assert batch.run("exit = 3", "exit", "help = 4", "help*2") == ["= 3", "= 3", "= 4", "= 8"]


def test_list_shows_every_digit_and_mark(batch):
    batch.run("third=1/3", "big=1/0", "pi=3", "f(x) = x*third", "$(g, $1+1)", "5", ":digits 2",
              ":fix 1", ":base 16")
    assert batch.ask(":list") == [
        "big = inf", "pi = 3", "third = approx(0.3333333333333333333)", "f(x) = x*third",
        "$(g, $1+1)", "ans = 5",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_list_pasted_back_restores_the_state(machine, seed):
    pick = random.Random(seed)
    names = ["a", "b#2", "_", "π", "e", "單價", "exit", "max"]
    probes = [":digits 19", *names, "f(2)", "g(3)"]

    def number():
        digits = pick.randrange(10 ** pick.randrange(1, 25))
        return pick.choice([
            f"-{digits}e{pick.randrange(-999, 970)}", f"{digits}/7", f"0x{digits % 2**64:x}", "nan",
            "-inf", "1e-999/10", f"approx({digits})",
        ])

    with Batch(machine) as first, Batch(machine) as second:
        first.run(*(f"{name} = {number()}" for name in names), "f(x)\t= x + \\", "a # why",
                  "$(g, f($1), 7), 1/7")
        listing = first.ask(":list")
        second.run(*listing)
        assert second.ask(":list") == listing
        assert second.run("ans", *probes) == first.run("ans", *probes)


def test_clear(batch):
    batch.run("a=1", "b=2", "a(x) = x", "e=5", ":clear a")
    assert batch.ask(":list") == ["b = 2", "e = 5", "ans = 5"]
    assert batch.run(":clear", ":list", "e") == ["~ 2.718281828459045"]


def test_list_and_clear_take_several_names(batch):
    batch.run("a=1", "b=2", "c=3", "f(x) = x")
    assert batch.ask(":list f, a") == ["f(x) = x", "a = 1"]
    assert batch.run(":clear a f", ":list") == ["b = 2", "c = 3", "ans = 3"]
    assert batch.ask(":list sqrt zzz b") == [
        "error: 'sqrt' is built-in, and cannot be listed",
        "error: unknown variable or definition 'zzz'; see :help", "b = 2"]


def test_bits(batch):
    assert batch.ask(":bits -2") == [
        "= -2  0xfe  (8-bit two's complement)",
        "bit 7    3  0",
        "bin 1111 1110",
        "hex    f    e",
    ]
    rows = batch.ask(":bits 0xDEADBEEFCAFEF00D")
    assert rows[0] == f"= {0xDEADBEEFCAFEF00D}  0xdeadbeefcafef00d"
    assert (rows[2][3:] + rows[5][3:]).replace(" ", "") == f"{0xDEADBEEFCAFEF00D:b}"
    assert rows[1].split()[1] == "63" and rows[4].split()[1] == "31"
    assert rows[1].split()[-2:] == ["39", "35"]
    assert batch.ask(":bits 1/3+1/3+1/3")[0].endswith("not 0.9999999999999999999")


@pytest.mark.parametrize("board", ["virt", "hifive1"])
def test_time_counts_instructions_only_where_they_are_true(board):
    with Batch(board, extra=["-icount", "shift=0"]) as console:
        result, cost = console.ask(":time sum(i, 1, 1000, i)")
        milliseconds, count = re.fullmatch(r"([\d.]+) ms, (\d+) instructions", cost).groups()
        # -icount makes an instruction last a nanosecond. The HiFive1's timer may count in 30518s.
        margin = 3000 + 30518 * (board == "hifive1")
        assert result == "= 500500" and abs(float(milliseconds) * 1e6 - int(count)) < margin
    with Batch(board) as console:
        assert "not counted" in console.ask(":time 1+1")[1]


def test_sleep_and_uptime(batch):
    assert 0.2 <= float(batch.value("t=uptime(), sleep(0.2), uptime()-t")) < 60
    for line in ("sleep(-1)", "sleep(nan)", "load(2)"):
        assert batch.ask(line)[0].startswith("error: ")


def test_peek_and_poke(batch):
    # The far end of the history is unused in batch mode.
    batch.ask(f"at = ({address_of(batch.board, 'history')} + 100) & ~7")
    assert batch.run(":base 16", "poke64(at, 0x1122334455667788), peek32(at+4)",
                     "poke8(at+1, -1), poke16(at+2, 0xabcd), peek64(at)", "peek8(at)",
                     "poke32(at, 5), bits(peek16(at), 2, 1)") == [
        "= 0x11223344", "= 0x11223344abcdff88", "= 0x88", "= 0x2"]


def test_poke_takes_the_complement_of_a_value_that_fits(batch):
    batch.ask(f"at = ({address_of(batch.board, 'history')} + 100) & ~7")
    for bits in (8, 16, 32, 64):
        assert batch.run(f"poke{bits}(at, ~(1<<{bits - 1}))", f"peek{bits}(at)") == [
            f"= {2**(bits - 1) - 1}"] * 2
    assert batch.run("poke8(at, ~0xff)", "poke64(at, -1)") == ["= 0", f"= {2**64 - 1}"]


def test_a_bad_address_or_value_is_an_error(batch):
    for line, words in [
        ("peek32(0x70000002)", "misaligned"), ("peek32(0x100)", "load access fault"),
        ("poke8(0x100, 1)", "store"), ("peek8(-1)", "bad address"), ("peek8(1.5)", "bad address"),
        ("peek8(nan)", "bad address"), ("peek8(1e30)", "bad address"),
        ("peek8(approx(0x100))", "load access fault"), ("poke8(0x100, 256)", "fit 8 bits"),
        ("poke8(0x100, -257)", "fit 8 bits"), ("poke8(0x100, 0.5)", "whole"),
    ]:
        reply = batch.ask(line)
        assert reply[0].startswith("error: ") and words in reply[0], line
    assert "bad address" in batch.run("peek8(0x100) &", ":wait")[1]
    assert batch.value("6*7") == "42"


def test_assembly_blocks(virt):
    assert virt.run(":asm twice", "add #0 #0 #0 ; & \\x", ":end # done", "twice(21)") == [
        "defined twice", "= 42"]
    listing = virt.ask(":list")
    assert virt.run(":clear", *listing, "twice(4)")[-1] == "= 8"
    for spoiler, words in [(["nop" * 400], "refused"), (["halt ;" + "." * 900] * 20, "limit")]:
        assert words in virt.run(":asm twice", *spoiler, "halt", ":end")[-1]
        assert virt.value("twice(4)") == "8"
    assert "no :asm" in virt.ask(":end")[0]


def test_the_hifive1_neither_offers_the_assembler_nor_swallows_lines_for_it():
    with Batch("hifive1") as console:
        assert console.run(":asm f", "6*7") == [
            "error: this board has no room for the assembler", "= 42"]
        offered = " ".join(console.ask(":help")).split()
        assert ":dis" in offered and not {":asm", ":native", ":end"} & set(offered)
        assert console.ask(":help asm")[0].startswith("error: unknown topic")


def test_dis(batch):
    assert any("mul" in line for line in batch.ask(":dis x*y"))
    batch.ask("f(x) = x-1")
    assert any("sub" in line for line in batch.ask(":dis f"))
    assert "built-in" in batch.ask(":dis sqrt")[0]


def test_an_interrupt_with_no_handler_is_masked_and_reported(batch):
    """It is enabled by hand: the alarm of virt's clock on every hart, or a pin of the FE310."""
    if batch.board == "virt":
        source, raising = 11, ["poke32(0x101010, 1)", "poke32(0x101008, 0)"]
        enables = [0x0c002080 + 0x100 * hart for hart in range(4)]
    else:
        source, enables = 10, [0x0c002000]
        raising = [f"poke32({0x10012000 + offset}, 4)" for offset in (0x04, 0x08, 0x18, 0x0c)]
    in_use = [address for address in enables if batch.value(f"peek32({address})") != "0"]
    assert len(in_use) == 1
    replies = batch.run(f"poke32({0x0c000000 + 4 * source}, 1)", f"at = {in_use[0]}",
                        f"poke32(at, peek32(at) | 1<<{source})", *raising)
    replies = batch.hear("has no handler", replies) + batch.ask("sleep(0.2)")
    assert [line for line in replies if line[0] != "="] == [
        f"warning: interrupt {source} has no handler, and was masked"]
    assert batch.value(f"peek32(at) >> {source} & 1") == "0"


def test_a_function_or_a_list_called_ans_is_listed_once_and_kept(batch):
    assert batch.run("ans(x) = x", "5", ":list")[2:] == ["ans(x) = x", "ans = 5"]
    assert batch.run(":clear", "ans = [1, 2]", "b = 7", ":list")[2:] == ["ans = [1, 2]", "b = 7"]


def test_a_final_semicolon_hides_the_result_of_time_too(batch):
    (reply,) = batch.ask(":time 6*7;")
    assert " ms, " in reply and batch.value("ans") == "42"
