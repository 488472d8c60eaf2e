"""A short form of the control loops of `make accuracy`."""

import pytest
from loops_accuracy import LOOPS, check
from serial_console import Batch


# A bound that grows by a hundredth on each turn has lost eight digits after so many.
@pytest.mark.slow
@pytest.mark.parametrize("board", ["virt", "hifive1"])
def test_control_loops_run_to_their_end_within_their_bounds(board):
    with Batch(board) as console:
        faults = {name: check(console, loop, 2000)[1] for name, loop in LOOPS.items()}
    assert not {name: fault for name, fault in faults.items() if fault}
