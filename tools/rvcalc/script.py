"""Turns files and -e arguments into console lines that are safe to send."""

import io
import os
import re
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator, NamedTuple

from .errors import Failure

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# How Python decodes bytes that are not UTF-8, and what fills UTF-16.
NOT_UTF8 = re.compile(r"[\udc80-\udcff\x00]")
# In place of FILE:LINE, for a message that no line of a script has caused.
NO_PLACE = "rvcalc"


class Line(NamedTuple):
    place: str  # FILE:LINE
    text: str


# Returns once a descriptor can be read, and looks after the board until then.
Wait = Callable[[int], None]
Script = Callable[[Wait], Iterator[Line]]


def clean(raw: str, place: str) -> str:
    # Every line may have a byte-order mark, once files have been joined.
    text = raw.removesuffix("\n").removeprefix("\ufeff").replace("\t", " ")
    if NOT_UTF8.search(text):
        raise Failure(f"{place}: this is not UTF-8 text; save it as UTF-8")
    if control := CONTROL.search(text):
        column = control.start() + 1
        raise Failure(f"{place}: control character {ord(control[0]):#04x} in column {column}")
    return text


def lines(name: str, source: Iterable[str]) -> Iterator[Line]:
    """Reads no further ahead than it must, so a program can hold a conversation through pipes."""
    for number, raw in enumerate(source, 1):
        place = f"{name}:{number}"
        yield Line(place, clean(raw, place))


def printable(name: str) -> str:
    return CONTROL.sub("?", name)


def name_of(file: str) -> str:
    return "<stdin>" if file == "-" else printable(file)


def from_expression(text: str, number: int) -> Script:
    # In an ASCII locale Python leaves the bytes of UTF-8 undecoded.
    text = text.encode(errors="surrogateescape").decode(errors="surrogateescape")
    name = "-e" if number == 1 else f"-e#{number}"
    return lambda wait: lines(name, io.StringIO(text, newline=None))


class Source(io.RawIOBase):
    """A file that may be a slow pipe, and so is never read before it is ready."""

    def __init__(self, descriptor: int, wait: Wait) -> None:
        self.descriptor, self.wait = descriptor, wait

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.wait(self.descriptor)
        return os.readv(self.descriptor, [buffer])


def read_file(name: str, wait: Wait) -> Iterator[str]:
    # Without O_NONBLOCK, opening a named pipe would wait for its writer.
    descriptor = os.dup(0) if name == "-" else os.open(name, os.O_RDONLY | os.O_NONBLOCK)
    try:
        if name != "-":
            os.set_blocking(descriptor, True)
        yield from io.TextIOWrapper(io.BufferedReader(Source(descriptor, wait)),
                                    encoding="utf-8", errors="surrogateescape")
    finally:
        os.close(descriptor)


def from_file(name: str) -> Script:
    """A wrong name is reported before anything runs, but the file is held open only in its turn.
    A pipe is not tried, since closing it would end its writer."""
    if name != "-" and not Path(name).is_fifo():
        open(name, "rb").close()
    return lambda wait: lines(name_of(name), read_file(name, wait))
