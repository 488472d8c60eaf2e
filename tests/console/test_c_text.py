"""Comments, heads, long columns, :eng and :edit, and where they meet jobs, scripts and saves."""

import random
import re
from decimal import Decimal

import pytest

from harness import ROOT, image
from serial_console import Batch, Console, Terminal
from store.flash_image import Flash

ALLMAN = [
    "count(text) = { /* a { in",
    "   a comment } */ n = 0; // }",
    "  for (i = 0; i < len(text); i++) // each",
    "  {",
    "    if (text[i] == '{' || text[i] == '#') { n++ }",
    "  }",
    "  n * 4k7",
    "}",
]
TOO_LONG = "1+" * 600


def messages(replies):
    return [line for line in replies if re.match("error|warning|note", line)]


@pytest.fixture(scope="module")
def shared():
    with Batch("virt-smp", image("virt", checked=True)) as console:
        yield console


@pytest.fixture
def board(shared):
    shared.run(":clear", ":eng off", ":digits 16", "x = 0;")
    return shared


@pytest.mark.parametrize("lines", [
    ["if (0)", "", "// why", "{", "x = 1", "}"],
    ["while (x &&", "1) // why", "{ x = 1 }"],
    ["if (1) {", "} else", "{", "x = 1", "}"],
    ["/*", "x = 1", ":clear", "*/"],
])
def test_a_body_or_a_comment_does_not_run_alone(board, lines):
    assert not messages(board.run(*lines))
    assert board.ask("x") == ["= 0"]


@pytest.mark.parametrize("lines", [
    ["if (1)", "x = 1;"], ["while (1)", "x++;"], ["for (;;)", "if (1)", "x = 1;"],
    ["if x > 2", "{ x = 1 }"], ["if (1 +)", "{", "x = 1", "}"], ["if ((0)", "{", "x = 1", "}"],
    ["for (int i = 0; i < 1; i++)", "{", "x = 1", "}"],
    ["else", "x = 1;"], ["else if (1)", "{", "x = 1", "}"], ["} else {", "x = 1", "}"],
    ["void setup(void)", "// why", "{", "x = 1", "}"], ["switch (x)", "{", "x = 1", "}"],
    ["f(a) =", "{", "x = 1", "}"],
    [f"if ({TOO_LONG}0) // why", "x = 1;"], ["if (1)", TOO_LONG, "x;"],
    [f"{TOO_LONG} /* {{", "x = 1", "*/"], ["/*", f"{TOO_LONG} {{ it's", "x = 1", "*/"],
    ["/*", f"{TOO_LONG} */ if (0) {{", "x = 1", "}"],
    ["if (0) {", f"{TOO_LONG}'}}' /* }} */; // }}", "x = 1", "}"],
])
def test_a_refused_head_takes_its_body_with_it_and_no_more(board, lines):
    assert board.run(*lines)[0].startswith("error: ")
    assert board.ask("x") == ["= 0"]


def test_a_script_is_told_of_a_head_and_of_a_comment():
    with Batch("virt") as batch:
        batch.ask(":batch script")
        for line, dot in [("if (1)", ".{"), ("/*", ".*/"), ("*/", ".{"), ("{", ".}"), ("};", ".")]:
            batch.send(f"{line}\n")
            assert batch.expect(rb"\r\n") == f"{dot}\r\n"


def test_ctrl_c_abandons_a_head_and_a_comment():
    with Console("hifive1") as console:
        for line in ["while (1)", "/* open"]:
            console.send(f"{line}\r")
            console.expect(rb"\.\.\. ")
            console.send("\x03")
            console.expect(rb"\^C\r\n> ")
            assert console.type("1") == ["= 1"]


def test_comments_stand_beside_commands_and_lists_and_count_as_lines(board):
    assert board.run("v = ['a']; // c", "/* c */ v /* c */", "/* c", "*/ :list x") == [
        "= [97]", "x = 0"]
    assert board.run("/* a", "b", "*/ {", "1/0 }")[0] == "warning: division by zero (line 4)"


def test_each_stray_sign_is_warned_of(board):
    replies = board.ask_all(["x = 5", "  + 1", "  - 2;", "  -3"])
    assert [len(messages(reply)) for reply in replies] == [0, 1, 1, 0]


def test_jobs_count_atomically_and_draw_no_random_number_twice(board):
    job = ["for (i = 0; i < 500; i++)", "{ global x; x++; push(v, rand()) }; &"]
    board.run("srand(1); v = []", *job, *job, ":wait")
    board.run("srand(1); w = []; while (len(w) < 1000) { push(w, rand()) }; sort(v); sort(w)")
    assert board.run("x", "sum(i, 0, 999, v[i] == w[i])") == ["= 1000", "= 1000"]


