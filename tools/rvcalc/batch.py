"""Runs scripts on the console, and gives each reply the place of the line that caused it."""

import re
from contextlib import contextmanager
from typing import Callable, Iterable, Iterator

from .errors import Failure
from .replies import MESSAGE_KINDS, Reply, parse
from .script import NO_PLACE, Line, Script
from .session import RESTARTING, Session

TOO_LONG = "line too long"
LINE_IN_BLOCK = re.compile(r"(?P<message>.*) \(line (?P<number>\d+)\)")
CONTINUED = "\\"
IN_BLOCK = ("}", "]", "{", "*/")
# A native patch may go on in the next file, and the firmware refuses one that is cut short.
MAY_SPAN_FILES = ":native end"

Listener = Callable[[Reply], None]


def locate(message: Reply, place: str, starts: list[str]) -> Reply:
    """Gives a message the place that it is about, and drops the number of a block's line."""
    found = LINE_IN_BLOCK.fullmatch(message.text)
    if found and 0 < int(found["number"]) <= len(starts):
        return message._replace(place=starts[int(found["number"]) - 1], text=found["message"])
    return message._replace(place=starts[-1] if message.text.startswith(TOO_LONG) else place)


class Runner:
    """Passes each reply to the listener as soon as it comes."""

    def __init__(self, session: Session, listen: Listener) -> None:
        self.session, self.listen = session, listen
        self.place = self.block_start = NO_PLACE
        # Where each line of the block so far began. Without a block it has only the latest line,
        # which may have been continued.
        self.starts = [NO_PLACE]
        # For each job that the scripts have started, by its number: what locate() needs.
        self.job_places: dict[int, tuple[str, list[str]]] = {}
        self.follows_message = False

    @contextmanager
    def listening(self, listen: Listener) -> Iterator[None]:
        usual, self.listen = self.listen, listen
        try:
            yield
        finally:
            self.listen = usual

    def sort(self, line: str, place: str, starts: list[str]) -> Reply:
        reply = parse(line, place, self.follows_message)
        self.follows_message = reply.kind in (*MESSAGE_KINDS, "quote")
        if reply.kind in MESSAGE_KINDS:
            self.session.has_failed |= reply.kind == "error" and reply.job in self.job_places
            return locate(reply, *self.job_places.get(reply.job or 0, (place, starts)))
        if reply.kind == "status" and reply.job and reply.text == "started":
            self.job_places[reply.job] = starts[0] if len(starts) > 1 else place, starts
        elif line == RESTARTING:
            self.job_places.clear()
        return reply

    def pass_on(self, lines: Iterable[str], starts: list[str]) -> list[Reply]:
        replies = []
        for line in lines:
            self.listen(reply := self.sort(line, self.place, starts))
            # A line may print for days, so its output is the listener's to keep.
            if reply.kind != "output":
                replies.append(reply)
        self.follows_message = False
        return replies

    def connect(self) -> None:
        self.session.connect()
        self.pass_on(self.session.begin(self.place), [self.place])

    def start_afresh(self) -> None:
        self.pass_on(self.session.start_afresh(self.place), [self.place])

    def send(self, line: Line) -> list[Reply]:
        """Returns the replies other than output."""
        self.place = line.place
        if self.session.lacking in IN_BLOCK:
            self.starts.append(line.place)
        elif self.session.lacking != CONTINUED:
            self.starts = [line.place]
        if not self.session.lacking:
            self.block_start = line.place
        return self.pass_on(self.session.replies(line), self.starts)

    def ask(self, text: str) -> list[Reply]:
        """For a line of our own, whose replies the listener does not get."""
        replies = [self.sort(line, NO_PLACE, [NO_PLACE])
                   for line in self.session.replies(Line(NO_PLACE, text))]
        self.follows_message = False
        return replies

    def check_finished(self) -> None:
        """Call it at the end of a file."""
        lacking = self.session.lacking
        if lacking == CONTINUED:
            raise Failure(f"{self.place}: the last line ends in \\, so it was not run")
        if lacking not in ("", MAY_SPAN_FILES):
            raise Failure(f"{self.block_start}: this block has no {lacking}")

    def pass_on_news(self, source: int) -> None:
        """Until the descriptor can be read."""
        self.pass_on(self.session.news(source, self.place), [self.place])

    def run(self, script: Script) -> None:
        """Goes on after an error."""
        for line in script(self.pass_on_news):
            self.send(line)
        self.check_finished()

    def finish_jobs(self) -> None:
        """Waits for the scripts' own jobs, since any other may be meant to run for good. The empty
        line collects what those others have had to say since the last reply."""
        for text in [f":wait {job}" for job in self.job_places] or [""]:
            self.pass_on(self.session.replies(Line(self.place, text)), [self.place])
