"""The files of the kernel and of the console use each other in one direction only."""

import graphlib
import re

import pytest

from harness import BUILDS, CROSS_COMPILE, ROOT, image, run


def uses(folder):
    """For each source file, the others in the folder whose symbols it links against."""
    image("virt")
    sources = [path.relative_to(ROOT) for path in (ROOT / folder).rglob("*.[cS]")]
    symbols = {
        source: run([f"{CROSS_COMPILE}nm", BUILDS["virt"] / source.with_suffix(".o")]).stdout
        for source in sources
    }
    homes = {name: source for source, text in symbols.items()
             for name in re.findall(r" [A-TV-Z] (\S+)", text)}
    return {source: {homes[name] for name in re.findall(r" U (\S+)", text) if name in homes}
            for source, text in symbols.items()}


@pytest.mark.parametrize("folder", ["kernel", "console"])
def test_no_files_use_each_other_in_a_circle(folder):
    graph = uses(folder)
    assert sum(map(len, graph.values())) > len(graph)
    graphlib.TopologicalSorter(graph).prepare()


def test_the_calculator_includes_only_the_public_header():
    text = (ROOT / "apps/rvcalc/main.c").read_text()
    assert re.findall(r"#include (\S+)", text) == ['"console/console.h"']
