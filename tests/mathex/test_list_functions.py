"""The functions of lists, against Python's statistics in fractions."""

import random
import statistics
from fractions import Fraction

import mpmath
import pytest

from harness import host_program, run


def interpolate(x, xs, ys):
    if x <= xs[0] or x >= xs[-1]:
        return ys[0 if x <= xs[0] else -1]
    i = max(i for i, point in enumerate(xs) if point <= x)
    return ys[i] + (x - xs[i]) * (ys[i + 1] - ys[i]) / (xs[i + 1] - xs[i])


def root(square):
    with mpmath.workdps(80):
        near = mpmath.sqrt(mpmath.mpf(square.numerator) / square.denominator)
        return Fraction(mpmath.nstr(near, 60))


def truths(x, xs, ys):
    """Each formula with its true value, where xs is rising."""
    results = {
        "sum(ys)": sum(ys), "mean(ys)": statistics.mean(ys), "median(ys)": statistics.median(ys),
        "min(ys)": min(ys), "max(ys)": max(ys), "interp(x, xs, ys)": interpolate(x, xs, ys),
    }
    if len(xs) > 1:
        mean_x, mean_y = statistics.mean(xs), statistics.mean(ys)
        slope = (sum((a - mean_x) * (b - mean_y) for a, b in zip(xs, ys))
                 / sum((a - mean_x) ** 2 for a in xs))
        results |= {"stdev(ys)": root(statistics.variance(ys)), "slope(xs, ys)": slope,
                    "intercept(xs, ys)": mean_y - slope * mean_x}
    return results | {f"sort(ys), ys[{i}]": y for i, y in enumerate(sorted(ys))}


def replies_to(lines):
    result = run([host_program("tests/mathex/replies")], input="".join(f"{x}\n" for x in lines))
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


@pytest.mark.parametrize("offset", ["0", "1e12"])
def test_readings_give_exact_results_or_17_digits(offset):
    """A large offset is what ruins a sum of squares."""
    pick = random.Random(offset)
    lines, expected = [], []
    for _ in range(300):
        count, spread = pick.randint(1, 24), pick.choice([3, 100, 10**4])
        xs = [Fraction(k, 10) for k in sorted(pick.sample(range(-300, 300), count))]
        ys = [Fraction(offset) + Fraction(pick.randrange(-spread, spread), 100) for _ in xs]
        x = pick.choice([pick.choice(xs), Fraction(pick.randrange(-3500, 3500), 100)])
        lines.append(f"x = {x}, xs = [{', '.join(map(str, xs))}], ys = [{', '.join(map(str, ys))}]")
        results = truths(x, xs, ys)
        lines += results
        expected += [Fraction(count), *results.values()]
    exact = 0
    for line, reply, true in zip(lines, replies_to(lines), expected, strict=True):
        error = abs(Fraction(reply[2:]) - true)
        assert error <= (0 if reply[0] == "=" else abs(true) / 10**17), (line, reply)
        is_short = (true * 10**4).denominator == 1
        assert reply[0] == "=" or not is_short or line.startswith("intercept"), (line, reply)
        exact += reply[0] == "="
    assert exact > len(lines) / 2
