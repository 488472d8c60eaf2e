"""Runs the benchmarks, and holds their figures against their limits and their record."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import cycles
from figures import (LIMITS, PREFIXES, RECORDED, Figures, Limits, broken_limits, columns_of, drift,
                     format_figures, parse_figures, write_pages)
from rvcalc.machines import qemu_command

RESULTS = Path("build/bench.tsv")


def run_image(board: str, image: Path, sstc: bool = True) -> Figures:
    run = subprocess.run(
        qemu_command(board, image, harts=1, icount=True, sstc=sstc),
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600,
    )
    rows = parse_figures(run.stderr)
    if run.returncode != 0 or not rows:
        sys.exit(f"{image} failed:\n{run.stdout}{run.stderr}")
    return rows


def count_bytes(probe: Path) -> int:
    """Adds up the code, constants and data that a probe linked, other than its own."""
    layout = probe.with_suffix(".map").read_text().split("Linker script and memory map")[1]
    sections = re.findall(r"^ \.(?:text|s?rodata|s?data)\S*\s+0x\w+\s+(0x\w+) (\S+)", layout, re.M)
    own = str(probe.with_suffix(".o"))
    return sum(int(size, 16) for size, origin in sections if origin != own)


def measure(image: Path) -> Figures:
    if image.parts[1] == "hifive1":  # the chip's own build
        return cycles.measure(image)
    board, prefix = ("virt", "") if image.parts[1] == "virt" else ("hifive1", PREFIXES["rv32"])
    if image.parent.name == "size":
        figures = {re.sub(r"^(double\.)?", r"\1size.", image.stem): float(count_bytes(image))}
    else:
        figures = run_image(board, image)
    if board == "virt" and image.match("bench/coro.elf"):
        without_sstc = run_image(board, image, sstc=False)
        figures |= {row: figure for row, figure in without_sstc.items() if row.endswith(".sbi")}
    return {prefix + row: figure for row, figure in figures.items()}


def show(limits: Limits, figures: Figures) -> None:
    for rows in limits.tables.values():
        measured = [row for row in rows if figures.keys() & row.figure_names()]
        columns = [[heading.strip("`†"), *cells]
                   for heading, cells in columns_of(measured, figures) if heading != "What"]
        widths = [max(map(len, column)) + 2 for column in columns]
        for name, *cells in zip(*columns):
            print(name.ljust(widths[0]) + "".join(map(str.rjust, cells, widths[1:])).rstrip())
        if measured:
            print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", type=Path, nargs="+")
    parser.add_argument("--partial", action="store_true", help="these are not all the images")
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    limits, recorded = Limits.parse(LIMITS.read_text()), parse_figures(RECORDED.read_text())
    figures = {row: figure for image in options.images for row, figure in measure(image).items()}
    for prefix in ("", PREFIXES["rv32"]):
        if f"{prefix}size.mathex.machine" in figures:
            figures[f"{prefix}size.mathex.machine"] -= figures[f"{prefix}size.mathex.all"]
    RESULTS.write_text(format_figures(figures))
    show(limits, figures)
    complaints = list(broken_limits(limits, figures, options.partial))
    if not options.record:
        noise = {name: row.noise for row in limits.rows.values() for name in row.figure_names()}
        allowed = {name: figure + noise.get(name, 0) for name, figure in recorded.items()}
        complaints += drift(allowed, figures, options.partial)
    elif not complaints:
        RECORDED.write_text(format_figures(recorded | figures if options.partial else figures))
        write_pages()
    if complaints:
        sys.exit("\n".join(complaints))


if __name__ == "__main__":
    main()
