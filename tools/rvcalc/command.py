"""Reads the command line, and joins a board to a terminal or to scripts."""

import argparse
import os
import select
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NoReturn, TextIO

from . import VERSION, emulation, journal, terminal, uart
from .board import DEFAULT_TIMEOUT, Board
from .errors import Error, Failure
from .link import Link, PoweredOff
from .port import open_port
from .replies import MESSAGE_KINDS, Reply
from .script import Script, from_expression, from_file, name_of, printable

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
    add("-i", "--interactive", action="store_true", help="stay at the prompt after the last FILE")
    add("--install", action="append", metavar="FILE",
        help="replace the board's program with this one, save and restart")
    add("--marks", action="store_true", help="keep = for exact, ~ for rounded and [N] for a job")
    dump = parser.add_mutually_exclusive_group().add_argument
    dump("--records", dest="dump", action="store_const", const="records",
         help="write the journal's records as CSV, after the last FILE")
    dump("--events", dest="dump", action="store_const", const="events",
         help="the same for its boots and failures")
    add("--board", metavar="NAME",
        help="the board to emulate, such as pico2, or the path of its folder (default: virt)")
    add("--model", action="store_true", default=None,
        help="run hifive1 on our own model, which counts cycles and can save, in place of QEMU")
    add("--attach", action="append", metavar="NAME",
        help="attach a device to the model or to pico2, such as bme280; several with commas")
    add("--pins", action="store_true", default=None, help="have the model or pico2 show its pins")
    add("--uart", metavar="PATH",
        help=f"connect UART1 to a terminal or a file; `{uart.NEW_PTY}` makes a new terminal")
    add("--harts", type=int, metavar="N", help="how many harts it has")
    add("--image", type=Path, metavar="FILE", help="the firmware that it boots")
    add("--store", type=Path, metavar="FILE",
        help="the file that :save writes (default: none for a script, else one for each board)")
    add("--icount", action="store_true", default=None,
        help="count instructions exactly, for :time (one hart only)")
    add("--gdb", action="store_true", default=None, help=f"wait for gdb on {GDB_ADDRESS}")
    add("--port", metavar="DEVICE", help="talk to a flashed board in place of QEMU")
    add("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="SECONDS",
        help="how late the firmware may be with an answer (default: 15)")
    add("--version", action="version", version=f"rvcalc {VERSION}")
    return parser


def split_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Returns the words for argparse, and the files after `--`, which it would take for options.
    So it would an expression such as -2**2, unless that is joined to its -e."""
    joined: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            break
        if word in ("-e", "--eval") and (expression := next(words, None)) is not None:
            word = f"--eval={expression}\n"
        joined.append(word)
    return joined, list(words)


def wanted_emulation(options: argparse.Namespace) -> emulation.Emulation:
    return emulation.Emulation(
        options.board or emulation.default_board(options.model),
        model=bool(options.model), attach=options.attach or (), pins=bool(options.pins),
        uart=options.uart, harts=options.harts, image=options.image, store=options.store,
        # A script has no store unless it is given one, so that it does the same each time.
        wants_default_store=bool(options.install) or not (options.files or options.eval),
        icount=bool(options.icount), gdb=f"tcp:{GDB_ADDRESS}" if options.gdb else None,
    )


def parse_options() -> argparse.Namespace:
    parser = make_parser()
    arguments, last_files = split_arguments(sys.argv[1:])
    options = parser.parse_intermixed_args(arguments)
    options.files += last_files
    for name in ("board", "harts", "image", "store", "icount", "gdb", "uart"):
        if options.port is not None and getattr(options, name) is not None:
            parser.error(f"--{name} is for QEMU, and cannot go with --port")
    for name in ("model", "attach", "pins"):
        if options.port is not None and getattr(options, name) is not None:
            parser.error(f"--port cannot go with --{name}")
    try:
        if options.port is None:
            emulation.check(wanted_emulation(options))
    except Failure as failure:
        parser.error(str(failure))
    if options.install and len(options.install + options.files) > 1:
        parser.error("--install takes one file; to join several: cat FILE... | rvcalc --install -")
    if options.interactive and options.dump:
        parser.error(f"--{options.dump} cannot go with -i")
    if options.interactive and not os.isatty(0):
        parser.error("-i needs a terminal on standard input; name the script as a FILE")
    if not options.timeout > 0:
        parser.error("--timeout must be more than 0")
    if not (options.files or options.eval or options.dump or options.install or os.isatty(0)):
        options.files = ["-"]
    return options


def open_scripts(options: argparse.Namespace) -> list[Script]:
    scripts = [from_expression(text, number) for number, text in enumerate(options.eval, 1)]
    return scripts + [from_file(name) for name in options.files]


def open_link(options: argparse.Namespace, stack: ExitStack) -> Link:
    if options.port is not None:
        return open_port(options.port, stack)
    wanted = wanted_emulation(options)
    link = emulation.start(wanted, stack)
    if options.gdb:
        options.timeout = float("inf")
        print(f"Waiting for: gdb-multiarch {emulation.find_image(wanted)} "
              f"-ex 'target remote {GDB_ADDRESS}'", file=sys.stderr)
    return link


class Report:
    """Prints the replies, and remembers whether any was worse than a note."""

    def __init__(self, marks: bool, output: TextIO) -> None:
        self.marks, self.output = marks, output
        self.clean = True
        self.shows_values = True

    def show(self, reply: Reply) -> None:
        if reply.kind in MESSAGE_KINDS:
            print(f"{reply.place}: {reply.kind}: {reply.text}", file=sys.stderr)
            self.clean &= reply.kind == "note"
        elif reply.kind == "quote":
            print(reply.text, file=sys.stderr)
        elif reply.kind == "output" or reply.kind == "value" and self.shows_values:
            text = reply.line if self.marks and reply.kind == "value" else reply.text
            print(text, file=self.output, flush=True)


def check_output_is_wanted() -> None:
    """A calculation that prints nothing would never notice that its pipe has been closed."""
    output = select.poll()
    output.register(sys.stdout, select.POLLERR)
    if any(events & select.POLLERR for _, events in output.poll(0)):
        raise BrokenPipeError


def install(board: Board, file: str, report: Report) -> None:
    """A program's settings are no results, so only what it prints is shown."""
    report.shows_values = False
    board.install(file)
    report.shows_values = True
    report.clean = True  # status 1 is to mean that it was not installed
    print(f"rvcalc: installed {name_of(file)}, and restarted the board", file=sys.stderr)


