"""Writes boards/hifive1/hot_code.ld from profiles on the model.

The cache has two ways of 8 KiB, so code that lies within 16 KiB never evicts itself. What only the
programs use comes first, then what they share with the sum, and then what only the sum uses. So
each finds all of its code in one stretch. The scheduler's, which interrupts both, is in the middle.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from cycles import programs
from link_map import Piece, pieces
from model_runs import profile_of_run
from profile_model import by_piece

SCRIPT = Path("boards/hifive1/hot_code.ld")
HEADING = """\
/* The functions that are linked side by side, so that they do not evict each other from the cache.
   `make link-order` writes this file; tools/link_order.py explains the order. */
"""
# Code is hot if a program runs this many instructions for each of its bytes.
HOT = 5
# The scheduler's is hot if it is called this often in the 5500 turns of the 1 kHz task.
OFTEN = 1000
SCHEDULER = re.compile(r"\b(kernel|lib/coro|boot|drivers)/")


def pattern_of(piece: Piece) -> str:
    """Covers the names that GCC gives to its specialised copies, such as .text.step.isra.0."""
    if not piece.name.startswith(".text."):
        return f"*{piece.origin}:{piece.member}({piece.name})"
    name = re.sub(r"([.](isra|constprop|part)[.]\d+)+$", "", piece.name)
    return f"*({name} {name}.*)"


def heat(image: Path, lines: list[str]) -> Counter[str]:
    """Instructions for each byte, in running the last line but not in compiling it."""
    run, skipped = (
        by_piece(image, profile_of_run(image, [":compile off", *lines[:-1], f"on = {on}",
                                               f"on && {lines[-1]}"]))
        ["instructions"] for on in (1, 0))
    return Counter({pattern_of(piece): count // piece.size
                    for piece, count in (run - skipped).items() if count >= HOT * piece.size})


def scheduler(image: Path) -> list[str]:
    """Functions that run equally often run together, so side by side they share cache lines."""
    times_run = profile_of_run(image, [])["instructions"]
    hot = [(times_run[piece.address], pattern_of(piece)) for piece in pieces(image)
           if times_run[piece.address] >= OFTEN and SCHEDULER.search(piece.origin)]
    return [pattern for _, pattern in sorted(hot)]


def order(calculator: Path, lateness: Path) -> list[str]:
    """The hottest of each side is nearest to the middle."""
    *others, in_sum = (heat(calculator, program.lines) for program in programs())
    in_programs: Counter[str] = sum(others, Counter())
    middle = scheduler(lateness)
    before = sorted(in_programs.keys() - middle,
                    key=lambda name: (name in in_sum, in_programs[name], name))
    after = sorted(in_sum.keys() - middle - in_programs.keys(),
                   key=lambda name: (-in_sum[name], name))
    return before + middle + after


if __name__ == "__main__":
    SCRIPT.write_text(HEADING + "".join(f"{each}\n" for each in order(*map(Path, sys.argv[1:]))))
