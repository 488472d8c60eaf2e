"""A quick slice of `make accuracy`, cases that can all be tried, the tables and the examples."""

import functools
import re
import sys
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal, localcontext

import pytest
from fxp_accuracy import ask_host, check, make_batch, mismatches, within_bounds
from fxp_cases import HALF_PI, MAKERS
from fxp_reference import BINARIES, EXACT, expected, real
from harness import ROOT, host_program, image, run, run_image
from mpmath import mp

SOURCES = sorted((ROOT / "lib/fxp").glob("*.c"))


@pytest.fixture(autouse=True)
def own_precision():
    with localcontext(EXACT), mp.workprec(mp.prec):
        yield


def on_host(lines):
    return ask_host(host_program("tests/fxp/driver/host"), lines)


def on_board(board, folder, lines):
    questions = folder / "lines"
    questions.write_text("".join(f"{line}\n" for line in lines))
    result = run_image(board, image(board, "tests/fxp/driver/firmware"), questions.name, cwd=folder)
    assert result.returncode == 0, result.stdout
    return result.stderr.splitlines()


def assert_right(name, cases):
    lines = [" ".join((name, *map(str, case))) for case in cases]
    answers = [expected(name, case, [False] * len(case)) for case in cases]
    assert not mismatches(lines, on_host(lines), answers)


@pytest.mark.parametrize("name", MAKERS)
def test_seeded_cases_on_the_host(name):
    wrong, *errors = check(on_host, name, make_batch(name, seed=1, count=2000, retry_every=10))
    assert not wrong
    assert within_bounds(*errors)


# The host has 64-bit limbs like virt, so only the HiFive1 tries the 32-bit ones.
@pytest.mark.slow
@pytest.mark.parametrize(("board", "count"), [("virt", 250), ("hifive1", 2000)])
def test_seeded_cases_on_a_board(board, count, tmp_path):
    ask = functools.partial(on_board, board, tmp_path)
    for name in MAKERS:
        wrong, *errors = check(ask, name, make_batch(name, seed=2, count=count, retry_every=25))
        assert not wrong
        assert within_bounds(*errors), name


# Where a path of the four operations ends: a limb, a typed number, a word, and 19 digits.
BORDERS = [1, 5, 9, 2**26 - 1, 2**26, 10**9 + 5, 2**32 - 1, 2**32, 10**18 - 1, 10**18, 10**18 + 1,
           5 * 10**18, 5 * 10**18 + 1, 2**63, 10**19 - 5, 10**19 - 1]


def cases_at_the_borders(name):
    if name == "sqrt":
        squares = [n * n + more for n in (10**9, 3162277660, 2**32 - 1) for more in (-1, 0, 1)]
        return [(Decimal(n).scaleb(exponent),) for n in BORDERS + squares
                for exponent in (0, -1, -18) if n < 10**19 or exponent == 0]
    if name == "div":  # each count of digits is found in its own way
        lengths = [Decimal(10**n + more) for n in range(7, 19) for more in (-2**33, -1, 0, 2**33)
                   if 10**n + more > 0]
        return [*cases_at_the_borders("mul"), *((a, b) for a in lengths for b in lengths)]
    # At exponent 1 a result may be whole and have 20 digits. Limbs hold gaps of up to 9 or 18.
    exponents = [(0, 0), (1, 0), (1, 1), (-3, -2), (0, -2), (0, -9), (0, -10), (0, -18), (0, -19),
                 (0, -20), (0, -21), (0, -40), (-999, -999), (981, 980)]
    return [(Decimal(a).scaleb(i), Decimal(b).scaleb(j))
            for a in BORDERS for b in BORDERS for i, j in exponents]


@pytest.mark.parametrize("name", ["add", "sub", "mul", "div", "sqrt"])
def test_borders_of_the_quick_paths(name, tmp_path):
    for marked in (False, True):
        cases = cases_at_the_borders(name)
        lines = [f"{name} {'~' * marked}{' '.join(map(str, case))}" for case in cases]
        answers = [expected(name, case, [marked] + [False] * (len(case) - 1)) for case in cases]
        assert not mismatches(lines, on_host(lines), answers)
        assert not mismatches(lines, on_board("hifive1", tmp_path, lines), answers)


@pytest.mark.parametrize(("name", "last"), [("fact", 449), ("fib", 4786)])
def test_every_argument_in_range_on_the_host(name, last):
    assert_right(name, [(Decimal(n),) for n in range(last + 3)])


