"""No call of lib/fxp takes more stack on rv32 than its manual says."""

import re

from call_graph import Image
from harness import CROSS_COMPILE, ROOT, image
from stack_depth import Analysis


def test_deepest_call_on_rv32():
    limit = re.search(r"(\d+) bytes of stack", (ROOT / "lib/fxp/README.md").read_text()).group(1)
    linked = Image(f"{CROSS_COMPILE}objdump", image("hifive1", "fxp_calls"))
    deepest = Analysis(linked, rules={}, apart=[]).chain_from("lib/fxp/*:fxp_*")
    print(deepest.depth, deepest)
    assert 0 < deepest.depth <= int(limit), str(deepest)
