"""What console.h promises, at its edges."""

import contextlib
import re
import shutil
import sys
import time

import pytest

from harness import ROOT, TIMEOUT, run
from outside import build, copy_out, edited
from serial_console import Batch, longer_and_longer
from store.flash_image import Flash

# In `make test`, the meter stands for applications.
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return copy_out("tests/apps/probe", tmp_path_factory.mktemp("outside"))


@pytest.fixture(scope="module")
def unchanged(folder):
    """A copy of the probe's image, which outlasts the tests that change its source."""
    return shutil.copy(build(folder, "virt", "CHECKS=1"), folder.parent)


@pytest.fixture
def probe(unchanged):
    with Batch("virt-smp", unchanged) as console:
        yield console


@contextlib.contextmanager
def changed(folder, old, new):
    """The image of the probe with one change to its source."""
    with edited(folder / "main.c", old, new):
        yield build(folder, "virt", "CHECKS=1", check_stacks=False)


def test_printing_cuts_nothing_and_sends_no_control_character(probe):
    text = "%s%n" * 200
    assert probe.ask(f":echo {text}") == [f"<{text}|{text}>"]
    assert probe.ask(":echo \x1b[2J") == ["<?[2J|?[2J>"]
    assert probe.ask(":formats") == [
        f"{-2**31} {-2**63} {2**64 - 1} c0de z% [{-42:5}|{-42:<5}|{-42:05}|   é|long]",
        "1 ", "error: console_print has no conversion %ll",
    ]


def test_a_formula_follows_the_user_within_its_own_limits(probe):
    probe.ask("down(n) = n < 1 ? 0 : 1 + down(n-1)")
    for lines, reply in [
        ([], "failed: unknown function 'rule'"), (["k = 3", "rule(x) = k*x"], "21"),
        (["k = 4"], "28"), ([":patch rule(x) = -orig(x)"], "-28"),
        ([":unpatch rule", "rule(x) = 1 + down(x)"], "failed: call depth: the limit is 2"),
        (["rule(x) = sum(i, 1, 99, i)"], "failed: too many steps: the limit is 50"),
        (["rule(x) = print(x)"], "failed: print works only at the console and in jobs"),
        (["rule(x) = sleep(x)"], "failed: sleep works only at the console and in jobs"),
        (["rule(x) = min(x/0, 1)"], "failed: division by zero"),
        (["rule(x) = 1 + crash()"], "failed: illegal instruction"), (["rule(x) = down(0)"], "0"),
    ]:
        probe.run(*lines)
        assert probe.ask(":rule 3+4") == [reply]
    for text in ("3+", "f(x) = 1"):
        assert probe.ask(f":rule {text}")[0].startswith("error: expected")


def test_a_task_never_sees_the_variables_of_half_a_line(probe):
    before = int(probe.ask(":balance")[0].split()[0])
    probe.run(*(f"a = {n}/7, sleep(0.001), b = -a" for n in range(200)))
    balanced, unbalanced = map(int, probe.ask(":balance")[0].split())
    assert balanced > before and unbalanced == 0


def test_a_tasks_formula_gets_machine_code_while_nobody_types(folder):
    """That takes two turns of the console's, and the line that asks gives it only one."""
    evaluates = """for (fxp x = fxp_from_int64(5), y; coro_pause(), true;)
        for (int i = 0; i < 300; i++, coro_sleep(time_from(200, TIME_US)))
            console_evaluate(&rule, &x, &y, NULL);"""
    with edited(folder / "main.c", "&console_top", "&console_bytecode"), \
            changed(folder, "coro_pause();", evaluates) as elf, Batch("virt", elf) as console:
        for pause in longer_and_longer():
            console.run("rule(x) = sum(i, 1, 9, i*x)", ":wake")
            time.sleep(pause)
            if any("machine code, " in line for line in console.ask(":dis rule")):
                break
        assert console.ask(":rule 7") == ["315"]


def test_a_task_that_traps_is_reported_once_and_stays_in_top(probe):
    said = probe.hear("error", probe.ask(":wake")) + probe.run("sleep(0.3)", "1")
    errors = [line for line in said if line[0] != "="]
    assert len(errors) == 1 and "error: illegal instruction in the sleeper task, at pc" in errors[0]
    assert re.match(r"  - trapped .* sleeper$", probe.ask(":top")[-1])


def test_a_row_may_leave_out_its_usage_and_example(probe):
    assert probe.ask(":help wake") == [":wake", "  Has the last task trap.", "  Example: :wake"]
    assert probe.ask(":wake up") == ["error: :wake takes no arguments"]


def test_functions_can_be_patched_unless_their_part_is_sealed(folder, probe):
    assert probe.run(":patch negate(x) = 1", "negate(5)") == ["patched negate", "= 1"]
    with changed(folder, ".functions = functions", ".functions = functions, .sealed = true") as elf:
        with Batch("virt", elf) as sealed:
            assert "sealed" in sealed.ask(":patch negate(x) = 1")[0]
            assert sealed.run("negate(5)", ":patch abs(x) = 1") == ["= -5", "patched abs"]


def test_a_function_of_an_application_hides_one_that_gives_way(folder):
    with edited(folder / "main.c", "&console_formulas", "&console_extras, &console_formulas"):
        with changed(folder, '"negate"', '"ctz"') as elf, Batch("virt", elf) as console:
            assert console.run("ctz(8)", "clz(1, 8)") == ["= -8", "= 7"]
            assert "ctz" not in "".join(console.ask(":help words"))


def test_top_shows_every_task(probe):
    rows = [row for row in probe.ask(":top") if re.match(r"  - \w", row)]
    assert [row.split()[-1] for row in rows] == ["console", "watcher", *["sleeper"] * 40]


@pytest.mark.parametrize(("old", "new", "complaint"), [
    ('"negate"', '"sqrt"', "two functions are named sqrt"),
    ('"negate"', '"solve"', "two functions are named solve"),
    ('"crash", .call', '"crash", 2, .call', "`most` is below `least` for crash"),
    (".unary = fxp_neg", ".least = 1", "no `call` or `unary` for negate"),
    ('{"echo"', '{"top"', "two commands are named :top"),
    ("&console_formulas", "&console_bits", "console_formulas is not among the parts"),
    ("&console_top", "&console_autostart, &console_store", "console_autostart needs console_jobs"),
    ("a = 1, b", "a = nil, b", "unknown variable 'nil'"),
])
def test_a_console_that_is_put_together_wrongly_says_so(folder, old, new, complaint):
    with changed(folder, old, new) as elf:
        result = run([sys.executable, "-m", "rvcalc", "--image", elf, "--timeout", TIMEOUT],
                     cwd=ROOT / "tools", input="1\n")
    assert result.returncode == 2 and complaint in result.stderr


def test_a_definition_that_could_not_be_read_back_is_not_saved(unchanged, tmp_path):
    with Flash(tmp_path, "virt").boot(elf=unchanged) as console:
        assert "line end outside braces" in console.run(":define", ":save")[0]
        assert console.run(":clear split", ":save") == ["saved"]
