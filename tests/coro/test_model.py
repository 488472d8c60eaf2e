"""Has spin search the model of the scheduler's protocol, as it is and with faults planted."""

import os
import re

import pytest

from harness import ROOT, run

pytestmark = pytest.mark.slow

# Calls in each run of the model. A chain of two mutexes takes five, and each more costs sevenfold.
STEPS = int(os.environ.get("MODEL_STEPS", 5))


def search(folder, *defines):
    """Returns the verifier's report."""
    model = ROOT / "tests/coro/protocol.pml"
    for command in (
        ["spin", *(f"-D{define}" for define in defines), "-a", model],
        ["gcc", "-O1", "-w", "-DSAFETY", "-DNOREDUCE", "-DCOLLAPSE", "pan.c", "-o", "pan"],
        ["./pan", "-n", "-w24"],
    ):
        result = run(command, cwd=folder, timeout=3600)
        assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize(("calls", "steps"), [("PAUSES", STEPS - 1), ("MUTEXES", STEPS)])
def test_the_model_has_no_fault(tmp_path, calls, steps):
    report = search(tmp_path, calls, f"STEPS={steps}")
    assert "errors: 0" in report and not re.search("not completed|too small", report), report
    states = re.search(r"(\S+) states, stored", report)[1]
    print(f"\n{calls.lower()}: {steps} calls, {states} states")


@pytest.mark.parametrize(("calls", "fault", "broken_rule"), [
    ("PAUSES", "EARLY_UNLOCK", "on_cpu"),
    ("PAUSES", "LATE_CLEAR", "posted"),
    ("PAUSES", "ERRAND_IGNORED", "posted"),
    ("MUTEXES", "PRIORITY_KEPT", "due"),
    ("MUTEXES", "CHAIN_CUT", "due"),
])
def test_the_model_finds_a_planted_fault(tmp_path, calls, fault, broken_rule):
    report = search(tmp_path, calls, f"FAULT_{fault}", "STEPS=5")
    assert re.search(rf"assertion violated .*{broken_rule}", report), report
