"""The HiFive1's one pool of memory: what it holds at once, and how it behaves when it is full."""

import random
import re
from pathlib import Path

import pytest

from harness import image
from serial_console import Batch

METER = [line[2:] for line in (Path(__file__).parent.parent / "transcripts/meter.txt")
         .read_text().splitlines() if line.startswith("> ")]
VARIABLES, DEFINITIONS, JOBS = METER[:2], METER[2:10], METER[10:12]


@pytest.fixture
def console():
    with Batch("hifive1") as running:
        yield running


def used(console):
    shown = console.limits()
    return shown["arena bytes"][1] - shown["  reserve"][1] - shown["  gaps"][1]


def fill(console, line_for):
    """Enters lines until one is refused for want of memory. Returns how many were taken."""
    for count in range(1000):
        before = console.holdings()
        reply = console.ask(line_for(count))
        if reply[0].startswith("error:"):
            assert "out of memory" in reply[0] and reply[-1].startswith("note: bytes held: ")
            assert console.holdings() == before
            return count
    raise AssertionError("the pool never filled")


def padded(name, factor):
    return f"{name}(x) = x*{factor}+x*x*1.5-x*x*1.5+x*2.25-x*2.25+(x+1)-(x+1)+0*x+0"


@pytest.mark.slow
def test_the_meter_is_redefined_under_its_jobs_on_the_flashable_image():
    with Batch("hifive1", image("hifive1", emulated=False)) as console:
        console.run(*VARIABLES, *DEFINITIONS, *JOBS)
        assert console.value(f"readings = [{','.join(str(n * 20) for n in range(32))}]") == "32"
        rng = random.Random(1)
        for line in rng.choices(DEFINITIONS, k=300):
            assert console.ask(line) == [f"defined {line.split('(')[0]}"]
        assert console.value("pmt(250000, 0.045, 360)") == "1267.19"
        assert console.value("round(sum(i, 1, 10, tax(i)*poly(i)), 2)") == "17931.38"
        assert console.value("mean(readings)") == "310"
        assert console.limits()["jobs"][1] == 2


def test_a_definition_of_60_bytes_takes_about_190(console):
    """That counts its name, and those of the built-in functions that it is the first to call."""
    console.run(*VARIABLES)
    before = used(console)
    console.run(*DEFINITIONS)
    assert 60 < (used(console) - before) / len(DEFINITIONS) <= 190


def test_a_job_has_room_for_the_bounds_of_its_arguments_before_the_pool_fills(console):
    console.run("go = 0", "f() = { global go; while (!go) { sleep(0.01) }; go = max(1, 2, 3, 4, 5, "
                "6, 7, 25/3) }", "f(); &", "v = []")
    assert "out of memory" in console.ask("while (1) { push(v, 1/3) }")[0]
    fill(console, lambda n: f"v{n} = {n}")
    replies = console.ask("go = 1; while (go == 1 && uptime() < 60) { sleep(0.01) }; floor(go)")
    assert "= 8" in replies


@pytest.mark.slow
@pytest.mark.parametrize("first", ["0", "d4()"], ids=["deep", "after_many_calls"])
def test_a_job_has_room_for_its_calls_before_the_pool_fills(console, first):
    console.run("go = 0", "f0(x) = x", "d0() = 0",
                *(f"d{n}() = d{n - 1}() + d{n - 1}() + d{n - 1}()" for n in range(1, 5)),
                *(f"f{n}(x) = 1 + f{n - 1}(x)" for n in range(1, 12)),
                f"g() = {{ global go; {first}; while (!go) {{ sleep(0.01) }}; go = f11(1) }}",
                "g(); &", "v = []")
    assert "out of memory" in console.ask("while (1) { push(v, 1/3) }")[0]
    fill(console, lambda n: f"v{n} = {n}")
    assert "= 12" in console.ask("go = 1; while (go == 1 && uptime() < 60) { sleep(0.01) }; go")


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [0, 2])
def test_a_full_pool_still_calculates_and_replaces(console, jobs):
    console.run(padded("f100", 1), *["while(1, (sleep(0.01), f100(2))) &"] * jobs)
    count = fill(console, lambda n: padded(f"f{101 + n}", 2)) + 1
    fill(console, lambda n: f"v{n} = {n}")
    shown = console.limits()
    assert count > 12 and shown["free bytes"][0] + shown["  gaps"][1] < 256
    assert console.value("sqrt(f101(8))") == "4"
    assert "unknown variable" in console.ask("missing + 1")[0]
    for number in random.Random(2).choices(range(100, 100 + count), k=100):
        assert console.ask(padded(f"f{number}", 3)) == [f"defined f{number}"]
        assert console.value(f"f{number}(5)") == "15"
    assert console.limits()["jobs"][1] == jobs


@pytest.mark.slow
@pytest.mark.parametrize("line_for", [
    lambda n: f"v{n} = {n}",
    lambda n: "v += [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]" if n else "v = []",
], ids=["variables", "list"])
def test_one_kind_of_thing_can_fill_the_pool(console, line_for):
    fill(console, line_for)
    shown = console.limits()
    assert shown["free bytes"][0] + shown["  gaps"][1] < 500


def test_a_long_block_leaves_the_free_memory_in_one_piece(console):
    replies = console.run("long(x, y) = {", *["    x = y*1.5 + x*1.0 + 1"] * 56, "}")
    assert replies == ["defined long"] and console.value("long(0, 2)") == "224"


