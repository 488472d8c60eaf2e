"""Fails if a stack of the calculator is smaller than the deepest chain of calls that runs on it."""

import argparse
import sys
from pathlib import Path

from call_graph import Image, Unbounded
from stack_depth import Analysis, Chain, deepest_of
from stack_rules import APART, INJECTED, POINTERS, TASK_END, TASK_ENTRY

STACKS = ("console", "calculation", "boot", "trap")
# The scheduler keeps a canary in a task's lowest word.
CANARY_BYTES = 8


def stacked(*chains: Chain) -> Chain:
    steps = tuple(step for chain in chains for step in chain.functions)
    return Chain(sum(chain.depth for chain in chains), steps)


def preemption(analysis: Analysis) -> Chain:
    return stacked(*map(analysis.chain_from, ("*:coro_trap_entry", "*:coro_trampoline")))


def worst_cases(image: Image) -> dict[str, Chain]:
    whole = Analysis(image, POINTERS, APART)
    whole.refuse_stray_pointers()
    plain = preemption(Analysis(image, POINTERS | {INJECTED: []}, APART))
    # The call that aborts a calculation is injected by one preemption, and may suffer another.
    injecting = [preemption(whole)] if whole.named(POINTERS[INJECTED]) & whole.pointed_at else []

    def task(entry: str, *on_top: Chain) -> Chain:
        own = Analysis(image, POINTERS | {TASK_ENTRY: [entry]}, APART)
        return stacked(own.chain_from("kernel/task:run"), *on_top, Chain(CANARY_BYTES, ()))

    idle = stacked(whole.chain_from("*:coro_run"), plain)
    ending = stacked(whole.chain_from("*:coro_run"), whole.chain_from(TASK_END))
    return {
        "console": task("*:run_main", plain),
        "calculation": task("*:calculation_main", *injecting, plain),
        "boot": deepest_of([whole.chain_from("*:kernel_main"), idle, ending]),
        "trap": whole.chain_from("*:trap_vector"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objdump")
    parser.add_argument("elf", type=Path)
    for stack in STACKS:
        parser.add_argument(stack, type=int, help="this stack's size in bytes")
    parser.add_argument("--severity", default="error", help="what to call a failure")
    options = parser.parse_args()
    heading = f"{options.elf}: {options.severity}"
    try:
        chains = worst_cases(Image(options.objdump, options.elf))
    except Unbounded as reason:
        sys.exit(f"{heading}: {reason}; see tools/stack_rules.py")

    errors = []
    for stack, chain in chains.items():
        size = getattr(options, stack)
        print(f"{stack}\t{chain.depth}\t{size}\t{chain}")
        if chain.depth > size:
            errors.append(f"the {stack} stack has {size} bytes and needs {chain.depth}: {chain}")
    if errors:
        sys.exit("\n".join(f"{heading}: {error}" for error in errors))


if __name__ == "__main__":
    main()
