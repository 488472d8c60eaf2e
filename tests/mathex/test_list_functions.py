"""The functions of lists, against Python's statistics in fractions."""

import random
import statistics
from fractions import Fraction

import mpmath
import pytest
from bounds_accuracy import ask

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


@pytest.mark.slow
def test_the_true_result_lies_within_the_bound():
    """Each number is given as off by as much as its bound, which often reaches its neighbours."""
    pick = random.Random(5)

    def measured(true, most):
        bound = pick.choice([0, 0, most / 1000, most / 10, most])
        seen = true + bound * pick.choice([-1, 1, 0, Fraction(1, 4)])
        return f"approx({seen}, {bound})" if bound else str(true)

    def listed(trues, most):
        return ", ".join(measured(true, most) for true in trues)

    lines, expected = [], []
    for _ in range(1500):
        count = pick.randint(1, 7)
        xs = [*map(Fraction, sorted(pick.sample(range(-9, 9), count)))]
        ys = [Fraction(pick.randrange(-9, 9) * pick.choice([1, 1, 100]), 4) for _ in xs]
        x = pick.choice(xs) + Fraction(pick.randrange(-8, 9), 8)
        lines.append(f"x = {measured(x, Fraction(2))}, xs = [{listed(xs, Fraction(2, 5))}], "
                     f"ys = [{listed(ys, Fraction(1))}]")
        results = truths(x, xs, ys)
        lines += results
        expected += [count, *results.values()]
    narrow = 0
    replies = ask(host_program("tests/mathex/bounded_replies"), lines)
    for index, (reply, true) in enumerate(zip(replies, expected, strict=True)):
        story = next(line for line in lines[index::-1] if line[0] == "x"), lines[index], reply
        assert reply.mark in "=~", story
        if reply.bound != "inf":
            assert abs(Fraction(reply.value) - true) <= Fraction(reply.bound), story
            narrow += Fraction(reply.bound) <= 2
    assert narrow > 0.8 * len(lines)


@pytest.mark.parametrize(("change", "marks"), [
    ("if (one == 1) { push(v, 5) }", "~~~"), ("if (one == 1) { v = [5] }", "~~~"),
    ("if (one != 1) { v += [5] }", "~~~"), ("if (one == 1) { sort(v) }", "=~~"),
    ("f() = { v[0] = 5 }, one == 1 && f()", "=~~"), ("v[approx(1, 1)] = 5", "=~~"),
    ("if (one == 1) { mean(v) + v[0] }", "==="), ("if (1/3 == 1) { push(v, 5) }", "==="),
    ("push(v, 2), if (one == 1) { 0 }", "==="),
])
def test_a_list_that_may_have_been_changed_wrongly_is_in_doubt_until_replaced(change, marks):
    probes = ["len(v)", "v[0]", "sum(v)"]
    replies = ask(host_program("tests/mathex/bounded_replies"),
                  ["one = 1/3+1/3+1/3, v = [3, 1]", change, *probes, "v = [3, 1]", *probes])
    assert "".join(reply.mark for reply in replies[2:]) == marks + "===="
