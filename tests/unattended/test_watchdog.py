"""watchdog(), and the restarts that follow from it."""

import re

import pytest
from harness import MODEL
from left_alone import PADDING, causes, crashing, leave, next_boot, texts, times
from pytest import approx
from serial_console import Batch
from store.flash_image import Flash, build
from store.journal_image import read_events

MACHINES = ["virt", "virt-smp", "virt-smp-sbi", "unleashed-smp", "hifive1"]
HEAT = "pin_safe(20, 0); pin(20, 1)"
HEALTHY = "while (every(0.1)) { watchdog(1000) } &"
HANG = ["watchdog(0.001); while (1) { }", *PADDING]


@pytest.fixture
def flash(tmp_path):
    return Flash(tmp_path, MODEL)


@pytest.mark.slow
@pytest.mark.parametrize("hang", ["while (1) { }", "sleep(1e6)"])
@pytest.mark.parametrize("machine", MACHINES)
def test_a_healthy_job_does_not_hide_a_hung_one_and_the_next_boot_names_it(machine, hang):
    with Batch(machine) as console:
        console.ask(HEALTHY)
        console.send(f"watchdog(0.05); {hang} &\n")
        assert "restarted for the watchdog of job 2\r" in next_boot(console)
        console.send(":reset\n")
        assert "warning" not in next_boot(console)


@pytest.mark.parametrize("machine", MACHINES)
def test_a_deadline_outlasts_a_failure_at_the_prompt(machine):
    with Batch(machine) as console:
        console.send("watchdog(0.05); fail()\n")
        assert "restarted for the watchdog of the foreground task" in next_boot(console)


@pytest.mark.slow
def test_the_alarm_that_a_job_leaves_on_an_idle_hart_does_no_harm():
    with Batch("virt-smp") as console:
        console.run("go = 0", "{ global go; while (!go) { watchdog(1000); sleep(0.01) }; "
                    "watchdog(2); sleep(0.001); watchdog(0); 7 } &")
        for hart in (1, 2, 3):
            console.run(f":move 1 {hart}", "sleep(0.03)")
        assert "[1] = 7" in console.run("go = 1", ":wait")
        console.run("{ for (i = 0; i < 22; i += 1) { watchdog(1000); sleep(0.1) }; 8 } &")
        assert console.ask(":wait") == ["[1] = 8"]


def test_a_deadline_follows_its_job_from_hart_to_hart():
    with Batch("virt-smp") as console:
        console.run("go = 0", "{ global go; while (!go) { sleep(0.01) }; watchdog(0.3); "
                    "sleep(1e6) } &", ":move 1 3")
        console.send("go = 1; sleep(0.05)\n:move 1 2\n")
        assert "the watchdog of job 1" in next_boot(console)


@pytest.mark.parametrize("hang", ["while (1) { }", "sleep(1e6)", "edge(18, 1)"])
def test_it_bites_on_time_with_the_outputs_safe(flash, hang):
    stay = leave(flash, HEALTHY, f"{HEAT}; watchdog(0.2); {hang} &", seconds=1)
    (on,), (_, off) = times(stay, "high"), times(stay, "low")
    assert off - on == approx(0.2, abs=0.002) and causes(stay) == ["the watchdog of job 2"]


@pytest.mark.parametrize("failure", ["fail(1)", "peek32(0x18000000)"])
def test_a_failed_jobs_deadline_stands_whatever_other_jobs_do(flash, failure):
    stay = leave(flash, "pin(19, 1)", f"{HEAT}; watchdog(3); {failure} &", "sleep(0.1)",
                 "while (every(0.1)) { watchdog(5); watchdog(0) } &", seconds=5)
    assert times(stay, "low")[-1] - times(stay, "high")[0] < 0.05
    assert times(stay, "input", 19)[0] - times(stay, "high")[0] == approx(3, abs=0.005)
    assert causes(stay) == ["the watchdog of job 1"]
    assert any("watchdog(0) calls the restart off" in line for line in stay.lines)


@pytest.mark.parametrize("lines", [
    ["watchdog(1); watchdog(0); sleep(2) &"], ["watchdog(1) &"], ["watchdog(1)"],
    ["watchdog(1); sleep(1e6) &", "sleep(0.1)", ":kill 1"],
    ["watchdog(1); sleep(1e6) &", "sleep(0.1)", ":pause 1", ":kill 1"],
    ["watchdog(1); try { sleep(1e6) } catch { sleep(1e6) } &", "sleep(0.1)", ":kill 1"],
    ["watchdog(1); sleep(1e6)", " " * 150, "\x03"],
    ["watchdog(1); fail(1) &", ":wait", "watchdog(0)"],
], ids=["zero", "end", "prompt", "kill", "pause-kill", "catch", "ctrl-c", "pardon"])
def test_what_turns_it_off(flash, lines):
    stay = leave(flash, *lines, "sleep(3); 6*7", seconds=6)
    assert "= 42" in stay.lines and causes(stay) == []


