"""Each capacity on each board: at the limit, one past it and far past it."""

import pytest

from harness import BOARDS
from harness import image, run
from serial_console import Batch, Console

LARGE = {"line bytes": 1024, "nesting": 64, "call depth": 1000, "jobs": 64}
SMALL = {"line bytes": 160, "nesting": 16, "call depth": 100, "jobs": 3}


@pytest.fixture(params=BOARDS)
def board(request):
    """A console that holds a variable and a definition, which must come through unharmed."""
    with Batch(request.param) as console:
        console.limit = SMALL if request.param == "hifive1" else LARGE
        console.run("kept = 6", "keep(x) = x*kept")
        yield console
        assert console.value("keep(7)") == "42"


def refused(console, line, name):
    message = console.ask(line)[0]
    words = [name.split()[0].rstrip("s"), str(console.limit[name])]
    return message.startswith("error: ") and all(word in message for word in words)


def test_limits_are_shown(board):
    shown = board.limits()
    assert {name: shown[name][0] for name in board.limit} == board.limit
    assert shown["variables"][1] == shown["functions"][1] == 1


def test_line_length(board):
    limit = board.limit["line bytes"]
    assert board.value("1+" * (limit // 2 - 1) + "10") == str(limit // 2 + 9)
    for length in (limit + 1, 20 * limit):
        assert refused(board, "kept=1".ljust(length - 1) + "0", "line bytes")
    assert board.ask("kept=1".ljust(limit + 5) + "\\ # more") == []
    assert refused(board, "kept=2", "line bytes")


@pytest.mark.slow
@pytest.mark.parametrize(("row", "continues"), [
    ("# C:\\dir LONG", False), ("# LONG C:\\dir", False), ("# LONG C:\\", False),
    ("\ufeff# LONG \\", False), ("1 + LONG 2 # C:\\", False), ("LONG 0xff# \\", False),
    ("1 \\ LONG 2", False), ("1 + \\ # LONG", True), ("1 + LONG \\\t# why", True),
    ("LONG c# + \\", True), ("LONG 1 + \\\u00a0", True),
])
def test_only_a_final_backslash_continues_a_line_that_is_too_long(board, row, continues):
    replies = board.ask_all([row.replace("LONG", "x " * board.limit["line bytes"]), "42"])
    kinds = [[line.split(":")[0] for line in reply] for reply in replies]
    assert kinds == ([[], ["error"]] if continues else [["error"], ["= 42"]])


def test_a_cut_off_line_is_refused_however_it_is_edited():
    with Console("hifive1") as console:
        console.type("0")
        assert "too long" in console.type("1" * 170 + "\x7f" * 20)[0]
        assert "too long" not in console.type("1" * 170 + "\x1b[A\x1b[B5")[0]
        assert console.type("1" * 170 + "\x15" + "42") == ["= 42"]


def test_nesting(board):
    limit = board.limit["nesting"]
    assert board.value("1+(" * limit + "1" + ")" * limit) == str(limit + 1)
    assert board.value("abs(" * limit + "-1" + ")" * limit) == "1"
    for depth in (limit + 1, 4 * limit):
        assert refused(board, "kept=" + "(" * depth + "1" + ")" * depth, "nesting")


@pytest.mark.slow
def test_variables_and_functions_are_limited_only_by_memory(board):
    variables, functions = (40, 20) if board.limit is SMALL else (1000, 500)
    assert board.run(*(f"value{n} = {n}" for n in range(variables))) == [
        f"= {n}" for n in range(variables)]
    assert board.run(*(f"f{n}(x) = x*value{n}+1" for n in range(functions))) == [
        f"defined f{n}" for n in range(functions)]
    last = functions - 1
    assert board.run(f"f{last}(2) &", ":wait")[1] == f"[1] = {2 * last + 1}"


def test_call_depth(board):
    limit = board.limit["call depth"]
    board.ask("down(n) = n>1 ? 1+down(n-1) : 1")
    assert board.value(f"down({limit})") == str(limit)
    assert board.run(f"down({limit}) &", ":wait")[1] == f"[1] = {limit}"
    for depth in (limit + 1, 10**15):
        assert refused(board, f"down({depth})", "call depth")


def test_jobs(board):
    limit = board.limit["jobs"]
    assert board.run(*["sleep(inf) &"] * limit) == [f"[{n + 1}] started" for n in range(limit)]
    for _ in range(50):
        assert refused(board, "1 &", "jobs")
    assert sorted(board.ask(":kill all")) == sorted(f"[{n + 1}] killed" for n in range(limit))


@pytest.mark.slow
def test_a_calculation_that_cannot_start_says_so(tmp_path):
    """Only the image is made, since the stack check would refuse it first."""
    image("hifive1")
    built = run(["make", "BOARD=hifive1", "EMULATED=1",
                 "DEFINES=-DCAPACITY_JOB_STACK=16 -DCAPACITY_FOREGROUND_STACK=16",
                 f"BUILD={tmp_path}", tmp_path / "rvcalc.elf"], timeout=900)
    assert built.returncode == 0, built.stderr
    with Batch("hifive1", tmp_path / "rvcalc.elf") as console:
        before = console.holdings()
        for line, task in [("1+1", "foreground"), ("1+1 &", "job")] * 2:
            (reply,) = console.ask(line)
            assert reply.startswith(f"error: the {task} task did not start")
        assert console.holdings() == before
