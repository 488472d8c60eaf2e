"""Turns files and -e arguments into console lines that are safe to send."""

import io
import re
from typing import Iterable, Iterator, NamedTuple

from . import Failure

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# How Python decodes bytes that are not UTF-8, and what fills UTF-16.
NOT_UTF8 = re.compile(r"[\udc80-\udcff\x00]")
# A line that opens a block, and the line that closes it.
BLOCK_START = re.compile(r"\s*:asm\s.*")
BLOCK_END = re.compile(r"\s*:end\s*(#.*)?")
# Within a name, # starts no comment.
NAME_OR_COMMENT = re.compile(r"([^\W\d][\w#]*)|#.*")
BATCH = re.compile(r"\s*:batch\b.*")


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
    if BATCH.fullmatch(text):
        raise Failure(f"{place}: a script cannot use :batch")
    return text


def lines(name: str, source: Iterable[str]) -> Script:
    """Reads no further ahead than it must, so a program can hold a conversation through pipes."""
    continued = block = ""
    for number, raw in enumerate(source, 1):
        place = f"{name}:{number}"
        text = clean(raw, place)
        if BLOCK_START.fullmatch(text) or BLOCK_END.fullmatch(text):
            block = place if BLOCK_START.fullmatch(text) else ""
        continued = place if NAME_OR_COMMENT.sub(r"\1", text).rstrip().endswith("\\") else ""
        yield Line(place, text)
    if continued:
        raise Failure(f"{continued}: the last line ends in \\, so it was not run")
    if block:
        raise Failure(f"{block}: this block has no :end")


def from_expression(text: str, number: int) -> Script:
    return lines("-e" if number == 1 else f"-e#{number}", io.StringIO(text, newline=None))


def from_file(name: str) -> Script:
    """Opens the file at once, so that a wrong name is reported before anything runs."""
    file = open(0 if name == "-" else name, encoding="utf-8", errors="surrogateescape",
                closefd=name != "-")
    return lines("<stdin>" if name == "-" else name, file)
