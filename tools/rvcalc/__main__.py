"""The rvcalc command."""

import argparse
import os
from pathlib import Path

from .machines import MACHINES, qemu_command


def main() -> None:
    parser = argparse.ArgumentParser(prog="rvcalc")
    parser.add_argument("--board", choices=MACHINES, default="virt")
    parser.add_argument("--image", type=Path, required=True)
    parser.add_argument("--harts", type=int)
    parser.add_argument("--gdb", action="store_true")
    options = parser.parse_args()
    command = qemu_command(options.board, options.image, harts=options.harts)
    if options.gdb:
        command += ["-S", "-gdb", "tcp:127.0.0.1:1234"]
    os.execvp(command[0], command)


main()
