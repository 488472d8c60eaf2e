"""`make test APP=...`: types an application's transcripts at its console. It needs no pytest."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

import rvcalc
from rvcalc.script import Line, clean, printable
from transcript import is_message, matches, numbered_exchanges


def read(file):
    """Its exchanges, whichever editor has saved it."""
    lines = file.read_text("utf-8", "surrogateescape").split("\n")
    found = numbered_exchanges("\n".join(
        clean(line, f"line {number}").rstrip() for number, line in enumerate(lines, 1)))
    if not found:
        raise ValueError("it has no line that starts with `> `")
    return found


def converse(board, heard, exchanges):
    """Returns what is wrong with the first wrong reply, if there is one. Board.run() would refuse
    a line that opens a block, and would stop at an error, which a transcript may expect."""
    runner = board._runner
    for number, typed, expected in exchanges:
        heard.clear()
        try:
            sent = runner.send(Line(f"line {number}", typed))
        except rvcalc.Failure as failure:
            return f"{number}: > {typed}\n  {failure}" + indented("got", shown(heard))
        # At the prompt, an error does not forbid a later :save.
        if not runner.session.lacking and any(reply.kind == "error" for reply in sent):
            runner.start_afresh()
        actual = shown(heard)
        if not matches(sorted(actual, key=is_message), sorted(expected, key=is_message)):
            return (f"{number}: > {typed}" + indented("expected", expected or ["(nothing)"])
                    + indented("got", actual or ["(nothing)"]))
    if runner.session.lacking:
        return f"{number}: the transcript ends inside a block"
    return None


def shown(replies):
    lines = [(reply.text if reply.kind == "output" else reply.line).rstrip() for reply in replies]
    return [line for line in lines if line]


def indented(label, lines):
    return "".join(f"\n  {label:8} {printable(line)}" for line in lines)


def follow(file, options):
    heard = []
    try:
        exchanges = read(file)
        with tempfile.TemporaryDirectory() as folder, rvcalc.emulate(
            options.board, model=options.model, attach=options.attach, harts=options.harts,
            image=options.image, store=Path(folder, "store"), timeout=options.seconds,
            listen=heard.append,
        ) as board:
            signal.alarm(options.seconds)
            return converse(board, heard, exchanges)
    except (rvcalc.Failure, OSError, ValueError) as reason:
        return f" {reason}"
    finally:
        signal.alarm(0)


def time_is_up(*_):
    raise rvcalc.Failure("the transcript has run out of time; SECONDS=N gives it more")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path)
    add("--only", default="")
    add("--seconds", type=int, default=60)
    add("--board", required=True)
    add("--image", required=True)
    add("--model", action="store_true")
    add("--harts", type=int)
    add("--attach", default=())
    options = parser.parse_args()
    if not options.board:
        sys.exit("test: this board has no emulator; see QEMU_BOARD in docs/boards.md")
    files = [file for file in sorted(options.folder.glob("[!.]*.txt")) if options.only in file.name]
    if not files:
        sys.exit(f"test: there is no transcript {options.folder}/*{options.only}"
                 f"{'*' if options.only else ''}.txt")
    signal.signal(signal.SIGALRM, time_is_up)
    failed = 0
    for file in files:
        if problem := follow(file, options):
            print(f"{file}:{problem}", flush=True)
            failed += 1
    print(f"{len(files) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
