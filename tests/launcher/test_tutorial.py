"""Follows docs/tutorial.md: runs its commands, types its lines, and cuts the power."""

import contextlib
import csv
import os
import re
import select
import shlex
import signal
import subprocess
import sys
import tty

import pytest

from harness import PICO, ROOT, TIMEOUT, image, make, model_command, run
from launching import ENVIRONMENT, terminal
from rvcalc import rp2350js
from rvcalc.store import ERASED, STORE_BYTES
from serial_console import Console
from transcript import exchanges

SECTIONS = (ROOT / "docs/tutorial.md").read_text().split("\n## ")
RVCALC = f'rvcalc() {{ exec {shlex.quote(sys.executable)} -m rvcalc --timeout {TIMEOUT} "$@"; }}; '
PICO_STORE_START = 0x300000


def blocks(step, kind):
    return re.findall(rf"(?s)```{kind}\n(.*?)```", SECTIONS[step])


def commands(step):
    return "".join(blocks(step, "sh")).splitlines()


def shell(command, folder):
    result = run(["sh", "-c", RVCALC + command], cwd=folder, env=ENVIRONMENT)
    assert result.returncode == 0, result.stderr
    return result


class Reader(Console):
    """Someone at a terminal, who has run a command that opens the console."""

    def __init__(self, command, folder):
        self.keyboard, screen = os.openpty()
        self.process = subprocess.Popen(
            ["sh", "-c", RVCALC + command], cwd=folder, env=ENVIRONMENT,
            stdin=screen, stdout=screen, stderr=screen, start_new_session=True)
        self.screen, self.unread = screen, b""

    def close(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGTERM)
        self.process.wait(TIMEOUT)
        os.close(self.keyboard)
        os.close(self.screen)

    def receive_raw(self):
        is_waiting = select.select([self.keyboard], [], [], 0)[0]
        return os.read(self.keyboard, 4096) if is_waiting else b""

    def send(self, data):
        os.write(self.keyboard, data.encode())

    def follow(self, step):
        """Readings and records depend on how fast one types, so only their form is compared."""
        def form(lines):
            return [re.sub(r"[\d.]+", "9", re.sub(r"[^,]*Z,", ",", line)) for line in lines]

        self.expect(rb"(?s)leave\..*\n> ")
        for typed, shown in exchanges("".join(blocks(step, "text"))):
            reply = self.type(typed)
            varies = "smooth" in typed or typed.startswith(":records")
            assert form(reply) == form(shown) if varies else reply == shown, (typed, reply)

    def leave(self, keys):
        self.send(keys)
        self.until(lambda: self.process.poll() is not None, "end")
        assert self.process.returncode == 0


@pytest.fixture
def folder(tmp_path):
    """Step 3."""
    (program,) = blocks(3, "calc")
    (tmp_path / "room.calc").write_text(program)
    return tmp_path


def test_the_first_calculation():
    make("emulated")
    with Reader(*commands(1), ROOT) as reader:
        reader.follow(1)
        reader.leave(":quit\r")


def test_the_thermostat_outlasts_a_power_cut_on_the_model(folder):
    model_command(image("hifive1", emulated=False))
    _, boot = commands(2)  # tests/packaging runs `make install`
    with Reader(boot, folder) as reader:
        reader.follow(2)
        reader.leave(":quit\r")

    install, boot = commands(4)
    shell(install, folder)
    with Reader(boot, folder) as reader:
        reader.follow(4)
        before = reader.type(":records")
        reader.leave("\x1d")

    with Reader(*commands(5), folder) as reader:
        reader.follow(5)
        after = reader.type(":records")
        assert reader.type("wanted = 30, sleep(2), pin(heater)") == ["= 1"]
    assert after[:len(before)] == before
    rows = list(csv.reader(after))
    assert [int(row[0]) for row in rows] == list(range(1, len(rows) + 1))
    assert int(rows[-1][1]) == int(rows[0][1]) + 1
    assert all(10 < float(row[4]) < 30 for row in rows)  # the room's whole range


@contextlib.contextmanager
def plugged_in(store):
    """Yields the USB port of an emulated Pico 2 in the room, and then pulls the plug."""
    command = rp2350js.command(image(PICO), "--usb", "--attach=room", f"--store={store}",
                               f"--store-start={PICO_STORE_START}")
    with terminal() as (cable, port):
        tty.setraw(port)
        with subprocess.Popen(command, stdin=cable, stdout=cable) as board:
            try:
                yield os.ttyname(port)
            finally:
                board.kill()


def test_the_thermostat_outlasts_a_power_cut_on_the_pico_2(folder):
    build, copy, install, set_and_save, fetch = commands(6)
    make(*build.split()[1:])
    assert ROOT / copy.split()[1] == image(PICO)
    store = folder / "flash"
    store.write_bytes(ERASED * STORE_BYTES)
    with plugged_in(store) as port:
        for command in (install, set_and_save):
            shell(command.replace("/dev/ttyACM0", port), folder)
    with plugged_in(store) as port:
        assert shell(fetch.replace("/dev/ttyACM0", port), folder).stderr.split()[-1] == "19"
    rows = list(csv.DictReader((folder / "room.csv").read_text().splitlines()))
    assert int(rows[-1]["boot"]) == int(rows[0]["boot"]) + 1
    assert all(10 < float(row["value1"]) < 19 and row["value2"] == "1" for row in rows)
