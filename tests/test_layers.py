"""The folders, and the files of the larger ones, use each other in one direction only."""

import functools
import graphlib
import re
from pathlib import Path

import pytest

from harness import BUILDS, CROSS_COMPILE, ROOT, image, run

ONE_FILE = ROOT / "lib/mathex/mathex.c"


@functools.cache
def uses(folder):
    """For each source file, the others in the folder whose symbols it links against."""
    image("virt")
    sources = [path.relative_to(ROOT) for path in (ROOT / folder).rglob("*.[cS]")
               if path != ONE_FILE]
    listing = run([f"{CROSS_COMPILE}nm", *(path.with_suffix(".o") for path in sources)],
                  cwd=ROOT / BUILDS["virt"]).stdout
    symbols = dict(zip(sources, re.split(r"(?m)^\S+\.o:$", listing)[1:], strict=True))
    homes = {name: source for source, text in symbols.items()
             for name in re.findall(r" [A-TV-Z] (\S+)", text)}
    return {source: {homes[name] for name in re.findall(r" U (\S+)", text) if name in homes}
            for source, text in symbols.items()}


@pytest.mark.parametrize("folder", ["kernel", "console", "lib/mathex"])
def test_no_files_use_each_other_in_a_circle(folder):
    graph = uses(folder)
    assert sum(map(len, graph.values())) > len(graph)
    graphlib.TopologicalSorter(graph).prepare()


@pytest.mark.parametrize(("folder", "below"), [
    ("kernel", {"boot", "drivers"}), ("boot", {"drivers"}), ("boards", {"boot", "drivers"}),
    ("drivers", set()),
])
def test_a_folder_includes_only_those_below_it(folder, below):
    included = {(str(path.relative_to(ROOT)), other) for path in (ROOT / folder).rglob("*.[chS]")
                for other in re.findall(r'#include "(\w+)/', path.read_text())}
    assert included
    assert {pair for pair in included if pair[1] not in {folder, *below}} == set()


def test_each_file_of_the_mathex_core_uses_only_those_that_are_listed_before_it():
    listed = [Path("lib/mathex", name) for name in re.findall(r'"(.*)"', ONE_FILE.read_text())]
    graph = uses("lib/mathex")
    assert set(listed) == {source for source in graph if "core" in source.parts}
    assert {(source, later) for i, source in enumerate(listed)
            for later in graph[source] - set(listed[:i])} == set()


@pytest.mark.parametrize("board", ["virt", "hifive1"])
def test_the_console_links_only_the_vm_that_it_runs(board):
    symbols = run([f"{CROSS_COMPILE}nm", image(board)]).stdout.split()
    assert "mx_bounded_run" in symbols and "mx_vm_run" not in symbols


def test_the_calculator_includes_only_the_public_header():
    text = (ROOT / "apps/rvcalc/main.c").read_text()
    assert re.findall(r"#include (\S+)", text) == ['"console/console.h"']


def test_every_error_of_the_console_is_counted():
    """One that is printed as plain text would not stop a script's :save, or fail a restore."""
    printed = re.compile(r'\("(\\n)?error: ')
    assert [path.name for path in (ROOT / "console").rglob("*.c")
            if printed.search(path.read_text())] == ["out.c"]
