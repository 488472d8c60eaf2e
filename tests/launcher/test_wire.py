"""rvcalc --port, through a model of a real serial line."""

import contextlib
import os
import re
import select
import termios
import time

import pytest
from bridge import Bridge
from launching import command, eventually, read_until, rvcalc, started, terminal
from rvcalc.script import Line
from rvcalc.session import Session

drivers = pytest.mark.parametrize("obeys", [False, True], ids=["swallows-xoff", "obeys-xoff"])


@contextlib.contextmanager
def console_on(device):
    """The user's side of a terminal on which the launcher is ready."""
    with terminal() as (user, theirs):
        with started(command("--port", device, board=None), stdin=theirs, stdout=theirs):
            eventually(lambda: not termios.tcgetattr(theirs)[3] & termios.ICANON)
            yield user


def paste(user, text):
    with open(user, "wb", closefd=False) as keyboard:
        keyboard.write(text.encode())


def test_the_bridge_loses_a_paste_that_is_left_to_the_driver():
    with Bridge(obeys=False, strict=True) as bridge:
        settings = termios.tcgetattr(bridge.slave)
        settings[0] |= termios.IXON
        termios.tcsetattr(bridge.slave, termios.TCSANOW, settings)
        paste(bridge.slave, "while(1, 0)\r" + "n = n + 1\r" * 4000)
        assert eventually(lambda: bridge.dropped)


@pytest.mark.slow
@drivers
def test_2000_pasted_lines_all_arrive(obeys):
    lines = ["n=n+1" if n % 500 else "sleep(1), n=n+1" for n in range(2000)]
    with Bridge(obeys) as bridge, console_on(bridge.device) as user:
        paste(user, "\r".join(["n=0", *lines, "-n\r"]))
        shown = read_until(user, rb"= -\d+\r\n|error").string.decode()
    assert re.findall(r"^= (.*)\r", shown, re.MULTILINE) == [*map(str, range(2001)), "-2000"]
    assert bridge.dropped == 0 and bridge.stops >= 1
    # One write may have been under way. Twice that leaves room for the kernel's own delay.
    assert bridge.most_after_stop <= 2 * 17


@drivers
def test_ctrl_c_passes_a_stopped_paste_and_drops_it(obeys):
    with Bridge(obeys) as bridge, console_on(bridge.device) as user:
        paste(user, "n=0\rwhile(1, 0)\r")
        read_until(user, rb"while\(1, 0\)\r\n")
        paste(user, "n=n+1\r" * 500)
        eventually(lambda: bridge.stops)
        paste(user, "\x03")
        read_until(user, rb"error: interrupted\r\n")
        paste(user, "-n-1\r")
        assert read_until(user, rb"= (\S+)\r\n")[1] == b"-1" and bridge.dropped == 0


def test_writes_are_paced_and_never_end_in_a_tab():
    text = "123456789abcdef\tg" * 60 + "!"
    with terminal() as (board, port), console_on(os.ttyname(port)) as user:
        assert not termios.tcgetattr(port)[0] & (termios.IXON | termios.IXOFF)
        start, reads = time.monotonic(), []
        paste(user, text)
        while not reads or not reads[-1].endswith(b"!"):
            reads.append(read_until(board, rb"(?s).+")[0])
        # The HiFive1's 128 spare bytes must outlast an adapter's 16 ms, three times over.
        assert len(text) / (time.monotonic() - start) < 128 / 0.048
    assert b"".join(reads) == text.encode() and not any(read.endswith(b"\t") for read in reads)


@pytest.mark.slow
def test_a_script_with_long_lines_behind_a_heartbeat():
    with Bridge(obeys=False) as bridge:
        script = "sleep(1.5)\n" + ("1+" * 79 + "1\n") * 5
        assert rvcalc("--port", bridge.device, input=script, board=None) == (
            0, "0\n" + "80\n" * 5, ""
        )


class SleepingBoard:
    """A link with a clock of its own, on which a board answers sleep(3). Each line is late."""

    incoming, unsent = 0, b""

    def __init__(self):
        self.now = 0
        self.due = [(1.2, b"..\r\n"), (2.4, b"..\r\n"), (3.6, b"= 0\r\n.\r\n")]

    def send(self, data):
        assert data == b"sleep(3)\n"

    def wait(self, seconds):
        self.now += seconds
        return [self.incoming] if self.now >= self.due[0][0] else []

    def receive(self):
        return self.due.pop(0)[1]


def test_a_timeout_shorter_than_the_gap_between_heartbeats_does_not_end_a_sleep(monkeypatch):
    board = SleepingBoard()
    monkeypatch.setattr(time, "monotonic", lambda: board.now)
    session = Session(board, timeout=1, while_waiting=lambda: None)
    assert list(session.replies(Line("-e:1", "sleep(3)"))) == ["= 0"]


def test_a_script_waits_for_its_own_jobs_alone():
    with Bridge(obeys=False) as bridge:
        paste(bridge.slave, "sleep(1e6) &\r")
        read_until(bridge.slave, rb"\[1\] started")
        assert rvcalc("--port", bridge.device, "-e", "sleep(0.2), 7 &", board=None) == (
            0, "7\n", "")


def test_a_board_is_greeted_once_it_has_restarted():
    """The test plays the board. A boot loader would lose the greeting, or stop for it."""
    def answer_greeting():
        marker = read_until(board, rb"\) \w+(?=\n)")[0]
        os.write(board, b"  " + marker + b"\r\n.\r\n")

    with terminal() as (board, port):
        words = command("--port", os.ttyname(port), "-e", ":reset", "-e", "1", board=None)
        with started(words) as launcher:
            answer_greeting()
            read_until(board, rb":reset\n")
            os.write(board, b"restarting\r\nA boot loader\r\n")
            assert not select.select([board], [], [], 0.5)[0]
            os.write(board, b"Hold Ctrl-X at reset to skip the last save.\r\n")
            answer_greeting()
            read_until(board, rb"1\n")
            os.write(board, b"= 1\r\n.\r\n")
            assert launcher.stdout.readline() == "1\n"
