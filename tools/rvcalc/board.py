"""A board as a Python program sees it. The rvcalc command is one such program."""

import io
import os
import select
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Callable, Iterator, NamedTuple, Optional, Sequence, Union

from . import emulation, journal
from .batch import Listener, Runner
from .errors import Error, Failure
from .install import Installation
from .link import Link
from .port import open_port
from .replies import Reply, raise_first_error, to_number
from .script import NO_PLACE, Line, Script, from_file, lines, name_of
from .session import Session

DEFAULT_TIMEOUT = 15.0
FileName = Union[str, "os.PathLike[str]"]


class Result(NamedTuple):
    value: Decimal
    is_exact: bool  # whether the console marks it with = and not with ~
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def split_text(text: str) -> list[Line]:
    """A control character anywhere is refused before any line is sent."""
    return list(lines("<text>", io.StringIO(text.rstrip(), newline=None)))


def wait_until_readable(descriptor: int) -> None:
    select.select([descriptor], [], [])


class Board:
    """A console in batch mode, for one thread at a time. connect() and emulate() make one."""

    def __init__(self, link: Link, timeout: float, listen: Optional[Listener] = None,
                 while_waiting: Callable[[], None] = lambda: None) -> None:
        self._listen: Listener = listen or (lambda reply: None)
        self._session = Session(link, timeout, while_waiting)
        self._runner = Runner(self._session, self._listen)
        self._link_resources = ExitStack()  # empty if the link is someone else's to close
        self._is_open = True
        # What the last call has left to do, before the console is ready for another.
        self._recover: Optional[Callable[[], None]] = None
        # The replies that the present run(), or else the next, is to return.
        self._kept: list[Reply] = []
        self._runner.connect()

    def __enter__(self) -> "Board":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Leaves a flashed board at its prompt, with its jobs running. An emulator ends."""
        with self._link_resources:
            if self._is_open:
                self._is_open = False
                self._session.end()

    @contextmanager
    def _call(self) -> Iterator[None]:
        """Whatever has ended a call, the next one finds the console ready, and may save."""
        if not self._is_open:
            raise Failure("the board has been closed")
        recover, self._recover = self._recover, self._reconnect
        if recover:
            recover()
        try:
            yield
        except Error:
            self._recover = self._runner.start_afresh
            raise
        self._recover = None

    def _reconnect(self) -> None:
        """After a call that was cut short, the console may be doing anything."""
        self._session.has_failed = False
        self._runner.connect()

    def run(self, text: str) -> list[Reply]:
        """Runs console lines, and returns all that the console has said since the last run.
        It stops at the first error, which may be a job's, and raises that."""
        return self._run(split_text(text))

    def _run(self, text: list[Line]) -> list[Reply]:
        try:
            with self._runner.listening(self._keep), self._call():
                raise_first_error(reply for reply in self._kept if reply.job)
                for line in text or [Line(NO_PLACE, "")]:
                    raise_first_error(self._runner.send(line))
                self._runner.check_finished()
            return self._kept
        finally:
            self._kept = []

    def _keep(self, reply: Reply) -> None:
        self._kept.append(reply)
        self._listen(reply)

    def evaluate(self, text: str) -> Result:
        """As run(), but returns the value of the last line."""
        sent = split_text(text)
        own = [reply for reply in self._run(sent) if reply.job is None]
        place = sent[-1].place if sent else NO_PLACE
        shown = [reply for reply in own if reply.kind == "value" and reply.place == place]
        value = to_number(shown[-1].text) if shown else None
        if value is None:
            raise Error("the last line gave no number; run() is for such lines", place)
        return Result(value, shown[-1].line.startswith("="),
                      notes=tuple(reply.text for reply in own if reply.kind == "note"),
                      warnings=tuple(reply.text for reply in own if reply.kind == "warning"))

    def install(self, file: FileName) -> None:
        """Replaces the board's program, saves and restarts. If any line fails, the board goes back
        to its last save."""
        program = list(from_file(os.fspath(file))(wait_until_readable))
        name = name_of(os.fspath(file))
        if not any(line.text.strip() for line in program):
            raise Failure(f"{name} is empty, so it was not installed")
        with self._call():
            Installation(self._runner, name, program).run()

    def records(self, first: int = 0) -> list[journal.Record]:
        """What record() has kept, from that serial number on."""
        return [journal.to_record(row) for row in self._read_whole("records", first)]

    def events(self, first: int = 0) -> list[journal.Event]:
        """The boots and the failures, from that serial number on."""
        return [journal.to_event(row) for row in self._read_whole("events", first)]

    def _read_whole(self, kind: str, first: int) -> list[list[str]]:
        with self._runner.listening(self._keep), self._call():
            rows, others = self._read_journal(kind, first)
            raise_first_error(reply for reply in others if reply.job is None)
        return rows

    def _read_journal(self, kind: str, first: int = 0) -> tuple[list[list[str]], list[Reply]]:
        """Returns the rows, and the other replies."""
        replies = self._runner.ask(f":{kind} from {first:d}" if first else f":{kind}")
        others = [reply for reply in replies if not journal.is_row(reply.line)]
        for reply in others:
            self._runner.listen(reply)
        rows = [journal.split(kind, reply.line) for reply in replies if journal.is_row(reply.line)]
        return rows, others

    def _run_scripts(self, scripts: list[Script], wait_for_jobs: bool) -> None:
        """For the command, which goes on after an error, and reads no line before it must."""
        for script in scripts:
            self._runner.run(script)
        if wait_for_jobs:
            self._runner.finish_jobs()


def open_board(open_link: Callable[[ExitStack], Link], timeout: float,
               listen: Optional[Listener]) -> Board:
    if not timeout > 0:
        raise Failure("the timeout must be more than 0")
    with ExitStack() as stack:
        board = Board(open_link(stack), timeout, listen)
        board._link_resources = stack.pop_all()
    return board


def connect(port: FileName, *, timeout: float = DEFAULT_TIMEOUT,
            listen: Optional[Listener] = None) -> Board:
    """Opens a flashed board's serial port. `listen` is called with each reply as it comes."""
    return open_board(lambda stack: open_port(os.fspath(port), stack), timeout, listen)


def emulate(board: Optional[str] = None, *, model: bool = False, attach: Sequence[str] = (),
            uart: Optional[FileName] = None, harts: Optional[int] = None,
            image: Optional[FileName] = None, store: Optional[FileName] = None,
            timeout: float = DEFAULT_TIMEOUT, listen: Optional[Listener] = None) -> Board:
    """Boots an emulated board. The arguments are the command's options of the same names."""
    wanted = emulation.Emulation(
        board or emulation.default_board(model), model=model, harts=harts,
        attach=[attach] if isinstance(attach, str) else attach,
        uart=None if uart is None else os.fspath(uart),
        image=None if image is None else Path(image), store=None if store is None else Path(store),
    )
    emulation.check(wanted)
    return open_board(lambda stack: emulation.start(wanted, stack), timeout, listen)
