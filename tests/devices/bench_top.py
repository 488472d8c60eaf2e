"""The modelled HiFive1 or the emulated Pico 2, with things wired to it, and a log of its pins."""

import re
import tempfile

from harness import MODEL, ROOT
from serial_console import Batch


class Wired(Batch):
    """Idle time is skipped. While the board only waits for a line, up to a second may pass."""

    def __init__(self, *options, hurry=True, machine=MODEL, **others):
        self.log = tempfile.NamedTemporaryFile("r")
        extra = [*["--hurry"] * (hurry and machine == MODEL), f"--pins={self.log.name}", *options]
        super().__init__(machine, extra=extra, **others)

    def close(self):
        super().close()
        self.log.close()

    def changes(self, pin):
        """(seconds, how it is driven from then on), since the last call."""
        lines = re.findall(r"(?m)^(\S+) pin (\d+) (.*)$", self.log.read())
        return [(float(time), state) for time, number, state in lines if int(number) == pin]

    def states(self, pin):
        return [state for _, state in self.changes(pin)]

    def wait_until(self, seconds):
        self.value(f"sleep({seconds} - uptime())")

    def paste(self, path):
        """Types a script, and returns what it prints that is no confirmation."""
        replies = self.run(*(ROOT / path).read_text().splitlines())
        return [line for line in replies if not line.startswith("defined ")]


def error(console, line):
    """The message of a line that must fail."""
    reply = console.ask(line)
    assert reply and reply[0].startswith("error: "), reply
    return reply[0].removeprefix("error: ")


def compensated():
    """The data sheet's formulas for floating point, on the values of its worked example."""
    t1, t2, t3 = 27504, 26435, -1000
    p1, p2, p3, p4, p5, p6, p7, p8, p9 = 36477, -10685, 3024, 2855, 140, -7, 15500, -14600, 6000
    h1, h2, h3, h4, h5, h6 = 75, 362, 0, 313, 50, 30
    fine = (519888 / 16384 - t1 / 1024) * t2 + (519888 / 131072 - t1 / 8192)**2 * t3
    x = fine / 2 - 64000
    offset = (x * x * p6 / 32768 + 2 * x * p5) / 4 + p4 * 65536
    p = (2**20 - 415148 - offset / 4096) * 6250 / (1 + (p3 * x * x / 2**19 + p2 * x) / 2**34) / p1
    x = fine - 76800
    h = (28000 - 64 * h4 - h5 / 16384 * x) * h2 / 65536
    h *= 1 + h6 / 2**26 * x * (1 + h3 / 2**26 * x)
    p += (p9 * p * p / 2**31 + p * p8 / 32768 + p7) / 16
    return fine / 5120, p, h * (1 - h1 * h / 2**19)
