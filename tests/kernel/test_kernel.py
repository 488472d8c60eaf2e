"""The kernel from outside: how a program ends, and its time at the FE310's true rate."""

import re

import pytest

from harness import CROSS_COMPILE, image, machine_command, run, run_image

MACHINES = ["virt-smp", "unleashed-smp", "hifive1"]
REGISTERS = (
    "ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6"
).split()


def program(machine):
    return image(machine.split("-")[0], "tests/kernel/programs/ends")


def report(machine, way):
    result = run_image(machine, program(machine), way)
    assert result.returncode == 1
    assert result.stdout.count("fatal: ") == 1
    return result.stdout.split("fatal: ")[1]


@pytest.mark.parametrize("harts", range(1, 9))
def test_every_hart_starts_and_main_gives_the_status(harts):
    assert run(machine_command("virt", program("virt"), harts=harts)).returncode == 40 + harts


@pytest.mark.parametrize("machine", MACHINES)
def test_a_trap_in_main_is_reported_in_full(machine):
    text = report(machine, "load")
    symbols = run([f"{CROSS_COMPILE}nm", program(machine)]).stdout
    pc = re.search(r"(\w+) T the_load", symbols)[1]
    assert re.match(
        rf"load access fault in task main on hart \d\n  pc 0x{pc}  address 0x0*18000008\n", text
    )
    registers = dict(re.findall(r" (\w+) +([0-9a-f]{8,16})\b", text))
    assert list(registers) == REGISTERS
    assert int(registers["t6"], 16) == 0x18000000 and int(registers["s11"], 16) == 0x1234
    assert max(map(len, text.splitlines())) < 80


@pytest.mark.parametrize("machine", MACHINES)
def test_an_overflow_of_the_main_stack_names_the_task(machine):
    assert report(machine, "overflow").startswith("stack overflow in task main")


@pytest.mark.parametrize("machine", MACHINES)
def test_a_trap_with_interrupts_off_is_fatal_in_any_task(machine):
    assert report(machine, "locked").startswith("illegal instruction in task culprit")


def overflow(way):
    """Only the image for the chip uses PMP."""
    elf = image("hifive1", "tests/kernel/programs/overflows", emulated=False)
    symbols = re.findall(r"(?m)^(\w+) . (\w+)$", run([f"{CROSS_COMPILE}nm", elf]).stdout)
    return run_image("hifive1-icount", elf, way), {name: int(at, 16) for at, name in symbols}


def test_pmp_stops_a_task_before_it_harms_its_neighbour():
    """Of the chip's eight entries, the boot, trap and main stacks take three."""
    assert overflow("tasks")[0].returncode == 5


@pytest.mark.parametrize(("way", "guard", "offset"), [
    ("main", "main_stack", 0), ("handler", "harts", 0), ("cleanup", "boot_stacks", 0),
    ("locked", "areas", 64),
])
def test_pmp_stops_the_machine_at_the_guard_of_a_stack_that_it_needs(way, guard, offset):
    result, symbols = overflow(way)
    address = re.search(r"fatal: stack overflow .*\n.* address (\w+)", result.stdout)[1]
    assert result.returncode == 1 and 0 <= int(address, 16) - symbols[guard] - offset < 16


def test_no_frame_can_leap_from_the_main_stack_of_the_hifive1():
    assert re.search(r"fatal: stack overflow in task main.*\n.* address 0x7ffff",
                     overflow("main-leap")[0].stdout)


def test_a_stray_interrupt_is_kept_for_a_program_that_has_no_hook():
    assert run_image("virt", program("virt"), "stray").returncode == 11


@pytest.mark.slow
def test_time_is_kept_at_32768_counts_a_second():
    result = run_image("hifive1-icount", image("hifive1", "tests/kernel/time", emulated=False))
    assert re.search(r"tests run: [1-9]\d*, failed: 0", result.stderr), result.stderr
