"""Builds and runs programs for the tests, on the host or on an emulated board."""

import fcntl
import functools
import os
import subprocess
from pathlib import Path

from rvcalc import rp2350js
from rvcalc.machines import Built, qemu_command

ROOT = Path(__file__).resolve().parent.parent
CROSS_COMPILE = os.environ.get("CROSS_COMPILE", "riscv64-unknown-elf-")
HOST_BUILD = os.environ.get("HOST_BUILD", "build/host")
BUILDS = {"virt": "build/virt", "unleashed": "build/unleashed", "hifive1": "build/hifive1-qemu"}
BOARDS = list(BUILDS)
# For each board, a word that a test may poke. The HiFive1's is its GPIO output register.
SPARE_WORDS = {"virt": 0x87000000, "unleashed": 0x87000000, "hifive1": 0x1001200c,
               "pico2": 0x20081ffc}
# The machine that is our own model, and runs the image for the chip.
MODEL = "hifive1-model"
# The board that rp2350js emulates. It is slow, so it is not among BOARDS.
PICO = "pico2"
# Only a hang should reach this, even on a loaded machine.
TIMEOUT = 180

# A make started by a test is no child of the one that started pytest.
for inherited in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "ONLY", "FILE", "ON", "BOARD", "EMULATED",
                  "MODEL"):
    os.environ.pop(inherited, None)


def run(command, *, timeout=TIMEOUT, **options):
    """Runs a command to its end, and returns its status and what it printed."""
    options.setdefault("cwd", ROOT)
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    return subprocess.run(
        [str(word) for word in command],
        capture_output=True, encoding="utf-8", errors="replace", timeout=timeout, **options,
    )


def succeed(command, **options):
    """Runs a command that may be a whole build, and must succeed. Returns its output."""
    result = run(command, timeout=900, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@functools.cache
def make(*arguments):
    """Runs make, which must succeed, and returns its output. Parallel tests take turns."""
    with open(ROOT / "Makefile") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return succeed(["make", *arguments])


def host_program(name, narrow=False):
    """Builds NAME.c with the sanitizers, against lib/fxp and lib/mathex. A narrow one has the
    bytecode of a 32-bit chip."""
    folder = f"{HOST_BUILD}-narrow" if narrow else HOST_BUILD
    make(f"HOST_BUILD={folder}", f"HOST_DEFINES={'-DMATHEX_NARROW' if narrow else ''}",
         f"{folder}/{name}")
    return ROOT / folder / name


def image(board, name="rvcalc", emulated=True, checked=False):
    """Builds the calculator, or the test program NAME.c, for a board's emulator."""
    folder = BUILDS[board] if emulated and board in BUILDS else f"build/{board}"
    path = f"{folder}{'-checked' if checked else ''}/{name}.{'uf2' if board == PICO else 'elf'}"
    make(f"BOARD={board}", f"EMULATED={1 if emulated else ''}", f"CHECKS={1 if checked else ''}",
         path)
    return ROOT / path


def model_command(elf, *options):
    make("hifive1-model")
    return [*Built(ROOT / "build").model_command(elf), *map(str, options)]


def machine_command(machine, elf, **options):
    """The command for MODEL, for PICO with any of -usb and -fast, or QEMU's for a board with any of
    -smp, -sbi and -icount."""
    if machine == MODEL:
        return model_command(elf, f"--arguments={options.get('semihosting') or ''}")
    board, *variants = machine.split("-")
    if board == PICO:
        return rp2350js.command(elf, *(f"--{variant}" for variant in variants),
                                f"--arguments={options.get('semihosting') or ''}")
    assert set(variants) <= {"smp", "sbi", "icount"}, machine
    options.setdefault("harts", 4 if "smp" in variants else 1)
    return qemu_command(
        board, elf, sstc="sbi" not in variants, icount="icount" in variants, **options
    )


def run_image(machine, elf, arguments="", *extra, **options):
    """Runs a semihosted image. The UART is its stdout, and semihosted writes are its stderr."""
    return run(machine_command(machine, elf, semihosting=arguments) + list(extra), **options)
