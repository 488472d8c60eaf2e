"""However rvcalc ends, it says why in one line, and leaves no QEMU and no raw terminal behind."""

import contextlib
import os
import re
import signal
import termios
import time

import pytest
from harness import TIMEOUT, image, machine_command, run
from launching import (
    ENVIRONMENT, command, eventually, has_ended, qemu_of, read_until, rvcalc, started, terminal,
)
from rvcalc import Failure
from rvcalc.emulator import open_emulator

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


@pytest.mark.parametrize(("arguments", "message"), [
    (["nothing"], "nothing: No such file or directory"),
    (["."], ".: Is a directory"),
    (["--image", "nothing"], "there is no firmware image nothing"),
    (["--port", "nothing"], "cannot open nothing: No such file or directory"),
    (["--port", "plain"], "cannot open plain: not a serial port"),
])
def test_something_is_missing(tmp_path, arguments, message):
    (tmp_path / "plain").touch()
    assert rvcalc("-e", 1, *arguments, board=None, cwd=tmp_path) == (2, "", f"rvcalc: {message}\n")


def test_qemu_is_missing(tmp_path):
    status, _, errors = rvcalc("-e", 1, env={**ENVIRONMENT, "PATH": str(tmp_path)})
    assert status == 2 and re.fullmatch("rvcalc: qemu-system-riscv32 is not installed.*\n", errors)


@pytest.mark.parametrize(("script", "message"), [
    ("echo 'warning: none\nno such machine' >&2; exit 1", "ended with status 1: no such machine"),
    ("echo 'QEMU emulator version 4.2.1'", "4.2 is too old; rvcalc needs 5.2 or later"),
])
def test_qemu_cannot_be_used(tmp_path, script, message):
    qemu = tmp_path / "qemu-system-riscv32"
    qemu.write_text(f"#!/bin/sh\n{script}\n")
    qemu.chmod(0o755)
    assert rvcalc("-e", 1, env={**ENVIRONMENT, "PATH": str(tmp_path)}) == (
        2, "", f"rvcalc: QEMU {message}\n"
    )


@pytest.mark.parametrize(("arguments", "reason"), [
    (["--icount", "--harts", 2], "one hart at a time"),
    (["--icount", "--board", "unleashed"], "one hart at a time"),
    (["-i"], "-i needs a terminal"),
])
def test_what_cannot_work_is_refused(arguments, reason):
    status, output, errors = rvcalc(*arguments, "-e", 1, board=None)
    assert (status, output) == (2, "") and reason in errors


@pytest.mark.parametrize(("redirection", "result"), [
    (">&-", (2, "", "rvcalc: standard output is closed\n")),
    ("2>&-", (1, "inf\n", "")),
    ("- <&-", (2, "inf\n", "Bad file descriptor\n")),
    (">/dev/full", (2, "", "No space left on device\n")),
])
def test_a_stream_that_cannot_be_used(redirection, result):
    ran = run(["sh", "-c", f'"$@" {redirection}', "sh", *command("-e", "1/0")], env=ENVIRONMENT)
    assert (ran.returncode, ran.stdout) == result[:2]
    assert ran.stderr.endswith(result[2]) and "Traceback" not in ran.stderr


def test_an_exit_request_may_come_a_byte_at_a_time():
    with contextlib.ExitStack() as stack:
        link = open_emulator(["sh", "-c", "exec cat"], stack)
        shown = b""
        with pytest.raises(Failure, match="QEMU ended with status 17$"):
            for byte in b"a\xff\xfe\x01\x1b[Kb\x1b_rvcalc;\x13exit=017\x1b\\c":
                link.send(bytes([byte]))
                assert link.wait(TIMEOUT)
                shown += link.receive()
    assert shown == b"a\xff\xfe\x01\x1b[Kb"


def test_qemu_has_ended_before_anything_is_sent():
    with contextlib.ExitStack() as stack:
        link = open_emulator(["false"], stack)
        link.qemu.wait(TIMEOUT)
        link.send(b"1\n")
        assert not link.unsent and link.wait(TIMEOUT)
        with pytest.raises(Failure, match="QEMU ended with status 1"):
            link.receive()


def test_a_board_that_never_answers():
    with terminal() as (_, port):
        name = os.ttyname(port)
        assert rvcalc("--port", name, "--timeout", 0.2, "-e", 1, board=None) == (
            2, "", f"rvcalc: no answer from the firmware on {name}\n"
        )


@pytest.mark.parametrize("chatter", [b"$GPGGA,123519,4807.038,N\r\n", b"no line end "])
def test_the_timeout_bounds_the_greeting_of_a_device_that_chatters(chatter):
    with terminal() as (device, port):
        words = command("--port", os.ttyname(port), "--timeout", 1, "-e", 1, board=None)
        with started(words) as launcher:
            read_until(device, rb":batch")
            # These take 20 s at the least, and never leave a gap as long as the time-out.
            for _ in range(400):
                if launcher.poll() is None:
                    os.write(device, chatter)
                    time.sleep(0.05)
            assert launcher.poll() == 2 and "no answer" in launcher.stderr.read()


