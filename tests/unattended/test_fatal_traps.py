"""A fatal trap restarts a board that has :autostart jobs, and stops any other."""

import re

import pytest
from harness import MODEL, TIMEOUT
from left_alone import causes, crashing, leave, next_boot, times
from store.flash_image import Flash, build
from store.journal_image import read_events

TRAP = "a fatal trap: illegal instruction in the job task, at pc 0x"
SAVED = build(":autostart sleep(1e6)\n")


@pytest.mark.slow
@pytest.mark.parametrize("machine", ["virt-smp", "unleashed-smp", "hifive1"])
def test_with_jobs_the_board_restarts_and_says_where_it_trapped(tmp_path, machine):
    with Flash(tmp_path, machine, SAVED).boot(elf=crashing(machine)) as console:
        console.send("crash() &\n")
        banner = next_boot(console)
        pc = re.search(r"fatal: illegal instruction.*\n  pc 0x0*(\w+)", banner)[1]
        assert f"warning: the board restarted for {TRAP}{pc}," in banner and "[1] started" in banner
        if machine != "hifive1":
            assert f'"boot after {TRAP}{pc},' in console.ask(":events 1")[-1]


@pytest.mark.parametrize(("saved", "lines"), [
    (b"", []), (b"", [":autostart 1"]), (build("x = 1\n"), []), (SAVED, [":erase"]),
    (SAVED, [":autostart off", ":save"]),
], ids=["blank", "unsaved", "no-jobs", "erased", "dropped"])
def test_without_saved_jobs_it_stops(tmp_path, saved, lines):
    with Flash(tmp_path, "virt-smp", saved).boot(elf=crashing("virt")) as console:
        console.run(*lines)
        console.send("crash() &\n")
        assert console.process.wait(TIMEOUT) == 1


@pytest.mark.parametrize("save", [":save", "save()"])
def test_jobs_count_from_the_moment_of_their_save(save, tmp_path):
    with Flash(tmp_path, "virt-smp").boot(elf=crashing("virt")) as console:
        console.run(":autostart sleep(1e6)", save)
        console.send("crash() &\n")
        assert TRAP in next_boot(console)
        assert sum('"boot after' in line for line in console.ask(":events")) == 2


@pytest.mark.parametrize("saved", [b"", SAVED], ids=["stopping", "restarting"])
def test_every_output_is_made_safe_before_the_report(tmp_path, saved):
    stay = leave(Flash(tmp_path, MODEL, saved), "pin_safe(20, 0); pin(20, 1); pwm(19, 1000, 0.5)",
                 "pin(18, 1); crash() &", seconds=2, elf=crashing(MODEL, emulated=False))
    (crashed,) = times(stay, "high", 18)
    for state, pin in [("low", 20), ("input", 19), ("input", 18)]:
        assert 0 < times(stay, state, pin)[-1] - crashed < 0.001
    assert len(causes(stay)) == (1 if saved else 0)


def test_a_job_that_crashes_at_once_leaves_every_boot_in_the_events(tmp_path):
    flash = Flash(tmp_path, MODEL, build(":autostart crash()\n"))
    stay = leave(flash, seconds=60, elf=crashing(MODEL, emulated=False))
    assert re.findall(rb"jobs wait (\d+) s", stay.output) == [b"2", b"4", b"8", b"16", b"32"]
    first, *rest = events = read_events(flash.read_journal())
    assert [event.boot for event in events] == [1, 2, 3, 4, 5, 6, 7] and "power-on" in first.content
    assert all(event.content.startswith(f"boot after {TRAP}") for event in rest)
