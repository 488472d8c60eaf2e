"""Lists at the console: printing, :list, their size, and jobs that share them."""

import math
import random
import re
import statistics
import sys

import pytest

from harness import ROOT, image, run
from serial_console import Batch


def test_a_name_alone_prints_its_list(batch):
    batch.run("v = [255, -2.125]", "none = []", "w = [1, 1/3]")
    assert batch.run("v", " none # empty", "w") == [
        "= [255, -2.125]", "= []", "~ [1, 0.3333333333333333]"]
    assert batch.run(":fix 2", "v", ":fix off", ":base 16", "v") == [
        "~ [255.00, -2.13]", "= [0xff, -2.125]"]
    assert "'v' is a list" in batch.ask("print(v)")[0]


def test_a_list_completes_and_clears_as_a_variable_does(terminal):
    terminal.type("readings = [1, 2]")
    for keys, row in [("medi", "> median("), ("readi", "> median(readings")]:
        terminal.send(f"{keys}\t")
        terminal.shows(row)
    terminal.send(")\r")
    terminal.shows("= 1.5", ">")
    terminal.send(":clear readings\rreadings\r")
    terminal.shows_match("unknown variable 'readings'")


def test_a_long_list_pastes_back_even_if_push_is_redefined(machine):
    name, count = "long_" * 6, 100
    with Batch(machine) as first, Batch(machine) as second:
        first.run(f"{name} = []", "none = []", "odd = [-inf, nan, 1e-999/10]",
                  f"sum(i, 1, {count}, push({name}, i%3 ? -1e-500/i : i))")
        listing = first.ask(":list")
        assert max(map(len, listing)) <= 160
        second.run("push(v, x) = 0", *listing, ":clear push")
        assert second.ask(":list") == listing
        probes = [":digits 19", name, f"len({name})", "odd"]
        assert second.run(*probes) == first.run(*probes) and first.value(probes[2]) == str(count)


@pytest.mark.parametrize("element", ["len(v)", "len(v)/7"])
def test_a_list_fills_the_hifive1_and_nearly_that_much_pastes_back(element):
    with Batch("hifive1") as console:
        error = console.run("v = []", f"while(1, push(v, {element}))")[1]
        length = int(console.value("len(v)"))
        assert "out of memory for a list" in error and length > 300
        console.run("v = []", "z = 5", "f(x) = x")
        console.ask(f"while(len(v) < {length - 20}, push(v, {element}))")
        listing = console.ask(":list")
        assert not [line for line in console.run(":clear", *listing) if line.startswith("error")]
        assert console.ask(":list") == listing


@pytest.mark.parametrize("elements", ["", "7"])
def test_a_doubt_about_the_length_is_shown_and_pastes_back(batch, elements):
    batch.run(f"w = [{elements}]", "if (1/3+1/3+1/3 == 1) { push(w, 1) }", "5")
    listing = batch.ask(":list")
    for _ in range(2):
        assert batch.ask("w") == [
            "note: neither its length nor any digit is certain", f"~ [{elements}]"]
        assert batch.ask("len(w)")[-1] == f"~ {len(elements)}"
        batch.run(":clear", *listing)
        assert batch.ask(":list") == listing


def test_lists_grow_on_the_hifive1_among_jobs_and_other_lists():
    with Batch("hifive1") as console:
        console.run("xs = [], ys = []", "sleep(inf) &", "f(x) = x")
        replies = console.run(*(f"push(xs, {i}), push(ys, f({i}))" for i in range(130)))
        assert replies == [f"= {i + 1}" for i in range(130)]


@pytest.mark.slow
def test_a_hundred_thousand_elements():
    numbers = [i * 7919 % 100_003 for i in range(100_000)]
    with Batch("virt") as console:
        before = console.holdings()
        assert console.run("v = []", "while(len(v) < 1e5, push(v, len(v)*7919%100003))",
                           "median(v)", "sort(v)", "v[12345]", "sum(v)")[1:] == [
            f"= {x}" for x in (10**5, statistics.median(numbers), 10**5, sorted(numbers)[12345],
                               sum(numbers))]
        assert float(console.value("stdev(v)")) == pytest.approx(statistics.stdev(numbers), 1e-14)
        for line in ("while(1, sort(v))", "while(1, median(v))", "v"):
            console.send(f"{line}\n")
            console.expect(rb"\.\.\r\n|\[")
            console.send("\x03")
            assert console.reply()[-1] == "error: interrupted"
        assert console.run("sum(v)", ":clear") == [f"= {sum(numbers)}"]
        assert console.holdings() == before


@pytest.mark.slow
def test_a_pasted_column_of_numbers(virt):
    numbers = [(-1) ** i * i * i for i in range(1500)]
    assert virt.run("v = [", *map(str, numbers), "]", "v") == ["= 1500", f"= {numbers}"]
    assert "too many values" in virt.run("v = [", *["pi"] * 2100, "]")[0]
    assert virt.value("len(v)") == "1500"


