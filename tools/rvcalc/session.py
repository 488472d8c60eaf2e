"""Speaks the console's batch protocol: one line at a time, each with its reply."""

import re
import secrets
import select
import time
from typing import Callable, Iterator, Optional

from . import date
from .errors import Failure
from .link import CTRL_C, Link, PoweredOff
from .script import NO_PLACE, Line

HEARTBEAT, HEARTBEAT_SECONDS = "..", 1
REPLY_END = re.compile(r"\.(?P<lacking>:[a-z ]+|\*/|[\\{}\]]?)")
CANNOT_QUIT = "error: this board cannot power itself off"
CANNOT_BATCH = "error: a script cannot use :batch"
COMPLAINT = re.compile(r"(fatal|error): .*")
RESTARTING = "restarting"
RESET = re.compile(r"\s*:\s*reset\s*")
CANNOT_RESTART = "error: this board cannot restart itself"
RESTORING, RESTORING_SECONDS = "Hold Ctrl-X", 4
BANNER_END = "Type :help"
# The console asks for bracketed paste as it starts. Batch mode has no escape codes, so in a script
# that is a sure sign of a boot. A boot loader's first line is an earlier one.
BOOTING = re.compile(r"\x1b\[\?2004h|^(OpenSBI v\d|U-Boot SPL \d|Bench Clock Reset)")
BOOT_WARNING = re.compile(r"warning: the (store|board restarted)\b.*")
# The console's first words, once it listens.
BOOTED = re.compile(rf"\x1b\[\?2004h|{RESTORING}|{BOOT_WARNING.pattern}")
# How long a script that a restart has ended waits for the banner, which gives the cause.
BANNER_SECONDS = 5
DATE_UNKNOWN = "note: the date is not known"
NO_DATE_COMMAND = re.compile(r"error: unknown command.*\bdate\b")
MESSAGE = re.compile(r"(error|warning|note): .*")
POLL_SECONDS = 0.25


def failure_at(place: str, reason: str) -> Failure:
    return Failure(reason if place == NO_PLACE else f"{place}: {reason}")


