"""Finds the deepest chain of calls from a function, or says why there is no bound on it."""

import functools
from fnmatch import fnmatchcase
from typing import Iterable, NamedTuple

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


def deepest_of(chains: Iterable[Chain]) -> Chain:
    return max(chains, key=lambda chain: chain.depth)


class Analysis:
    """`apart` names functions that never run on top of their caller's frame."""

    def __init__(self, image: Image, rules: Rules, apart: list[str]) -> None:
        self.functions = list(image.functions.values())
        self.rules = rules
        self.apart = self.named(apart)
        self.pointed_at = {each for each in self.functions if each.taken_by or each.tables}
        self.path: list[Function] = []
        self.deepest = functools.cache(self.search)

    def named(self, patterns: Iterable[str]) -> set[Function]:
        return {each for pattern in patterns for each in self.functions if matches(each, pattern)}

    def refuse_stray_pointers(self) -> None:
        """A new callback must not go uncounted."""
        known = self.named(target for targets in self.rules.values() for target in targets)
        if stray := sorted(function.name for function in self.pointed_at - known - self.apart):
            raise Unbounded(f"no task or callback is declared for {', '.join(stray)}")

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
                steps = (function, *below.functions) if frame else below.functions
                chains.append(Chain(frame + below.depth, steps))
        self.path.pop()
        return deepest_of(chains)

    def chain_from(self, pattern: str) -> Chain:
        if not (entries := self.named([pattern])):
            raise Unbounded(f"there is no function {pattern}")
        return deepest_of(map(self.deepest, entries))
