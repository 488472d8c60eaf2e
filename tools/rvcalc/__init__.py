"""Talks to the rvcalc firmware, on a flashed board or in an emulator.

    with rvcalc.connect("/dev/ttyACM0") as board:
        print(board.evaluate("19.99 * 3").value)

The names in __all__ are the interface. The modules behind them may change with any release.
"""

from .board import Board, Result, connect, emulate
from .errors import Error, Failure
from .journal import Event, Record
from .replies import Reply

__all__ = [
    "VERSION", "Board", "Error", "Event", "Failure", "Record", "Reply", "Result", "connect",
    "emulate",
]

# The one place that states the release. After a change, run tools/stamp_version.py.
VERSION = "1.2"
