#!/usr/bin/python3
"""The rvcalc command once installed, with its modules and images under ../share/rvcalc."""

import sys
from pathlib import Path

SHARE = Path(__file__).resolve().parents[1] / "share" / "rvcalc"
sys.path.insert(0, str(SHARE))
sys.dont_write_bytecode = True

from rvcalc.command import main  # noqa: E402

main()