def test_a_pause_holds_it(flash):
    stay = leave(flash, f"{HEAT}; watchdog(2); sleep(1e6) &", "sleep(0.5)", ":pause 1", ":pause 1",
                 "sleep(10)", ":resume 1", ":resume 1", seconds=15)
    assert times(stay, "low")[1] - times(stay, "high")[0] == approx(12, abs=0.03)


def test_the_longest_time_does_not_overflow_the_chips_watchdog(flash):
    stay = leave(flash, f"{HEAT}; watchdog(60000); sleep(1e6) &", seconds=60001)
    assert times(stay, "low")[1] - times(stay, "high")[0] == approx(60000, abs=0.01)


@pytest.mark.parametrize(("seconds", "error"), [
    ("-1", "0 or more"), ("nan", "0 or more"), ("60000.001", "at most 60000"), ("inf", "at most")])
def test_a_bad_time_is_refused(flash, seconds, error):
    stay = leave(flash, f"watchdog({seconds})")
    assert any(line.startswith("error") and error in line for line in stay.lines)
    assert causes(stay) == []


@pytest.mark.slow
def test_the_chip_catches_a_hang_with_interrupts_off(flash):
    stay = leave(flash, ":save", f"{HEAT}; watchdog(0.2); freeze() &", seconds=2,
                 elf=crashing(MODEL, emulated=False))
    assert times(stay, "input")[0] - times(stay, "high")[0] == approx(0.325, abs=0.003)
    assert causes(stay) == ["the chip's watchdog"]
    assert read_events(flash.read_journal())[-1].content == "boot after the chip's watchdog"


def autostarting(folder, job):
    return Flash(folder, MODEL, build(f":autostart {job}\n"))


@pytest.mark.slow
def test_the_pauses_grow_and_spare_the_flash(tmp_path):
    flash = autostarting(tmp_path, "pin(20, 1); watchdog(0.5); fail(1)")
    stay = leave(flash, seconds=86400)
    starts = times(stay, "high")
    pauses = [0, *(2**n for n in range(1, 11)), *[1024] * 82]
    assert len(starts) == len(pauses) + 1
    for pause, before, after in zip(pauses, starts, starts[1:]):
        assert pause + 0.9 < after - before < pause + 1.7
    # A boot and a failure for each start, and the boot that is still waiting.
    assert read_events(flash.read_journal())[-1].serial == 2 * len(starts) + 1


@pytest.mark.parametrize(("healthy", "pauses"), [(590, [2, 4]), (610, [2])])
def test_ten_healthy_minutes_clear_the_count(tmp_path, healthy, pauses):
    stay = leave(autostarting(tmp_path, "1"), *HANG * 2, f"sleep({healthy})", *HANG, seconds=700)
    assert len(causes(stay)) == 3
    assert [int(pause) for pause in re.findall(rb"jobs wait (\d+) s", stay.output)] == pauses


def test_the_user_can_drop_the_jobs_in_a_pause(tmp_path):
    flash = autostarting(tmp_path, "pin(20, 1)")
    stay = leave(flash, *HANG * 3, ":autostart off", "sleep(10); 6*7", seconds=20)
    assert "note: after 3 failures in a row, the jobs wait 4 s; :autostart off drops them" in (
        stay.lines)
    assert "= 42" in stay.lines and times(stay, "high")[-1] < 2


@pytest.mark.parametrize("mode", ["off", "on", "script"])
def test_a_pause_ends_in_any_mode(tmp_path, mode):
    stay = leave(autostarting(tmp_path, "pin(20, 1)"), *HANG * 2, f":batch {mode}", seconds=10)
    assert times(stay, "high")[-1] > 4
    assert ("[1] started" in stay.output.decode().split("failures in a row")[1]) == (mode != "on")


def test_reset_is_no_failure_and_clears_the_count(tmp_path):
    flash = autostarting(tmp_path, "1")
    stay = leave(flash, *HANG * 2, ":reset", *PADDING, *HANG, ":batch on", ":events", seconds=10)
    bite = "boot after the watchdog of the foreground task"
    assert texts(line for line in stay.lines if '"boot' in line) == [
        "boot after power-on, or the reset button", bite, bite, "boot after :reset", bite]
    assert stay.output.count(b"failures in a row") == 1