def test_what_is_freed_here_and_there_serves_a_job_or_a_recursion(console):
    console.run("down(n) = n>1 ? 1+down(n-1) : 1")
    count = fill(console, lambda n: padded(f"f{100 + n}", n))
    assert "out of memory for a job" in console.ask("1 &")[0]
    reply = console.ask("down(90)")
    assert "out of memory at a call depth of" in reply[0] and "functions" in reply[-1]
    console.run(*(f":clear f{100 + n}" for n in range(0, count, 2)))
    assert console.value("down(90)") == "90"
    assert console.run("f101(7) &", ":wait") == ["[1] started", "[1] = 7"]


def test_a_job_gives_its_stack_back_while_it_sleeps(console):
    console.run("down(n) = n>1 ? 1+down(n-1) : 1", "sleep(inf) &")
    idle = used(console)
    console.run(":kill 1")
    assert console.hear("90", console.ask("print(down(90)), sleep(inf) &"))[1] == "90"
    console.poll("", lambda _: used(console) - idle < 600)


def test_a_job_copies_only_the_variables_that_exist(console):
    def job_bytes():
        console.run("sleep(inf) &")
        taken = console.limits()["  jobs"][1]
        console.run(":kill 1")
        return taken
    bare = job_bytes()
    console.run(*VARIABLES)
    assert job_bytes() - bare == 16 * 17


def test_a_global_counts_once_and_costs_a_job_no_more_than_another_variable(console):
    def job_bytes(definition):
        console.run(":clear", definition, "a = 1; b = 2; c = 3; d = 4", "sleep(inf), f() &")
        console.run(*VARIABLES, ":kill 1", "sleep(inf), f() &")
        shown = console.limits()
        console.run(":kill 1")
        assert shown["variables"][1] == 20
        return shown["  jobs"][1]
    assert job_bytes("f() = { global a, b, c, d; a + b }") == job_bytes("f() = a + b + c + d")


def test_a_global_is_shared_once_a_running_job_can_reach_it(console):
    console.run("n = 0", "count() = { global n; n += 1 }", "step() = 0", "go() = 1")
    before = console.limits()["  variables"][1]
    console.run("while(go(), (step(), sleep(0.001))) &", "idle() = count()")
    assert console.limits()["  variables"][1] == before
    console.run("step() = count()", *VARIABLES, "while (n < 5) { sleep(0.001) }")
    assert console.limits()["  variables"][1] > before
    console.run("go() = 0", ":wait", "n = 70", *(f":clear {name}" for name in ("step", "idle")))
    assert console.value("count()") == "71"


def test_a_job_does_not_see_a_variable_that_is_newer_than_it(console):
    console.run("f() = 1", "while(f(), sleep(0.01)) &", *VARIABLES)
    replies = console.run("f() = total", ":wait")
    assert "[1] error: unknown variable 'total'" in replies


def test_all_jobs_of_a_large_board_recurse_deeply_at_once():
    with Batch("virt") as virt:
        virt.run("go() = 1", "r(n, a, b) = n<1 ? while(go(), sleep(0.1)) : n+r(n-1, a, b)")
        replies = virt.run(*["r(990, 1, 2) &"] * 64, "sleep(1)", "go() = 0", ":wait")
        assert sum(reply.endswith("] = 490545") for reply in replies) == 64


def test_the_shares_add_up(console):
    console.run(*VARIABLES, *DEFINITIONS, *JOBS)
    shown = console.limits()
    shares = {name.strip(): taken for name, (_, taken) in shown.items()
              if name.startswith(" ") and taken is not None}
    assert sum(shares.values()) == shown["arena bytes"][1]
    assert shares["functions"] > sum(map(len, DEFINITIONS)) and shares["variables"] > 16 * 16
    assert shares["jobs"] > 2 * 1024 > shares["other"]


@pytest.mark.slow
@pytest.mark.parametrize("board", ["hifive1", "virt-smp"])
def test_a_random_mix_returns_to_the_starting_figure(board):
    """The checked build walks the whole pool after every step, and traps if it is not whole."""
    rng = random.Random(board)
    with Batch(board, image(board.split("-")[0], checked=True)) as console:
        start = console.holdings()
        factors = {}
        for _ in range(500):
            name, factor = f"f{rng.randrange(24)}", rng.randrange(1, 99)
            row = f"w{factor % 3}"
            line = rng.choices([
                f"{name}(x) = x*{factor}" + "+0*x" * rng.randrange(25),
                f":clear {name}",
                f"v{factor} = 1",
                f":clear v{factor}",
                f"{row} = [1, 2]; for (i = 0; i < {factor}; i += 9) {{ push({row}, i) }}",
                f":patch {name}(x) = orig(x)+0*abs(x)",
                f":unpatch {name}",
                f"while(1, ({name}(4), sleep(0.001))) &",
                ":kill all",
                f"{name}(2)",
            ], [12, 3, 4, 2, 2, 2, 2, 2, 1, 8])[0]
            reply = [text for text in console.ask(line) if not text.startswith("[")]
            assert not any(re.search("fatal|instruction|breakpoint", text) for text in reply)
            if f"defined {name}" in reply:
                factors[name] = factor
            elif line == f":clear {name}":
                factors.pop(name, None)
            elif line == f"{name}(2)" and name in factors:
                assert f"= {2 * factors[name]}" in reply, reply
        console.run(":kill all")
        while listed := console.ask(":patches"):
            console.ask(f":unpatch {re.search(r'f[0-9]+', listed[0])[0]}")
        console.run(":clear")
        assert console.holdings() == start
