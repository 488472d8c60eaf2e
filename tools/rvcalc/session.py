"""Speaks the console's batch protocol: one line at a time, each with its reply."""

import re
import secrets
import select
import sys
import time
from typing import Iterator, Optional

from . import Failure
from .link import CTRL_C, Link, PoweredOff
from .script import Line

HEARTBEAT, HEARTBEAT_SECONDS = "..", 1
REPLY_END = re.compile(r"\.(?P<lacking>:[a-z ]+|[\\}\]]?)")
CANNOT_QUIT = "error: this board cannot power itself off"
CANNOT_BATCH = "error: a script cannot use :batch"
COMPLAINT = re.compile(r"(fatal|error): .*")
RESTARTING = "restarting"
BOOT_MESSAGE = re.compile(r"warning: the store\b.*|error: this board cannot restart.*")
RESTORING, RESTORING_SECONDS = "Hold Ctrl-X", 4
POLL_SECONDS = 0.25


class Session:
    def __init__(self, link: Link, timeout: float) -> None:
        self.link, self.timeout = link, timeout
        self.received = bytearray()
        # What the firmware says would finish the lines so far, such as :end.
        self.lacking = ""
        # The first message that came during the greeting, which may be why that fails.
        self.complaint = ""
        # What the firmware said of its store while it booted, until that has been passed on.
        self.warnings: list[str] = []
        # Seconds since the start. A long gap between polls, as after Ctrl-Z, counts for little.
        self.clock = 0.0
        self.last_poll = time.monotonic()

    def poll(self) -> bool:
        """Waits a moment for more. Returns whether any byte moved, either way."""
        check_output_is_wanted()
        unsent = len(self.link.unsent)
        heard = bool(self.link.wait(POLL_SECONDS))
        if heard:
            self.received += self.link.receive()
        now = time.monotonic()
        self.clock += min(now - self.last_poll, 2 * POLL_SECONDS)
        self.last_poll = now
        if len(self.received) > 1 << 20:
            raise Failure(f"what comes from {self.link.name} is not rvcalc's console")
        return heard or len(self.link.unsent) < unsent

    def take_line(self) -> Optional[str]:
        end = self.received.find(b"\n")
        if end < 0:
            return None
        line = self.received[:end].decode(errors="replace").removesuffix("\r")
        del self.received[:end + 1]
        return line

    def greet(self, deadline: float, latest: float) -> bool:
        """The console may be doing anything. A syntax error changes nothing there, and quotes its
        line, so a random one shows where the replies to us begin. Firmware that does not know
        `:batch script` refuses it, and stays in plain batch mode."""
        marker = f") {secrets.token_hex(4)}"
        self.link.send(CTRL_C * 2 + f":batch on\n:batch script\n{marker}\n".encode())
        quoted = False
        while self.clock < deadline:
            self.poll()
            while (line := self.take_line()) is not None:
                if quoted and line == ".":
                    return True
                if not self.complaint and (found := COMPLAINT.search(line)):
                    self.complaint = found[0]
                if line.startswith(RESTORING):
                    # The answer comes after that. Another greeting would hide a job's first words.
                    deadline = min(max(deadline, self.clock + RESTORING_SECONDS), latest)
                self.warnings += BOOT_MESSAGE.findall(line)
                quoted |= line == f"  {marker}"
        return False

    def start(self) -> None:
        """A board that is still booting loses what is sent, so this tries again, ever slower."""
        patience, deadline = 1.0, self.clock + self.timeout
        try:
            while not self.greet(min(self.clock + patience, deadline), deadline):
                patience *= 2
                if self.clock >= deadline:
                    raise Failure(f"no answer from the firmware on {self.link.name}")
        except Failure as failure:
            if not self.complaint:
                raise
            raise Failure(f"{failure}; it had said: {self.complaint}") from None

    def take_warnings(self) -> Iterator[str]:
        while self.warnings:
            yield self.warnings.pop(0)

    def read_line(self, place: str) -> str:
        """The firmware is late only once a heartbeat is due."""
        last_sign = self.clock
        while (line := self.take_line()) is None:
            if self.poll():
                last_sign = self.clock
            elif self.clock - last_sign >= HEARTBEAT_SECONDS + self.timeout:
                raise Failure(f"{place}: the firmware stopped answering")
        return line

    def replies(self, line: Line) -> Iterator[str]:
        self.link.send(line.text.encode() + b"\n")
        while not (end := REPLY_END.fullmatch(reply := self.read_line(line.place))):
            if reply == CANNOT_QUIT:
                raise PoweredOff
            if reply == CANNOT_BATCH:
                raise Failure(f"{line.place}: {reply.removeprefix('error: ')}")
            if reply == RESTARTING:
                self.start()
                yield from self.take_warnings()
                return
            if reply != HEARTBEAT:
                yield reply
        self.lacking = end["lacking"]

    def end(self) -> None:
        """Leaves the console at its prompt, whatever it was doing. This is short enough to go out
        in one write, so nobody has to wait for it."""
        self.link.send(CTRL_C + b":batch off\n")


def check_output_is_wanted() -> None:
    """A calculation that prints nothing would never notice that its pipe has been closed."""
    output = select.poll()
    output.register(sys.stdout, select.POLLERR)
    if any(events & select.POLLERR for _, events in output.poll(0)):
        raise BrokenPipeError
