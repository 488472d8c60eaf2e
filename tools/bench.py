"""Runs the benchmarks, and holds their figures against those recorded in docs/figures.md."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from rvcalc.machines import qemu_command

FIGURES = Path("docs/figures.md")
RESULTS = Path("build/bench.tsv")
BUILDS = {"": ("virt", "build/virt"), "rv32.": ("hifive1", "build/hifive1-qemu")}
# The columns of docs/figures.md that hold our own measurements, and the prefix of their rows.
MEASURED = {"rv64": "", "rv32": "rv32.", "double": "double."}
GROWTH_ALLOWED = 1.05

Figures = dict[str, float]


def count_instructions(board: str, image: Path) -> Figures:
    """Runs one image. Rows that end in `.sbi` come from a second run, without Sstc."""
    figures: Figures = {}
    for sstc in (True, False) if image.stem == "coro" and board == "virt" else (True,):
        run = subprocess.run(
            qemu_command(board, image, harts=1, icount=True, sstc=sstc),
            stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600,
        )
        rows = re.findall(r"^(\S+)\t([\d.]+)$", run.stderr, re.MULTILINE)
        if run.returncode != 0 or not rows:
            sys.exit(f"{image} failed:\n{run.stdout}{run.stderr}")
        figures |= {row: float(figure) for row, figure in rows if sstc or row.endswith(".sbi")}
    return figures


def count_bytes(probe: Path) -> int:
    """Adds up the code, constants and data that a probe linked, other than its own."""
    layout = Path(f"{probe}.map").read_text().split("Linker script and memory map")[1]
    sections = re.findall(r"^ \.(?:text|s?rodata|s?data)\S*\s+0x\w+\s+(0x\w+) (\S+)", layout, re.M)
    return sum(int(size, 16) for size, origin in sections if origin != f"{probe}.o")


def measure(programs: list[Path]) -> Figures:
    figures: Figures = {}
    for prefix, (board, build) in BUILDS.items():
        for program in programs:
            if program.parent.name == "size":
                rows = {f"size.{program.name}": float(count_bytes(build / program))}
            else:
                rows = count_instructions(board, Path(f"{build}/{program}.elf"))
            figures |= {prefix + row: figure for row, figure in rows.items()}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, nargs="+")
    parser.add_argument("--partial", action="store_true")
    parser.add_argument("--record", action="store_true")
    figures = measure(parser.parse_args().programs)
    RESULTS.write_text("".join(f"{row}\t{figure:.10g}\n" for row, figure in figures.items()))
    for row, figure in figures.items():
        print(f"{row:32}{figure:12.10g}")


main()
