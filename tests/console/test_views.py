""":plot and :top, through a terminal emulator where they are live."""

import math
import re

import pytest

from harness import ROOT
from serial_console import Terminal


def points(rows, mark="*"):
    """The curve as {column: row from the bottom}."""
    left = rows[-2].index("+")
    return {
        column - left: height for height, row in enumerate(reversed(rows[:-2]))
        for column, char in enumerate(row) if char == mark
    }


def y_labels(rows):
    return [float(row.split("+")[0]) for row in rows[:-2] if "+" in row]


def test_plot_follows_the_curve(batch):
    rows = batch.run("x=7", ":plot x, -3, 3, x**3 - x")[1:]
    assert y_labels(rows) == [24, 0, -24] and rows[-1].split() == ["-3", "0", "3"]
    curve = points(rows)
    for column in range(61):
        x = column / 10 - 3
        assert abs(curve[column] - (x**3 - x + 24) / 48 * 14) <= 0.5 + 1e-9
    assert batch.value("x") == "7" and max(map(len, rows)) < 80


@pytest.mark.parametrize(("plot", "gap", "drawn"), [
    ("x, -1, 1, sqrt(x)", range(30), range(30, 61)),
    ("x, -1, 1, 1/x", [29, 30, 31], [*range(25), *range(36, 61)]),
    ("x, 0, 3, tan(x)", [31, 32], [*range(27), *range(37, 61)]),
    ("x, 0, 9000, exp(x)", range(16, 61), range(12)),
    ("x, 0, 100, exp(x)", [], range(61)),
    ("x, 0, 1, 5", [], range(61)),
])
def test_plot_leaves_gaps(virt, plot, gap, drawn):
    curve = set(points(virt.ask(f":plot {plot}")))
    assert not curve & set(gap) and curve >= set(drawn)


def test_plot_labels_tell_a_narrow_range_apart(virt):
    rows = virt.ask(":plot t, 1000000, 1000002, ln(t)")
    assert rows[-1].split() == ["1000000", "1000001", "1000002"]
    assert y_labels(rows) == pytest.approx([math.log(1e6 + n) for n in (2, 1, 0)], abs=1e-8)


def test_plot_draws_no_rounding_noise_and_fits_the_screen(virt):
    assert set(points(virt.ask(":plot x, 0, 1, sin(x)**2+cos(x)**2")).values()) == {7}
    assert max(map(len, virt.ask(":plot x, 0, 60, -1e-100-x*1e-118"))) < 80


def test_plot_draws_each_formula_on_one_scale(batch):
    *rows, first, second = batch.ask(":plot x,0,6,sin(x),2*cos(x)")
    assert [first, second] == ["  * sin(x)", "  o 2*cos(x)"]
    low = 2 * math.cos(3.1)
    for mark, function in (("*", math.sin), ("o", lambda x: 2 * math.cos(x))):
        curve = points(rows, mark)
        assert len(curve) > 55  # one hides the other where they cross
        for column, row in curve.items():
            assert abs(row - (function(column / 10) - low) / (2 - low) * 14) <= 0.5 + 1e-9


def test_plot_takes_an_assignment_for_a_step(batch):
    *rows, first, _, last = batch.ask(":plot x, 0, 1, k = x, k, -k, ln(-1-x)")
    assert points(rows)[60] == 14 and points(rows, "o")[60] == 0 and points(rows, "o")[30] in (3, 4)
    assert [first, last] == ["  * k", "  x ln(-1-x)  (not in view)"]
    steps = batch.ask(":plot x, 0, 6, a=1, b=2, c=3, d=4, a*x+b+c+d")
    assert steps == batch.ask(":plot x, 0, 6, x+9")
    assert y_labels(batch.run("n = 0", ":plot x, 0, 6, n += 1, n")[1:]) == [61, 31, 1]
    assert batch.ask(":plot x, 0, 1, x <= 0.5, x == 1")[-2:] == ["  * x <= 0.5", "  o x == 1"]


