"""rvcalc with -e, files and pipes."""

import os
import re
import resource
import time

import pytest
from harness import BOARDS, ROOT, TIMEOUT, image, run
from launching import ENVIRONMENT, command, read_until, rvcalc, started, terminal

SCRIPT = "# a bill\nprice = 19.99\n\ntax(x) = round(x * \\\n  0.2, 2)\ntax(price × 3)\n1/3\n"
VALUES = "19.99\n11.99\n0.3333333333333333\n"


@pytest.mark.parametrize("board", BOARDS)
def test_bare_values_on_each_board(board):
    assert rvcalc(input=SCRIPT, board=board) == (0, VALUES, "")


def test_make_run_with_piped_input():
    image("virt")
    result = run(["make", "run"], input=SCRIPT)
    assert (result.returncode, result.stdout) == (0, VALUES)


def test_expressions_then_files_share_one_session(tmp_path):
    (tmp_path / "a").write_text("x + 1\n")
    arguments = ["a", "-", "-e", "x = 5", "-e", "-2**2", "--eval=x*2"]
    assert rvcalc(*arguments, cwd=tmp_path, input="x + 2") == (0, "5\n-4\n10\n6\n7\n", "")


def test_options_may_come_between_files(tmp_path):
    for name in ("a", "b", "--marks"):
        (tmp_path / name).write_text(f"{len(name)}\n")
    assert rvcalc("a", "--marks", "b", "--", "--marks", cwd=tmp_path) == (0, "= 1\n= 1\n= 7\n", "")


def test_more_files_than_may_be_open(tmp_path):
    for number in range(1100):
        (tmp_path / str(number)).write_text(f"{number}\n" if number % 100 == 99 else "")
    for limit in (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]):
        words = ["prlimit", f"--nofile={limit}", *command(*range(1100))]
        result = run(words, cwd=tmp_path, env=ENVIRONMENT)
        assert result.stdout.split() == [str(number) for number in range(99, 1100, 100)]


def test_a_named_pipe_is_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with started(command(tmp_path / "pipe")) as launcher:
        (tmp_path / "pipe").write_text("6*7\n")
        assert launcher.communicate(timeout=TIMEOUT) == ("42\n", "")


