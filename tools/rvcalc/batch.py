"""Runs scripts through the console's :batch mode, and sorts its replies into values and errors."""

import itertools
import re
import secrets
import select
import sys
from typing import Iterator, Optional

from . import Failure
from .link import Link, PoweredOff
from .script import Line, Script

CTRL_C = b"\x03"
TERMINATOR, HEARTBEAT = ".", ".."
CANNOT_QUIT = "error: this board cannot power itself off"
POLL_SECONDS = 0.25

JOB = r"(?:\[(?P<job>\d+)\] )?"
VALUE = re.compile(JOB + r"[=~] (?P<value>.*)")
DIAGNOSTIC = re.compile(JOB + r"(?P<message>(?P<kind>error|warning|note): .*)")
STARTED = re.compile(r"\[(?P<job>\d+)\] started")
NO_VALUE = re.compile(r"defined \S+|\[\d+\] killed")


class Session:
    def __init__(self, link: Link, timeout: float) -> None:
        self.link, self.timeout = link, timeout
        self.received = bytearray()

    def read_line(self, patience: float) -> Optional[str]:
        """None after so much silence. Polls are counted, so time spent suspended is not."""
        silence = 0.0
        while b"\n" not in self.received:
            check_output_is_wanted()
            if self.link.wait(POLL_SECONDS):
                self.received += self.link.receive()
                silence = 0
            elif (silence := silence + POLL_SECONDS) >= patience:
                return None
            if len(self.received) > 1 << 20:
                raise Failure(f"what comes from {self.link.name} is not rvcalc's console")
        line, _, self.received = self.received.partition(b"\n")
        return line.decode(errors="replace").removesuffix("\r")

    def greet(self, patience: float) -> bool:
        """The console may be doing anything. A syntax error changes nothing there, and quotes its
        line, so a random one shows where the replies to us begin."""
        marker = f") {secrets.token_hex(4)}"
        self.link.send(CTRL_C * 2 + f":batch on\n{marker}\n".encode())
        quoted = False
        for _ in range(10000):  # some other device may talk for ever
            line = self.read_line(patience)
            if line is None or quoted and line == TERMINATOR:
                return line is not None
            quoted |= line == f"  {marker}"
        return False

    def start(self) -> None:
        """A board that is still booting loses what is sent, so this tries again, ever slower."""
        waited, patience = 0.0, 1.0
        while not self.greet(min(patience, self.timeout - waited)):
            waited, patience = waited + patience, patience * 2
            if waited >= self.timeout:
                raise Failure(f"no answer from the firmware on {self.link.name}")

    def replies(self, line: Line) -> Iterator[str]:
        self.link.send(line.text.encode() + b"\n")
        while (reply := self.read_line(self.timeout)) != TERMINATOR:
            if reply is None:
                raise Failure(f"{line.place}: the firmware stopped answering")
            if reply == CANNOT_QUIT:
                raise PoweredOff
            if reply != HEARTBEAT:
                yield reply


def check_output_is_wanted() -> None:
    """A calculation that prints nothing would never notice that its pipe has been closed."""
    output = select.poll()
    output.register(sys.stdout, select.POLLERR)
    if any(events & select.POLLERR for _, events in output.poll(0)):
        raise BrokenPipeError


class Report:
    def __init__(self, marks: bool) -> None:
        self.marks = marks
        self.clean = True
        self.job_places: dict[str, str] = {}

    def show(self, replies: Iterator[str], place: str) -> None:
        quoting = False  # indented lines after a diagnostic are its source and caret
        for reply in replies:
            quoting = quoting and reply.startswith("  ")
            if quoting:
                print(reply, file=sys.stderr)
            elif found := DIAGNOSTIC.fullmatch(reply):
                origin = self.job_places.get(found["job"], place)
                print(f"{origin}: {found['message']}", file=sys.stderr)
                self.clean &= found["kind"] == "note"
                quoting = True
            elif found := STARTED.fullmatch(reply):
                self.job_places[found["job"]] = place
            elif found := VALUE.fullmatch(reply):
                print(reply if self.marks else found["value"], flush=True)
            elif not NO_VALUE.fullmatch(reply):
                print(reply, flush=True)


def run(link: Link, scripts: list[Script], marks: bool, timeout: float) -> bool:
    """Returns whether there was no error and no warning."""
    session, report = Session(link, timeout), Report(marks)
    session.start()
    place = "rvcalc"
    try:
        for line in itertools.chain(*scripts):
            place = line.place
            report.show(session.replies(line), place)
        report.show(session.replies(Line(place, ":wait")), place)
    except PoweredOff:
        pass  # the script said :quit
    finally:
        # A flashed board is left at its prompt, whatever it was doing.
        link.send(CTRL_C + b":batch off\n")
    return report.clean
