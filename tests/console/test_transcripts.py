"""Types the transcripts, and the manual's examples, at the real console."""

import contextlib
import re

import pytest

from harness import BOARDS, MODEL, ROOT, image
from serial_console import Batch, Console
from transcript import check, exchanges, follow

TRANSCRIPTS = sorted(ROOT.glob("tests/transcripts/*.txt"))
EXAMPLE = re.compile(r"^```console\n(> .*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("lib/*/*.md")])
    if EXAMPLE.search(page.read_text())
]


@pytest.fixture(autouse=True)
def patience_with_long_loops(request, monkeypatch):
    """One line of loops.txt can keep an emulator busy for minutes on a loaded machine."""
    if "loops" in request.node.name:
        monkeypatch.setattr("serial_console.PATIENCE", 900)


@pytest.mark.parametrize(("actual", "expected", "passes"), [
    (["note: a", "  x", "= 1"], ["note?", "= 1"], True), (["= 1"], ["note?", "= 1"], True),
    (["warning: a"], ["note?"], False), (["note: a", "= 1"], ["= 1"], False),
    (["= 1", "note: a"], ["note: a", "= 1"], True), (["= 1"], ["note: a", "= 1"], False),
    (["2", "1"], ["1", "2"], False),
])
def test_what_a_transcript_accepts(tmp_path, actual, expected, passes):
    (tmp_path / "transcript").write_text("\n".join(["> x", *expected]))
    with contextlib.nullcontext() if passes else pytest.raises(AssertionError):
        follow(tmp_path / "transcript", lambda _: actual, "virt")


@pytest.mark.parametrize(("transcript", "board"), [
    pytest.param(path, board, id=f"{path.stem}-{board}",
                 marks=[pytest.mark.slow] if path.stem == "loops" and board != "virt" else [])
    for path in TRANSCRIPTS for board in [*BOARDS, MODEL]
])
def test_transcript(transcript, board):
    with Console(board if board.startswith("hifive1") else f"{board}-smp") as console:
        follow(transcript, console.type, console.board)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["on", "now"])
@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=lambda path: path.stem)
def test_transcript_breaks_no_invariant(transcript, mode):
    with Batch("virt-smp", image("virt", checked=True)) as console:
        assert console.ask(f":compile {mode}") == []
        follow(transcript, console.ask, "virt")


@pytest.mark.slow
@pytest.mark.parametrize("transcript", [
    pytest.param(path, id=path.stem, marks=[pytest.mark.slow] if path.stem == "loops" else [])
    for path in TRANSCRIPTS
])
def test_transcript_with_all_compiled_at_first_use_on_rv32(transcript):
    with Batch(MODEL) as console:
        assert console.ask(":compile now") == []
        follow(transcript, console.ask, console.board)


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
