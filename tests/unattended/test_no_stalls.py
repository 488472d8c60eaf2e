"""A job that keeps time waits neither for the serial line nor for a busy prompt."""

import fcntl
import re
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pyte
import pytest
from harness import MODEL, TIMEOUT, image, machine_command
from left_alone import PADDING, leave, times
from rvcalc import store
from serial_console import PATIENCE
from store.flash_image import Flash, build, newest_text
from store.journal_image import read_events, read_records

WIDE = "x" * 60
# The first writes have to erase. The time is then one second.
WARM_UP = "n = 0; record(0); save(); n = 1; save(); every(1)"


@pytest.fixture
def flash(tmp_path):
    return Flash(tmp_path, MODEL)


def chatty(period, turns, then="0"):
    return (f'for (i = 0; i < {turns} && every({period}); i += 1) {{ pin(20, i%2); '
            f'print("{WIDE}", i) }}; {then} &')


def assert_keeps_time(stay, period, turns):
    ticks = [round(time / period) for time, pin, _ in stay.pins if pin == 20]
    assert ticks == list(range(ticks[0], ticks[0] + turns))


def assert_accounted_for(output, turns):
    """Each line came whole and in order, or was counted before the next that came."""
    expected = lost = 0
    for count, number in re.findall(rf"warning: (\d+) lines? could not|{WIDE} (\d+)\r", output):
        assert count or int(number) == expected
        expected += int(count or 1)
        lost += int(count or 0)
    assert expected == turns
    return lost


def test_in_batch_mode_with_no_line_in_hand(flash):
    stay = leave(flash, ":batch on", chatty(0.01, 100))
    assert_keeps_time(stay, 0.01, 100)
    assert WIDE not in stay.output.decode()


def test_the_next_line_learns_how_many_were_lost(flash):
    with flash.boot(hurry=True) as console:
        console.run(chatty(0.01, 100, "record(1)"))
        await_that(lambda: read_records(flash.read_journal()))
        assert assert_accounted_for("\r".join(console.ask(":wait")), 100) == 100


@pytest.mark.parametrize("mode", ["off", "script"])
@pytest.mark.parametrize(("period", "loses"), [(0.02, False), (0.004, True)])
def test_a_job_loses_only_what_the_baud_rate_cannot_carry(flash, mode, period, loses):
    stay = leave(flash, f":batch {mode}", "sleep(0.1); " + chatty(period, 200))
    assert_keeps_time(stay, period, 200)
    assert (assert_accounted_for(stay.output.decode(), 200) > 0) == loses


def test_a_job_that_keeps_no_time_loses_nothing(flash):
    stay = leave(flash, f'for (i = 0; i < 400; i += 1) {{ print("{WIDE}", i) }} &')
    assert assert_accounted_for(stay.output.decode(), 400) == 0


def await_that(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def unread(flash):
    """QEMU with its output in a small pipe. Once that is full, virt's UART takes no more."""
    with ExitStack() as stack:
        command = machine_command(flash.machine, image("virt"))
        command += store.qemu_options("virt", flash.path, stack)
        qemu = stack.enter_context(subprocess.Popen(
            ["setpriv", "--pdeathsig", "TERM", "timeout", str(TIMEOUT), *command],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0))
        stack.callback(qemu.terminate)
        fcntl.fcntl(qemu.stdout, getattr(fcntl, "F_SETPIPE_SZ", 1031), 4096)
        yield qemu


FLOOD = f'for (i = 0; i < 400 && every(0.002); i += 1) {{ print("{WIDE}", i) }}'


@pytest.mark.slow
def test_with_a_serial_line_that_takes_nothing(tmp_path):
    flash = Flash(tmp_path, "virt-smp", build(f":autostart {FLOOD}; save(); record(i); fail(7)\n"))
    with unread(flash) as qemu:
        await_that(lambda: len(read_events(flash.read_journal())) == 2)
        assert read_records(flash.read_journal())[0].content == [400]
        output = b""
        while b"error: 7" not in output:
            output += (more := qemu.stdout.read(4096))
            assert more
    assert assert_accounted_for(output.decode(), 400) > 200


@pytest.mark.slow
@pytest.mark.parametrize(("work", "line"), [
    ("record(n); save()", "while (1) { }"), ("save()", "sum(k, 1, 1e9, k)"),
    ("record(n); save()", 'while (1) { print("a line") }'), ("record(n)", ":top"),
    ("record(n)", ":watch 1"), ("record(n)", ":wait")])
def test_a_job_writes_the_flash_on_time_whatever_the_prompt_does(flash, work, line):
    stay = leave(flash, WARM_UP, f"for (n = 0; every(0.125); n += 1) {{ {work}; pin(20, n%2) }} &",
                 line, seconds=1.499)
    done = [time for time, _, _ in stay.pins]
    assert [int(time / 0.125) for time in done] == [9, 10, 11], done


@pytest.mark.slow
def test_the_line_at_the_prompt_is_none_the_worse(flash):
    stay = leave(flash, WARM_UP, "t = 0", "for (n = 0; n < 3 && every(0.01); n += 1) { save() } &",
                 "for (k = 1; k <= 4000000; k += 1) { t += k }; t")
    assert stay.lines.index("[1] = 0") < stay.lines.index(f"= {4000000 * 4000001 // 2}")


@pytest.mark.parametrize("jobs", [2, 3])
def test_jobs_that_save_at_once_share_one_write(flash, jobs):
    names = "abc"[:jobs]
    leave(flash, *(f"for (i = 0; i < 3 && every(1); i += 1) {{ {name} = i; save() }} &"
                   for name in names))
    assert flash.read().count(b"rvS\xc0") == 3
    assert all(f"{name} = 2\n" in newest_text(flash.read()) for name in names)


@pytest.mark.parametrize("then", [":save", ":kill all"])
def test_a_failure_is_reported_before_the_next_line_however_full_the_wire(flash, then):
    stay = leave(flash, ":batch script", "1", "fail(7) &", ":limits", then)
    assert "[1] error: 7" in stay.lines and "saved" not in stay.lines


@pytest.mark.slow
def test_a_half_typed_line_is_drawn_once_on_a_crowded_wire_and_as_a_pause_ends(tmp_path):
    flash = Flash(tmp_path, MODEL, build(":autostart pin(19, 1); sleep(1e6)\n"))
    stay = leave(flash, *["watchdog(0.001); while (1) { }", *PADDING] * 2,
                 f'while (uptime() < 3.2 && every(0.002)) {{ print("{WIDE}") }} &',
                 unfinished="half typed", seconds=8)
    assert times(stay, "high", 19)[-1] > 4
    screen = pyte.Screen(80, 3000)
    pyte.ByteStream(screen).feed(stay.output[stay.output.rindex(b"] started", 0, stay.output.index(
        b"half typed")):])
    shown = [row.rstrip() for row in screen.display if row.strip()]
    assert [row for row in shown if "half" in row] == [shown[-1]] == ["> half typed"]
