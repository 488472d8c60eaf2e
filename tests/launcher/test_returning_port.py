"""A port that goes away with no warning and comes back, as a Pico 2's does at its watchdog."""

import os
from contextlib import ExitStack

import pytest

from launching import PlayedBoard, command, ending, read_until, started, terminal
from rvcalc import Failure, port


class Socket:
    """The name is a link, since the launcher never opens a pty's own name again."""

    def __init__(self, name):
        self.name, self.cable = name, ExitStack()

    def replug(self):
        """The new port is there before the old one goes, so that nothing depends on the time."""
        old, self.cable = self.cable, ExitStack()
        board, users_end = self.cable.enter_context(terminal())
        self.name.unlink(missing_ok=True)
        self.name.symlink_to(os.ttyname(users_end))
        old.close()
        return PlayedBoard(board)

    def unplug(self):
        self.name.unlink(missing_ok=True)
        self.cable.close()


@pytest.fixture
def socket(tmp_path):
    socket = Socket(tmp_path / "tty")
    yield socket
    socket.unplug()


def test_a_terminal_goes_on_and_gives_the_date_again(socket):
    board = socket.replug()
    with terminal() as (screen, theirs):
        words = command("--port", socket.name, board=None)
        with started(words, stdin=theirs, stdout=theirs) as launcher:
            assert launcher.stderr.readline().startswith("Connected")
            os.write(board.descriptor, b"\r\n> ")
            date_key = read_until(board.descriptor, rb"\x1b.")[0]
            board = socket.replug()
            read_until(screen, rb"the board restarted")
            os.write(screen, b"6*7\r")
            read_until(board.descriptor, rb"6\*7\r")
            os.write(board.descriptor, b"\r\n= 42\r\n> ")
            read_until(screen, rb"= 42")
            assert read_until(board.descriptor, rb"\x1b.")[0] == date_key


def test_a_script_ends_and_says_why(socket):
    board = socket.replug()
    with started(command("--port", socket.name, "-e", "hang()", board=None)) as launcher:
        board.answer_greeting()
        assert board.answer() == "hang()"
        socket.replug()
        assert ending(launcher) == (
            2, "", "rvcalc: -e:1: the board restarted by itself, so the script cannot go on\n")


def test_a_script_goes_on_after_a_reset_whose_reply_was_lost(socket):
    board = socket.replug()
    with started(command("--port", socket.name, "-e", ":reset\n6*7", board=None)) as launcher:
        board.answer_greeting()
        assert board.answer() == ":reset"
        board = socket.replug()
        board.answer_greeting()
        assert board.answer("= 42", ".") == "6*7"
        while board.hear() != "\x03:batch off":
            board.say(".")
        assert ending(launcher) == (0, "42\n", "")


def test_a_port_that_stays_away_is_not_used_again(socket, tmp_path, monkeypatch):
    """--install tries to undo its work, when the port's descriptor may be another file's."""
    monkeypatch.setattr(port, "UNANNOUNCED_RETURN_SECONDS", 0)
    socket.replug()
    with ExitStack() as stack, open(tmp_path / "other", "wb") as other:
        link = port.open_port(str(socket.name), stack)
        socket.unplug()
        with pytest.raises(Failure, match="was disconnected"):
            link.receive()
        stack.callback(os.close, os.dup2(other.fileno(), link.outgoing))
        link.send(b":reset\n")
        with pytest.raises(Failure, match="was disconnected"):
            link.wait(0)
    assert (tmp_path / "other").read_bytes() == b""
