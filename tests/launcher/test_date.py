"""The launcher gives the host's date to a board that has none."""

import os
import re
import select
import time
from datetime import datetime

import pytest
from harness import BOARDS
from launching import (command, ending, eventually, played_board, read_until, rvcalc, started,
                       terminal)
from rvcalc import date

UNKNOWN = "note: the date is not known; set it with :date"
KEY = rb"\x1b\[(\d+);(\d+)z"


@pytest.fixture(autouse=True)
def far_from_greenwich(monkeypatch):
    monkeypatch.setenv("TZ", "NPT-5:45")


def test_a_script_sets_an_unknown_date_in_silence_but_passes_on_what_jobs_say():
    before = time.time()
    with played_board("-e", "1") as (board, launcher):
        assert board.answer_greeting(UNKNOWN)[1:3] == [":date", ":batch script"]
        setting = board.answer("\\from a job", ".")
        sent = datetime.strptime(setting, ":date %Y-%m-%dT%H:%M:%S%z").timestamp()
        assert before - 1 <= sent <= time.time() + 1
        board.answer("= 1", ".")
        board.answer(".")
        assert ending(launcher) == (0, "from a job\n1\n", "")


@pytest.mark.parametrize(
    "reply", ["2001-02-03T04:05:06Z", "error: unknown command ':date'; see :help"],
    ids=["known", "older firmware"])
def test_any_other_board_is_left_alone(reply):
    with played_board("-e", "1") as (board, launcher):
        board.answer_greeting(reply)
        assert board.answer("= 1", ".") == "1"
        board.answer(".")
        assert ending(launcher) == (0, "1\n", "")


def test_older_firmwares_refusal_is_not_blamed_for_a_failed_greeting():
    with played_board("--timeout", 1, "-e", "1") as (board, launcher):
        board.hear()
        board.say("error: unknown command ':date'; see :help", ".")
        assert re.fullmatch(r"rvcalc: no answer from the firmware on \S+\n", ending(launcher)[2])


def test_a_clock_that_was_never_set_is_not_passed_on(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 90.0)
    assert date.now() is None


@pytest.mark.slow
def test_a_terminal_sends_the_key_at_a_prompt_once_for_each_boot():
    def is_silent():
        return not select.select([board], [], [], 0.3)[0]

    before = time.time()
    with terminal() as (board, port), terminal() as (_, theirs):
        words = command("--port", os.ttyname(port), board=None)
        with started(words, stdin=theirs, stdout=theirs) as launcher:
            assert launcher.stderr.readline().startswith("Connected")
            for start in (b"", b"\r\nType :help for help\r\n"):
                os.write(board, start + b"> sleep(9)\r\n2 > 1")
                assert is_silent()
                os.write(board, b"\r\n> ")
                days, seconds = re.fullmatch(KEY, read_until(board, KEY).string).groups()
                assert int(seconds) < 86400
                assert before - 1 <= int(days) * 86400 + int(seconds) <= time.time() + 1
                os.write(board, b"\r\n> ")
                assert is_silent()


@pytest.mark.parametrize("board", BOARDS)
def test_the_firmware_has_the_date_in_a_script_and_after_a_reset(board):
    before = time.time()
    status, output, errors = rvcalc(input="now()\n:reset\nnow()\n", board=board)
    first, second = map(float, output.split())
    assert (status, errors) == (0, "")
    assert before - 2 <= min(first, second) and max(first, second) <= time.time() + 2


def test_the_firmware_has_the_date_at_a_terminal_and_after_a_reset():
    def ask():
        time.sleep(0.3)  # the silence that the launcher waits for
        os.write(user, b"now()\r")
        return read_until(user, rb"(?s)(?:[=~] ([\d.]+)\r\n|error: ).*> $")[1]

    before = time.time()
    with terminal() as (user, theirs), started(command(), stdin=theirs, stdout=theirs):
        for _ in range(2):
            read_until(user, rb"leave\.\r\n> ")
            assert before - 2 <= float(eventually(ask)) <= time.time() + 2
            os.write(user, b":reset\r")
