"""Runs each C test program on every machine that its "Runs on:" line names."""

import pytest

from suite import programs, run_program


@pytest.mark.parametrize(("program", "machine"), list(programs()))
def test_program(program, machine):
    passed, output = run_program(program, machine)
    assert passed, output