class Session:
    def __init__(self, link: Link, timeout: float, while_waiting: Callable[[], None]) -> None:
        """`while_waiting` is called often during a wait, and may raise to end it."""
        self.link, self.timeout, self.while_waiting = link, timeout, while_waiting
        self.received = bytearray()
        # What the firmware says would finish the lines so far, such as :end.
        self.lacking = ""
        # The first message that came during the greeting, which may be why that fails.
        self.complaint = ""
        # What the firmware said of itself while it booted, until that is passed on.
        self.boot_messages: list[str] = []
        self.is_restoring = False
        self.wants_date = False
        # The firmware refuses to save for a script that has failed, but forgets that at :reset.
        self.has_failed = False
        # Seconds since the start. A long gap between polls, as after Ctrl-Z, counts for little.
        self.clock = 0.0
        self.last_poll = time.monotonic()

    def poll(self, *others: int) -> bool:
        """Waits a moment for more, or until one of the others can be read. Returns whether any
        byte moved, either way."""
        self.while_waiting()
        unsent = len(self.link.unsent)
        heard = self.link.incoming in self.link.wait(POLL_SECONDS, *others)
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

    def keep_boot_message(self, line: str) -> None:
        """A message that comes at any other time is left over from before the script."""
        if line.startswith((RESTORING, BANNER_END)):
            self.is_restoring = line.startswith(RESTORING)
        if found := MESSAGE.match(line) if self.is_restoring else BOOT_WARNING.search(line):
            self.boot_messages.append(found[0])

    def greet(self, deadline: float, latest: float) -> bool:
        """The console may be doing anything. A syntax error changes nothing there, and quotes its
        line, so a random one shows where the replies to us begin. Firmware that does not know
        `:batch script` refuses it, and stays in plain batch mode. The firmware counts any syntax
        error but that first one as a failure of the script, so :date, which older firmware lacks,
        goes before the script begins."""
        marker = f") {secrets.token_hex(4)}"
        errors = f")\n{marker}" if self.has_failed else marker
        self.link.send(CTRL_C * 2 + f":batch on\n:date\n:batch script\n{errors}\n".encode())
        quoted = False
        while self.clock < deadline:
            self.poll()
            while (line := self.take_line()) is not None:
                if quoted and line == ".":
                    return True
                if (found := COMPLAINT.search(line)) and not NO_DATE_COMMAND.search(line):
                    self.complaint = self.complaint or found[0]
                self.wants_date |= line.startswith(DATE_UNKNOWN)
                if line.startswith(RESTORING):
                    # The answer comes after that. Another greeting would hide a job's first words.
                    deadline = min(max(deadline, self.clock + RESTORING_SECONDS), latest)
                self.keep_boot_message(line)
                quoted |= line == f"  {marker}"
        return False

    def connect(self) -> None:
        """A board that is still booting loses what is sent, so this tries again, ever slower."""
        self.lacking, self.complaint, self.wants_date = "", "", False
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

    def begin(self, place: str) -> Iterator[str]:
        """Follows connect(). Gives the board the date if it has none. Yields what the board said
        as it booted, and what its jobs say meanwhile."""
        yield from self.take_boot_messages()
        if self.wants_date and (now := date.now()) is not None:
            yield from self.replies(Line(place, date.as_command(now)))

    def await_restart(self, place: str) -> bool:
        """A greeting that is sent before the console listens again would be lost. Returns False if
        the board says that it cannot restart. The line that tells either is left unread."""
        deadline = self.clock + self.timeout
        while True:
            text = self.received.decode(errors="replace")
            if CANNOT_RESTART in text or BOOTED.search(text):
                return CANNOT_RESTART not in text
            if self.clock >= deadline:
                raise Failure(f"{place}: the firmware did not come back after :reset")
            self.poll()

    def take_boot_messages(self) -> Iterator[str]:
        while self.boot_messages:
            yield self.boot_messages.pop(0)

    def end_if_restarted(self, line: str, place: str) -> Iterator[str]:
        """A board that restarts by itself has lost all that the script has done, so the script
        cannot go on. Before it fails, this yields what the banner says of the cause."""
        if not BOOTING.search(line):
            return
        deadline = self.clock + BANNER_SECONDS
        while not line.startswith(BANNER_END) and self.clock < deadline:
            if (taken := self.take_line()) is None:
                self.poll()
            else:
                self.keep_boot_message(line := taken)
                yield from self.take_boot_messages()
        raise failure_at(place, "the board restarted by itself, so the script cannot go on")

    def news(self, source: int, place: str) -> Iterator[str]:
        """Yields what jobs say between two replies, until the descriptor `source` can be read."""
        is_ready = False
        while not is_ready:
            if b"\n" not in self.received:
                self.poll(source)
            is_ready = bool(select.select([source], [], [], 0)[0])
            while (line := self.take_line()) is not None:
                yield from self.end_if_restarted(line, place)
                if line != HEARTBEAT:
                    yield line

    def read_line(self, place: str) -> str:
        """The firmware is late only once a heartbeat is due."""
        last_sign = self.clock
        while (line := self.take_line()) is None:
            if self.poll():
                last_sign = self.clock
            elif self.clock - last_sign >= HEARTBEAT_SECONDS + self.timeout:
                raise failure_at(place, "the firmware stopped answering")
        return line

    def replies(self, line: Line) -> Iterator[str]:
        self.link.send(line.text.encode() + b"\n")
        while not (end := REPLY_END.fullmatch(reply := self.read_line(line.place))):
            # A USB port that goes away can take the word "restarting" with it.
            has_reset = RESET.fullmatch(line.text) and BOOTED.search(reply)
            if not has_reset:
                yield from self.end_if_restarted(reply, line.place)
            if reply == CANNOT_QUIT:
                raise PoweredOff
            if reply == CANNOT_BATCH:
                raise Failure(f"{line.place}: {reply.removeprefix('error: ')}")
            if has_reset or (reply == RESTARTING and self.await_restart(line.place)):
                self.connect()
                yield RESTARTING
                yield from self.begin(line.place)
                return
            self.has_failed |= reply.startswith("error: ")
            if reply not in (HEARTBEAT, RESTARTING):
                yield reply
        self.lacking = end["lacking"]

    def start_afresh(self, place: str) -> Iterator[str]:
        """Between two replies, drops what is unfinished and starts a new script, which may save.
        Unlike connect() it loses nothing that jobs say, but yields that."""
        self.has_failed = False
        self.link.send(CTRL_C)
        yield from self.replies(Line(place, ":batch script"))

    def end(self) -> None:
        """Leaves the console at its prompt, whatever it was doing. This is short enough to go out
        in one write, so nobody has to wait for it."""
        self.link.send(CTRL_C + b":batch off\n")