@pytest.mark.parametrize("binary", BINARIES, ids=lambda binary: str(binary.width))
def test_both_ends_of_every_binade_on_the_host(binary):
    starts = [*range(0, binary.inf + 1, 1 << binary.fraction_bits),
              *(1 << bit for bit in range(binary.fraction_bits))]
    patterns = [(bits,) for start in starts for bits in (start - 1, start, start + 1) if bits >= 0]
    assert_right(f"from_binary{binary.width}", patterns)
    assert_right(f"from_binary{binary.width}_shortest", patterns)
    assert_right(f"to_binary{binary.width}",
                 [(Decimal(n).scaleb(exponent),) for n in (1, 10**19 - 1)
                  for exponent in range(-350, 315)])


def nearest_to_a_right_angle(exponent):
    """The 19-digit multiple of 10^exponent that comes nearest, by continued fractions."""
    mp.dps = max(exponent, 0) + 80
    rest = mp.frac(real(Decimal(1).scaleb(exponent)) / (mp.pi / 2))
    previous, best = 0, 1
    while (following := int(1 / rest) * best + previous) < 10**19:
        previous, best, rest = best, following, mp.frac(1 / rest)
    return Decimal(best).scaleb(exponent)


@pytest.mark.slow
def test_nearest_right_angle_at_every_exponent_on_the_host():
    angles = [(nearest_to_a_right_angle(exponent),) for exponent in range(-18, 982)]
    assert abs(angles[0][0] / HALF_PI - round(angles[0][0] / HALF_PI)) < Decimal("1e-18")
    assert_right("tan", angles)
    # The reduction's bound allows for a cancellation of 80 bits.
    tangents = [abs(Decimal(reply[1:])) for reply in on_host(f"tan {x}" for x, in angles)]
    assert max(*tangents, 1 / min(tangents)) < 2**80


def test_tables_are_what_the_script_writes():
    written = run([sys.executable, "tools/fxp_tables.py"]).stdout
    assert written == (ROOT / "lib/fxp/tables.c").read_text()


@pytest.mark.parametrize(("target", "refused"),
                         [("avr", True), ("msp430", True), ("armv6m", False)])
@pytest.mark.parametrize("source", ["lib/fxp/add.c", "lib/mathex/mathex.h",
                                    "lib/store/internal/ring.h"])
def test_a_16_bit_int_is_refused(source, target, refused):
    built = run(["clang", f"--target={target}", "-ffreestanding", "-fsyntax-only", "-Ilib/fxp",
                 source])
    assert (built.returncode != 0) == ("at least 32 bits" in built.stderr) == refused, built.stderr


@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize("call", ["binary32", "binary64", "binary32_shortest", "binary64_shortest"])
def test_a_float_passed_for_its_bits_is_refused(call, language):
    def compiles(kind):
        source = f"fxp reading({kind} x) {{ return fxp_from_{call}(x); }}"
        return run(["gcc", "-include", "lib/fxp/fxp.h", "-fsyntax-only", f"-x{language}", "-"],
                   input=source).returncode == 0

    assert compiles("uint32_t") and not compiles("float") and not compiles("double")


@pytest.mark.slow
def test_meter_with_this_library_alone(tmp_path):
    def rounded(x, unit, mode=ROUND_HALF_UP):
        return (x / Decimal(unit)).quantize(1, mode) * Decimal(unit)

    source = ROOT / "examples/meter.c"
    energy = {"false": 0, "true": 0}
    for *numbers, peak in re.findall(r"{(\d+), (\d+), (\d+), (\d+), (\w+)}", source.read_text()):
        millivolts, milliamps, factor, seconds = map(Decimal, numbers)
        watts = round(millivolts * milliamps * factor / 10**6 / 2**15, 3)
        energy[peak] += rounded(watts * seconds / 3600000, "0.001", ROUND_DOWN)
    net = Decimal("12.50") + sum(rounded(energy[peak] * Decimal(rate), "0.01")
                                 for peak, rate in (("false", "0.1875"), ("true", "0.3149")))
    tax = rounded(net * Decimal("0.077"), "0.01")
    due = rounded(net + tax, "0.05")
    printed = build_and_run(source, tmp_path).splitlines()
    assert [line.split()[-1] for line in printed] == [
        str(x) for x in (energy["false"], energy["true"], net, tax, due, int(due * 100))
    ]


def build_and_run(source, folder):
    built = run(["cc", "-std=c11", "-Ilib/fxp", source, *SOURCES, "-o", folder / "program"])
    assert built.returncode == 0, built.stderr
    return run([folder / "program"]).stdout


def test_example_in_the_manual(tmp_path):
    manual = (ROOT / "lib/fxp/README.md").read_text()
    program, output = re.search(r"(?s)```c\n(.*?)```.*?```text\n(.*?)```", manual).groups()
    (tmp_path / "example.c").write_text(program)
    assert build_and_run(tmp_path / "example.c", tmp_path) == output
