"""The example meter, copied out of the tree, on both of its boards."""

import re
import struct
from contextlib import ExitStack
from decimal import Decimal

import pytest

from harness import ROOT, TIMEOUT, run
from outside import attempt, build, copy_out, edited
from rvcalc import store
from serial_console import Batch, Terminal


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return copy_out("examples/meter_app", tmp_path_factory.mktemp("outside"))


@pytest.fixture(params=[pytest.param("virt-smp", marks=pytest.mark.slow), "hifive1"])
def meter(request, folder):
    with Batch(request.param, build(folder, request.param.split("-")[0])) as console:
        yield console


def figures(reply):
    """What :meter says: kWh used, kWh billed, and the cost."""
    return [Decimal(line.split()[1]) for line in reply if not line.startswith("warning: ")]


def settle(meter):
    """Stops the pulses, and waits until all are billed."""
    meter.run(":meter live", "sleep(0.3)")
    return figures(meter.poll(":meter", lambda reply: len(set(figures(reply)[:2])) == 1))


def run_until(meter, kwh):
    meter.ask(":meter test")
    meter.poll(":meter", lambda reply: figures(reply)[0] >= kwh)


@pytest.mark.slow
def test_interrupts_are_counted_and_billed_at_the_installers_tariff(meter):
    run_until(meter, Decimal("0.003"))
    first, _, cost = settle(meter)
    assert cost == first * Decimal("0.25") and Decimal(meter.value("kwh()")) == first

    step = first + Decimal("0.002")
    meter.run("rate = 0.31", f"tariff(k) = k < {step} ? rate : 2*rate")
    run_until(meter, step + Decimal("0.002"))
    second, _, total = settle(meter)
    assert total == cost + (step - first) * Decimal("0.31") + (second - step) * Decimal("0.62")


@pytest.mark.slow
@pytest.mark.parametrize(("mistake", "complaint"), [
    (":clear", "unknown function 'tariff'"), ("tariff(k) = while(1, 0)", "too many steps"),
    ("tariff(k) = 1/0", "division by zero"), ("tariff(k) = inf", "not be finite"),
])
def test_energy_waits_for_a_tariff_that_works(meter, mistake, complaint):
    before, _, cost = settle(meter)
    meter.run(mistake, ":meter test")
    warning = meter.poll("0", lambda reply: len(reply) > 1)
    assert any(line.startswith("warning: billing") and complaint in line for line in warning)
    run_until(meter, before + Decimal("0.003"))
    assert figures(meter.ask(":meter"))[1:] == [before, cost]
    meter.ask("tariff(k) = 2")
    after, _, total = settle(meter)
    assert total == cost + (after - before) * 2


def test_the_console_knows_the_additions_and_keeps_them(meter):
    assert {"kwh", ":meter"} < set(" ".join(meter.ask(":help")).split())
    assert ":plot" not in " ".join(meter.ask(":help")) and "unknown" in meter.ask("peek8(0)")[0]
    assert "lists" not in meter.ask(":help")[-1] and "unknown" in meter.ask(":help lists")[0]
    assert meter.ask(":help kwh")[0] == "kwh()" and meter.ask(":meter x") == [
        "error: usage: :meter [test|live]"]
    assert [row.split()[-1] for row in meter.ask(":top")[-2:]] == ["console", "meter"]
    settle(meter)
    assert "cannot be cleared" in meter.ask(":clear kwh")[0]
    assert "cannot be redefined" in meter.ask("kwh() = 0")[0]
    assert meter.run(":clear", "kwh() >= 0") == ["= 1"] and meter.limits()["line bytes"][0] == 120


@pytest.mark.slow
def test_the_tariff_and_the_total_outlast_a_power_cut(folder, tmp_path):
    def boot(board):
        return Batch(board, build(folder, board), store.qemu_options(board, file, stack))

    file = tmp_path / "meter.store"
    file.write_bytes(b"\xff" * store.STORE_BYTES)
    with ExitStack() as stack:
        with boot("virt") as meter:
            assert meter.run("rate = 0.31", "tariff(k) = 2*rate", ":save")[-1] == "saved"
            run_until(meter, Decimal("0.03"))
            used, _, cost = settle(meter)
            counts_and_mode = struct.pack("<3I", int(used * 1000), int(used * 1000), 1)
            meter.poll("0", lambda _: counts_and_mode in file.read_bytes())
            assert meter.run(":erase", ":save") == ["erased", "saved"]
        for board in ("virt", "hifive1"):
            with boot(board) as meter:
                assert meter.run("sleep(0.3)", "kwh()")[1] == f"= {used.normalize()}"  # still live
                run_until(meter, used + Decimal("0.001"))
                more, _, total = settle(meter)
                assert total == cost + (more - used) * Decimal("0.62")


def test_completion_knows_them_too(folder):
    with Terminal("hifive1", elf=build(folder, "hifive1")) as terminal:
        terminal.send(":met\t")
        terminal.shows("> :meter")
        terminal.send("\x15kw\t")
        terminal.shows("> kwh(")


