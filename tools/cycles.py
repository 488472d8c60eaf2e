"""Measures the benchmark's rows of modelled cycles on the HiFive1."""

import re
import sys
from pathlib import Path
from statistics import mean
from typing import NamedTuple, Sequence

from figures import Figures, parse_figures
from model_runs import all_dearest, run

PROGRAMS = Path("tests/transcripts/speed.txt")
# The spare word that a program may poke: the GPIO output register.
PORT = "port = 0x1001200c"
SUM = "sum(k, 1, 200, exp(-k/700)*sin(k/3)+ln(k)/sqrt(k))"
# How mpmath's value begins.
SUM_ANSWER = "~ 101.85664005747"
# A timer tick adds a third to the shortest program, and falls in one run or another by chance.
RUNS = 5


class Program(NamedTuple):
    name: str
    lines: list[str]  # the last is the call, and the others are what it needs
    answer: str


def programs() -> list[Program]:
    """Each call in the transcript, with the lines since the one before."""
    found, lines = [], [PORT]
    for line in PROGRAMS.read_text().splitlines():
        if line.startswith(("> ", "... ")):
            lines.append(line.split(" ", 1)[1])
        elif line.startswith("= ") and (call := re.fullmatch(r"(\w+)\([^=]*\)", lines[-1])):
            found.append(Program(call[1], lines, line))
            lines = [PORT]
    return [*found, Program("sum", [SUM], SUM_ANSWER)]


def time_program(image: Path, program: Program, options: Sequence[str],
                 compiled: bool = False) -> tuple[float, float]:
    """Its mean instructions and cycles, by :time."""
    *needed, call = program.lines
    needed += [f"{call};"] * 2 if compiled else [":compile off"]
    output = run(image, [*needed, *[f":time {call}"] * RUNS], options).stdout
    found = re.findall(r"^(.*)\n.* ms, (\d+) instructions, (\d+) cycles", output, re.MULTILINE)
    if [answer.startswith(program.answer) for answer, _, _ in found] != [True] * RUNS:
        sys.exit(f"{program.name} did not give {program.answer}:\n{output}")
    return mean(int(each[1]) for each in found), mean(int(each[2]) for each in found)


def measure_calculator(image: Path, options: Sequence[str]) -> Figures:
    figures = {}
    for program in programs():
        instructions, cycles = time_program(image, program, options)
        figures[f"instructions.cycles.{program.name}"] = round(instructions / 1000, 1)
        figures[f"model.cycles.{program.name}"] = round(cycles / 1000, 1)
        figures[f"each.cycles.{program.name}"] = round(cycles / instructions, 2)
        if program.name != "sum":
            _, cycles = time_program(image, program, options, compiled=True)
            figures[f"model.machine.{program.name}"] = round(cycles / 1000, 1)
    saving = run(image, ["x = 1", ":save"], [*options, "--summary"])
    summary = parse_figures(saving.stderr)
    if "saved" not in saving.stdout or summary["flash_suspensions"] == 0:
        sys.exit(f"the save erased nothing:\n{saving.stdout}")
    return figures | {"model.cycles.masked": summary["longest_masked_us"]}


def measure_with(image: Path, options: Sequence[str]) -> Figures:
    """The image is the calculator's, or a program of bench/cycles that prints its own rows."""
    if image.parent.name != "cycles":
        return measure_calculator(image, options)
    figures = parse_figures(run(image, options=options).stderr)
    for state in ("model.", "cold."):
        rivals = [name for name in figures if name.startswith(f"{state}double.")]
        if rivals:
            figures[f"{state}cycles.losses"] = sum(
                figures[name.replace("double.", "")] >= figures[name] for name in rivals)
    return figures


def measure(image: Path) -> Figures:
    dearest = measure_with(image, all_dearest())
    return measure_with(image, []) | {
        name.replace("model.", "dearest.", 1): figure
        for name, figure in dearest.items() if name.startswith("model.")}