def test_a_seed_that_is_in_doubt_gets_a_note(board):
    assert "in doubt" in board.ask("srand(floor(cos(2**80) + 2))")[0]
    assert board.ask("srand(1/3)") == ["= 0"]


def test_printf_sends_a_tab_and_notes_a_doubtful_digit(board):
    assert board.run('printf("%c\\t%g\\r\\n", 65, 1/3); print("a\\tb");') == ["A\t0.333333", "a\tb"]
    assert not messages(board.ask('printf("%.2g", approx(1.234, 0.001));'))
    assert messages(board.ask('printf("%g", approx(1.234, 0.001));'))


def test_interp_takes_a_falling_table_as_it_does_the_same_one_turned_round(board):
    board.run("r = [9, 5, 4, -2]; c = [1, 7, 2, 8]; rr = [-2, 4, 5, 9]; cc = [8, 2, 7, 1]")
    assert board.ask("sum(i, -8, 22, interp(i/2, r, c) != interp(i/2, rr, cc))") == ["= 0"]
    assert board.run("interp(10, r, c)", "interp(7, r, c)") == ["= 1", "= 4"]
    assert Decimal(board.value("bound(interp(approx(5, 0.1), r, c))")) >= Decimal("0.5")
    for table in ["9, 5, 6, 0", "9, 9, 5, 0", "9, 5, 5, 0", "inf, 5, 4, 0", "9, nan, 4, 0"]:
        assert "all rise or all fall" in board.ask(f"r = [{table}]; interp(7, r, c)")[0]


@pytest.mark.parametrize("path", [
    *sorted(ROOT.glob("examples/**/*.calc")), *sorted(ROOT.glob("tests/**/*.calc")),
], ids=lambda path: path.stem)
def test_ordinary_code_draws_no_note(board, path):
    """Each formula goes to :dis, which reviews it and does not run it. The manual's examples are
    typed in test_transcripts.py, which also allows no note that is not shown."""
    text = re.sub(r"(?ms)^:asm.*?^:end|^:autostart|^:[^\n]*| &$", "", path.read_text())
    lines = re.sub(r"(?m)^(?=[\w$({])", ":dis ", text).splitlines()
    assert not messages(board.run(*lines))


# ---- Columns ----

def thermistor(count):
    """Ohms with up to seven digits, which fall."""
    return [f"{336479 * 0.97 ** (250 * i / count):.1f}" for i in range(count)]


@pytest.mark.slow
@pytest.mark.parametrize(("machine", "count", "row"), [
    ("hifive1", 250, "{}"), ("hifive1", 250, "        {},  // a row of the table"),
    ("virt", 5000, "    {},"),
])
def test_a_column_can_be_pasted_and_pasted_again(machine, count, row):
    numbers = thermistor(count)
    with Batch(machine) as batch:
        for order in (numbers, numbers[::-1]):
            batch.ask("r = [")
            for start in range(0, count, 4):
                assert batch.run(*map(row.format, order[start:start + 4])) == []
            assert batch.ask("]") == [f"= {count}"]
            assert [*map(Decimal, batch.value("r")[1:-1].split(", "))] == [*map(Decimal, order)]
            if machine == "hifive1":  # which has no room for the text beside the old list
                batch.ask("r = [];")


def test_a_column_that_does_not_fit_changes_nothing():
    with Batch("hifive1") as batch:
        batch.run("r = [1, 2]")
        before = batch.holdings()
        replies = [line for row in ["r = [", *["1, 2, 3, 4, 5, 6, 7, 8, 9, 1"] * 70, "]"]
                   for line in batch.ask(row)]
        assert replies[0].startswith("error: out of memory for a list of 700")
        assert batch.ask("r") == ["= [1, 2]"] and batch.holdings() == before


def test_a_licence_may_be_longer_than_the_pool():
    with Batch("hifive1") as batch:
        lines = ["/*", *[" * " + "words " * 20] * 100, " */"]
        assert not any(map(batch.ask, lines)) and batch.ask("1") == ["= 1"]


def test_no_job_sees_half_a_column_or_loses_a_push_to_one(board):
    ones, twos = (", ".join(digit * 200) for digit in "12")
    board.run(f"one() = v = [{ones}]", f"two() = v = [{twos}]", f"more() = w += [{twos}]",
              "one(); w = []; go = 1")
    board.run("{ global go, x; while (go) { x += sum(v) % 200 } }; &",
              "for (i = 0; i < 3000; i++) { push(w, 1) }; &",
              "for (i = 0; i < 20; i++) { more() }; &",
              "for (k = 0; k < 100; k++) { two(); one() }; go = 0", ":wait")
    assert board.run("x", "len(w)", "sum(w)") == ["= 0", "= 7000", "= 11000"]


