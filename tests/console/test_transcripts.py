"""Types the transcripts, and the manual's examples, at the real console."""

import re

import pytest

from harness import BOARDS, ROOT, image
from serial_console import Batch, Console
from transcript import MESSAGES, agrees, exchanges

TRANSCRIPTS = sorted(ROOT.glob("tests/transcripts/*.txt"))
EXAMPLE = re.compile(r"^```console\n(> .*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("lib/*/*.md")])
    if EXAMPLE.search(page.read_text())
]


def check(typed, actual, expected):
    """The source and caret under a message may be left out. So may further notes, but only from
    a reply that lists a message."""
    lists_message = any(line.partition(":")[0] in MESSAGES for line in expected)
    wanted = list(expected)
    for line in actual:
        if wanted and agrees(line, wanted[0]):
            del wanted[0]
        else:
            assert lists_message and line.startswith(("  ", "note: ")), (typed, actual)
    assert not wanted, (typed, actual)


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=lambda path: path.stem)
def test_transcript(transcript, board):
    with Console(f"{board}-smp" if board != "hifive1" else board) as console:
        for typed, expected in exchanges(transcript.read_text()):
            check(typed, console.type(typed), expected)


@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=lambda path: path.stem)
def test_transcript_breaks_no_invariant(transcript):
    with Batch("virt-smp", image("virt", checked=True)) as console:
        for typed, expected in exchanges(transcript.read_text()):
            check(typed, console.ask(typed), expected)


def test_the_flashable_hifive1_image_calculates():
    elf = image("hifive1", emulated=False)
    with Batch("hifive1", elf, semihosting=None) as console:
        for typed, expected in exchanges(TRANSCRIPTS[0].read_text()):
            check(typed, console.ask(typed), expected)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_manual_examples(page):
    with Batch("virt-smp") as console:
        for typed, expected in exchanges("".join(EXAMPLE.findall(page.read_text()))):
            check(typed, console.ask(typed), expected)
