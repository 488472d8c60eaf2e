"""Follows docs/tutorial.md: runs its commands, types its lines, and cuts the power. Also follows
the README's first steps."""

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

from harness import ROOT, TIMEOUT, image, make, model_command, run
from launching import ENVIRONMENT, eventually, terminal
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


@pytest.mark.slow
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


class Pico:
    """An emulated Pico 2 in the room, flashed by a `make flash` to a stand-in for its drive."""

    def __init__(self, flash_command, folder):
        self.folder, self.pins = folder, folder / "pins"
        (folder / "INFO_UF2.TXT").write_text("Board-ID: RP2350\n")
        (folder / "flash").write_bytes(ERASED * STORE_BYTES)
        self.pins.touch()
        make(*flash_command.replace("/media/$USER/RP2350", str(folder)).split()[1:])

    @contextlib.contextmanager
    def plugged_in(self):
        """Yields what runs a command on its USB port, and then pulls the plug."""
        command = rp2350js.command(
            self.folder / "rvcalc.uf2", "--usb", "--attach=room", f"--pins={self.pins}",
            f"--store={self.folder / 'flash'}", f"--store-start={PICO_STORE_START}")
        with terminal() as (cable, port):
            tty.setraw(port)
            with subprocess.Popen(command, stdin=cable, stdout=cable) as board:
                try:
                    yield lambda line: shell(line.replace("/dev/ttyACM0", os.ttyname(port)),
                                             self.folder)
                finally:
                    board.kill()


@pytest.mark.slow
def test_the_thermostat_outlasts_a_power_cut_on_the_pico_2(folder):
    flash, install, set_and_save, fetch = commands(6)
    pico = Pico(flash, folder)
    with pico.plugged_in() as enter:
        enter(install)
        enter(set_and_save)
    with pico.plugged_in() as enter:
        assert enter(fetch).stderr.split()[-1] == "19"
    rows = list(csv.DictReader((folder / "room.csv").read_text().splitlines()))
    assert int(rows[-1]["boot"]) == int(rows[0]["boot"]) + 1
    assert all(10 < float(row["value1"]) < 19 and row["value2"] == "1" for row in rows)


@pytest.mark.slow
def test_the_readme_blinks_the_led_of_a_pico_2(tmp_path):
    lines = re.search(r"(?s)```sh\n(.*?)```", (ROOT / "README.md").read_text())[1].splitlines()
    _, _, flash, write, install = lines
    pico = Pico(flash, tmp_path)
    with pico.plugged_in() as enter:
        enter(write)
        enter(install)
        eventually(lambda: re.search(r"(?s)(pin 25 high.*pin 25 low.*){2}", pico.pins.read_text()))
