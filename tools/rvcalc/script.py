"""Turns files and -e arguments into console lines that are safe to send."""

import io
import re
from pathlib import Path
from typing import Iterable, Iterator, NamedTuple

from . import Failure

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# How Python decodes bytes that are not UTF-8, and what fills UTF-16.
NOT_UTF8 = re.compile(r"[\udc80-\udcff\x00]")


class Line(NamedTuple):
    place: str  # FILE:LINE
    text: str


Script = Iterator[Line]


def clean(raw: str, place: str) -> str:
    # Every line may have a byte-order mark, once files have been joined.
    text = raw.removesuffix("\n").removeprefix("\ufeff").replace("\t", " ")
    if NOT_UTF8.search(text):
        raise Failure(f"{place}: this is not UTF-8 text; save it as UTF-8")
    if control := CONTROL.search(text):
        column = control.start() + 1
        raise Failure(f"{place}: control character {ord(control[0]):#04x} in column {column}")
    return text


def lines(name: str, source: Iterable[str]) -> Script:
    """Reads no further ahead than it must, so a program can hold a conversation through pipes."""
    for number, raw in enumerate(source, 1):
        place = f"{printable(name)}:{number}"
        yield Line(place, clean(raw, place))


def printable(name: str) -> str:
    return CONTROL.sub("?", name)


def from_expression(text: str, number: int) -> Script:
    # In an ASCII locale Python leaves the bytes of UTF-8 undecoded.
    text = text.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return lines("-e" if number == 1 else f"-e#{number}", io.StringIO(text, newline=None))


def read_file(name: str) -> Iterator[str]:
    with open(0 if name == "-" else name, encoding="utf-8", errors="surrogateescape",
              closefd=name != "-") as file:
        yield from file


def from_file(name: str) -> Script:
    """A wrong name is reported before anything runs, but the file is held open only in its turn.
    A pipe is not tried, since closing it would end its writer."""
    if name != "-" and not Path(name).is_fifo():
        open(name, "rb").close()
    return lines("<stdin>" if name == "-" else name, read_file(name))