def use_board(board: Board, scripts: list[Script], options: argparse.Namespace) -> bool:
    """Returns whether the console is still there, which it is unless a script said :quit."""
    try:
        board._run_scripts(scripts, wait_for_jobs=not options.interactive)
        if options.dump:
            rows, others = board._read_journal(options.dump)
            # A journal that could not be read must not pass for an empty one.
            if rows or not any(reply.kind == "error" and not reply.job for reply in others):
                journal.write_csv(options.dump, rows, sys.stdout)
    except PoweredOff:
        if options.dump:
            raise Failure(f"the script ended with :quit, before --{options.dump} had run") from None
        return False
    return True


def run(options: argparse.Namespace) -> int:
    scripts = open_scripts(options)
    report = Report(options.marks, sys.stderr if options.dump else sys.stdout)
    with ExitStack() as stack:
        link = open_link(options, stack)
        wants_prompt = True
        if scripts or options.dump or options.install:
            with Board(link, options.timeout, report.show, check_output_is_wanted) as board:
                if options.install:
                    install(board, options.install[0], report)
                wants_prompt = use_board(board, scripts, options) and options.interactive
        if wants_prompt:
            terminal.relay(link)
    return 0 if report.clean else 1


def prepare_streams() -> None:
    """Output is UTF-8 in any locale, as input is. A stream that was closed gets a stand-in, or the
    next file to be opened would take its place."""
    closed = sys.stdout is None
    for name, number in (("stdin", 0), ("stdout", 1), ("stderr", 2)):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, os.O_WRONLY), number)
    sys.stdout, sys.stderr = (
        open(number, "w", buffering=1, encoding="utf-8", errors="surrogateescape", closefd=False)
        for number in (1, 2)
    )
    if closed:
        raise Failure("standard output is closed")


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


def main() -> NoReturn:
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, unwind)
    status = 2
    try:
        prepare_streams()
        sys.exit(run(parse_options()))
    except Signalled as signalled:
        die_of(signalled.args[0])
    except BrokenPipeError:
        die_of(signal.SIGPIPE)
    except OSError as error:
        reason = f"{error.filename or 'input or output'}: {error.strerror}"
    except Failure as failure:
        reason, status = str(failure), 1 if isinstance(failure, Error) else 2
    with suppress(OSError):
        print(f"rvcalc: {printable(reason)}", file=sys.stderr)
    os._exit(status)  # output that could not be written is not tried again
