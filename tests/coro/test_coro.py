"""lib/coro as its users meet it: on its own, under gdb, and at each level of optimisation."""

import os
import re
import select
import shlex
import subprocess

import pytest

from harness import CROSS_COMPILE, ROOT, TIMEOUT, image, machine_command, make, run, run_image

README = (ROOT / "lib/coro/README.md").read_text()


def read_lines(stream, count):
    text = b""
    while text.count(b"\n") < count and select.select([stream], [], [], TIMEOUT)[0]:
        byte = os.read(stream.fileno(), 1)
        assert byte, "QEMU has ended"
        text += byte
    return text.decode()


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "cpu"), [
    ("-O2", "sifive-e31"), ("-Os", "sifive-e31"),
    ("-Os -march=rv32imc", "lowrisc-ibex"), ("-Os -march=rv32i -lgcc", "lowrisc-ibex"),
])
def test_the_example_runs_as_the_readme_says(tmp_path, flags, cpu):
    session = re.search(r"```console\n(.*?)```", README, re.DOTALL)[1].replace("\\\n", "")
    build, boot, *output = session.splitlines()
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/coro").symlink_to(ROOT / "lib/coro")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    build = build.removeprefix("$ ").replace("riscv64-unknown-elf-", CROSS_COMPILE)
    built = run(["sh", "-c", f"{build} {flags} -Wall -Wextra -Wconversion -Werror"], cwd=tmp_path)
    assert built.returncode == 0, built.stderr
    with subprocess.Popen(
        [*shlex.split(boot.removeprefix("$ ")), "-cpu", cpu], cwd=tmp_path,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
    ) as qemu:
        try:
            assert read_lines(qemu.stdout, len(output)).splitlines() == output
        finally:
            qemu.kill()


def test_the_readme_quotes_the_example():
    example = (ROOT / "examples/coro_alone.c").read_text()
    excerpts = re.findall(r"```c\n(.*?)```", README, re.DOTALL)
    assert excerpts and all(excerpt in example for excerpt in excerpts)


@pytest.mark.parametrize("board", ["virt", "hifive1"])
def test_gdb_sees_through_the_trampoline(board):
    """Stops inside the scheduler, and then at each instruction of the trampoline."""
    elf = image(board, "tests/coro/programs/preempted")
    listing = run([f"{CROSS_COMPILE}objdump", "--disassemble=coro_trampoline", elf]).stdout
    length = len(re.findall(r"^ *\w+:\t", listing, re.MULTILINE))
    qemu = machine_command(board, elf, serial="null") + ["-S", "-gdb", "stdio"]
    look = ["backtrace", "frame function inner", "print/x $t6", "frame 0"]
    commands = [
        f"target remote | exec timeout {TIMEOUT} {shlex.join(qemu)}", "tbreak *marked", "continue",
        "tbreak coro_preempt", "continue", *look, "tbreak *coro_trampoline", "continue",
        *[*look, "nexti"] * (length - 1), *look, "kill",
    ]
    arguments = [word for command in commands for word in ("-ex", command)]
    log = run(["gdb-multiarch", "-nx", "-batch", elf, *arguments]).stdout
    through = r"<signal handler called>\n#\d .*inner \(.*\n#\d .* outer \(.*\n#\d .* main \("
    assert length > 32
    assert len(re.findall(through, log)) == log.count("= 0x7357") == 1 + length, log


@pytest.mark.slow
@pytest.mark.parametrize(("board", "level"), [
    ("virt", "-O0"), ("virt", "-Os"), ("hifive1", "-O0"), ("hifive1", "-O2"),
])
def test_registers_survive_at_other_levels_of_optimisation(board, level):
    elf = f"build/{board}{level}/tests/coro/registers.elf"
    boot_stack = "-DBOARD_BOOT_STACK_BYTES=1024" if board == "hifive1" else ""
    make(f"BOARD={board}", "EMULATED=1", f"BUILD=build/{board}{level}", f"OPT={level}",
         f"DEFINES=-DPREEMPTIONS=10000 {boot_stack}", "LIBRARY_SOURCES=", elf)
    result = run_image(f"{board}-icount", ROOT / elf)
    assert "tests run: 1, failed: 0" in result.stderr, result.stdout + result.stderr


@pytest.mark.slow
def test_a_task_of_1_khz_keeps_its_deadlines_on_a_slow_hifive1():
    """An instruction takes 16 ns."""
    command = machine_command("hifive1-icount", image("hifive1", "tests/coro/programs/deadlines"))
    result = run([word.replace("shift=0", "shift=4") for word in command])
    print(result.stdout + result.stderr)
    assert "tests run: 2, failed: 0" in result.stderr
