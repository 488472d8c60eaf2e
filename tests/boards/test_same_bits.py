"""fxp and mathex give the same digits and marks on the host, on rv64 and on rv32."""

import re

import pytest
from harness import host_program, image, run, run_image

PROGRAM = "tests/boards/digest"


def digests(result):
    return re.findall(r"^digest (\w+) (.*)$", result.stderr, re.MULTILINE)


@pytest.mark.parametrize("board", ["virt", "hifive1"])
def test_same_as_on_the_host(board):
    on_host = digests(run([host_program(PROGRAM)]))
    assert len(dict(on_host)) == 31
    assert digests(run_image(board, image(board, PROGRAM))) == on_host
