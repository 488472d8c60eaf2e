"""fxp and mathex give the same digits, marks and bounds on every processor."""

import re

import pytest
from suite import programs, run_program

PROGRAM = "tests/boards/digest"


def digests(machine):
    passed, output = run_program(PROGRAM, machine)
    assert passed, output
    return re.findall(r"^digest (\w+) (.*)$", output, re.MULTILINE)


@pytest.mark.slow
@pytest.mark.parametrize("machine", [
    machine for program, machine in programs() if program == PROGRAM and machine != "host"])
def test_same_as_on_the_host(machine):
    on_host = digests("host")
    assert len(dict(on_host)) == 73
    assert digests(machine) == on_host
