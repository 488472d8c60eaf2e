"""The Pico 2 on rp2350js: its two cores, guards, flash and watchdog, and the transcripts."""

import re

import pytest

from harness import PICO, ROOT, image, run_image
from pico import FAST, boot, loading, storing, symbols
from serial_console import Console
from suite import run_program
from transcript import follow

TRANSCRIPTS = sorted(ROOT.glob("tests/transcripts/*.txt"))
LONG = "loops"
AWAIT_GO = "global go; while(!go, sleep(0.001))"


# `make test` has each transcript on one of the two lines, but for the one that takes a minute.
@pytest.mark.slow
@pytest.mark.parametrize(("transcript", "line"), [
    pytest.param(path, line, id=f"{path.stem}-{line}",
                 marks=[pytest.mark.slow] if (place + turn) % 2 or path.stem == LONG else [])
    for place, path in enumerate(TRANSCRIPTS) for turn, line in enumerate(["usb", "uart"])
])
def test_transcript_on_the_pico(transcript, line, monkeypatch):
    if transcript.stem == LONG:
        monkeypatch.setattr("serial_console.PATIENCE", 1800)
    with Console(f"{FAST}-usb" if line == "usb" else FAST) as console:
        follow(transcript, console.type, PICO)


@pytest.mark.slow
def test_the_kernels_own_tests_of_tasks():
    passed, output = run_program("tests/kernel/tasks", FAST)
    assert passed, output


def harts_of_jobs(console):
    return sorted(re.findall(r"hart (\d)", "\n".join(console.ask(":jobs"))))


def test_busy_jobs_use_both_cores_and_are_preempted_and_balanced():
    # With cores this slow, the seconds that a load average needs are few instructions.
    with boot("--fast=2") as console:
        console.run(*(f"spin_{it}() = {{ global {it}; while(1, {it} += 1) }}" for it in "abc"),
                    "a = 0; b = 0; c = 0;", "spin_a() &", "spin_b() &")
        assert harts_of_jobs(console) == ["0", "1"]
        console.run("spin_c() &", "sleep(0.2)", "a = 0; b = 0; c = 0;", "sleep(0.5)")
        assert console.value("a > 0 && b > 0 && c > 0") == "1"

        # The job that has a core to itself ends, and one of the other two moves there.
        jobs = re.findall(r"\[(\d)\].*hart (\d)", "\n".join(console.ask(":jobs")))
        alone = next(job for job, hart in jobs if [each for _, each in jobs].count(hart) == 1)
        console.run(f":kill {alone}", "sleep(5)")
        assert harts_of_jobs(console) == ["0", "1"]
        top = "\n".join(console.ask(":top"))
    # One sample of two tasks gives 2 * (1 - exp(-5/60)), and each later one adds nearly as much.
    assert 0.15 <= float(re.search(r"load (\S+)", top)[1]) < 1
    assert [int(share) > 90 for share in re.findall(r"hart \d \[.*\] +(\d+)%", top)] == [True] * 2


def test_hot_code_is_in_ram_and_start_up_is_not():
    found = symbols()
    for name in ("mx_bounded_run", "fxp_add", "trap_vector", "coro_preempt", "fxp_powers_of_ten"):
        assert 0x20000000 <= found[name] < 0x20082000, name
    for name in ("_start", "memcpy", "board_init_early", "rp2350_start_clocks"):
        assert 0x10000000 <= found[name] < 0x10300000, name


def on_hart(console, hart, formula):
    """What a job says that has been moved there before it begins."""
    said = console.run("go = 0;", f"{{ {AWAIT_GO}; {formula} }} &", f":move 1 {hart}", "go = 1;",
                       ":wait")
    return "\n".join(said[1:])


@pytest.mark.slow
def test_the_guards_are_32_bytes_that_both_cores_can_read_and_neither_can_write():
    found = symbols()
    guard, boot_guards = found["main_stack"], found["boot_stacks"]
    with boot(loading("pmp")) as console:
        for hart in (0, 1):
            assert str(0xA5A5A5A5) in on_hart(console, hart, f"peek32({guard})")
            for address in (guard, guard + 28, boot_guards + hart * (32 + 1024)):
                said = on_hart(console, hart, f"poke32({address}, 0)")
                assert f"bad address {address:#x}" in said
            for address in (guard - 4, guard + 32):
                said = on_hart(console, hart, f"poke32({address}, peek32({address})); 7")
                assert said.endswith("= 7")


