"""Starts gdb on an image, in QEMU or through OpenOCD. gdb runs either of those at the end of a
pipe, so no network port is opened, and they end with it."""

import argparse
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from rvcalc import Failure, emulation, store, uart
from rvcalc.boards import MACHINES
from rvcalc.machines import qemu_command

EXTENSION = Path(__file__).resolve().with_name("rvcalc_gdb.py")
KILL_AT_EXIT = "python gdb.events.gdb_exiting.connect(kill_qemu)"
# gdb has our terminal, so the board gets another.
CONSOLE_HINT = "For the console, run in another terminal: rvcalc --port"


def load(image: Path) -> str:
    return f"file {shlex.quote(str(image))}"


def through_openocd(image: Path, program: str, board_file: str) -> list[str]:
    """gdb's commands. They leave the board's image as it is, and say if it is not this one."""
    openocd = [program, "-c", "gdb_port pipe; tcl_port disabled; telnet_port disabled",
               "-f", board_file]
    return [load(image), f"target extended-remote | exec {shlex.join(openocd)}",
            "compare-sections .note.gnu.build-id"]


def in_qemu(wanted: emulation.Emulation, console: int, stack: ExitStack) -> list[str]:
    """gdb's commands. They leave the board stopped at its reset."""
    image = emulation.find_image(wanted)
    path, _ = emulation.claim_store(wanted, image, stack) or (None, None)
    qemu = qemu_command(wanted.board, image, harts=wanted.harts, semihosting=None,
                        serial="pipe,path=/dev/fdset/1")
    qemu += store.qemu_options(wanted.board, path, stack)
    qemu += ["-add-fd", f"fd={console},set=1", "-S", "-gdb", "stdio"]
    pipe = f"| exec setpriv --pdeathsig TERM {shlex.join(qemu)}"  # in case gdb is killed
    if not MACHINES[wanted.board].monitor_harts:
        return [load(image), f"target remote {pipe}"]
    # To gdb, the monitor hart is one process and the harts that we use are another. If both had
    # the image, each breakpoint would be set twice, and gdb could not step over it.
    return [f"target extended-remote {pipe}", "add-inferior", "inferior 2", load(image),
            "attach 2", "set schedule-multiple on"]


def run(options: argparse.Namespace) -> int:
    with ExitStack() as stack:
        descriptors = []
        if options.openocd:
            commands = through_openocd(options.image, *options.openocd)
        else:
            wanted = emulation.Emulation(options.board, harts=options.harts, image=options.image,
                                         store=options.store, wants_default_store=True)
            emulation.check(wanted)
            descriptors = [uart.open_pty(CONSOLE_HINT, stack)]
            commands = in_qemu(wanted, descriptors[0], stack) + [KILL_AT_EXIT]
        gdb = [*shlex.split(options.gdb), "-q", "-x", str(EXTENSION)]
        gdb += [word for command in commands for word in ("-ex", command)]
        # Ctrl-C is for gdb. Unlike an ignored signal, a handler is not inherited.
        signal.signal(signal.SIGINT, lambda *_: None)
        status = subprocess.run(gdb + shlex.split(options.flags), pass_fds=descriptors).returncode
    return status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("--gdb", required=True, metavar="COMMAND")
    parser.add_argument("--flags", default="", help="for gdb, after those that connect it")
    route = parser.add_mutually_exclusive_group(required=True)
    route.add_argument("--openocd", nargs=2, metavar=("PROGRAM", "BOARD_FILE"))
    route.add_argument("--board")
    parser.add_argument("--harts", type=int)
    parser.add_argument("--store", type=Path)
    try:
        sys.exit(run(parser.parse_args()))
    except OSError as error:
        sys.exit(f"gdb: {error.filename}: {error.strerror}")
    except (Failure, ValueError) as reason:
        sys.exit(f"gdb: {reason}")


if __name__ == "__main__":
    main()