def test_plot_errors(batch):
    for plot, words in [
        ("x, 1, 1, x", "range"), ("x, 0, inf, x", "range"), ("x, 0, 1, y", "unknown"),
        ("x, -2, -1, ln(x)", "no finite value"), ("2, 0, 1, x", "name"),
        ("x, 0, 1, x, y", "unknown"), ("x, 0, 1, x,", "expected"),
        ("x,0,1,1,2,3,4,5", "limit is 4"),
    ]:
        reply = batch.ask(f":plot {plot}")
        assert reply[0].startswith("error: ") and words in reply[0], plot


def test_top_is_live_until_a_key(terminal):
    terminal.send("while(1, 0) &\r:top\r")
    first = terminal.shows_match(r"up (\S+) +load [\d.]+ [\d.]+ [\d.]+ +jobs 1")[1]
    terminal.shows_match(rf"up (?!{first})(?s:.*)console\n.*while\(1, 0\)$")
    terminal.shows_match(r"hart \d \[#{30,} *\] +\d+%")
    task = terminal.shows_match(r"  1 (?:running|ready) +\d +([5-9]\d|100)% +(\d+)/(\d+) ")
    assert 0 < int(task[2]) < int(task[3])
    assert terminal.text().count("job state") == 1
    terminal.send("x")
    terminal.shows(">")
    terminal.send("6*7\r")
    terminal.shows("> 6*7", "= 42", ">")


@pytest.mark.slow
@pytest.mark.parametrize("keys", ["\x1b[A6*7", "q6*7", "6*7", "\x036*7"])
def test_top_takes_one_key_and_no_pasted_text(keys):
    with Terminal() as terminal:
        terminal.send(":top\r\n")
        for _ in range(2):  # a key that comes with the first frame counts as typed ahead
            terminal.expect(rb"job state")
        terminal.send(f"{keys}\r")
        terminal.shows("> 6*7", "= 42", ">")


def test_top_in_a_paste_takes_nothing_from_the_next_line():
    with Terminal() as terminal:
        terminal.send("q=100\r:top\rq-1\r")
        terminal.shows("> q-1", "= 99", ">")


def test_top_fits_the_screen_and_lets_jobs_finish():
    with Terminal("virt-smp") as terminal:
        terminal.send("sleep(inf) &\r" * 30 + "sleep(0.5), 5 &\r:top\r")
        terminal.shows_match(r"(?m)^up .* jobs 30(?s:.*)\nand \d+ more; see :jobs$")
        terminal.expect(rb"\[31\] = 5")


@pytest.mark.slow
def test_top_stays_up_while_a_job_prints(terminal):
    terminal.send("n = 0\rwhile(1, (sleep(0.25), print(n += 1))) &\r:top\r")
    terminal.expect(rb"job state")
    _, *between = (terminal.expect(rb"(\A|\n|\x1b\[J)\d+\r\n") for _ in range(6))
    assert all("job state" in text for text in between)
    terminal.shows_match(r"(?s)\d\nup .*console\n.*while\(1, .*$")


def test_top_gives_a_program_one_plain_frame(batch):
    frame = "\n".join(batch.ask(":top"))
    assert "\x1b" not in frame and re.search(r"(?s)^up .*hart 0 \[.*console$", frame)


def test_the_manual_shows_top_as_it_prints():
    def shapes(frame):
        """The header, and the rows with all that varies taken out."""
        rows = [row.rstrip() for row in frame.splitlines()]
        return [re.sub(r"[\d.:]+", "9", rows[0])] + [
            re.sub(r"[\d.:#]", " ", row) for row in rows[1:11]]

    shown = re.search(r"(?s)> :top\n(.*?)```", (ROOT / "docs/console.md").read_text())[1]
    with Terminal("virt-smp") as terminal:
        terminal.send(":top\r")
        assert shapes(terminal.shows_match(r"(?s)up .*console")[0]) == shapes(shown)
