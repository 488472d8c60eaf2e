"""Runs each C test program on every machine that its "Runs on:" line names."""

import re

import pytest

from harness import ROOT
from suite import programs, run_program


def is_slow(program, machine):
    """These machines need a build of their own, or mostly repeat what another shows. A program may
    name more in a "Slow on:" line, and conftest.py adds the Unleashed."""
    named = re.findall(r"(?m)^// Slow on: (.*)", (ROOT / f"{program}.c").read_text())
    return re.search("narrow|cortex|sbi", machine) or machine in " ".join(named).split()


@pytest.mark.parametrize(("program", "machine"), [
    pytest.param(*pair, marks=[pytest.mark.slow] if is_slow(*pair) else []) for pair in programs()
])
def test_program(program, machine):
    passed, output = run_program(program, machine)
    assert passed, output
