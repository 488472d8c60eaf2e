"""Four harts under a very fast tick: jobs started, moved, paused, patched and killed at random.

Some jobs fail, while names come and go. Lines go in as pastes, and every answer is checked against
Python's. The tasks of realtime.c run meanwhile, at strict priorities.
"""

import os
import random
import re
from decimal import Decimal

import pytest
from harness import CROSS_COMPILE, ROOT, image, make, run
from serial_console import Batch

PREEMPTIONS = int(os.environ.get("SOAK_PREEMPTIONS", 20_000))
TICK_MICROSECONDS = os.environ.get("SOAK_TICK", "100")
SEED = int(os.environ.get("SOAK_SEED", 1))
# Jobs that run until they get a wrong answer, so that every tick has a task to preempt.
WATCHERS = ["while(sum(i, 1, 100, square(i)) == 338350 && fib(30) == 832040, 0) &"] * 8
MOST_JOBS = 16
DEFINITIONS = ["down(n) = n ? 2+down(n-1) : 0", "square(x) = x*x", "total = 0"]
# Each gives the answers of what it replaces, by another way.
PATCHES = {
    "square": ":patch square(x) = orig(x+1)-2*x-1",
    "fib": ":patch fib(n) = orig(n+2)-orig(n+1)",
}
# A message looks for a name like the unknown one, among names that are newer than the job.
MISTAKES = {
    "typo": "error: unknown variable 'typo'",
    "typo(1)": "error: unknown function 'typo'",
    "typo[0]": "error: unknown (list|variable) 'typo'",
}