# ---- :eng ----

def test_eng_has_a_prefix_for_each_power_of_1000(board):
    shown = {"0": "0", "-inf": "-inf", "1": "1", "999.5": "999.5", "1000": "1k", "-0.5": "-500m",
             "4.7e-5": "47µ", "1e-7": "100n", "1.5e-12": "1.5p", "9e-13": "900e-15",
             "16e6": "16M", "999e9": "999G", "1e12": "1e12", "1e-999": "1e-999",
             "2**64 - 1": "18.446744073709551615e18"}
    board.run(":eng on", ":fix 2")
    assert {text: board.value(text) for text in shown} == shown
    assert board.run(":fix off", ":digits 2", "approx(999.9)", "1400/3", "print(2500);",
                     ":base 16", "4096", "0.25", ":base 10") == [
        "~ 1k", "~ 470", "2.5k", "= 0x1000", "= 250m"]
    assert board.ask(":eng maybe") == ["error: usage: :eng on|off"]


def test_what_eng_shows_can_be_typed_back(board):
    pick = random.Random(1)
    wholes = [pick.randrange(-10**19, 10**19) // 10**pick.randrange(19) for _ in range(200)]
    numbers = [f"{whole}e{pick.randint(-35, 15)}" for whole in wholes]
    board.ask(":eng on")
    shown = [reply[2:] for reply in board.run(*numbers)]
    board.ask(":eng off")
    assert [Decimal(reply[2:]) for reply in board.run(*shown)] == [*map(Decimal, numbers)]


@pytest.mark.slow
def test_a_save_keeps_it_all_and_a_boot_starts_rand_again(tmp_path):
    flash = Flash(tmp_path, "virt")
    definitions = [*ALLMAN, "sign_of(a) = if (a < 0) /* over", "lines */", "{ -1 } else { 1 }"]
    with flash.boot() as console:
        first = console.value("rand()")
        assert not messages(console.run(
            *definitions, "n = 0", ":eng on", ":autostart for (i = 0; i < 3; i++)",
            "{ global n; n++ }", ":save"))
    with flash.boot() as console:
        assert "Restored the last save." in console.banner
        console.poll("n", lambda reply: reply[-1] == "= 3")
        assert console.ask(":list count sign_of") == definitions
        assert console.run("v = ['{', 'a', '#']; count(v)", ":eng off", "rand()") == [
            "= 9.4k", f"= {first}"]


def test_a_listing_may_call_its_own_if_before_it_defines_it(board):
    listing = ["else = 4", "f(a) = if(a)", "g(a) = for (a)", "for(a) = a + 1", "if(a) = 2*a"]
    assert not messages(board.run(*listing))
    assert board.run("f(1) + g(1)", "if (5)", "else") == ["= 4", "= 10", "= 4"]


# ---- :edit ----

def test_edit_offers_each_line_and_changes_nothing_before_the_last():
    with Terminal("hifive1") as terminal:
        for line in ["f(x) = {", "  y = x*2", "  y + 1", "}"]:
            terminal.type(line)
        before = terminal.type(":limits")
        terminal.send(":edit f\r")
        terminal.shows("> f(x) = {", cursor=10)
        terminal.send("\r\b9\r\x03")
        terminal.shows("...   y = x*9", "...   y + 1^C", ">")
        terminal.unread = b""
        assert terminal.type(":limits") == before
        terminal.send("f(5)\r:edit f\r\r\b3\r\r")
        terminal.shows("= 11", "> :edit f", "> f(x) = {", "...   y = x*3", "...   y + 1", "... }")
        terminal.send("\rf(5)\r")
        terminal.shows("defined f", "> f(5)", "= 16", ">")
        terminal.send(":edit f\r 7 }\r")
        terminal.shows("> f(x) = { 7 }", "defined f", ">")


def test_edit_works_in_a_full_pool():
    with Terminal("hifive1") as terminal:
        for line in ["f(x) = {", *["  x += 1; // one more"] * 8, "  x*2", "}",
                     "v = []; while (1) { push(v, 0) }"]:
            terminal.type(line)
        terminal.send(":edit f\r" + "\r" * 9 + "\b3\r\rf(1)\r")
        terminal.shows("defined f", "> f(1)", "= 27", ">")


def test_edit_says_why_it_cannot(board):
    board.run("gross(a) = a", ":asm twice", "ret", ":end")
    for name, words in {"gross": "needs a terminal", "twice": "assembly", "sin": "built-in",
                        "x": "variable", "gros": "did you mean gross", "": "usage"}.items():
        assert words in board.ask(f":edit {name}")[0]
