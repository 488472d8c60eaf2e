"""Live patches, from formulas and from C."""

import re

import pytest

from harness import ROOT, image, make, run
from serial_console import Batch


def patch_lines(source):
    image("virt")
    make("patch", f"SRC={source}")
    text = (ROOT / "build/virt" / source.split("/")[-1]).with_suffix(".patch")
    return text.read_text().splitlines()


@pytest.fixture
def fib():
    return patch_lines("examples/patch_fib.c")


@pytest.fixture
def faulty():
    return patch_lines("tests/console/patches/faulty.c")


def test_formula_patches_stack_and_come_off(batch):
    assert batch.run(
        "f(n) = fib(n)", ":patch fib(n) = orig(n)+1", ":patch fib(n) = orig(n)*2", "f(10)",
        ":patches", ":unpatch fib", "f(10)", ":unpatch fib", "f(10)", ":patches",
    ) == [
        "defined f", "patched fib", "patched fib", "= 112", "1 active: fib(n) = orig(n)+1",
        "2 active: fib(n) = orig(n)*2", "unpatched fib", "= 56", "unpatched fib", "= 55",
    ]
    for line in (":unpatch fib", ":patch while(a, b) = 1", ":patch 1+1", ":patch nosuch(x) = 1"):
        assert batch.ask(line)[0].startswith("error: "), line


def test_a_patch_stays_in_transition_while_a_paused_job_is_inside(batch):
    batch.ask("0")
    before = batch.holdings()
    batch.run(":patch fib(n) = (print(n), sleep(inf))", "fib(7) &")
    batch.poll(":jobs", lambda reply: any("sleeping" in line for line in reply))
    batch.run(":pause 1", ":unpatch fib")
    assert "in transition" in batch.ask(":patches")[-1] and batch.value("fib(10)") == "55"
    assert batch.run(":kill 1", ":patches") == ["[1] killed"] and batch.holdings() == before


def test_a_native_patch_replaces_and_adds_functions(virt, fib):
    virt.ask("f(n) = fib(n)")
    assert virt.run(*fib) == ["patched fib", "patched lucas"]
    assert virt.run("f(-10)", "f(-9)", "f(10)", "lucas(10)") == ["= -55", "= 34", "= 55", "= 123"]
    assert virt.run(":unpatch lucas", "f(-10)")[-1] == "= nan"
    assert virt.limits()["patch bytes"][1] == 0


def test_a_bad_patch_is_refused_once_and_changes_nothing(virt, fib):
    begin, first, *rest = fib
    _, _, image_id, size, checksum = begin.split()
    flipped = first[:-1] + ("0" if first[-1] != "0" else "1")
    for lines, reason in [
        ([begin, first], "cut short"), ([begin, *rest], "cut short"),
        ([begin, first[:-1], *rest], "corrupt"), ([begin, flipped, *rest], "checksum"),
        ([begin, first, first, *rest], "corrupt"), ([first, *rest], "first line"),
        ([begin.replace(image_id, image_id[::-1]), first, *rest], "another image"),
        ([f":native begin {image_id} 70000 {checksum}", first, *rest], "too large"),
    ]:
        replies = virt.run(*lines, "fib(10)", ":patches")
        assert len(replies) == 2 and re.match(f"error: patch refused: .*{reason}", replies[0])
        assert replies[1] == "= 55" and virt.limits()["patch bytes"][1] == 0


@pytest.mark.slow
def test_several_native_patches_up_to_the_limit(virt, fib):
    assert virt.run(*fib * 16) == ["patched fib", "patched lucas"] * 16
    assert "limit is 16" in virt.run(*fib)[0]
    assert virt.run(":unpatch fib", *fib, "lucas(5)")[-1] == "= 11"


