"""Runs the rvcalc firmware on QEMU, or talks to a flashed board."""

# The one place that states the release. After a change, run tools/stamp_version.py.
VERSION = "1.1"


class Failure(Exception):
    """Ends the run. Its text is the one line that the user sees."""