@pytest.mark.slow
@pytest.mark.parametrize("place", ["main", "locked", "cleanup"])
def test_an_overflow_traps_and_is_named_though_mtval_is_zero(place):
    uf2 = image(PICO, "tests/kernel/programs/overflows")
    result = run_image(FAST, uf2, place, loading("pmp"), timeout=10)
    assert result.returncode == 1 and "fatal: stack overflow" in result.stdout, result.stdout


def events(console):
    return [line.split(",", 4)[4].strip('"') for line in console.ask(":events")]


@pytest.mark.slow
def test_saving_and_recording_from_either_core_while_the_other_runs_from_flash(tmp_path):
    """The emulator stops if either core reads the flash while that is being written."""
    store = storing(tmp_path / "store")
    with boot(*store) as console:
        console.run('busy() = while(1, peek32(0x10000000))', "x = 19.99;")
        for hart in (0, 1):
            console.run("go = 0;", f"{{ {AWAIT_GO}; record({hart}) }} &", "busy() &",
                        f":move 1 {hart}", f":move 2 {1 - hart}", "go = 1;", ":wait 1")
            assert console.ask(":save") == ["saved"]
            console.ask(":kill 2")
    with boot(*store) as console:
        assert console.value("x") == "19.99"
        assert [line.split(",")[-1] for line in console.ask(":records")] == ["0", "1"]


@pytest.mark.slow
@pytest.mark.parametrize(("erase_ms", "loses"), [(45, False), (120, True)])
def test_a_paste_on_the_uart_outlasts_a_usual_erase_and_a_loss_is_reported(erase_ms, loses):
    paste = "s += 1;  # some more to send\n" * 70 + "s + 0.5\n"
    wire = loading("wire"), f"--erase-ms={erase_ms}", f"--paste={paste}"
    with boot(*wire, "--fast=20") as console:
        console.send("s = 0;\n:save\n")
        said = console.expect(rb"= \d+\.5")
    assert ("error: " in said) == loses and said.endswith("= 70.5") != loses, said


@pytest.mark.slow
@pytest.mark.parametrize(("hang", "event"), [
    (":reset", "after :reset"), ("watchdog(0.05); sleep(9)", "watchdog"),
    # With mtimecmp at its highest no timer interrupt comes, so the chip's own watchdog must act.
    ("watchdog(0.05); while(1, poke32(0xd00001bc, 0x7fffffff))", "watchdog"),
])
def test_a_restart_is_logged_with_its_cause(hang, event):
    with boot("--fast=20") as console:
        console.run("record(1)")
        console.send(f"{hang}\n")
        console.greet()
        first, *_, last = events(console)
    assert "power-on" in first and event in last


@pytest.mark.slow
def test_a_watchdog_may_be_longer_than_the_chips_16_seconds():
    with boot() as console:
        control = int(console.value("watchdog(40); sleep(35); peek32(0x400d8000)"))
        is_enabled, microseconds_left = control >> 30, control & 0xFFFFFF
        assert is_enabled and 5_000_000 < microseconds_left < 5_200_000
        assert console.value("watchdog(0); peek32(0x400d8000) >> 30") == "0"


@pytest.mark.slow
def test_the_logger_example_records_the_bme280(tmp_path):
    script = (ROOT / "examples/logger.calc").read_text().replace("logger(60) &", "logger(1) &")
    store = storing(tmp_path / "store")
    with boot(*store, "--attach=bme280") as console:
        console.send(script + "sleep(3.5); 12345\n")
        console.expect(rb"= 12345")
    with boot(*store) as console:
        records = [line.split(",")[4:] for line in console.ask(":records")]
    # The temperature of the data sheet's worked example.
    assert records[:3] == [["25.08", "0"]] * 3
