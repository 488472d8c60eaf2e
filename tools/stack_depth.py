"""Finds the deepest chain of calls from a function, or says why there is no bound on it."""

import functools
from fnmatch import fnmatchcase
from typing import Iterable, NamedTuple, Optional

from call_graph import Function, Image, Unbounded

# For each pointer that is called, what it may hold; the first match counts. All are shell
# patterns. @NAME stands for the functions in such tables, and &NAME for those whose address such
# functions take.
Rules = dict[str, list[str]]


class Chain(NamedTuple):
    depth: int
    functions: tuple[Function, ...]

    def __str__(self) -> str:
        return " > ".join(f"{step.name.split(':')[1]} {step.frame}" for step in self.functions)


def matches(function: Function, pattern: str) -> bool:
    if pattern.startswith("@"):
        return any(fnmatchcase(table, pattern[1:]) for table in function.tables)
    if pattern.startswith("&"):
        return any(fnmatchcase(taker, pattern[1:]) for taker in function.taken_by)
    return fnmatchcase(function.name, pattern)


def stacked(*chains: Chain) -> Chain:
    steps = tuple(step for chain in chains for step in chain.functions)
    return Chain(sum(chain.depth for chain in chains), steps)


def deepest_of(chains: Iterable[Chain]) -> Chain:
    return max(chains, key=lambda chain: chain.depth)


class Analysis:
    """`apart` names functions that never run on top of their caller's frame. `relays` names those
    that call just the function which their caller hands them."""

    def __init__(
        self, image: Image, rules: Rules, apart: list[str], relays: Iterable[str] = ()
    ) -> None:
        self.functions = list(image.functions.values())
        self.rules = rules
        self.apart = self.named(apart)
        self.relays = self.named(relays)
        self.pointed_at = {each for each in self.functions if each.taken_by or each.tables}
        self.path: list[Function] = []
        self.deepest = functools.cache(self.search)

    def named(self, patterns: Iterable[str]) -> set[Function]:
        return {each for pattern in patterns for each in self.functions if matches(each, pattern)}

    def refuse_stray_pointers(self, folder: str = "", patterns: Optional[list[str]] = None) -> None:
        """A new callback must not go uncounted. Given a folder, this asks only whether what that
        points at is among these patterns."""
        if patterns is None:
            patterns = [target for targets in self.rules.values() for target in targets]
        handing = [each for each in self.functions if self.relays & (each.calls | each.tail_calls)]
        patterns = patterns + [f"&{each.name}" for each in handing]
        stray = [
            each.name for each in self.pointed_at - self.named(patterns) - self.apart
            if any(place.startswith(folder) for place in each.taken_by | each.tables)
        ]
        if stray:
            raise Unbounded(f"no task or callback is declared for {', '.join(sorted(stray))}")

    def held_by(self, pointer: str, caller: Function) -> set[Function]:
        with_caller = f"{pointer} in {caller.name.split(':')[1]}"
        for pattern, targets in self.rules.items():
            if fnmatchcase(pointer, pattern) or fnmatchcase(with_caller, pattern):
                return self.named(targets) & self.pointed_at
        raise Unbounded(f"nothing declares what the pointer {pointer} may hold")

    def search(self, function: Function) -> Chain:
        if function in self.path:
            cycle = self.path[self.path.index(function):]
            raise Unbounded(f"recursion through {' > '.join(step.name for step in cycle)}")
        self.path.append(function)
        held = (self.held_by(pointer, function) for pointer in function.pointers)
        called = function.calls.union(*held)
        chains = [Chain(function.frame, (function,))]
        for callees, frame in ((called, function.frame), (function.tail_calls, 0)):
            for callee in sorted(callees - self.apart, key=lambda callee: callee.address):
                below = self.deepest(callee)
                if callee in self.relays:
                    below = stacked(below, self.chain_from(f"&{function.name}"))
                steps = (function, *below.functions) if frame else below.functions
                chains.append(Chain(frame + below.depth, steps))
        self.path.pop()
        return deepest_of(chains)

    def chain_from(self, pattern: str) -> Chain:
        if not (entries := self.named([pattern])):
            raise Unbounded(f"there is no function {pattern}")
        return deepest_of(map(self.deepest, entries))
