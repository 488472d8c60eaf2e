"""What was typed at a released console, or printed by it, still works."""

import configparser
import hashlib
import re
import sys
from pathlib import Path

import pytest
from harness import ROOT, succeed
from serial_console import Batch, Console
from transcript import agrees, exchanges

HERE = Path(__file__).parent

# The transcripts of 1.0 are the start of today's, so they are not kept twice: this is how many
# lines each typed, and a digest of those with their replies. New lines go at the end of the file.
TRANSCRIPTS = {
    "arithmetic": (76, "e3672e34b6a10c1e"),
    "functions": (56, "208eea311844e72c"),
    "language": (87, "70c89b0880914afa"),
}
# Each deliberate change to a reply, as (1.0, today). Apart from these, only notes were added.
CHANGES = {
    # Corrected: whole numbers stay exact while they pass 2^64.
    "3**41%11": (["~ 0"], ["= 3"]),
    "(3**41%11)|0": (["~ 0"], ["= 3"]),
    # Corrected: the true result is 1, so 0 must not be called exact.
    "1/3*3==1": (["= 0"], ["~ 0"]),
}


def without_notes(reply):
    """Nor the source and caret under a message."""
    return [line for line in reply if not line.startswith(("note: ", "  "))]


def released_transcript(name):
    """Its typed lines, with the replies that are due today."""
    length, digest = TRANSCRIPTS[name]
    text = (ROOT / f"tests/transcripts/{name}.txt").read_text()
    today = [(typed, without_notes(reply)) for typed, reply in exchanges(text)[:length]]
    assert all(reply == CHANGES[typed][1] for typed, reply in today if typed in CHANGES)
    released = "\n".join(line for typed, reply in today
                         for line in (typed, *CHANGES.get(typed, [reply])[0]))
    assert hashlib.sha256(released.encode()).hexdigest()[:16] == digest, (
        f"a released line of {name}.txt was edited: undo that, or name it in CHANGES")
    return today


@pytest.mark.parametrize("board", ["virt", "hifive1"])
@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_released_transcript(name, board):
    with Console(board) as console:
        for typed, expected in released_transcript(name):
            actual = without_notes(console.type(typed))
            assert len(actual) == len(expected) and all(map(agrees, actual, expected)), typed


@pytest.mark.parametrize(("source", "board"), [
    ("virt", "virt"), ("hifive1", "virt"), ("hifive1", "hifive1"),
])
def test_released_list_restores_every_name(source, board):
    """Many of the names there have since been given to functions and statements."""
    recorded = exchanges((HERE / f"1.0/list-{source}.txt").read_text())
    _, listing = recorded[0]
    with Batch(board) as console:
        assert not [line for line in console.run(*listing) if re.match("error|warning", line)]
        assert [(typed, console.ask(typed)) for typed, _ in recorded] == recorded


def released_names(kind):
    names = configparser.ConfigParser()
    names.read(HERE / "1.0/names.ini")
    return set(names["names"][kind].split())


def test_released_commands_and_functions_are_there():
    with Batch("virt") as console:
        for name in [*released_names("functions"), *(f":{c}" for c in released_names("commands"))]:
            assert console.ask(f":help {name}")[0].startswith(name)


def test_released_flags_and_make_targets_are_there():
    flags = succeed(["env", "PYTHONPATH=tools", sys.executable, "-m", "rvcalc", "--help"])
    assert released_names("flags") <= set(re.findall(r"--?[a-z]+", flags))
    assert released_names("targets") <= set(re.findall(r"make (\S+)", succeed(["make", "help"])))
