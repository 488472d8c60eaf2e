"""Finds the firmware images and the model. The Python package has none, since building them takes
a cross compiler."""

import os
import sys
from pathlib import Path

from . import Failure
from .machines import Built, installed_build

PARENT = Path(__file__).resolve().parents[1]
# Where `make install` may have put them, if this package was installed in another way.
PREFIXES = (sys.prefix, "~/.local", "/usr/local", "/usr")


def find() -> Built:
    if (PARENT / "installed_rvcalc.py").is_file():  # this is a checkout's tools/
        return Built(PARENT.parent / "build")
    shares = [Path(os.path.expanduser(prefix), "share", "rvcalc") for prefix in PREFIXES]
    for folder in (PARENT, *shares):
        if any(folder.glob("*/rvcalc.elf")):
            return Built(folder, installed_build)
    raise Failure("an emulator needs the firmware, which the Python package does not include: run "
                  "`make install PREFIX=~/.local` in rvcalc's source folder")
