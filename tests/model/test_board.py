"""The calculator on the model: the launcher, the wire, and saves that are cut short."""

import os
import re
import sys

import pytest
from harness import MODEL, ROOT, image, make, model_command, run
from rvcalc.store import STORE_BYTES
from serial_console import Batch, Console

POWER_CUT = 71
# A chip that is suspended in each write, and a few times in an erase.
SLOW_CHIP = ["--cost=program_us=800", "--cost=erase_us=30000"]


def firmware():
    return image("hifive1", emulated=False)


def rvcalc(*arguments):
    firmware()
    make("hifive1-model")
    return run([sys.executable, "-m", "rvcalc", "--model", *arguments],
               env=os.environ | {"PYTHONPATH": str(ROOT / "tools")})


@pytest.mark.slow
def test_make_run_saves_in_a_store_file(tmp_path):
    firmware()
    words = ["make", "run", "BOARD=hifive1", "MODEL=1", f"STORE={tmp_path / 'a store'}"]
    assert run(words, input="x = 6*7;\n:save\n").returncode == 0
    assert run(words, input="x\n").stdout == "42\n"


@pytest.mark.parametrize(("arguments", "status", "message"), [
    (["-e", ":save"], 1, "run it with --store FILE"),
    (["-e", "peek32(0x10034000)"], 2, "of SPI2, is not modelled"),
    (["-e", "peek32(0x90000000)"], 1, "error: "),
    (["--board", "virt"], 2, "there is none of virt"), (["--icount"], 2, "cannot go with --model"),
])
def test_the_launcher_says_what_is_wrong(arguments, status, message):
    result = rvcalc(*arguments)
    assert result.returncode == status and message in result.stderr


@pytest.mark.slow
def test_a_paste_of_any_length_arrives_and_ctrl_c_gets_past_xoff():
    with Batch(MODEL) as console:
        assert console.run(*(f"{n}*2" for n in range(500))) == [f"= {n * 2}" for n in range(500)]
        console.send("while(1, 0)\n" + "1\n" * 500)
        console.expect(rb"\.\.\r\n")
        console.send("\x03")
        console.expect(rb"error: interrupted")


def test_time_shows_cycles_at_256_mhz():
    with Batch(MODEL) as console:
        cost = console.ask(":time sum(i, 1, 1000, i)")[1]
    milliseconds, instructions, cycles = map(float, re.fullmatch(
        r"([\d.]+) ms, (\d+) instructions, (\d+) cycles", cost).groups())
    assert cycles > instructions > 1000 and abs(cycles / 256e3 - milliseconds) < 0.1


def test_the_profile_finds_the_cycles_that_time_shows_in_the_function_that_ran():
    line = "for (i = 0; i < 20000; i += 1) { t = i }"
    with Batch(MODEL) as console:
        console.ask(":compile off")
        timed = re.search(r"(\d+) instructions, (\d+) cycles", console.ask(f":time {line}")[-1])
    _, first, *_ = run(["make", "profile"], input=f":compile off\n{line}").stdout.splitlines()
    cycles, instructions, *_, function = first.split()
    assert function.startswith("lib/mathex/bounds/vm:")
    assert [int(instructions), int(cycles)] == pytest.approx([*map(int, timed.groups())], rel=0.05)


def test_a_stack_guard_is_locked():
    with Console(MODEL) as console:
        assert console.type("poke32(0x80000000, 0)")[0].startswith("error: ")
        assert console.type("6*7") == ["= 42"]


def session(store, lines, *options):
    command = model_command(firmware(), "--hurry", "--summary", f"--store={store}", *options)
    typed = store.with_name("typed")  # a file, so that each run is the same
    typed.write_text("".join(f"{line}\r" for line in [*lines, ":quit"]))
    return run(["sh", "-c", 'exec "$@" <"$0"', typed, *command])


def total(result, name):
    return float(re.search(rf"^{name}\t(.*)", result.stderr, re.MULTILINE)[1])


@pytest.fixture
def store(tmp_path):
    (tmp_path / "store").write_bytes(b"\xff" * STORE_BYTES)
    return tmp_path / "store"


@pytest.mark.slow
def test_jobs_run_on_and_interrupts_are_served_during_an_erase(store):
    result = session(store, [
        "gap = 0; start = 1e9",
        "{ global gap, start; t = uptime(); while (1) {"
        " u = uptime(); if (t > start) { gap = max(gap, u - t) }; t = u } } &",
        "start = uptime(); save(); print(7, uptime() - start, gap)",
    ], "--cost=erase_us=300000")
    taken, gap = map(float, re.search(r"^7 (\S+) (\S+)", result.stdout, re.MULTILINE).groups())
    # The console may lead by two ticks of 10 ms and finish a third. The line's own task is the
    # job's equal, and may then have a turn first.
    assert taken > 0.3 and gap < 0.05
    assert total(result, "longest_masked_us") < 700


@pytest.mark.slow
def test_a_timed_cut_tears_the_erase_that_it_falls_in(store):
    """The save has to erase the zeros. For a quarter of that time a cut leaves random bytes."""
    def is_torn_after(seconds):
        store.write_bytes(bytes(STORE_BYTES))
        result = session(store, ["x = 1", ":save"], "--cost=erase_us=300000",
                         f"--cut-after={seconds}")
        return result.returncode == POWER_CUT and len(set(store.read_bytes())) == 256

    assert any(is_torn_after(twentieths / 20) for twentieths in range(1, 30))


def test_a_press_of_reset_is_recorded_as_the_cause(store):
    lines = ["x = 1", ":save", *[""] * 200, "print(7, peek32(0x10000144))"]
    assert "7 256" in session(store, lines, "--reset-at=1").stdout


@pytest.mark.slow
@pytest.mark.parametrize("event", ["--cut-at", "--reset-at"])
def test_no_confirmed_save_is_lost_in_any_step_of_the_next(store, event):
    """The save that is cut follows one that was, so it starts with an erase."""
    assert "saved" in session(store, ["x = 1", ":save"], *SLOW_CHIP).stdout
    assert session(store, ["x = 9", ":save"], "--cut-at=9").returncode == POWER_CUT
    before = store.read_bytes()
    whole = session(store, ["x = 2", ":save"], *SLOW_CHIP)
    assert "saved" in whole.stdout and total(whole, "flash_suspensions") > 50
    steps, found = int(total(whole, "flash_steps")), []
    # CUTS=1 is the full run.
    for step in [*range(1, steps, int(os.environ.get("CUTS", 7))), steps]:
        store.write_bytes(before)
        cut = session(store, ["x = 2", ":save"], f"{event}={step}", *SLOW_CHIP)
        assert "saved" not in cut.stdout
        if event == "--cut-at":
            assert cut.returncode == POWER_CUT, cut.stderr
        else:
            assert cut.returncode == 0 and cut.stdout.count("Restored the last") == 2, cut.stderr
        after = session(store, ["print(7, x)", "x = 3", ":save"], "--cost=erase_us=30000")
        assert "saved" in after.stdout and "warning" not in after.stdout, after.stderr
        found += re.findall(r"^7 (\d)", after.stdout, re.MULTILINE)
    assert set(found) <= {"1", "2"} and found[0] == "1" and len(found) > steps // 7
