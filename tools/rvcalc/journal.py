"""Reads the rows of :records and :events, for a program or as CSV for a spreadsheet."""

import csv
import re
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple, Optional, TextIO

from .errors import Failure
from .script import printable

STAMP_COLUMNS = ["serial", "boot", "uptime", "date"]
DATE = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"
STAMP = rf"(?P<serial>\d+),(?P<boot>\d+),(?P<uptime>[\d.]+),(?P<date>{DATE})?"
NUMBER = r"-?(?:[\d.]+(?:e[-+]?\d+)?|inf|nan)"
ROWS = {
    "records": re.compile(rf"{STAMP}(?P<values>(?:,{NUMBER})*)"),
    "events": re.compile(rf'{STAMP},"(?P<text>(?:[^"]|"")*)"'),
}
# A cell that starts with one of these signs is a formula, even in quotes. Where the list separator
# is a semicolon, a spreadsheet also starts a new cell after each of those.
BEFORE_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-+=@\uff0b\uff0d\uff1d\uff20])')


def as_text(text: str) -> str:
    return BEFORE_FORMULA.sub("'", printable(text))


class Record(NamedTuple):
    serial: int
    boot: int
    uptime: Decimal  # in seconds
    date: Optional[datetime]  # in UTC; None if the board did not know it
    values: tuple[Decimal, ...]


class Event(NamedTuple):
    serial: int
    boot: int
    uptime: Decimal
    date: Optional[datetime]
    text: str


def is_row(line: str) -> bool:
    """What a job prints is guarded, so it starts with no digit."""
    return line[:1].isdigit()


def split(kind: str, line: str) -> list[str]:
    """The cells of a row of `kind`, which is records or events."""
    if not (row := ROWS[kind].fullmatch(line)):
        raise Failure(f"a row of :{kind} was garbled on its way: {line}")
    stamp = [row[column] or "" for column in STAMP_COLUMNS]
    if kind == "events":
        return [*stamp, row["text"].replace('""', '"')]
    return stamp + row["values"].split(",")[1:]


def read_stamp(cells: list[str]) -> tuple[int, int, Decimal, Optional[datetime]]:
    serial, boot, uptime, date = cells[:len(STAMP_COLUMNS)]
    moment = datetime.strptime(date, "%Y-%m-%dT%H:%M:%S%z") if date else None
    return int(serial), int(boot), Decimal(uptime), moment


def to_record(cells: list[str]) -> Record:
    return Record(*read_stamp(cells), tuple(map(Decimal, cells[len(STAMP_COLUMNS):])))


def to_event(cells: list[str]) -> Event:
    return Event(*read_stamp(cells), cells[-1])


def write_csv(kind: str, rows: list[list[str]], output: TextIO) -> None:
    if kind == "events":
        header = [*STAMP_COLUMNS, "event"]
    else:
        most = max((len(row) - len(STAMP_COLUMNS) for row in rows), default=0)
        header = STAMP_COLUMNS + [f"value{number + 1}" for number in range(most)]
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(header)
    for serial, boot, uptime, date, *rest in rows:
        # With the T and the Z, spreadsheets take a date for text.
        cells = [serial, boot, uptime, date.replace("T", " ").removesuffix("Z")]
        cells += map(as_text, rest) if kind == "events" else rest
        writer.writerow(cells + [""] * (len(header) - len(cells)))
