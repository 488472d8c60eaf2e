"""Each fuzzer still builds, and survives its first inputs. `make fuzz` is the real search."""

import re

import pytest
from harness import ROOT, make, run

RUNS = 2000


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("tests/fuzz/*.c")))
def test_fuzzer(name):
    report = make("fuzz", f"ONLY={name}", f"FUZZ_LIMIT=-runs={RUNS} -seed=1")
    assert int(re.search(r"number_of_executed_units: (\d+)", report)[1]) >= RUNS


def test_a_mistyped_fuzzer_is_no_success():
    result = run(["make", "fuzz", "ONLY=fromula"])
    assert result.returncode != 0 and 'no fuzzer "fromula"' in result.stderr