@pytest.mark.slow
def test_firmware_that_stops_answering():
    with terminal() as (board, port):
        words = command("--port", os.ttyname(port), "--timeout", 2, "-e", 1, board=None)
        with started(words) as launcher:
            marker = read_until(board, rb"(\) \w+)\n")[1]
            os.write(board, b".\r\n  " + marker + b"\r\n.\r\n")
            assert launcher.stderr.read() == "rvcalc: -e:1: the firmware stopped answering\n"
            assert launcher.wait(TIMEOUT) == 2


@pytest.mark.parametrize("number", [*SIGNALS, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_leaves_no_qemu(number):
    with started(command("-e", 1, "-e", "while(1, 0)")) as launcher:
        assert launcher.stdout.readline() == "1\n"
        qemu = qemu_of(launcher)
        launcher.send_signal(number)
        assert (launcher.wait(TIMEOUT), launcher.stderr.read()) == (-number, "")
        assert eventually(lambda: has_ended(qemu))


def test_a_script_fails_if_somebody_ends_its_qemu():
    with started(command("-e", 1, "-e", "while(1, 0)")) as launcher:
        assert launcher.stdout.readline() == "1\n"
        os.kill(qemu_of(launcher), signal.SIGTERM)
        assert re.fullmatch("rvcalc: QEMU ended .* signal 15 .*\n", launcher.stderr.read())
        assert launcher.wait(TIMEOUT) == 2


@pytest.mark.parametrize("endless", ["while(1, print(1))", "while(1, 0)"])
def test_a_closed_pipe_leaves_no_qemu(endless):
    with started(command("-e", 1, "-e", endless)) as launcher:
        assert launcher.stdout.readline() == "1\n"
        qemu = qemu_of(launcher)
        launcher.stdout.close()
        assert (launcher.wait(TIMEOUT), launcher.stderr.read()) == (-signal.SIGPIPE, "")
        assert has_ended(qemu)


def test_output_waits_for_a_slow_reader():
    """QEMU's SiFive UART drops output when its pipe is full, unless that pipe blocks."""
    with started(command()) as launcher:
        print(1, file=launcher.stdin, flush=True)
        assert launcher.stdout.readline() == "1\n"
        with open(f"/proc/{qemu_of(launcher)}/fdinfo/1") as info:
            assert not int(re.search(r"flags:\s*(\d+)", info.read())[1], 8) & os.O_NONBLOCK


@pytest.mark.parametrize("way_out", [b":quit\r", b"\x1d", "qemu dies", *SIGNALS], ids=str)
def test_the_terminal_is_restored(way_out):
    with terminal() as (user, theirs):
        before = termios.tcgetattr(theirs)
        with started(command(), stdin=theirs, stdout=theirs) as launcher:
            read_until(user, rb"\x1b\[\?2004h")
            assert termios.tcgetattr(theirs) != before
            os.write(user, b"while(1, 0)\r\x03" + b"6*7\r")
            read_until(user, rb"(?s)error: interrupted.*= 42\r\n")
            qemu = qemu_of(launcher)
            if way_out == "qemu dies":
                os.kill(qemu, signal.SIGKILL)
            elif way_out in SIGNALS:
                launcher.send_signal(way_out)
            else:
                os.write(user, way_out)
            assert (launcher.wait(TIMEOUT) == 0) == isinstance(way_out, bytes)
            read_until(user, rb"\x1b\[\?2004l")
        assert termios.tcgetattr(theirs) == before and has_ended(qemu)


def test_a_board_on_a_port_is_taken_as_found_and_left_at_its_prompt():
    machine = machine_command("hifive1", image("hifive1"), serial="pty", semihosting=None)
    with started(machine) as qemu:
        device = re.search(r"/dev/pts/\d+", qemu.stdout.readline())[0]
        # Held open throughout, as QEMU takes a second to notice each new connection.
        with open(os.open(device, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0) as port:
            assert rvcalc("--port", device, "-e", "x = 6*7", board=None) == (0, "42\n", "")
            for found_in in (b"12+", b"while(1, 0)\r", b":top\r", b":batch on\n1 + \\\n"):
                port.write(found_in)
                assert rvcalc("--port", device, "-e", "x", board=None) == (0, "42\n", "")
            assert rvcalc("--port", device, input=":quit\nx = 0", board=None) == (0, "", "")
            port.write(b"x + 1\r")
            assert read_until(port.fileno(), rb"= 43\r\n> ")
