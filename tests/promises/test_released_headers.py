"""Programs that were written for a released header still compile, link and run."""

import re
from pathlib import Path

import pytest
from harness import CROSS_COMPILE, ROOT, image, make, run, succeed
from serial_console import Batch

HERE = Path(__file__).parent
HEADERS = {
    "fxp.h": "lib/fxp", "mathex.h": "lib/mathex", "coro.h": "lib/coro",
    "flash_store.h": "lib/store", "rvcalc_patch.h": "console", "console.h": "console",
    "task.h": "kernel", "irq.h": "kernel", "time.h": "kernel", "flash.h": "kernel",
    "tty.h": "kernel", "mmio.h": "drivers",
}
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
each_header = pytest.mark.parametrize(
    "released", sorted(HERE.glob("*/*.h")), ids=lambda path: str(path.relative_to(HERE)))
PUBLIC_NAME = re.compile(r"(?i)\b(?:fxp|mathex|coro|rvcalc|store|flash|console|task|kernel|irq"
                         r"|time|tty|mmio|capacity)_\w+")
BRACED_TYPE = re.compile(r"^(?:typedef )?(?:struct|enum)([^;{]*)\{(.*?)\}(.*?);", re.M | re.S)


def code_of(path):
    return re.sub(r"//.*", "", path.read_text())


def current(released):
    return ROOT / HEADERS[released.name] / released.name


def members(path):
    """The fields or enumerators of each type, in order. A type with no name goes by its first."""
    types = {}
    for tag, body, alias in BRACED_TYPE.findall(code_of(path)):
        found = [" ".join(member.split()) for member in re.split("[;,]", body) if member.strip()]
        types[" ".join((tag + alias).split()) or found[0]] = found
    return types


def compile_after(header, *options, code=""):
    """Compiles as virt's firmware is compiled, with that header included first."""
    compiler = (image("virt").parent / "flags").read_text().split()
    return succeed([*compiler, "-Werror", "-include", header, *options, "-xc", "-"], input=code)


@each_header
def test_types_have_grown_only_at_their_ends(released):
    """So enumerators keep their values, and initialisers without field names their meaning."""
    today = members(current(released))
    for included in re.findall(r'#include "(\w+/.*)"', code_of(current(released))):
        today = {**members(ROOT / included), **today}
    assert members(released) or "{" not in code_of(released)
    for name, old in members(released).items():
        assert today[name][:len(old)] == old


@each_header
def test_functions_keep_their_types(released):
    """C refuses a second declaration that disagrees with the first."""
    declarations = re.sub(r"#define(.*\\\n)*.*", "", BRACED_TYPE.sub("", code_of(released)))
    # Some functions have a macro of the same name, which brackets keep from expanding.
    declarations = re.sub(r"\b(fxp_\w+)\(", r"(\1)(", declarations)
    compile_after(current(released), "-fsyntax-only", code=declarations)


@each_header
def test_every_name_is_still_declared(released):
    today = compile_after(current(released), "-E", "-dD", "-P")
    assert set(PUBLIC_NAME.findall(code_of(released))) <= set(PUBLIC_NAME.findall(today))


@pytest.mark.parametrize("released", sorted(HERE.glob("1.0/*.h")), ids=lambda path: path.name)
def test_a_program_uses_every_name_of_1_0(released):
    def names(path):
        return set(PUBLIC_NAME.findall(code_of(path)))
    assert names(released) - names(HERE / f"{released.stem}.c") == set()


@pytest.mark.slow
@pytest.mark.parametrize(("program", "libraries"), [
    ("fxp", ["fxp"]), ("mathex", ["fxp", "mathex"]),
])
def test_with_the_top_level_sources_alone(tmp_path, program, libraries):
    """As the README of 1.0 said to build. These programs also run with the other C tests."""
    folders = [ROOT / "lib" / library for library in libraries]
    succeed([
        "gcc", *STRICT, "-I.", *(f"-I{folder}" for folder in folders), HERE / f"{program}.c",
        *(source for folder in folders for source in folder.glob("*.c")),
        "tests/check.c", "tests/check_host.c", "-o", tmp_path / program,
    ])
    succeed([tmp_path / program])


@pytest.mark.parametrize(("bits", "flags"), [
    (32, "-march=rv32imac -mabi=ilp32 -Os"),
    (64, "-march=rv64imac -mabi=lp64 -mcmodel=medany -O2 -DCORO_HAS_LRSC"),
])
def test_coro_with_no_c_library(tmp_path, bits, flags):
    library, elf = ROOT / "lib/coro", tmp_path / "coro.elf"
    succeed([
        f"{CROSS_COMPILE}gcc", *STRICT, *flags.split(), "-misa-spec=2.2", "-ffreestanding",
        "-DCORO_MACHINE_MODE", f"-I{library}", HERE / "coro.c", *library.glob("*.c"),
        *library.glob("riscv/*.S"), "-nostdlib", "-o", elf,
        "-Wl,--no-relax,-e,reset,--section-start=.reset=0x80000000,-Ttext=0x80001000",
    ])
    result = run([f"qemu-system-riscv{bits}", "-M", "virt", "-bios", "none", "-nographic",
                  "-nic", "none", "-icount", "shift=0,sleep=off", "-kernel", elf])
    assert result.stdout == "passed"


def test_a_native_patch():
    image("virt")
    make("patch", "SRC=tests/promises/rvcalc_patch.c")
    with Batch("virt") as console:
        patch = (ROOT / "build/virt/rvcalc_patch.patch").read_text().splitlines()
        assert console.run(*patch, "fib(10) + mean(100)", ":unpatch fib", "fib(10)") == [
            "patched fib", "patched mean", "= -44", "unpatched fib", "= 55"]
