"""lib/coro on chips with fewer or more extensions than the boards have."""

import re

import pytest

from harness import CROSS_COMPILE, ROOT, machine_command, make, run, run_image
from rvcalc.machines import hifive1_has_chips_timer
from suite import programs

pytestmark = pytest.mark.slow

# An rv32imc, like the ESP32-C3's core. It takes the place of the HiFive1's.
WITHOUT_ATOMICS = ["-cpu", "lowrisc-ibex"]
SOURCES = sorted(ROOT.glob("lib/coro/*.c")) + sorted(ROOT.glob("lib/coro/riscv/*.S"))
COMPILERS = {
    "gcc": [f"{CROSS_COMPILE}gcc", "-misa-spec=2.2"],
    "clang": ["clang", "--target=riscv32-unknown-elf"],
}


def rv32imc_image(program, *settings, folder="build/rv32imc"):
    make("BOARD=hifive1", "EMULATED=1", "MARCH=rv32imc", f"BUILD={folder}", "LIBRARY_SOURCES=",
         *settings, f"{folder}/{program}.elf")
    return ROOT / folder / f"{program}.elf"


def run_without_atomics(program, machine="hifive1", **options):
    """Where the timer is too coarse for the test, this does as suite.run_with_fine_timer()."""
    if machine == "hifive1-icount" and hifive1_has_chips_timer():
        elf = rv32imc_image(program, f"QEMU_TIMER_HZ={32768 << 8}", folder="build/rv32imc-fine")
        command = [word.replace("shift=0", "shift=8") for word in machine_command(machine, elf)]
    else:
        command = machine_command(machine, rv32imc_image(program), **options)
    return run(command + WITHOUT_ATOMICS)


def test_the_cpu_without_atomics_traps_on_one():
    program = "tests/coro/programs/atomic"
    assert run_image("hifive1", rv32imc_image(program)).returncode == 42
    assert "fatal: illegal instruction in task main" in run_without_atomics(program).stdout


@pytest.mark.parametrize(("program", "machine"), [
    (program, machine) for program, machine in programs()
    if program.startswith(("tests/coro/", "tests/kernel/tasks")) and machine.startswith("hifive1")
])
def test_program_without_atomics(program, machine):
    """These have no CHECKS, which would keep the lock that a one-hart build leaves out."""
    result = run_without_atomics(program, machine)
    assert re.search(r"tests run: [1-9]\d*, failed: 0", result.stderr), (
        result.stdout + result.stderr)


@pytest.mark.parametrize("arrival", ["later", "at-once"])
def test_a_second_hart_is_refused_by_name(arrival):
    program = "tests/coro/programs/second_hart"
    report = run_without_atomics(program, semihosting=arrival).stdout
    pc = re.search(r"fatal: breakpoint .*\n  pc (\w+)", report)[1]
    place = run([f"{CROSS_COMPILE}addr2line", "-fe", rv32imc_image(program), pc]).stdout
    assert place.startswith("coro_built_for_hart_0_only\n")


def compile_library(compiler, folder, flags):
    return run([*COMPILERS[compiler], *flags.split(), "-std=c11", "-ffreestanding", "-Wall",
                "-Wextra", "-Wconversion", "-Werror", "-c", *SOURCES], cwd=folder)


def needed_from_outside(folder):
    listing = run([f"{CROSS_COMPILE}nm", "--extern-only", *folder.glob("*.o")]).stdout
    defined = set(re.findall(r"(?m)^\w+ \w (\w+)$", listing))
    assert "coro_start" in defined
    return {name for name in set(re.findall(r" U (\w+)", listing)) - defined
            if not name.startswith("coro_board_")}


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(("flags", "helpers"), [
    ("-march=rv32imc -Os -DCORO_MACHINE_MODE", set()),
    ("-march=rv32imc -O2", set()),
    ("-march=rv32i -Os -DCORO_MACHINE_MODE", {"__mulsi3", "__muldi3"}),
])
def test_what_a_build_without_atomics_calls(tmp_path, compiler, flags, helpers):
    built = compile_library(compiler, tmp_path, f"{flags} -mabi=ilp32")
    assert built.returncode == 0, built.stderr
    assert needed_from_outside(tmp_path) <= helpers


@pytest.mark.parametrize("option", ["-DCORO_MACHINE_MODE", "-DCORO_ONE_HART"])
def test_assembly_that_missed_an_option_does_not_link(tmp_path, option):
    flags = "-march=rv32imac -mabi=ilp32 -Os"
    assert compile_library("gcc", tmp_path, f"{flags} {option}").returncode == 0
    assert needed_from_outside(tmp_path) == set()
    assembly = [source for source in SOURCES if source.suffix == ".S"]
    assert run([*COMPILERS["gcc"], *flags.split(), "-c", *assembly], cwd=tmp_path).returncode == 0
    [missing] = needed_from_outside(tmp_path)
    assert missing.startswith("coro_assembly_for_")


@pytest.mark.parametrize(("flags", "accepted", "message"), [
    ("-march=rv32ec -mabi=ilp32e", False, "lib/coro needs 32 registers"),
    ("-march=rv32gcv -mabi=ilp32d", True, "lib/coro saves no vector registers"),
    ("-march=rv32imafc -mabi=ilp32f", True, "lib/coro saves no floating-point registers"),
])
def test_other_registers_are_named_at_compile_time(tmp_path, flags, accepted, message):
    built = compile_library("gcc", tmp_path, flags)
    assert (built.returncode == 0) == accepted and message in built.stderr, built.stderr
