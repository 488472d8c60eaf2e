"""Whatever :save accepts comes back whole. STATES=200 is a long run, and SEED another one."""

import itertools
import os
import random
import re

import pytest
from flash_image import Flash
from harness import MODEL

STATES, SEED = int(os.environ.get("STATES", 4)), int(os.environ.get("SEED", 1))
# Plain names, and those that a built-in, a statement, a command or a reply has too.
VARIABLES = "a b v w z größe 單價 n#1 pi e ans if global return break help quit len saved".split()
FUNCTIONS = "a f g z printf PRINT Printf len push mean bound lcm SIN SUM if for help ans".split()
PATCHED = FUNCTIONS + "print print sqrt approx".split()
VALUES = ["0", "-7", "19.99", "1/3", "-2e-900/7", "2**64-1", "9.999999999999999999e999", "inf",
          "-inf", "nan", "approx(5, 0.25)", "approx(nan, inf)", "approx(pi, 0.01)", "pi", "4.7k"]
SETTINGS = [":digits 5", ":digits 19", ":fix 3", ":fix off", ":base 16", ":base 10"]


class Typist:
    """Types lines that may well be refused. What is taken must survive."""

    def __init__(self, seed, has_assembler):
        self.pick, self.has_assembler = random.Random(seed).choice, has_assembler

    def formula(self):
        """Its sign keeps a call from being a tail call, which might recurse for ever."""
        pick = self.pick
        name, value = pick(VARIABLES), pick(VALUES)
        return "-" + pick([
            f"x*{value}", f"{name}+x", f"{name}[0]", f"{pick(['len', 'mean', 'sum'])}({name})",
            f"{pick(FUNCTIONS)}({value})", f"{pick(FUNCTIONS)}(x, x)", "x×2 − 1", 'print("a # {")',
            'printf("%d", x)', 'PRINT("é")', 'Printf("%s", "}")', 'printf("%d")', "printf(x)"])

    def body(self):
        one, other = self.formula(), self.formula()
        return self.pick([
            one, f"{one}  # a comment", f"{{ {one}; {other} }}",
            f"{{\n\tif (x) {{  # [\n{one}\n\n}} else {{ {other} }}\n}}"])

    def line(self):
        pick = self.pick
        name, function = pick(VARIABLES), pick(FUNCTIONS)
        elements = ", ".join(pick(VALUES) for _ in range(pick([0, 1, 3, 9])))
        assembly = pick(["add #0 $1 #0", 'printf "%d" #0', 'error: print "a"', "; x = {"])
        return pick([
            f"{name} = {pick(VALUES)}", f"{name} = [{elements}]", f"{name} += [{elements}]",
            f"for (i = 0; i < 25; i += 1) {{ {name} += [i/7] }}",
            f"if (approx(0, 1)) {{ {name} += [1] }}",
            f"{function}(x) = {self.body()}", f"{function}(x) = {self.body()}",
            f"$({function}, x = $1, {self.formula()})",
            f":asm {function}\n{assembly}\n:end" if self.has_assembler else "",
            f":patch {pick(PATCHED)}(x) = {pick(['orig(x)+1', self.body()])}",
            f":unpatch {pick(PATCHED)}", f":clear {pick([name, function])}", pick(SETTINGS),
            f":autostart sleep(inf), {self.body()}" if pick([0, 0, 1]) else ""])


def view(console):
    """All that a save keeps, but for the numbers of the patches."""
    patches = "".join(f"{line}\n" for line in console.ask(":patches"))
    return console.run(":list", ":autostart"), re.split(r"(?m)^\d+ active: ", patches)[1:]


def behaviour(console):
    """The same text might have been compiled in another way. The results also show the settings."""
    calls = [f"{name}(2)" for name in sorted(set(PATCHED))]
    return [[line for line in reply if not line.startswith(("  ", "note: ", "error: "))]
            for reply in console.ask_all([*calls, "255", "1/7"])]


def save(console):
    """Takes off the patches that the reply says are not saved."""
    reply = console.ask(":save")
    assert reply[0] == "saved"
    for name in re.findall(r"the patch of (\S+) is not saved", "".join(reply)):
        console.ask(f":unpatch {name}")


def restart(console):
    console.send(":reset\n")
    console.expect(rb"restarting\r\n")
    console.greet()
    assert "Restored the last save." in console.banner, console.banner.split("Ctrl-X")[1]
    console.ask(":kill all")


