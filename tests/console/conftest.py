"""Freshly booted consoles."""

import pytest

from serial_console import Batch, Console, Terminal

# The largest board, on four harts, and the smallest. The console's code is the same on both, and
# `make test` meets the largest through the transcripts and the fixture `virt`.
MACHINES = [pytest.param("virt-smp", marks=pytest.mark.slow), "hifive1"]


@pytest.fixture(params=MACHINES)
def machine(request):
    return request.param


@pytest.fixture
def console(machine):
    with Console(machine) as booted:
        yield booted


@pytest.fixture
def batch(machine):
    with Batch(machine) as booted:
        yield booted


@pytest.fixture
def terminal(machine):
    with Terminal(machine) as booted:
        yield booted


@pytest.fixture
def virt():
    with Batch("virt-smp") as booted:
        yield booted
