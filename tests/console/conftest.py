"""Freshly booted consoles."""

import pytest

from serial_console import Batch, Console, Terminal

# The largest board, on four harts, and the smallest.
MACHINES = ["virt-smp", "hifive1"]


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
