"""`make gdb`, and what it teaches gdb. QEMU is at the end of a pipe."""

import contextlib
import os
import re
import shlex
import signal

import pytest
import rvcalc
from harness import ROOT, TIMEOUT, image, machine_command, run
from launching import ending, eventually, started


def flags(*commands):
    words = [word for command in commands for word in ("-ex", command)]
    return "GDBFLAGS=" + shlex.join(["-nx", "-batch", *words]).replace("$", "$$")


@contextlib.contextmanager
def debugging(*settings):
    """timeout starts a process group, which has make and gdb in it."""
    with started(["timeout", "-sKILL", str(TIMEOUT), "make", "gdb", *settings], cwd=ROOT) as group:
        try:
            yield group
        finally:
            if group.returncode is None:
                os.killpg(group.pid, signal.SIGKILL)


def console_of(gdb):
    hint = next(line for line in gdb.stderr if "--port" in line)
    return rvcalc.connect(hint.split()[-1], timeout=TIMEOUT)


NUMBERS = {
    "fxp_from_scaled(-1999, 2)": "-19.99", "fxp_from_int64(0)": "0",
    "fxp_from_uint64(-1)": "18446744073709551615", "fxp_from_scaled(15, 901)": "1.5e-900",
    "fxp_from_scaled(1, -30)": "1e30", "fxp_pi()": "~3.141592653589793238",
    "fxp_inf()": "inf", "fxp_nan()": "nan", "fxp_sqrt(fxp_from_int64(-1))": "nan (domain)",
    "fxp_ln(fxp_from_int64(0))": "-inf (division by zero)",
}


@pytest.mark.parametrize("board", ["hifive1", "virt", "unleashed"])
def test_numbers_and_tasks(board):
    image(board)
    stop = ["tbreak command_version", "continue"]
    commands = [*stop, "up", "tasks", "echo SELECTED\\n", "frame", "frame 0",
                *(f"print {call}" for call in NUMBERS),
                "break result_print", "continue", "print *result", "delete", *stop]
    harts = 1 if board == "hifive1" else 2
    with debugging(f"BOARD={board}", f"SMP={harts}", flags(*commands)) as gdb:
        with console_of(gdb) as console:
            console.run("spins = 0\nsleep(1000) &\n{ global spins; spins = 1; while (1) { } } &\n"
                        "while (!spins) { sleep(0.01) }")
            eventually(lambda: "sleeping" in console.run(":jobs")[0].text)
            console.run(":version")
            # Its tasks still run, so they have their own registers back.
            assert console.evaluate("2/3").value > 0
            console.run(":kill all")
            with pytest.raises(rvcalc.Failure):
                console.run(":version")
        _, log, errors = ending(gdb)

    listing, rest = log.split("SELECTED\n")
    tasks = dict(re.findall(r"(?m)^([\w ]+): \w+ on hart \d\n((?:#.*\n)+)", listing))
    assert re.search(r"(?s)#0 +command_version .* main \(", tasks["main"]), log + errors
    assert "job 1: waiting" in listing and re.search("job 2: (ready|running)", listing)
    assert re.search(r"(?s)system_sleep .* job_main .* coro_port_begin ", tasks["job 1"]), log
    # On a hart of its own, it may have been caught in OpenSBI.
    assert "job_main" in tasks["job 2"] or "job 2: running" in listing, log
    assert "command_version" not in tasks["job 2"] and rest.startswith("#1 ")
    assert re.findall(r"(?m)^\$\d+ = (.*)", rest)[:-1] == list(NUMBERS.values()), errors
    assert "{value = ~0.6666666666666666667, bound = " in rest
    assert "Python Exception" not in errors


def test_a_backtrace_leads_out_of_the_vms_table_of_jumps():
    image("hifive1")
    to_table = "python [gdb.execute('stepi') for _ in range(500) if gdb.newest_frame().name()]"
    with debugging("BOARD=hifive1", flags("tbreak mx_bounded_run", "continue", to_table,
                                          "tasks")) as gdb:
        with console_of(gdb) as console, pytest.raises(rvcalc.Failure):
            console.run("sin(1)")
        _, log, errors = ending(gdb)
    assert re.search(r"(?s)\?\? \(\)\n#1 .* mx_bounded_run .* coro_port_begin ", log), log + errors


@pytest.mark.parametrize("is_same", [True, False])
def test_through_openocd(tmp_path, is_same):
    """The stand-in is QEMU, with the image for the chip or with another."""
    image("hifive1", emulated=False)
    qemu = machine_command("hifive1", image("hifive1", emulated=not is_same), serial="null")
    openocd = tmp_path / "my openocd"
    openocd.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >"$0.log"\n'
                       f"exec timeout {TIMEOUT} {shlex.join(qemu)} -S -gdb stdio\n")
    openocd.chmod(0o755)
    result = run(["make", "gdb", "BOARD=hifive1", "VIA=openocd", f"OPENOCD={openocd}",
                  flags("tasks", "break main", "continue", "tasks", "kill")])
    assert (tmp_path / "my openocd.log").read_text().splitlines() == [
        "-c", "gdb_port pipe; tcl_port disabled; telnet_port disabled",
        "-f", "board/sifive-hifive1-revb.cfg"]
    assert ("MIS-MATCHED" in result.stdout) != is_same
    assert "no tasks yet" in result.stderr
    assert not is_same or "main: running on hart 0\n#0  main (" in result.stdout


@pytest.mark.parametrize(("settings", "reason"), [
    ("BOARD=unmatched", "needs a board that QEMU runs"), ("VIA=jtag", "qemu or openocd"),
    ("BOARD=hifive1 MODEL=1", "needs a board that QEMU runs"), ("VIA=openocd", "OPENOCD_BOARD="),
])
def test_what_cannot_be_debugged(settings, reason):
    result = run(["make", "gdb", *settings.split()])
    assert result.returncode != 0 and reason in result.stderr
