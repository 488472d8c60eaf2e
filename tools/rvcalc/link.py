"""The serial line to the firmware. emulator.py and port.py have its two kinds."""

import os
import re
import select
import time
from typing import Optional

from .errors import Failure

CTRL_C, XON, XOFF = b"\x03", b"\x11", b"\x13"
# How boot/emulator.c asks for the end of QEMU, with a status.
EXIT_REQUEST = re.compile(rb"\x1b_rvcalc;exit=(?P<status>\d+)\x1b\\")
# What may be the start of one, if more is to come.
UNFINISHED_REQUEST = re.compile(rb"\x1b(_[a-z\d;=]{0,20}\x1b?)?\Z")


class PoweredOff(Failure):
    """The firmware ended QEMU in good order."""


class Link:
    """Sending never blocks: what the firmware is not yet taking goes out during later waits."""

    def __init__(self, name: str, incoming: int, outgoing: int) -> None:
        self.name = name
        self.incoming, self.outgoing = incoming, outgoing
        self.unsent = bytearray()
        self.held_back = b""
        # Once the link has obeyed an exit request. Nothing that follows the request is passed on.
        self.requested_status: Optional[int] = None
        os.set_blocking(outgoing, False)

    def send(self, data: bytes) -> None:
        self.unsent += data
        if self.until_next_write() <= 0:
            self.write_some()

    def until_next_write(self) -> float:
        """In seconds. Infinite if something else must happen first."""
        return 0 if self.unsent else float("inf")

    def write_some(self) -> None:
        self.write(len(self.unsent))

    def write(self, most: int) -> None:
        try:
            del self.unsent[:os.write(self.outgoing, self.unsent[:most])]
        except BlockingIOError:
            pass
        except OSError:
            self.unsent.clear()  # the line is closed, which reading will find out and explain

    def wait(self, seconds: Optional[float], *others: int) -> list[int]:
        """Returns those of `incoming` and the others that can be read; none if time runs out."""
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        while True:
            delay = self.until_next_write()
            writing = [self.outgoing] if delay <= 0 else []
            nap = min(deadline - time.monotonic(), 3600 if writing else delay, 3600)
            readable, writable, _ = select.select(
                [self.incoming, *others], writing, [], max(nap, 0)
            )
            # What has come in is read first, since it may say to stop.
            if writable and self.incoming not in readable:
                self.write_some()
            if readable or time.monotonic() >= deadline:
                return readable

    def receive(self) -> bytes:
        """Call it once `incoming` can be read. Returns the console's text, which may be none."""
        try:
            data = os.read(self.incoming, 65536)
        except OSError:
            data = b""
        if not data:
            raise self.why_closed()
        self.obey_flow_control(data)
        text = self.take_exit_request(data.translate(None, XON + XOFF))
        self.send(b"")  # or a board that never stops talking would never be written to
        return text

    def take_exit_request(self, data: bytes) -> bytes:
        """Returns the text around it."""
        if self.requested_status is not None:
            return b""
        data, self.held_back = self.held_back + data, b""
        if request := EXIT_REQUEST.search(data):
            self.obey_exit_request(int(request["status"]))
            if self.requested_status is not None:
                return data[:request.start()]
            data = EXIT_REQUEST.sub(b"", data)
        if unfinished := UNFINISHED_REQUEST.search(data):
            data, self.held_back = data[:unfinished.start()], unfinished[0]
        return data

    def obey_flow_control(self, data: bytes) -> None:
        """A pipe holds its writer back without XON and XOFF."""

    def obey_exit_request(self, status: int) -> None:
        """A QEMU that we did not start is not ours to end."""

    def why_closed(self) -> Failure:
        return Failure(f"{self.name} was disconnected")
