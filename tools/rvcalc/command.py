"""Reads the command line, and joins a board to a terminal or to scripts."""

import argparse
import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn

from . import VERSION, Failure, batch, terminal
from .link import Link, open_emulator, open_port
from .machines import MACHINES, qemu_command
from .script import Script, from_expression, from_file

GDB_ADDRESS = "127.0.0.1:1234"


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rvcalc",
        description="Calculates on the rvcalc firmware, in QEMU or on a flashed board. "
        "With nothing to calculate, on a terminal, it opens the console.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="console lines to run; - is standard input")
    add("-e", "--eval", action="append", default=[], metavar="EXPR", help="run before any FILE")
    add("--marks", action="store_true", help="keep = for exact, ~ for rounded and [N] for a job")
    add("--board", choices=MACHINES, help="the board to emulate (default: virt)")
    add("--harts", type=int, metavar="N", help="how many harts it has")
    add("--image", type=Path, metavar="ELF", help="the firmware that it boots")
    add("--icount", action="store_true", default=None,
        help="count instructions exactly, for :time (one hart by default)")
    add("--gdb", action="store_true", default=None, help=f"wait for gdb on {GDB_ADDRESS}")
    add("--port", metavar="DEVICE", help="talk to a flashed board in place of QEMU")
    add("--timeout", type=float, default=15, metavar="SECONDS",
        help="how long the firmware may be silent (default: 15)")
    add("--version", action="version", version=f"rvcalc {VERSION}")
    return parser


def join_expressions(arguments: list[str]) -> list[str]:
    """Keeps argparse from taking an expression such as -2**2 for an option."""
    joined: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            return [*joined, word, *words]
        if word in ("-e", "--eval") and (expression := next(words, None)) is not None:
            word = f"--eval={expression}\n"
        joined.append(word)
    return joined


def parse_options() -> argparse.Namespace:
    parser = make_parser()
    options = parser.parse_args(join_expressions(sys.argv[1:]))
    for name in ("board", "harts", "image", "icount", "gdb"):
        if options.port is not None and getattr(options, name) is not None:
            parser.error(f"--{name} is for QEMU, and cannot go with --port")
    options.board = options.board or "virt"
    most = MACHINES[options.board].most_harts
    if options.harts is not None and not 1 <= options.harts <= most:
        parser.error(f"{options.board} cannot have {options.harts} harts; the most is {most}")
    if not options.timeout > 0:
        parser.error("--timeout must be more than 0")
    return options


def open_scripts(options: argparse.Namespace) -> list[Script]:
    files = options.files or ([] if options.eval or os.isatty(0) else ["-"])
    scripts = [from_expression(text, number) for number, text in enumerate(options.eval, 1)]
    return scripts + [from_file(name) for name in files]


def open_link(options: argparse.Namespace, images: Path, stack: ExitStack) -> Link:
    if options.port is not None:
        return open_port(options.port, stack)
    image = options.image or images / MACHINES[options.board].build / "rvcalc.elf"
    if not image.is_file():
        raise Failure(f"there is no firmware image {image}")
    harts = options.harts or (1 if options.icount else None)
    command = qemu_command(options.board, image, harts=harts)
    if options.icount:
        command += ["-icount", "shift=0"]  # unlike the benchmarks', it lets an idle machine sleep
    if options.gdb:
        command += ["-S", "-gdb", f"tcp:{GDB_ADDRESS}"]
        options.timeout = float("inf")
        print(f"Waiting for: gdb-multiarch {image} -ex 'target remote {GDB_ADDRESS}'",
              file=sys.stderr)
    return open_emulator(command, stack)


def run(options: argparse.Namespace, images: Path) -> int:
    scripts = open_scripts(options)
    with ExitStack() as stack:
        link = open_link(options, images, stack)
        if not scripts:
            terminal.relay(link)
        clean = not scripts or batch.run(link, scripts, options.marks, options.timeout)
    return 0 if clean else 1


class Signalled(BaseException):
    """Unwinds the run, so that QEMU is ended and the terminal restored."""


ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


def unwind(number: int, frame: object) -> None:
    for other in ENDING_SIGNALS:
        signal.signal(other, signal.SIG_IGN)
    raise Signalled(number)


def die_of(number: int) -> NoReturn:
    """A shell stops its loop only if the command was really ended by the signal."""
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)


def main(images: Path) -> NoReturn:
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, unwind)
    try:
        sys.exit(run(parse_options(), images))
    except Signalled as signalled:
        die_of(signalled.args[0])
    except BrokenPipeError:
        die_of(signal.SIGPIPE)
    except OSError as error:
        print(f"rvcalc: {error.filename or 'input or output'}: {error.strerror}", file=sys.stderr)
    except Failure as failure:
        print(f"rvcalc: {failure}", file=sys.stderr)
    os._exit(2)  # output that could not be written is not tried again