def test_it_runs_a_script_and_leaves_4_kib_of_the_hifive1_free(folder):
    before = run(["git", "status", "--porcelain"]).stdout
    script = attempt(folder, "run", "BOARD=hifive1", input="while(kwh() < 0.002, 0)\ntariff(1)\n")
    assert (script.returncode, script.stdout) == (0, "0\n0.25\n"), script.stderr
    report = attempt(folder, "size", "BOARD=hifive1", "EMULATED=1").stdout
    assert re.search(r"(?m)^    meter +\d+ +\d+$", report)
    layout = (folder / "build/hifive1-qemu/meter_app.map").read_text()
    assert int(re.search(r"(0x\w+) +image_bytes", layout)[1], 16) <= 16384 - 4096
    assert run(["git", "status", "--porcelain"]).stdout == before


def make_test(folder, *words):
    return attempt(folder, "test", f"SECONDS={TIMEOUT}", *words)


@pytest.mark.parametrize("board", [pytest.param("virt", marks=pytest.mark.slow), "hifive1"])
def test_make_test_runs_its_transcripts(folder, board):
    result = make_test(folder, f"BOARD={board}")
    assert (result.returncode, result.stdout) == (0, "3 passed, 0 failed\n"), result.stderr


@pytest.mark.slow
def test_make_test_names_what_is_wrong(folder):
    transcripts = {
        "own 1.txt": "\ufeff> 1 +\r\nerror: \r\n> x = 5;\r\n> :save \r\nsaved \r\n> :reset\r\n"
                     'restarting\r\n>\r\n> print("= 7"), x\r\n= 7\r\n= 5',
        "own 2.txt": "# The flash is blank again.\n> x\n= 5\n", "own 3.txt": "= 1\n",
        "own 4.txt": "", "own 5.txt": "> if (1) {\n",
    }
    for name, text in transcripts.items():
        (folder / "tests" / name).write_bytes(text.encode())
    result = make_test(folder, "ONLY=own")
    for name in transcripts:
        (folder / "tests" / name).unlink()
    assert result.returncode != 0 and re.fullmatch(
        r"(?s)own 2.txt:2: > x\n  expected = 5\n  got      error: unknown variable 'x'.*"
        r"own 3.txt: line 1 is a reply.*own 4.txt: it has no line.*"
        r"own 5.txt:1: the transcript ends inside a block\n1 passed, 4 failed\n",
        result.stdout.replace(f"{folder}/tests/", "")), result.stdout
    nothing = make_test(folder, "ONLY=own")
    assert nothing.returncode != 0 and "there is no transcript" in nothing.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("file", "old", "new", "complaint"), [
    ("stacks.ini", "interrupt = count_pulse", "", "no task or callback .* app/meter:count_pulse"),
    ("stacks.ini", "interrupt =", "interupt =", "no kind of callback 'interupt'"),
    ("stacks.ini", "on stack", "on stak", "no task is declared to run on app/meter:stack"),
    ("meter.c", "TASK_STACK(METER_STACK)", "TASK_STACK(800)", "the meter stack has 800 bytes"),
    ("meter.c", "static TASK_STACK(METER_STACK) stack;",
     "static struct { TASK_STACK(800) inner[2]; } stack[2];", "the meter stack has 800 bytes"),
    ("main.c", "    (void)call;", "    static fxp (*volatile curve)(fxp) = fxp_ln; // 20 \udcb0C\n"
     "    (*curve)(call->arguments[0]);", "no task or callback .* lib/fxp/\\w+:fxp_ln"),
    ("meter.c", "    pulse_acknowledge();", "    volatile char big[400];\n    big[0] = 0;\n"
     "    pulse_acknowledge();\n    (void)big[0];", "the trap stack .* count_pulse"),
    ("main.c", "    (void)call;", "    volatile char big[900];\n    big[0] = (char)call->count;\n"
     "    (void)big[0];", "(?s)the foreground stack .* kwh .*the meter stack"),
], ids=["undeclared", "kind", "name", "task", "array", "library", "handler", "function"])
def test_the_stack_check_covers_it(folder, file, old, new, complaint):
    with edited(folder / file, old, new):
        result = attempt(folder, "BOARD=hifive1", "EMULATED=1")
    assert result.returncode != 0 and re.search(complaint, result.stderr), result.stderr


def test_the_tutorial_quotes_the_examples():
    files = ROOT.glob("examples/*_app/*.*")
    sources = " ".join(word for file in files for word in file.read_text().split())
    page = (ROOT / "docs/applications.md").read_text()
    quoted = re.findall(r"(?s)```(?:c|ini|make)\n(.*?)```", page.split("## 2.")[1])
    assert len(quoted) >= 6
    for block in quoted:
        for passage in block.split("\n...\n"):
            assert " ".join(passage.split()) in sources