def test_a_patch_that_traps_or_loops_fails_only_its_calculation(virt, faulty):
    virt.run(*faulty)
    assert "illegal instruction" in virt.ask("trap()")[0]
    assert "stack overflow" in virt.ask("recurse()")[0]
    assert "illegal instruction" in virt.run("trap() &", ":wait")[1]
    virt.send("spin()\n")
    virt.expect(rb"\.\.\r\n")
    virt.send("\x03")
    assert virt.reply() == ["error: interrupted"]
    assert virt.run("spin() &", "sleep(0.05)", ":kill 1")[-1] == "[1] killed"
    assert virt.run(":unpatch spin", ":patches", "6*7") == ["unpatched spin", "= 42"]


@pytest.mark.slow
def test_a_patch_that_spins_at_the_end_of_its_stack_cannot_hang_the_machine(faulty):
    """The tick that samples the load, every five seconds, takes one lock inside another."""
    with Batch("virt") as console:
        console.run(*faulty, "lowest() = ceil(stack_pointer()/4096)*4096 - 16384")
        assert "= 0" in console.run("spin_at(lowest(), 432) &", "sleep(5.5)", ":kill all")
        assert re.match(r"\d\.\d\d ", console.ask(":load")[0]) and console.value("6*7") == "42"


def test_hooks_run_once_and_clean_up_waits_for_the_last_task(virt, faulty):
    virt.run(*faulty, "state = state_address()", "spin() &")
    virt.poll("peek8(state)", lambda reply: reply == ["= 2"])
    virt.run(":pause 1", ":unpatch spin")
    assert "in transition" in virt.ask(":patches")[0] and virt.value("peek8(state)") == "2"
    assert virt.run(":kill 1", ":patches", "peek8(state)") == ["[1] killed", "= 3"]


@pytest.mark.slow
def test_a_ctrl_c_behind_type_ahead_does_not_skip_the_clean_up(virt, faulty):
    """The slow commands keep the console busy for long enough to look ahead for a Ctrl-C."""
    virt.run(*faulty, "state = state_address()")
    virt.send(":help x\n" * 400 + ":unpatch spin\n1\n\x03")
    assert "unpatched spin" in virt.expect(rb"error: interrupted\r\n\.\r\n")
    assert virt.run(":patches", "peek8(state)") == ["= 2"] and virt.limits()["patch bytes"][1] == 0


def test_a_patch_whose_enable_hook_traps_is_refused(virt):
    replies = virt.run(*patch_lines("tests/console/patches/unwilling.c"), "fib(10)")
    assert "enable hook trapped" in replies[0] and "refused" in replies[1] and replies[2] == "= 55"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["formula", "native"])
def test_a_thousand_patches_under_four_calling_jobs(virt, kind):
    apply = patch_lines("tests/console/patches/negate.c") if kind == "native" else [
        ":patch fib(n) = -n"]
    virt.run("go() = 1", "old=0, new=0, other=0, r=0")
    before = virt.holdings()
    virt.run(*["while(go(), (r=fib(10), r==55 ? (old+=1) : r==-10 ? (new+=1) : (other+=1),"
               " (old+new)%500 || sleep(0.004))), print(old>0, new>0, other) &"] * 4)
    replies = virt.run(*[*apply, "fib(10)", ":unpatch fib"] * 1000)
    assert replies == ["patched fib", "= -10", "unpatched fib"] * 1000
    assert virt.run("go() = 0", ":wait").count("1 1 0") == 4
    assert virt.run("go() = 1", ":patches") == ["defined go"] and virt.holdings() == before


@pytest.mark.slow
def test_a_locked_build_has_no_raw_access(fib):
    locked = ["BUILD=build/virt-locked", "LOCKED=1"]
    make(*locked, "build/virt-locked/rvcalc.elf")
    with Batch("virt", ROOT / "build/virt-locked/rvcalc.elf") as console:
        for line in ("peek8(0)", "poke8(0, 0)", "crc32(0, 1)", "csr(0xC00)", ":dump 0"):
            assert "unknown" in console.ask(line)[0]
        assert console.run(*fib) == ["error: patch refused: this build takes no native patches"]
        assert console.run(":patch fib(n) = 1", "fib(9)") == ["patched fib", "= 1"]
    refusal = run(["make", *locked, "patch", "SRC=examples/patch_fib.c"])
    assert refusal.returncode != 0 and "takes no native patches" in refusal.stderr
