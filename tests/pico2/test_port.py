"""The launcher with a board whose serial port goes away at each restart, as a USB device's does."""

import os
import select
import subprocess
import sys
import threading
import tty
from contextlib import contextmanager

import pytest

from harness import PICO, ROOT, TIMEOUT, image, machine_command, run
from pico import FAST


def carry_until_restart(board, port, done):
    """Also ends when the test has."""
    said = b""
    while b"restarting\r\n" not in said and not done.is_set():
        ready = select.select([board.stdout, port], [], [], 0.05)[0]
        if board.stdout in ready:
            said = said[-20:] + os.read(board.stdout.fileno(), 1)
            os.write(port, said[-1:])
        if port in ready:
            board.stdin.write(os.read(port, 4096))


def be_the_cable(board, device, plugged, done):
    """Each time, the port is there again only once the banner has gone by."""
    while not done.is_set():
        said = b""
        while b"to leave." not in said:
            if not (text := os.read(board.stdout.fileno(), 4096)):
                return
            said += text
        port, users_end = os.openpty()
        tty.setraw(users_end)
        device.symlink_to(os.ttyname(users_end))
        plugged.set()
        carry_until_restart(board, port, done)
        while select.select([users_end], [], [], 0)[0] and not done.wait(0.01):
            continue  # a hang-up would drop what the launcher has yet to read
        device.unlink()
        os.close(port)
        os.close(users_end)


@contextmanager
def plugged_in(device):
    command = ["timeout", str(TIMEOUT), *machine_command(f"{FAST}-usb", image(PICO))]
    plugged, done = threading.Event(), threading.Event()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, **pipes) as board:
        cable = threading.Thread(target=be_the_cable, args=(board, device, plugged, done))
        cable.start()
        try:
            assert plugged.wait(TIMEOUT)
            yield
        finally:
            done.set()
            board.terminate()
            cable.join()


@pytest.mark.slow
def test_a_program_is_installed_and_a_script_goes_on_after_a_reset(tmp_path):
    def rvcalc(*words):
        result = run([sys.executable, "-m", "rvcalc", "--port", tmp_path / "tty",
                      "--timeout", TIMEOUT, *words], cwd=ROOT / "tools")
        assert result.returncode == 0, result.stderr
        return result.stdout

    (tmp_path / "program").write_text("price = 19.99;\n")
    with plugged_in(tmp_path / "tty"):
        rvcalc("--install", tmp_path / "program")
        assert rvcalc("-e", "price = 0;", "-e", ":reset", "-e", "price*3") == "59.97\n"
