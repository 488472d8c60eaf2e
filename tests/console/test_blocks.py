"""Blocks over many lines, global in jobs, and printed text, at the console."""

import pytest
from serial_console import Batch

COLLATZ = [
    "collatz(n) = {  # a { in a comment",
    "  steps = 0",
    "",
    "  while (n != 1) {",
    "    if (n%2 == 0) { n /= 2 }",
    "    else { n = 3*n+1 }",
    "    steps += 1",
    "  }",
    "  steps",
    "}",
]


def test_a_block_is_pasted_and_listed_as_written(console):
    console.send("\r".join(COLLATZ) + "\r")
    assert console.expect(rb"defined collatz\r\n> ").count("... ") >= 1
    assert console.type(":list") == COLLATZ
    assert console.type("collatz(27)") == ["= 111"]


def test_ctrl_c_abandons_a_block_and_frees_it(console):
    before = console.type(":limits")
    console.send("{ x = 1\r")
    console.expect(rb"\.\.\. ")
    console.send("\x03")
    console.expect(rb"\^C\r\n> ")
    assert console.type(":limits") == before
    assert console.type("x")[0].startswith("error: unknown variable")


def test_a_round_bracket_continues_a_line_only_inside_a_block(batch):
    assert batch.ask("max(1,")[0].startswith("error: ")
    assert batch.run("{ max(1,", "2) }") == ["= 2"]


def test_a_message_points_at_its_own_line(batch):
    assert batch.run("{", "a = 1", "b = a +* 2", "}") == [
        "error: expected a number, a name or '(' (line 3)", "  b = a +* 2", "         ^"]
    assert batch.run("{", "1/0", "2 }") == [
        "warning: division by zero (line 2)", "  1/0", "   ^", "= 2"]
    assert batch.run("f(x) = {", "x + y", "}", "f(1)")[1:] == [
        "error: unknown variable 'y'", "  x + y", "      ^"]


def test_no_line_of_a_block_runs_once_one_is_refused(batch):
    padding = "1+" * 600
    for lines in (["if (0) {", padding, "x = 1", "}"],
                  [f"if ({padding}0) {{", "x = 1", "}"],
                  ["if (0) {", f'if ({padding}print("}} #")) {{', "}", "x = 1", "}"],
                  ["if (0) {", "x = 1", f"{padding}1 }}"]):
        too_long, not_run = batch.run(*lines)
        assert "too long" in too_long and "was not run" in not_run
        assert batch.ask("x")[0].startswith("error: unknown variable")


def test_a_block_that_outgrows_memory_is_refused_whole():
    with Batch("hifive1") as batch:
        before = batch.ask(":limits")
        replies = [reply for line in ["{", *["x = 1  # " + "." * 140] * 120, "}"]
                   for reply in batch.ask(line) if not reply.startswith("note: ")]
        assert len(replies) == 2 and "out of memory" in replies[0] and "was not run" in replies[1]
        assert batch.ask(":limits") == before


def test_a_script_is_told_what_is_unfinished(batch):
    batch.ask(":batch script")
    for line, dot in [("if (1) {", ".}"), ("1 + \\", ".\\"), ("2", ".}"), ("};", ".")]:
        batch.send(f"{line}\n")
        assert batch.expect(rb"\r\n") == f"{dot}\r\n"


def test_a_command_takes_a_block(batch):
    assert batch.run(":patch abs(x) = {", "  orig(x)+1", "}", "abs(-1)", ":patches") == [
        "patched abs", "= 2", "1 active: abs(x) = {", "  orig(x)+1", "}"]


def test_a_command_that_takes_no_formula_opens_no_block(batch):
    assert batch.ask(":help {") == ["error: unknown topic '{'; see :help"]


def test_a_job_shares_only_its_globals(batch):
    batch.run("go = 0, seen = 0, own = 1")
    assert batch.run("{", "global go, seen", "while (!go) { sleep(0.01) }", "seen = go",
                     "own += 1", "} &") == ["[1] started"]
    assert batch.run("own = 10; go = 7;", ":wait", "seen*100 + own") == [
        "note: job 1 reads its own copy of own; to share it, the job needs global own",
        "[1] note: it changed only its own copy of own; to share it, use global own",
        "[1] = 2", "= 710"]


def test_printed_text_is_guarded_where_it_could_pass_for_a_reply(batch):
    for text in [".", "..", "= 5", "~ 5", "[1] killed", "error: no", "defined f", "\\\\"]:
        shown = text.replace("\\\\", "\\")
        assert batch.ask(f'print("{text}");') == batch.ask(f'printf("{text}");') == [f"\\{shown}"]
    assert batch.ask('print("=", 5);') == batch.ask('printf("%s %d", "=", 5);') == ["\\= 5"]
    assert batch.ask('print(1, "error: no")') == ["1 error: no", "= 0"]
    assert batch.ask('printf("%3d", 1);') == ["  1"]


def test_a_line_that_cannot_be_printed_prints_nothing(batch):
    assert batch.ask('printf("so far %x", 1e20)')[0].startswith("error: overflow")


@pytest.mark.slow
def test_no_read_of_a_global_sees_half_a_write(batch):
    """The two values differ in every word. The foreground's code knows nothing of `global`."""
    batch.run("a = 1.5, b = 123456789012e9, x = a, torn = 0",
              "$(flip, x = a, x = b)", "is_torn(v) = v != a && v != b",
              "peep() = is_torn(x) + is_torn(0+x)")
    for_a_second = "for (end = uptime()+1; uptime() < end;) { sum(i, 1, 999, %s) }"
    batch.run("{ global x; while (1) { x = a; x = b } } &")
    assert batch.run(for_a_second % "torn += peep()" + "; torn") == ["= 0"]
    batch.run(":kill all", ":wait")
    batch.run("{ global x, torn; while (1) { torn += is_torn(x) } } &")
    assert batch.run(for_a_second % "flip()" + "; torn") == ["= 0"]


def test_a_function_with_no_parameters_returns_from_its_first_call_in_machine_code(batch):
    """The two functions' frames start at the same place."""
    batch.run("x = 3", "twice(v) = 2*v", "both() = twice(x) + twice(x+1)")
    assert batch.run("sum(i, 1, 20000, both())") == ["= 280000"]
