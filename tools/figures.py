"""Reads the benchmarks' limits and recorded figures, and writes the manual's tables from them.

A figure is named by its row, after its column if that is not rv64 and "double." if it is not ours.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LIMITS = Path("bench/limits.toml")
RECORDED = Path("bench/recorded.tsv")
COSTS = Path(__file__).parent / "model/costs.def"
PAGES = [Path("docs/figures.md"), Path("README.md")]
PREFIXES = {"rv32": "rv32.", "rv64": ""}
# The columns of the rows that are measured on the model of the HiFive1, and their headings.
MODELLED = {"instructions": "Instructions", "model": "Modelled", "each": "For each instruction",
            "cold": "Cold", "dearest": "Dearest"}
PREFIXES |= {column: f"{column}." for column in MODELLED}
GROWTH_ALLOWED = 1.05
# Cycles also depend on where the linker happens to put each function.
MODELLED_GROWTH_ALLOWED = 1.25

Figures = dict[str, float]
# Each column's cells, under its heading. Headings may repeat.
Columns = list[tuple[str, list[str]]]


@dataclass
class Row:
    name: str
    what: str = ""
    must: Figures = field(default_factory=dict)
    goal: Figures = field(default_factory=dict)
    missed: list[str] = field(default_factory=list)
    peers: Figures = field(default_factory=dict)
    noise: float = 0

    def figure_names(self) -> list[str]:
        return [prefix + who + self.name for prefix in PREFIXES.values() for who in ("", "double.")]


@dataclass
class Limits:
    tables: dict[str, list[Row]]
    headlines: list[dict[str, str]]

    @classmethod
    def parse(cls, text: str) -> "Limits":
        tables: dict[str, Any] = tomllib.loads(text)
        headlines = tables.pop("headlines", [])
        return cls({table: [Row(name, **entry) for name, entry in rows.items()]
                    for table, rows in tables.items()}, headlines)

    @property
    def rows(self) -> dict[str, Row]:
        return {row.name: row for rows in self.tables.values() for row in rows}


def parse_figures(text: str) -> Figures:
    return {name: float(figure) for name, figure in re.findall(r"^(\S+)\t([\d.]+)$", text, re.M)}


def format_figures(figures: Figures) -> str:
    return "".join(f"{name}\t{figures[name]:.10g}\n" for name in sorted(figures))


def broken_limits(limits: Limits, figures: Figures, partial: bool) -> Iterator[str]:
    """What is wrong with a run whatever has been recorded, so that recording cannot excuse it."""
    known = {name for row in limits.rows.values() for name in row.figure_names()}
    yield from (f"{name} has no row in {LIMITS}" for name in figures if name not in known)
    for row in limits.rows.values():
        for target, must in row.must.items():
            name = PREFIXES[target] + row.name
            if name not in figures:
                if not partial:
                    yield f"{name} has a Must, but was not measured"
            elif figures[name] > must and target not in row.missed:
                yield f"{name} is {figures[name]:.10g}, past its Must of {must}"
            elif figures[name] <= must and target in row.missed:
                yield f"{name} meets its Must, but {LIMITS} lists it as missed"


def drift(recorded: Figures, figures: Figures, partial: bool) -> Iterator[str]:
    """How a run differs from the record, in ways that only a deliberate change should bring."""
    for name, figure in figures.items():
        growth = MODELLED_GROWTH_ALLOWED if name.split(".")[0] in MODELLED else GROWTH_ALLOWED
        if name not in recorded:
            yield f"{name} has no recorded figure"
        elif figure > recorded[name] * growth:
            yield f"{name} has grown from {recorded[name]:.10g} to {figure:.10g}"
    if not partial:
        yield from (f"{name} was not measured" for name in recorded if name not in figures)


def cell(figures: Figures, name: str) -> str:
    return f"{figures[name]:.10g}" if name in figures else ""


def columns_of(rows: list[Row], figures: Figures) -> Columns:
    columns = [("Row", [row.name for row in rows]), ("What", [row.what for row in rows])]
    for target, prefix in PREFIXES.items():
        columns += [
            (MODELLED.get(target, target), [cell(figures, prefix + row.name) for row in rows]),
            ("`double`", [cell(figures, f"{prefix}double.{row.name}") for row in rows]),
            ("Must", [cell(row.must, target) + " missed" * (target in row.missed) for row in rows]),
            ("Goal", [cell(row.goal, target) for row in rows]),
        ]
    peers = dict.fromkeys(peer for row in rows for peer in row.peers)
    columns += [(f"{peer}†", [cell(row.peers, peer) for row in rows]) for peer in peers]
    return [(heading, cells) for heading, cells in columns if any(cells)]


def headline_columns(limits: Limits, figures: Figures) -> Columns:
    def rounded(name: str) -> str:
        return f"{figures[name]:.0f}" if name in figures else ""

    def rival(line: dict[str, str], prefix: str) -> str:
        if "peer" not in line:
            return rounded(f"{prefix}double.{line['row']}")
        figure = limits.rows[line["row"]].peers[line["peer"]]
        return "" if prefix else f"{figure:.0f} in {line['peer']}†"

    def cycles(who: str) -> list[str]:
        return [rounded(f"model.{who}{line.get('cycles')}") for line in limits.headlines]

    columns = [("", [line["what"] for line in limits.headlines]),
               ("HiFive1, modelled cycles", cycles("")), ("soft `double`", cycles("double."))]
    for target in ("rv32", "rv64"):
        prefix = PREFIXES[target]
        columns += [
            (f"{target} instructions",
             [rounded(prefix + line["row"]) for line in limits.headlines]),
            ("soft `double`" if prefix else "soft `double`, or a peer",
             [rival(line, prefix) for line in limits.headlines])]
    return columns


def program_columns(limits: Limits, figures: Figures) -> Columns:
    """The programs that the peers have run too, in thousands on rv32."""
    rows = [row for row in limits.tables["machine"] if row.peers]
    names = [row.name.removeprefix("machine.") for row in rows]

    def column(prefix: str) -> list[str]:
        return [f"{figures[prefix + name]:.0f}" for name in names]

    return [("Program", [limits.rows[f"program.{name}"].what for name in names]),
            ("Machine code", column("rv32.machine.")), ("VM", column("rv32.program.")),
            *((f"{peer}†", [cell(row.peers, peer) for row in rows]) for peer in rows[0].peers),
            ("Machine code, modelled cycles", column("model.machine."))]


def cost_columns() -> Columns:
    costs = re.findall(r'^[A-Z]+\((\w+), (\d+), (?:(\d+), (\d+), )?"(.*)"\)$',
                       COSTS.read_text(), re.M)
    rows = [(f"`{name}`", value, f"{cheapest} to {dearest}" if dearest else "", source)
            for name, value, cheapest, dearest, source in costs]
    return [(heading, [row[place] for row in rows]) for place, heading in
            enumerate(["Cost", "Used", "Range, if assumed", "Meaning and source"])]


def markdown(columns: Columns) -> str:
    lines = zip(*([heading, "---", *cells] for heading, cells in columns))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def with_tables(page: str, limits: Limits, figures: Figures) -> str:
    """The page, with a fresh table under each line `<!-- figures: NAME -->`."""
    def table(marker: re.Match[str]) -> str:
        name = marker[2]
        return marker[1] + markdown(headline_columns(limits, figures) if name == "headlines"
                                    else program_columns(limits, figures) if name == "rivals"
                                    else cost_columns() if name == "costs"
                                    else columns_of(limits.tables[name], figures))

    return re.sub(r"^(<!-- figures: (\S+) -->\n)(?:\|.*\n)*", table, page, flags=re.M)


def write_pages() -> None:
    limits, recorded = Limits.parse(LIMITS.read_text()), parse_figures(RECORDED.read_text())
    for page in PAGES:
        page.write_text(with_tables(page.read_text("utf-8"), limits, recorded), "utf-8")


if __name__ == "__main__":
    write_pages()
