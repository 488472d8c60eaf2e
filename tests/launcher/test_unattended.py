"""A board that speaks or restarts when it has not been asked to."""

import os
import re

import pytest
from harness import BOARDS
from launching import command, ending, played_board, read_until, rvcalc, started, terminal, wreck

BANNER = ["\x1b[?2004h\x1b7rvcalc", "HiFive1, 1 hart",
          "warning: the board restarted: the watchdog of job 1 ran out", "Type :help for help"]
RESTARTED = "the board restarted by itself, so the script cannot go on\n"


def test_news_is_passed_on_while_input_is_awaited():
    with played_board() as (board, launcher):
        board.answer_greeting()
        print("log() &", file=launcher.stdin, flush=True)
        board.answer("[1] started", ".", "\\7,8")
        assert launcher.stdout.readline() == "7,8\n"
        # Half a line of input is no reason to stop reading.
        print("6*", end="", file=launcher.stdin, flush=True)
        board.say("[1] warning: 3 lines could not be sent in time", "\\.")
        assert launcher.stdout.readline() == ".\n"
        print("7", file=launcher.stdin, flush=True)
        assert board.answer("= 42", ".") == "6*7"
        launcher.stdin.close()
        assert board.answer(".") == ":wait 1"
        assert launcher.stderr.read() == "<stdin>:1: warning: 3 lines could not be sent in time\n"
        assert (launcher.wait(), launcher.stdout.read()) == (1, "42\n")


def test_so_it_is_before_a_named_pipe_has_a_writer(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with played_board(tmp_path / "pipe") as (board, launcher):
        board.answer_greeting()
        board.say("\\early")
        assert launcher.stdout.readline() == "early\n"


@pytest.mark.parametrize("loader", [[], ["OpenSBI v1.1", "Platform Name: FU540"]], ids=len)
def test_a_restart_during_a_line_ends_the_script(loader):
    with played_board("-e", "hang()", "-e", "2") as (board, launcher):
        board.answer_greeting()
        board.answer("..", *loader, *BANNER)
        assert ending(launcher) == (2, "", f"-e:1: {BANNER[2]}\nrvcalc: -e:1: {RESTARTED}")


def test_so_does_one_while_input_is_awaited():
    with played_board() as (board, launcher):
        board.answer_greeting()
        board.say("fatal: load access fault", "  pc 0x20010000", *BANNER)
        assert launcher.stderr.read() == (
            "rvcalc: fatal: load access fault\n  pc 0x20010000\n"
            f"rvcalc: {BANNER[2]}\nrvcalc: {RESTARTED}")


def test_a_restart_just_before_the_script_is_a_warning():
    with played_board("-e", "1") as (board, launcher):
        board.hear()  # the port is open by now
        board.say(*BANNER)
        board.answer_greeting()
        board.answer("= 1", ".")
        board.answer(".")
        assert ending(launcher) == (1, "1\n", f"rvcalc: {BANNER[2]}\n")


def test_a_real_job_is_heard_while_input_is_awaited():
    with started(command()) as launcher:
        print('sleep(0.1); print("= 1"); 2 &', file=launcher.stdin, flush=True)
        assert [launcher.stdout.readline() for _ in range(2)] == ["= 1\n", "2\n"]


@pytest.mark.parametrize("board", BOARDS)
def test_a_real_watchdog_ends_a_script_and_says_so(board):
    status, output, errors = rvcalc("-e", "watchdog(0.1); sleep(1e6)", "-e", 7, board=board)
    assert (status, output.strip()) == (2, "") and errors.endswith(f"rvcalc: -e:1: {RESTARTED}")
    assert re.search("-e:1: warning: the board restarted.*watchdog", errors)


def test_a_terminal_goes_on_after_it():
    with terminal() as (user, theirs), started(command(), stdin=theirs, stdout=theirs):
        read_until(user, rb"leave\.\r\n> ")
        os.write(user, b"watchdog(0.1); sleep(1e6)\r")
        read_until(user, rb"(?s)warning: the board restarted.*leave\.\r\n> ")
        os.write(user, b"6*7\r")
        read_until(user, rb"= 42\r\n")


@pytest.mark.slow
def test_a_real_fatal_trap_with_an_autostart_job_ends_a_script(tmp_path):
    script = f":autostart sleep(1e6)\n:save\n{wreck('virt')}\n7\n"
    status, output, errors = rvcalc("--store", tmp_path / "s", input=script, board="virt")
    assert status == 2 and "7" not in output.split()
    assert "fatal: load access fault" in errors and errors.endswith(RESTARTED)
