"""The examples of formulas print what they should."""

import re
import sys

import mpmath
import pytest

from harness import ROOT, host_program, image, run

SCRIPTS = sorted((ROOT / "examples/fibonacci").glob("*.calc"))


def fibonacci_numbers(count):
    a, b = 0, 1
    for _ in range(count):
        yield a
        a, b = b, a + b


@pytest.mark.slow
@pytest.mark.parametrize("board", ["virt", "hifive1"])
def test_fibonacci_scripts_are_exact(board):
    typed, expected = "", ""
    # The HiFive1's console has no assembler.
    for script in (s for s in SCRIPTS if board != "hifive1" or not s.stem.startswith("asm")):
        count = 19 if script.stem == "recursive" else 94
        typed += ":clear\n" + script.read_text() + "".join(f"f({n})\n" for n in range(count))
        expected += script.with_suffix(".expected").read_text()
        expected += "".join(f"= {number}\n" for number in fibonacci_numbers(count))
    result = run([sys.executable, "-m", "rvcalc", "--marks", "--board", board, "--image",
                  image(board)], input=typed, cwd=ROOT / "tools")
    assert len(SCRIPTS) == 7
    assert (result.stderr, result.stdout) == ("", expected)


def test_calibration_follows_the_beta_equation():
    def celsius(raw):
        kelvin = 1 / (1 / mpmath.mpf("298.15") + mpmath.log(mpmath.mpf(raw) / (4095 - raw)) / 3950)
        return f"{raw}: {round(float(kelvin) - 273.15 - 0.15, 2)}"

    lines = run([host_program("examples/calibration")]).stdout.splitlines()
    assert lines == [*map(celsius, (1095, 2095, 3095)), "4095: division by zero (at byte 20)"]


@pytest.mark.parametrize(("formula", "first_line"), [
    ("raw/100", "1095: 10.95"),
    ("raw*1,5", "this comma starts a new expression; write 1_000 or 2.5 (at byte 5)"),
    ("while(1, 0)", "1095: too many steps: the limit is 1000 (at byte 0)"),
])
def test_calibration_takes_another_formula(formula, first_line):
    assert run([host_program("examples/calibration"), formula]).stdout.split("\n")[0] == first_line


def test_the_manual_s_program_prints_what_it_shows():
    manual = (ROOT / "lib/mathex/README.md").read_text()
    program, output = re.search(r"(?s)```c\n(.*?)```.*?```text\n(.*?)```", manual).groups()
    (ROOT / "build").mkdir(exist_ok=True)
    (ROOT / "build/mathex_manual.c").write_text(program)
    assert run([host_program("build/mathex_manual")]).stdout == output
