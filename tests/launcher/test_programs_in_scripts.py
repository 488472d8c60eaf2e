"""Scripts with blocks and printed text, and the examples that have them."""

import csv

import pytest

from harness import ROOT
from launching import command, rvcalc, started


def test_a_message_names_its_own_line_of_a_block(tmp_path):
    (tmp_path / "f").write_text(
        "1\n{\n x = 1 + \\\n 2\n\n y = 010\n 1/0\n 5\n}\nf() = {\n 2 3\n}\n")
    status, output, errors = rvcalc("f", cwd=tmp_path)
    assert (status, output) == (1, "1\n5\n")
    assert errors.splitlines()[::3] == [
        "f:6: note: a leading 0 is ignored; for octal, write 0o10",
        "f:7: warning: division by zero",
        "f:11: error: expected an operator before '3', such as *"]


def test_so_does_that_of_a_job():
    status, _, errors = rvcalc(input="{\nsleep(0.1)\n1/0\n} &\n{\nsleep(0.3)\n};\n")
    assert (status, errors.splitlines()[0]) == (1, "<stdin>:3: warning: division by zero")


@pytest.mark.parametrize(("opening", "closing"), ["{}", "[]"])
def test_a_file_must_close_its_block(opening, closing):
    assert rvcalc(input=f"1\nv = {opening}\n2\n") == (
        2, "1\n", f"rvcalc: <stdin>:2: this block has no {closing}\n")


def test_printed_text_is_never_taken_for_a_reply():
    texts = ["  indented", ".", "..", ".}", ".:end", "= 5", "~ 5", "[1] = 5", "[1] started", "",
             "error: no", "warning: no", "note: no", "fatal: no", "defined f", "patched f",
             "unpatched f", "error: this board cannot power itself off", "restarting", "saved",
             "erased"]
    script = "2^8;\n" + "".join(f'print("{text}");\n' for text in texts) + 'printf("\\\\= 1");\n'
    status, output, errors = rvcalc(input=script)
    assert (status, output.splitlines()) == (0, [*texts, "\\= 1"])
    assert len(errors.splitlines()) == 3


def test_a_listed_block_comes_back_whole():
    definition = "f(x) = {\n~ x\n}\n"
    assert rvcalc(input=definition + ":list\n") == (0, definition, "")


def test_each_line_is_passed_on_as_it_is_printed():
    with started(command("-e", 'print("first"); sleep(1e6)')) as launcher:
        assert launcher.stdout.readline() == "first\n"


def test_the_register_log_is_a_clean_csv():
    status, output, errors = rvcalc(ROOT / "examples/register_log.calc")
    assert (status, errors) == (0, "")
    rows = list(csv.DictReader(output.splitlines(), strict=True))
    assert [int(row["sample"]) for row in rows] == list(range(1, 11))
    assert all(int(row["hex"], 16) == int(row["decimal"]) for row in rows)
    counts = [int(row["decimal"]) for row in rows]
    assert counts == sorted(set(counts)) and float(rows[-1]["seconds"]) >= 1


@pytest.mark.parametrize("board", ["virt", "hifive1"])
def test_the_alarm_follows_its_limit(board):
    assert rvcalc(ROOT / "examples/alarm.calc", board=board) == (
        0, "alarm: 26.5 is above 25.0\nclear: 26.5 is below 28.0\n", "")


def test_a_head_and_a_comment_go_on_over_lines():
    script = "{\nt = 1\n};\n/* a\nb */\nif (t > 5)\n{\nt = 2\n};\n"
    script += "while (t < 3)\n{\nt++; 1/0\n};\nt\n"
    status, output, errors = rvcalc(input=script)
    assert (status, output) == (1, "3\n")
    assert errors.splitlines()[::3] == ["<stdin>:12: warning: division by zero"]


@pytest.mark.parametrize(("line", "lacking"), [("while (1)", "{"), ("/* open", "*/")])
def test_a_file_must_finish_them(line, lacking):
    assert rvcalc(input=f"1\n{line}\n\n") == (
        2, "1\n", f"rvcalc: <stdin>:2: this block has no {lacking}\n")
