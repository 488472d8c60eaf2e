"""No call of lib/fxp takes more stack on rv32 than its manual says."""

import re

from call_graph import Image
from harness import CROSS_COMPILE, ROOT, image
from stack_depth import Analysis


def test_deepest_call_on_rv32(monkeypatch):
    limit = re.search(r"(\d+) bytes of stack", (ROOT / "lib/fxp/README.md").read_text()).group(1)
    monkeypatch.chdir(ROOT)  # the linker's map has relative paths
    linked = Image(f"{CROSS_COMPILE}objdump", image("hifive1", "fxp_calls").relative_to(ROOT))
    # memset jumps within itself, through a register.
    deepest = Analysis(linked, rules={"libc.a:memset": []}, apart=[]).chain_from("lib/fxp/*:fxp_*")
    print(deepest.depth, deepest)
    assert 0 < deepest.depth <= int(limit), str(deepest)
