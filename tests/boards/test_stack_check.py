"""The stack check adds up frames as they really lie, and refuses what it cannot bound."""

import re
import sys

import pytest
from call_graph import Image, Unbounded
from harness import BOARDS, BUILDS, CROSS_COMPILE, ROOT, image, make, run
from serial_console import Batch
from stack_depth import Analysis

OBJDUMP = f"{CROSS_COMPILE}objdump"
# Each function's frame is its array, and 16 bytes if it has ra to save or is out of addi's reach.
PROGRAM = """
#define USES(bytes) volatile char array[bytes]; array[0] = 0
__attribute__((noipa)) void small(void) { USES(32); }
__attribute__((noipa)) void large(void) { USES(4096); }
__attribute__((noipa)) void both(void) { USES(64); small(); large(); array[0]; }
__attribute__((noipa)) void jumps(void) { small(); large(); }
void (*volatile hook)(void) = small;
__attribute__((noipa)) void hooked(void) { USES(64); hook(); array[0]; }
__attribute__((noipa)) void endless(void) { USES(16); if (hook) endless(); array[0]; }
void written_by_hand(void);
__asm__(".type written_by_hand, @function; written_by_hand: addi sp, sp, -48; call small;"
        "addi sp, sp, 48; ret; .size written_by_hand, . - written_by_hand");
"""


def analyse(folder, rules, source=PROGRAM, relax=True):
    (folder / "p.c").write_text(source)
    gcc = [f"{CROSS_COMPILE}gcc", "-march=rv32imac", "-mabi=ilp32", "-mcmodel=medany", "-O2"]
    assert run([*gcc, "-fcallgraph-info=su", "-c", folder / "p.c"], cwd=folder).returncode == 0
    assert run([
        *gcc, "-nostdlib", folder / "p.o", "-o", folder / "p.elf", f"-Wl,-Map={folder}/p.map",
        "-Wl,--relax" if relax else "-Wl,--no-relax",
    ]).returncode == 0
    return Analysis(Image(OBJDUMP, folder / "p.elf"), rules, [])


@pytest.mark.parametrize("relax", [True, False])
def test_depths(tmp_path, relax):
    analysis = analyse(tmp_path, {"*/p:hook": ["*:small"]}, relax=relax)
    analysis.refuse_stray_pointers()
    large = analysis.chain_from("p:large").depth
    assert large in (4096, 4096 + 16)  # GCC 14 does without the 16
    expected = dict(small=32, both=80 + large, jumps=large, hooked=80 + 32,
                    written_by_hand=48 + 32)
    assert {name: analysis.chain_from(f"p:{name}").depth for name in expected} == expected


def test_what_has_no_bound_is_refused(tmp_path):
    analysis = analyse(tmp_path, {})
    with pytest.raises(Unbounded, match="no task or callback is declared for p:small"):
        analysis.refuse_stray_pointers()
    with pytest.raises(Unbounded, match="what the pointer .*p:hook may hold"):
        analysis.chain_from("p:hooked")
    with pytest.raises(Unbounded, match="recursion through p:endless"):
        analysis.chain_from("p:endless")


def test_a_number_that_equals_an_address_is_no_pointer(tmp_path):
    source = PROGRAM + "const struct { void (*f)(void); unsigned n; } table = {both, NUMBER};"
    large = analyse(tmp_path, {}, source.replace("NUMBER", "1")).named(["p:large"]).pop().address
    analysis = analyse(tmp_path, {}, source.replace("NUMBER", str(large)))
    assert analysis.named(["p:large"]).pop().address == large
    assert {each.name for each in analysis.pointed_at} == {"p:small", "p:both"}


def test_a_relay_calls_only_what_its_caller_hands_it(tmp_path):
    source = PROGRAM + """
__attribute__((noipa)) void relay(void (*given)(void)) { USES(16); given(); array[0]; }
__attribute__((noipa)) void inner(void) { USES(16); relay(small); array[0]; }
__attribute__((noipa)) void outer(void) { USES(16); relay(inner); array[0]; }
"""
    analyse(tmp_path, {}, source)
    analysis = Analysis(Image(OBJDUMP, tmp_path / "p.elf"), {"*:given": []}, [], ["*:relay"])
    assert analysis.chain_from("p:outer").depth == 4 * 32 + 32


def test_a_call_through_a_star_has_the_pointers_name(tmp_path):
    source = PROGRAM.replace("hook(); array", "(*hook)(); array")
    assert analyse(tmp_path, {"*/p:hook": ["*:small"]}, source).chain_from("p:hooked").depth == 112


def test_a_frame_of_variable_size_is_refused(tmp_path):
    with pytest.raises(Unbounded, match="variable size"):
        analyse(tmp_path, {}, "void f(int n) { volatile char array[n]; array[0] = 0; }")


def needs(board):
    make(f"BOARD={board}", "EMULATED=1", f"{BUILDS[board]}/rvcalc.stacks")
    rows = (ROOT / BUILDS[board] / "rvcalc.stacks").read_text().splitlines()
    return {row.split("\t")[0]: int(row.split("\t")[1]) for row in rows}


@pytest.mark.slow
@pytest.mark.parametrize("stack", ["main", "foreground", "boot", "trap"])
def test_just_enough_passes_and_one_byte_short_fails(stack):
    """A task's stack is read from the image, and is made smaller by a larger guard."""
    need = needs("hifive1")
    symbols = run([f"{CROSS_COMPILE}nm", "-S", image("hifive1")]).stdout
    variable = "foreground_stack" if stack == "foreground" else "main_stack"
    size = int(re.search(rf" (\w+) b {variable}$", symbols, re.MULTILINE)[1], 16)
    for short in (0, 1):
        sizes = {"boot": need["boot"], "trap": need["trap"], "guard": 16}
        if stack in sizes:
            sizes[stack] -= short
        else:
            sizes["guard"] = size - need[stack] + short
        result = run([
            sys.executable, "tools/check_stacks.py", OBJDUMP, image("hifive1"), *sizes.values(),
            *(f"{folder}={folder}"
              for folder in ("kernel", "drivers", "console", "lib/mathex", "lib/store")),
        ])
        assert (f"error: the {stack} stack" in result.stderr) == bool(short)
        assert f"\n{stack}\t" in f"\n{result.stdout}" and result.returncode >= short


@pytest.mark.parametrize("board", BOARDS)
def test_no_task_is_seen_to_use_more(board):
    with Batch(board) as console:
        console.run(
            ":time 1.0000001**2.5", ":plot x, 1, 2, ln(x)", "f(x) = sqr(x)", "f(1)", ":dis f",
            "turns = 0", "while (1) { global turns; "
            "log(1.0000001, 3) + solve(x, 1, 2, sin(x)**1.5 - 0.9); turns = 1 } &",
            "while (!turns) { sleep(0.01) }",
        )
        rows = re.findall(r"(\d+)/\d+ +\d+  (\w+)", "\n".join(console.ask(":top")))
    seen = {"main" if task == "console" else "job": int(used) for used, task in rows}
    assert len(seen) == 2
    for stack, used in seen.items():
        assert needs(board)[stack] / 5 < used <= needs(board)[stack]


def test_the_build_depends_on_the_check():
    image("hifive1")
    plan = run(["make", "-n", "-W", "console/stacks.ini", "BOARD=hifive1", "EMULATED=1"])
    assert "tools/check_stacks.py" in plan.stdout