def test_text_is_utf8_in_an_ascii_locale():
    ascii_only = {**ENVIRONMENT, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    status, output, errors = rvcalc("-e", "é = 2", "-", input=":list\né +", env=ascii_only)
    assert status == 1 and "é = 2\n" in output and "\n  é +\n" in errors


def test_a_files_name_is_no_terminal_escape(tmp_path):
    (tmp_path / "\x1b[2J").write_text("1/0")
    assert rvcalc("\x1b[2J", cwd=tmp_path)[2].startswith("?[2J:1: warning")
    assert rvcalc("\x1b[H", cwd=tmp_path)[2].startswith("rvcalc: ?[H: No such")


def test_only_values_reach_standard_output():
    script = "f(x) = x\n:patch f(x) = 2*x\nf(4)\n:unpatch f\nf(4)\n"
    script += "sleep(99) &\n:pause 1\n:resume 1\n:kill 1\n"
    assert rvcalc(input=script) == (0, "8\n4\n", "")


def test_the_firmware_says_where_a_block_ends():
    script = ":asm next\nadd #0 $1 #0\n:end ; done\nnext(41)\n"
    assert rvcalc(input=script, board="virt") == (0, "42\n", "")


@pytest.mark.parametrize("long", ["# C:\\data " + "x" * 200 + "\n", "1+" * 100 + "\\\n1\n"],
                         ids=["comment", "continued"])
def test_a_line_that_is_too_long_is_named_and_the_next_one_runs(long):
    assert rvcalc(input=f"1\n{long}3\n") == (
        1, "1\n3\n", "<stdin>:2: error: line too long: the limit is 160 bytes\n"
    )


@pytest.mark.parametrize("board", ["virt", "hifive1"])
def test_counting_instructions(board):
    status, output, _ = rvcalc("--icount", "-e", ":time 6*7", board=board)
    assert status == 0 and re.search(r"\d instructions", output)


def test_staying_at_the_prompt(tmp_path):
    (tmp_path / "f").write_text("rate = 6\nsleep(1e9) &\n")
    with terminal() as (user, theirs):
        with started(command("-i", tmp_path / "f"), stdin=theirs, stdout=theirs) as launcher:
            assert read_until(user, rb"> $").string.startswith(b"6\r\n")
            os.write(user, b"rate * 7\r:jobs\r")
            read_until(user, rb"(?s)= 42\r\n.*sleep\(1e9\)")
            os.write(user, b":quit\r")
            assert launcher.wait(TIMEOUT) == 0


@pytest.mark.parametrize("board", BOARDS)
def test_the_clock_keeps_the_hosts_time(board):
    with started(command(board=board)) as launcher:
        def timed(line):
            before = time.monotonic()
            print(line, file=launcher.stdin, flush=True)
            return before, float(launcher.stdout.readline()), time.monotonic()

        timed("uptime()")
        first, second = timed("uptime()"), timed("sleep(1), uptime()")
    assert second[2] - second[0] >= 0.99
    assert 1 <= second[1] - first[1] <= 1.01 * (second[2] - first[0])
    assert second[2] - second[0] < 30


def test_no_input_is_no_error():
    assert rvcalc(input="") == (0, "", "")


def test_marks():
    script = "1/4\n2/3\n7 &\n"
    assert rvcalc("--marks", input=script) == (0, "= 0.25\n~ 0.6666666666666667\n[1] = 7\n", "")


@pytest.mark.parametrize("saved", [
    "\ufeff" + SCRIPT.replace("\n", "\r\n"),
    SCRIPT.replace("\n", "\r"),
    SCRIPT.rstrip(),
    SCRIPT.replace(" ", "\t"),
    SCRIPT + "\ufeff:digits 16\n# in C:\\",
], ids=["windows", "cr", "no-final-newline", "tabs", "joined"])
def test_however_a_file_was_saved(tmp_path, saved):
    (tmp_path / "bill").write_bytes(saved.encode())
    assert rvcalc(tmp_path / "bill") == (0, VALUES, "")


@pytest.mark.slow
@pytest.mark.parametrize(("content", "message"), [
    (b"12\x7f3", "control character 0x7f in column 3"),
    (b"1\x1b[D2", "control character 0x1b in column 2"),
    (b"1\x03", "control character 0x03 in column 2"),
    ("3×4".encode("latin-1"), "this is not UTF-8 text; save it as UTF-8"),
    ("3*4".encode("utf-16"), "this is not UTF-8 text; save it as UTF-8"),
    (b":batch off\n3", "a script cannot use :batch"),
    (b": batch off\n3", "a script cannot use :batch"),
    ("\u00a0:batch\u00a0off\n3".encode(), "a script cannot use :batch"),
    (b"2 + \\ # more\n", "the last line ends in \\, so it was not run"),
    (b":asm f\n\n\n", "this block has no :end"),
    (b": asm f\n", "this block has no :end"),
])
def test_a_file_that_cannot_be_run_stops_at_its_line(tmp_path, content, message):
    (tmp_path / "f").write_bytes(b"1\n" + content)
    assert rvcalc("f", cwd=tmp_path, board="virt") == (2, "1\n", f"rvcalc: f:2: {message}\n")


def test_errors_name_their_line_and_the_run_goes_on(tmp_path):
    (tmp_path / "f").write_text("1\n9e999*10\n3\n")
    assert rvcalc("f", cwd=tmp_path) == (1, "1\n3\n", (
        "f:2: error: overflow: the result is 1e1000 or more\n  9e999*10\n       ^\n"
    ))


def test_a_warning_fails_the_run_and_a_note_does_not():
    assert rvcalc("-e", "1/0") == (1, "inf\n", "-e:1: warning: division by zero\n  1/0\n   ^\n")
    assert rvcalc("-e", "2^8") == (0, "10\n", "-e:1: note: ^ is xor; ** is power\n  2^8\n   ^\n")


def test_it_waits_for_jobs_and_blames_the_line_that_started_one():
    script = "sleep(0.3), 42 &\nsleep(0.1), 9e999*10 &\n"
    status, output, errors = rvcalc(input=script + "# end\n", board="virt")
    assert (status, output) == (1, "42\n") and errors.startswith("<stdin>:2: error: overflow")


def test_quit_ends_a_script():
    assert rvcalc(input="exit = 1\nexit\nquit\n2\n") == (0, "1\n1\n", "")


def test_a_program_can_converse_through_pipes():
    with started(command()) as launcher:
        for question, answer in (("x = 6", "6"), ("x * 7", "42")):
            print(question, file=launcher.stdin, flush=True)
            assert launcher.stdout.readline() == answer + "\n"


@pytest.mark.parametrize("page", ["docs/launcher.md", "docs/rvcalc.1"])
def test_the_manuals_examples(page):
    text = (ROOT / page).read_text()
    if page.endswith(".1"):
        text = text.replace(r"\-", "-").replace(r"\(aq", "'").replace(r"\(ti", "~")
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ |```|\.EE).*\n)*)", text, re.MULTILINE)
    assert examples
    image("hifive1")
    define = 'rvcalc() { ' + " ".join(command(board=None)) + ' "$@"; }; exec 2>&1; '
    for example, shown in examples:
        assert run(["sh", "-c", define + example], env=ENVIRONMENT).stdout == shown