@pytest.mark.slow
@pytest.mark.parametrize("machine", ["virt", MODEL])
@pytest.mark.parametrize("state", range(STATES))
def test_a_random_state_comes_back_whole(tmp_path, machine, state):
    typist = Typist(f"{SEED} {state} {machine}", has_assembler=machine != MODEL)
    with Flash(tmp_path, machine).boot(hurry=True) as console:
        for _ in range(60 if machine == MODEL else 200):
            console.run(*typist.line().split("\n"))
        save(console)
        before = view(console), behaviour(console)
        restart(console)
        assert (view(console), behaviour(console)) == before and len(before[0][0]) > 10


def filler(pick, number):
    """A line that takes some more memory. Its name falls anywhere in the order of the save."""
    name, body = f"{pick('amz')}{number}", "{\n" + "x = x*1.5 + 1\n" * pick([1, 4, 20]) + "}"
    return {
        "variables": f"{name} = 1/3",
        "short lists": f"{name} = [1, 1/3]",
        "long list": f"for (i = 0; i < {pick([1, 1, 7, 40])}; i += 1) {{ long += [i/7] }}",
        "definitions": f"{name}(x) = {pick(['x', body])}",
        "patches": f":patch abs(x) = {body}",
        "jobs": f":autostart x = {number}; sleep(inf); {body}",
    }


@pytest.mark.slow
@pytest.mark.parametrize("state", range(STATES))
def test_a_full_hifive1_comes_back_whole(tmp_path, state):
    """A save has another order than the typing had, and must not need more memory for that."""
    chance = random.Random(f"{SEED} {state}")
    kinds = list(filler(chance.choice, 0))
    with Flash(tmp_path, MODEL).boot(hurry=True) as console:
        console.run("long = []")
        first, *others = chance.sample(kinds, chance.randint(1, 3))
        refusals = 0
        for number in itertools.count():
            kind = first if number < 4 else chance.choice([*others, "long list"])
            lines = filler(chance.choice, number)[kind].split("\n")
            refusals += "out of memory" in "".join(console.run(*lines))
            if refusals == 20:
                break
        save(console)
        before = view(console)
        restart(console)
        assert view(console) == before


@pytest.mark.slow
def test_a_long_patch_comes_back_to_a_full_hifive1(tmp_path):
    with Flash(tmp_path, MODEL).boot(hurry=True) as console:
        console.run(":patch sin(a) = {", *["a = a*1.5+sqrt(a+2)-a/3"] * 30, "}", "v = []")
        assert "out of memory" in console.ask("while(1, push(v, 1))")[0]
        save(console)
        before = view(console)
        restart(console)
        assert view(console) == before and len(before[1]) == 1


def test_a_save_says_whether_its_jobs_will_start(tmp_path):
    """At the longest list that draws no error, the job must start."""
    with Flash(tmp_path, MODEL).boot(hurry=True) as console:
        console.run("v = []; total = 0", ":autostart while (every(1)) { total += 1 }")
        console.run("while(len(v) < 420, push(v, 1))")
        saved, refusal = console.ask(":save")
        lacking = int(re.fullmatch(r"error: .*:autostart.* free (\d+) bytes .*", refusal)[1])
        console.run("v = []", f"while(len(v) < {420 - (lacking + 15) // 16}, push(v, 1))")
        assert console.ask(":save") == [saved]
        restart(console)
        assert "[1] started" in console.banner


@pytest.mark.slow
@pytest.mark.parametrize("lines", [
    ['show(x) = printf("%d", x)', "printf(a) = a"],
    ['Z() = PRINT("a")', "PRINT(a) = a"],
    [":asm z", 'printf "%d" #0', ":end", "printf(a) = a"],
    [':autostart print("a");', ":patch print(x) = 1"],
    ["v = [1, 2, 3, 4, 5, 6, 7, 8, -9, approx(-1e-9, 1e-5)]"],
], ids=["printf", "capitals", "assembly", "autostart", "deepest list"])
def test_an_awkward_state_comes_back_whole(tmp_path, lines):
    with Flash(tmp_path, "virt").boot() as console:
        assert not [reply for reply in console.run(*lines) if reply.startswith("error")]
        save(console)
        before = view(console)
        restart(console)
        assert view(console) == before