def test_a_job_makes_and_fills_a_list_for_the_console(batch):
    batch.run("n = 5", "log = [0], while(len(log) < 20, push(log, len(log))) &", ":wait")
    assert batch.value("sum(log)") == "190"
    assert "cannot become a list" in batch.run("n = [1] &", ":wait")[1]
    assert batch.value("n") == "5"


@pytest.mark.slow
def test_jobs_never_see_half_a_number_or_half_a_change(machine):
    """Between any two changes the list adds up to 0. Its numbers differ in every word."""
    pick = random.Random(4)
    numbers = ["1", "7e-6", "9999999999", "0.25"]
    with Batch(machine) as console:
        console.run("v = [0]", "go() = 1",
                    "ok(x) = x==0 || x==1 || x==7e-6 || x==9999999999 || x==0.25")
        job = "bad=0, n=0, while(go(), (n+=1, bad += sum(v) != 0 || !ok(abs(v[0])))), bad + !n &"
        jobs = 1 if machine == "hifive1" else 3
        console.run(*[job] * jobs)
        for _ in range(150):
            some = pick.choices(numbers, k=pick.randint(1, 4))
            elements = ", ".join(pick.sample(some + [f"-{x}" for x in some], 2 * len(some)))
            replies = console.run(f"v = [{elements}]", f"v += [{elements}]", "sort(v)",
                                  f"w = [{elements}], w = 0")
            assert all(reply.startswith("= ") for reply in replies), replies
        ends = console.run("go() = 0", ":wait")[1:]
        assert [re.sub(r"\[\d\] ", "", end) for end in ends] == ["= 0"] * jobs


def test_clearing_a_list_ends_the_job_that_reads_it(batch):
    batch.run("v = [3, 1, 2]", "while(1, median(v) + v[2]) &", "sleep(0.05)")
    error = batch.run(":clear v", ":wait")[0]
    assert re.match(r"\[1\] error: (unknown variable 'v'|the list has just been cleared)", error)


@pytest.mark.parametrize("board", ["virt", "hifive1"])
def test_the_thermistor_example(board):
    script = ROOT / "examples/thermistor.calc"
    lists = {name: [*map(int, numbers.split(","))]
             for name, numbers in re.findall(r"(?m)^(\w+) = \[(.+?)\];$", script.read_text())
             if name != "xs"}
    points = [*zip(lists["raw"], lists["celsius"])]

    def temperature(count):
        (x0, y0), (x1, y1) = next(pair for pair in zip(points, points[1:]) if count < pair[1][0])
        return y0 + (count - x0) * (y1 - y0) / (x1 - x0)

    line = statistics.linear_regression([1 / (celsius + 273.15) for _, celsius in points],
                                        [math.log(1e4 * raw / (4095 - raw)) for raw, _ in points])
    result = run([sys.executable, "-m", "rvcalc", "--board", board, "--image", image(board),
                  script], cwd=ROOT / "tools")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines()[-2:] == [
        f"median {temperature(statistics.median(lists['readings'])):.1f} C, "
        f"mean {temperature(statistics.mean(lists['readings'])):.1f} C",
        f"B {line.slope:.0f} K, R25 {math.exp(line.intercept + line.slope / 298.15):.0f} ohm"]


def test_a_list_s_name_as_a_job_gets_one_answer(batch):
    replies = batch.run("v = [1, 2]", "v &", ":wait")
    assert replies[1] == "[1] started" and replies[2].startswith("[1] error: 'v' is a list")


@pytest.mark.parametrize("line", ["v", ":list v"])
@pytest.mark.parametrize("change", ["v = [{all_n}]", "while (len(v)) {{ pop(v) }}; v += [{all_n}]"])
def test_a_list_that_a_job_replaces_is_never_printed_as_a_mixture(virt, line, change):
    """The job's lists each hold one number, 40 times over."""
    change = change.format(all_n=", ".join("n" * 40))
    virt.run("v = [];", f"for (n = 0; 1; n += 1) {{ {change} }} &")
    for _ in range(50):
        reply = virt.ask(line)
        printed = "".join(text for text in reply if not text.startswith("error: "))
        assert len(set(re.findall(r"\d+", printed))) <= 1
        assert ("...]" in printed) == any("a job changed v" in text for text in reply)


def test_a_job_never_sees_the_gap_in_a_column_that_replaces_most_of_the_memory():
    column = ["v = [", *["1"] * 250, "]"]
    with Batch("hifive1") as console:
        console.run(*column, "go() = 1", "bad = 0, while (go()) { bad += len(v) != 250 }, bad &")
        for _ in range(20):
            assert console.run(*column) == ["= 250"]
        assert console.run("go() = 0", ":wait")[-1] == "[1] = 0"
