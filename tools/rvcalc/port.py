"""A flashed board's serial port, with flow control done here and not by the driver.

Linux's driver for the HiFive1 swallows XOFF and sends on. Drivers that do obey it hold back Ctrl-C
with everything else. So the driver is told nothing, and is never given more than a few bytes.
"""

import errno
import os
import termios
import time
from contextlib import ExitStack, suppress
from typing import Any, Optional

from .errors import Failure
from .link import CTRL_C, XOFF, XON, Link
from .session import BANNER_END

BAUD = 115200
# When the HiFive1 sends XOFF it has room for 128 more bytes. At this pace they last 56 ms, which is
# over three times what a USB adapter takes to pass the XOFF on.
BURST_BYTES, BURST_SECONDS = 16, 0.008
# The console takes a tab or an escape for a key of its own if nothing follows at once.
NEEDS_FOLLOWER = b"\t\x1b"
# The console's last words before :reset, and its first after any boot.
RESTARTING, BOOTED = b"restarting\r\n", b"\x1b[?2004h"
STAND_IN_BANNER = BOOTED + f"\r\n{BANNER_END}, or :events for why the board restarted.\r\n".encode()
# How long the port may be away after :reset, and after a restart or a pulled cable with no warning.
RETURN_SECONDS, UNANNOUNCED_RETURN_SECONDS, RETURN_POLL_SECONDS = 15, 5, 0.02


class Port(Link):
    def __init__(self, name: str, port: Any) -> None:
        """`port` is pyserial's, and is open."""
        super().__init__(name, port.fileno(), port.fileno())
        self.port = port
        self.recent, self.is_restarting = b"", False
        self.stopped = False
        self.next_burst = 0.0

    def send(self, data: bytes) -> None:
        """Ctrl-C goes at once. The firmware would discard what is before it, so that is dropped."""
        if CTRL_C in data:
            data = data[data.index(CTRL_C):]
            self.unsent.clear()
            self.stopped, self.next_burst = False, 0
        super().send(data)

    def until_next_write(self) -> float:
        if self.stopped or not self.unsent or not self.port.is_open:
            return float("inf")
        return self.next_burst - time.monotonic()

    def write_some(self) -> None:
        last = self.unsent[:BURST_BYTES][-1]
        self.write(BURST_BYTES + (last in NEEDS_FOLLOWER))
        self.next_burst = time.monotonic() + BURST_SECONDS

    def wait(self, seconds: Optional[float], *others: int) -> list[int]:
        if not self.port.is_open:
            raise self.why_closed()
        return super().wait(seconds, *others)

    def receive(self) -> bytes:
        """A board that is its own USB device, as the Pico 2 is, goes away while it restarts. What
        it says before the port is open again is lost, so this gives a banner in its place."""
        try:
            text = super().receive()
        except Failure:
            if not self.reopen():
                raise
            text = STAND_IN_BANNER
        seen = self.recent + text
        if RESTARTING in seen or BOOTED in seen:
            self.is_restarting = seen.rfind(RESTARTING) > seen.rfind(BOOTED)
        self.recent = seen[-len(RESTARTING):]
        return text

    def reopen(self) -> bool:
        """It is closed at once, or Linux would give the board another name. A pty never comes back:
        the next with its name is somebody else's."""
        self.port.close()
        self.unsent.clear()  # the rest of a line must not run without its start
        seconds = RETURN_SECONDS if self.is_restarting else UNANNOUNCED_RETURN_SECONDS
        deadline = time.monotonic() + (0 if self.name.startswith("/dev/pts/") else seconds)
        while not self.port.is_open and time.monotonic() < deadline:
            time.sleep(RETURN_POLL_SECONDS)
            with suppress(OSError, termios.error):
                self.port.open()
        if self.port.is_open:
            self.incoming = self.outgoing = self.port.fileno()
            self.stopped = False
        return bool(self.port.is_open)

    def obey_flow_control(self, data: bytes) -> None:
        if XON in data or XOFF in data:
            self.stopped = data.rfind(XOFF) > data.rfind(XON)


def open_port(device: str, stack: ExitStack) -> Link:
    try:
        import serial
    except ImportError:
        raise Failure("--port needs pyserial; Debian has it in python3-serial") from None
    try:
        port = stack.enter_context(serial.Serial(device, BAUD, xonxoff=False, exclusive=True))
    except serial.SerialException as error:
        reason = os.strerror(error.errno) if error.errno else "not a serial port"
        if isinstance(error.__context__, BlockingIOError):
            reason = "another program has it open"
        elif error.errno == errno.EACCES:
            reason += "; on Debian, join the group dialout and log in again"
        raise Failure(f"cannot open {device}: {reason}") from None
    return Port(device, port)
