"""Runs the benchmarks, and holds their figures against those recorded in docs/figures.md."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from rvcalc.machines import qemu_command

FIGURES = Path("docs/figures.md")
RESULTS = Path("build/bench.tsv")
# The columns of docs/figures.md that are measured here, and the prefix of their rows.
MEASURED = {"rv64": "", "rv32": "rv32.", "double": "double.", "rv32 double": "rv32.double."}
GROWTH_ALLOWED = 1.05

Figures = dict[str, float]
Row = dict[str, str]


def run_image(board: str, image: Path, sstc: bool = True) -> Figures:
    run = subprocess.run(
        qemu_command(board, image, harts=1, icount=True, sstc=sstc),
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600,
    )
    rows = re.findall(r"^(\S+)\t([\d.]+)$", run.stderr, re.MULTILINE)
    if run.returncode != 0 or not rows:
        sys.exit(f"{image} failed:\n{run.stdout}{run.stderr}")
    return {row: float(figure) for row, figure in rows}


def count_bytes(probe: Path) -> int:
    """Adds up the code, constants and data that a probe linked, other than its own."""
    layout = probe.with_suffix(".map").read_text().split("Linker script and memory map")[1]
    sections = re.findall(r"^ \.(?:text|s?rodata|s?data)\S*\s+0x\w+\s+(0x\w+) (\S+)", layout, re.M)
    own = str(probe.with_suffix(".o"))
    return sum(int(size, 16) for size, origin in sections if origin != own)


def measure(image: Path) -> Figures:
    board, prefix = ("virt", "") if image.parts[1] == "virt" else ("hifive1", MEASURED["rv32"])
    if image.parent.name == "size":
        figures = {re.sub(r"^(double\.)?", r"\1size.", image.stem): float(count_bytes(image))}
    else:
        figures = run_image(board, image)
    if board == "virt" and image.match("bench/coro.elf"):
        without_sstc = run_image(board, image, sstc=False)
        figures |= {row: figure for row, figure in without_sstc.items() if row.endswith(".sbi")}
    return {prefix + row: figure for row, figure in figures.items()}


def table_rows(lines: list[str]) -> Iterator[tuple[int, Row]]:
    """The line number and cells of each row in the tables whose first column is `Row`."""
    header: list[str] = []
    for number, line in enumerate(lines):
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if cells[0] == "Row" or not line.startswith("|"):
            header = cells if cells[0] == "Row" else []
        elif header and cells[0] != "---":
            yield number, dict(zip(header, cells, strict=True))


def complaints_about(name: str, figure: float, recorded: str, must: str) -> Iterator[str]:
    if not recorded:
        yield f"{name} has no recorded figure"
    elif figure > float(recorded) * GROWTH_ALLOWED:
        yield f"{name} has grown from {recorded} to {figure:.10g}"
    elif must and float(recorded) <= float(must) < figure:
        yield f"{name} is {figure:.10g}, past its limit of {must}"


def update(row: Row, unplaced: Figures, partial: bool) -> list[str]:
    """Moves the row's figures into it, and returns what is wrong with them."""
    complaints: list[str] = []
    for column in row.keys() & MEASURED.keys():
        name = MEASURED[column] + row["Row"]
        if name in unplaced:
            must = row.get("Must", "") if column == "rv64" else ""
            complaints += complaints_about(name, unplaced[name], row[column], must)
            row[column] = f"{unplaced.pop(name):.10g}"
        elif row[column] and not partial:
            complaints.append(f"{name} was not measured")
    return complaints


def show(rows: list[Row]) -> None:
    widths: dict[str, int] = {}
    for row in rows:
        columns = [column for column in row if column not in ("Row", "What")]
        if columns != list(widths):
            widths = {column: max(9, len(column) + 2) for column in columns}
            print("\n" + " " * 28 + "".join(column.rjust(widths[column]) for column in columns))
        missed = float(row["rv64"] or 0) > float(row.get("Must") or "inf")
        cells = "".join(row[column].rjust(widths[column]) for column in columns)
        print(row["Row"].ljust(28) + cells + ("  MISSED" if missed else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", type=Path, nargs="+")
    parser.add_argument("--partial", action="store_true", help="these are not all the images")
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    figures = {row: figure for image in options.images for row, figure in measure(image).items()}
    RESULTS.write_text("".join(f"{row}\t{figure:.10g}\n" for row, figure in figures.items()))

    lines = FIGURES.read_text().splitlines()
    complaints, measured_rows = [], []
    for number, row in table_rows(lines):
        count = len(figures)
        complaints += update(row, figures, options.partial)
        lines[number] = "| " + " | ".join(row.values()) + " |"
        if len(figures) < count:
            measured_rows.append(row)
    show(measured_rows)
    if options.record:
        FIGURES.write_text("\n".join(lines) + "\n")
        complaints = []
    complaints += [f"{name} ({figures[name]:.10g}) has no row in {FIGURES}" for name in figures]
    if complaints:
        sys.exit("\n".join(["", *complaints]))


if __name__ == "__main__":
    main()
