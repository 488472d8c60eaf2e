"""Runs the rvcalc firmware on QEMU, or talks to a flashed board."""

VERSION = "1.0"


class Failure(Exception):
    """Ends the run. Its text is the one line that the user sees."""
