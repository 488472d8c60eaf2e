"""rvcalc with -e, files and pipes."""

import re

import pytest
from harness import BOARDS, ROOT, image, run
from launching import ENVIRONMENT, command, rvcalc, started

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


@pytest.mark.parametrize(("content", "message"), [
    (b"12\x7f3", "control character 0x7f in column 3"),
    (b"1\x1b[D2", "control character 0x1b in column 2"),
    (b"1\x03", "control character 0x03 in column 2"),
    ("3×4".encode("latin-1"), "this is not UTF-8 text; save it as UTF-8"),
    ("3*4".encode("utf-16"), "this is not UTF-8 text; save it as UTF-8"),
    (b":batch off\n3", "a script cannot use :batch"),
    (b"2 + \\ # more\n", "the last line ends in \\, so it was not run"),
    (b":asm f\n", "this block has no :end"),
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
    assert rvcalc("-e", "2^8") == (0, "10\n", "-e:1: note: ^ is xor; ** is power\n")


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
    define = 'rvcalc() { ' + " ".join(command(board=None)) + ' "$@"; }; exec 2>&1; '
    for example, shown in examples:
        assert run(["sh", "-c", define + example], env=ENVIRONMENT).stdout == shown
