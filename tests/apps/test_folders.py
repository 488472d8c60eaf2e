"""An application with no console, on a board from outside the tree."""

import os
import re
import shutil
import subprocess

import pytest
from harness import CROSS_COMPILE, ROOT, TIMEOUT, run
from outside import attempt, copy_out


def run_at_a_terminal(folder, *words):
    """With no console to converse with, the launcher needs a terminal."""
    ours, theirs = os.openpty()
    with open(ours), open(theirs) as terminal:
        return subprocess.run(["make", f"APP={folder}", *words], cwd=ROOT, stdin=terminal,
                              capture_output=True, text=True, timeout=5 * TIMEOUT)


@pytest.mark.slow
def test_both_may_lie_anywhere(tmp_path):
    app, board = copy_out("tests/apps/bare", tmp_path), tmp_path / "kettle"
    shutil.copytree(ROOT / "boards/hifive1", board)
    header = board / "board.h"
    header.write_text(header.read_text().replace('"HiFive1 Rev B"', '"a kettle"'))
    on_board = f"BOARD={board}"

    report = attempt(app, "size", on_board).stdout
    parts = set(re.findall(r"(?m)^  (\S+) +\d+ +\d+$", report))
    assert {"app", "board", "kernel"} < parts and not parts & {"console", "lib/mathex", "lib/fxp"}
    assert re.search(r"greeter +\d+ +1024", report)
    assert "console" not in run([f"{CROSS_COMPILE}nm", app / "build/kettle/bare.elf"]).stdout

    flashed = attempt(app, "flash", on_board, "OPENOCD=echo").stdout
    assert f"{app}/build/kettle/bare.hex" in flashed

    # It is moved with what was built inside it.
    app = app.rename(tmp_path / "moved")
    assert attempt(app, on_board).returncode == 0
    result = run_at_a_terminal(app, "run", on_board)
    assert result.returncode == 0 and "hello from a kettle" in result.stdout, result.stderr

    (app / "build/notes.txt").touch()
    assert attempt(app, "clean", on_board).returncode == 0
    assert os.listdir(app / "build") == ["notes.txt"]


def test_a_wrong_folder_is_named(tmp_path):
    for words, complaint in [
        ([f"APP={tmp_path}"], f"no application in {tmp_path}"), (["APP=my meter"], "space"),
        ([f"BOARD={tmp_path}"], "There is no board"),
        (["APP=examples/meter_app", "BOARD=unleashed"], "no pulse input for unleashed"),
    ]:
        result = run(["make", *words])
        assert result.returncode != 0 and complaint in result.stderr
