"""Runs the checkout's rvcalc command, and looks for the QEMU that it starts."""

import contextlib
import os
import re
import select
import subprocess
import sys
import time
from collections import ChainMap
from pathlib import Path

from harness import ROOT, TIMEOUT, image, run

# A view, since each test has its own XDG_STATE_HOME.
ENVIRONMENT = ChainMap({"PYTHONPATH": str(ROOT / "tools")}, os.environ)


def command(*arguments, board="hifive1"):
    """The default board is the one that boots fastest; None leaves the option out."""
    image(board or "virt")
    choice = ["--board", board] if board else []
    words = [sys.executable, "-m", "rvcalc", "--timeout", TIMEOUT, *choice, *arguments]
    return [str(word) for word in words]


def rvcalc(*arguments, board="hifive1", env=ENVIRONMENT, **options):
    """Returns the exit status, standard output and standard error."""
    result = run(command(*arguments, board=board), env=env, **options)
    return result.returncode, result.stdout, result.stderr


@contextlib.contextmanager
def started(words, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # The launcher leaves alone a signal that is ignored, as some are in a background test run.
    words = ["env", "--default-signal", *words]
    with subprocess.Popen(words, env=ENVIRONMENT, text=True, **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


@contextlib.contextmanager
def terminal():
    ours, theirs = os.openpty()
    try:
        yield ours, theirs
    finally:
        os.close(ours)
        os.close(theirs)


def read_until(descriptor, pattern):
    text = b""
    while not (match := re.search(pattern, text)):
        assert select.select([descriptor], [], [], TIMEOUT)[0], text
        text += os.read(descriptor, 4096)
    return match


def qemu_of(launcher):
    children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children")
    return int(eventually(children.read_text))


def has_ended(pid):
    try:
        return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True
