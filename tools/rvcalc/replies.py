"""Tells the console's lines apart, and reads the numbers in them."""

import re
from decimal import Decimal
from typing import Iterable, Literal, NamedTuple, Optional, cast

from .errors import Error

Kind = Literal["value", "output", "status", "note", "warning", "error", "fatal", "quote"]

JOB = r"(?:\[(?P<job>\d+)\] )?"
VALUE = re.compile(JOB + r"[=~] (?P<text>.*)")
MESSAGE = re.compile(JOB + r"(?P<kind>fatal|error|warning|note): (?P<text>.*)")
JOB_STATUS = re.compile(r"\[(?P<job>\d+)\] (?P<text>started|killed|paused|resumed)")
STATUS = re.compile(r"(defined|patched|unpatched) \S+|saved|erased|restarting")
MESSAGE_KINDS = ("note", "warning", "error", "fatal")
# The firmware puts this before printed text, which could otherwise pass for a reply.
GUARD = "\\"

IN_BASE = re.compile(r"-?0[xob][\da-f_]+")
IN_DIGITS = re.compile(r"-?(\d+(\.\d+)?(e[-+]?\d+)?|inf)|nan")
SI_PREFIXES = {"p": -12, "n": -9, "\u00b5": -6, "m": -3, "k": 3, "M": 6, "G": 9}


class Reply(NamedTuple):
    """One line from the console."""

    kind: Kind
    text: str  # without the job's number, the mark, or the kind of message
    job: Optional[int]
    place: str  # FILE:LINE of what caused it
    line: str  # as the console sent it


def parse(line: str, place: str, follows_message: bool) -> Reply:
    """The indented lines after a message quote its source, and have a caret."""
    if follows_message and line.startswith("  "):
        return Reply("quote", line, None, place, line)
    if found := MESSAGE.fullmatch(line):
        kind = cast(Kind, found["kind"])
    elif found := VALUE.fullmatch(line):
        kind = "value"
    elif found := JOB_STATUS.fullmatch(line):
        kind = "status"
    else:
        kind = "status" if STATUS.fullmatch(line) else "output"
        return Reply(kind, line.removeprefix(GUARD), None, place, line)
    return Reply(kind, found["text"], int(found["job"]) if found["job"] else None, place, line)


def raise_first_error(replies: Iterable[Reply]) -> None:
    for reply in replies:
        if reply.kind == "error":
            raise Error(reply.text, reply.place, reply.job)


def to_number(text: str) -> Optional[Decimal]:
    """Reads a value as any display setting shows it. No context's precision applies."""
    if IN_BASE.fullmatch(text):
        return Decimal(int(text, 0))
    if text[-1:] in SI_PREFIXES and text[-2:-1].isdigit():
        text = f"{text[:-1]}e{SI_PREFIXES[text[-1]]}"
    return Decimal(text) if IN_DIGITS.fullmatch(text) else None