def fib(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


def problem(pick, size):
    """A formula and its value."""
    n = pick.randrange(1, size)
    return pick.choice([
        (f"sum(i, 1, {n}, square(i))", n * (n + 1) * (2 * n + 1) // 6),
        (f"sum(i, 1, {n}, fib(i%60))", sum(map(fib, range(60))) * (n // 60)
         + sum(map(fib, range(n % 60 + 1)))),
        (f"sum(i, 1, {n // 200 + 1}, down(200))", (n // 200 + 1) * 400),
        (f"sum(i, 1, {n}, sqrt(i*i*1.21))", Decimal(n * (n + 1) // 2) * Decimal("1.1")),
        (f"sum(i, 1, {n % 9 + 1}, (sleep(0.001), i))", sum(range(n % 9 + 2))),
    ])


class Soak:
    def __init__(self, console, native_patch):
        self.console, self.native_patch = console, native_patch
        self.pick = random.Random(SEED)
        self.jobs = {}
        self.patched = []
        self.names = []
        self.made = self.failures = 0
        self.total = self.answers = 0

    def step(self):
        """A few lines, each with the value or the error that it or its job must give, or None."""
        pick, job = self.pick, self.pick.randrange(1, MOST_JOBS)
        kind = pick.choice(["job"] * 4 + ["sum", "sum", "control", "control", "patch", "define",
                                          "fail", "names"])
        if kind == "job" and len(self.jobs) < MOST_JOBS:
            formula, value = problem(pick, 50_000)
            return [(f"{formula} &", value)]
        if kind == "fail" and len(self.jobs) < MOST_JOBS:
            return self.fail()
        if kind == "names":
            return self.change_names()
        if kind == "control":
            lines = [f":move {job} {hart}" for hart in range(4)]
            if job > len(WATCHERS):
                lines += [f":{verb} {job}" for verb in ("pause", "resume", "resume", "kill")]
            return [(pick.choice(lines), None)]
        if kind == "patch":
            return [(line, None) for line in self.patch()]
        if kind == "define":
            return [(pick.choice(DEFINITIONS[:2]), None)]
        formula, value = problem(pick, 2000)
        self.total += value
        return [(f"total += {formula}", self.total)]

    def new_name(self):
        self.made += 1
        return f"typo{self.made}"

    def fail(self):
        pause = f"sleep({self.pick.choice([0.001, 0.02, 0.5])})"
        mistake = self.pick.choice([*MISTAKES, None])
        if mistake:
            return [(f"{pause}, {mistake} &", MISTAKES[mistake])]
        name = self.new_name()
        return [(f"{name}(x) = x", None),
                (f"while(1, ({pause}, {name}(1))) &", f"error: unknown function '{name}'"),
                (f":clear {name}", None)]

    def change_names(self):
        """Makes a dozen variables and lists, or clears some that were made."""
        if len(self.names) > self.pick.randrange(60):
            self.pick.shuffle(self.names)
            return [(f":clear {self.names.pop()}", None) for _ in range(12)]
        self.names += [self.new_name() for _ in range(12)]
        values = [self.pick.choice(["7", "[1, 2]"]) for _ in range(12)]
        return [("".join(f"{name} = {value};" for name, value in zip(self.names[-12:], values)),
                 None)]

    def patch(self):
        if len(self.patched) > self.pick.randrange(3):
            return [f":unpatch {self.patched.pop()}"]
        name = self.pick.choice(["square", "fib", "native"])
        self.patched.append("fib" if name == "native" else name)
        return self.native_patch if name == "native" else [PATCHES[name]]

    def check(self, line, expected, reply):
        for text in reply:
            job, said = re.fullmatch(r"(?:\[(\d+)\] )?(.*)", text).groups()
            if said == "started":
                self.jobs[job], expected = expected, None
            elif said == "killed":
                del self.jobs[job]
            elif job and said.startswith("error: "):
                assert re.match(str(self.jobs.pop(job)), said), (line, reply)
                self.failures += 1
            elif said.startswith("= "):
                assert Decimal(said[2:]) == (self.jobs.pop(job) if job else expected), (line, reply)
                expected = expected if job else None
                self.answers += 1
            else:
                assert re.match(r"paused|resumed|moved|(un)?patched|defined|error: there is no job|"
                                r"warning: .*patch|  ", said), (line, reply)
        assert expected is None, (line, reply)

    def paste(self, steps):
        for (line, expected), reply in zip(steps, self.console.ask_all([s[0] for s in steps])):
            self.check(line, expected, reply)

    def preemptions(self):
        frame = self.console.ask(":top")
        self.check(":top", None, [line for line in frame if line.startswith("[")])
        return int(re.search(r"preemptions (\d+)", "\n".join(frame))[1])

    def finish(self):
        lines = [f":kill {job + 1}" for job in range(len(WATCHERS))]
        lines += [f":resume {job}" for job in self.jobs] + [":wait"]
        lines += [f":unpatch {name}" for name in reversed(self.patched)] + [":patches"]
        lines += [f":clear {name}" for name in self.names]
        self.paste([(line, None) for line in lines])
        assert not self.jobs


def realtime_counts(console, elf):
    """The four workers' rounds, and how often they inherited, timed out and changed hart."""
    address = re.search(r"(\w+) B realtime_counts", run([f"{CROSS_COMPILE}nm", elf]).stdout)[1]
    return [int(console.value(f"peek32({int(address, 16) + 4 * i})")) for i in range(7)]


@pytest.mark.slow
def test_soak():
    elf = image("virt", "soak")
    make("patch", "SRC=examples/patch_fib.c", "PATCH_IMAGE=build/virt/soak.elf",
         "PATCH_TEXT=build/virt/soak.patch")
    with Batch("virt-smp", elf, semihosting=TICK_MICROSECONDS) as console:
        console.run(*DEFINITIONS)
        before = console.holdings()
        soak = Soak(console, (ROOT / "build/virt/soak.patch").read_text().splitlines())
        soak.paste([(line, "no end") for line in WATCHERS])
        while (preemptions := soak.preemptions()) < PREEMPTIONS or soak.answers < 50 or (
                soak.failures < 5):
            soak.paste([line for _ in range(40) for line in soak.step()])
        soak.finish()
        assert console.holdings() == before and "/6 " in console.ask(":load")[0]
        *rounds, inherited, timed_out, moved = realtime_counts(console, elf)
        console.poll("0", lambda _: all(map(int.__gt__, realtime_counts(console, elf), rounds)))
        assert inherited > 0 and (PREEMPTIONS < 1_000_000 or timed_out > 0 and moved > 0)
        print(f"\n{preemptions} preemptions, {soak.answers} answers and {soak.failures} failures "
              f"checked, {sum(rounds)} messages, {inherited} inheritances, {timed_out} time-outs, "
              f"{moved} moves by balancing")
