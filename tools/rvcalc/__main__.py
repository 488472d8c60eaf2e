"""The rvcalc command, as `python3 -m rvcalc`."""

from .command import main

main()
