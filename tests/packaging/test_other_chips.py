"""The libraries build for chips that the firmware does not run on, and need little there."""

import re
from pathlib import Path

import pytest
from harness import CROSS_COMPILE, ROOT, succeed
from releasing import STRICT, cmake_install, files_under, pkg_config

pytestmark = pytest.mark.slow

CORTEX_M0 = "-mcpu=cortex-m0 -mthumb"
RV32IMC = "-march=rv32imc -mabi=ilp32"
# The four operations, parse and format, within the limit that bench/limits.toml sets for rv32.
MONEY, MONEY_BYTES = "bench/size/fxp.basic.c", 11000


def install_for(folder, compiler, flags, *settings):
    """As with many a vendor's toolchain file, CMake cannot link a program of its own."""
    cmake_install(
        ROOT, folder / "build", folder / "prefix", "-DCMAKE_SYSTEM_NAME=Generic",
        "-DCMAKE_C_COMPILER_WORKS=1", f"-DCMAKE_C_COMPILER={compiler}",
        f"-DCMAKE_C_FLAGS={flags} -Os {STRICT}", f"-DCMAKE_ASM_FLAGS={flags}", *settings)
    return folder / "prefix"


def newlib(option="-isystem"):
    """Its headers, from the Arm toolchain. They serve every processor."""
    found = succeed(["arm-none-eabi-gcc", "-M", "-xc", "-"], input="#include <newlib.h>")
    folder = Path(re.search(r"\S+/newlib\.h", found)[0]).parent
    return f"{option} {folder}"


def check_what_is_needed(prefix):
    """String functions and integer helpers: no heap, no floating point and no __atomic_*."""
    symbols = succeed(["nm", *prefix.glob("lib/*.a")])
    defined = set(re.findall(r" [A-TV-Z] (\S+)", symbols))
    assert {"fxp_sin", "mathex_evaluate", "store_save"} <= defined
    allowed = re.compile(r"(mem|str)[a-z]+|__[a-z]+[sd]i[23]|__gnu_thumb1_case_\w+|coro_board_\w+"
                         r"|__aeabi_(u?[il][a-z]+|mem\w+|unwind_cpp_pr0)")
    needed = set(re.findall(r" U (\S+)", symbols)) - defined
    assert "memcpy" in needed or "__aeabi_memcpy" in needed
    assert {name for name in needed if not allowed.fullmatch(name)} == set()


def test_gcc_for_cortex_m0_and_the_size_of_a_money_program(tmp_path):
    prefix = install_for(tmp_path, "arm-none-eabi-gcc", CORTEX_M0)
    check_what_is_needed(prefix)
    succeed([
        "arm-none-eabi-gcc", *CORTEX_M0.split(), "-Os", MONEY, "-nostartfiles",
        *pkg_config(prefix, "--cflags", "--libs", "rvcalc-fxp"),
        "-Wl,--gc-sections,--entry=main", "-o", tmp_path / "money.elf",
    ])
    text, data, bss = succeed(["arm-none-eabi-size", tmp_path / "money.elf"]).split()[6:9]
    assert int(text) <= MONEY_BYTES and (data, bss) == ("0", "0")


@pytest.mark.parametrize("target", [
    f"--target=armv6m-none-eabi {CORTEX_M0}", f"--target=riscv32-unknown-elf {RV32IMC}",
], ids=["cortex_m0", "rv32imc"])
def test_clang_against_newlib(tmp_path, target):
    check_what_is_needed(install_for(tmp_path, "clang", f"{target} {newlib()}"))


def test_gcc_for_rv32imc_with_coro_in_machine_mode(tmp_path):
    compiler, flags = f"{CROSS_COMPILE}gcc", f"{RV32IMC} -misa-spec=2.2"
    prefix = install_for(tmp_path, compiler, f"{flags} {newlib()}", "-DCORO_MACHINE_MODE=ON")
    check_what_is_needed(prefix)
    code = succeed([f"{CROSS_COMPILE}objdump", "-d", prefix / "lib/librvcalc_coro.a"])
    assert "mret" in code and "sret" not in code

    coro = pkg_config(prefix, "--cflags", "--libs", "rvcalc-coro")
    assert "-DCORO_MACHINE_MODE" in coro
    succeed([compiler, *flags.split(), "-O2", "-ffreestanding", "-nostdlib", "-Wl,-e,reset",
             "examples/coro_alone.c", *coro, "-o", tmp_path / "alone.elf"])


@pytest.mark.parametrize(("compiler", "flags", "libraries"), [
    (f"{CROSS_COMPILE}gcc", "-march=rv32ec -mabi=ilp32e", ["fxp", "mathex", "store"]),
    ("arm-none-eabi-gcc", "-mcpu=cortex-m3 -mbig-endian", ["fxp", "mathex"]),
], ids=["rv32ec", "big_endian"])
def test_a_chip_that_a_library_refuses_gets_the_others(tmp_path, compiler, flags, libraries):
    prefix = install_for(tmp_path, compiler, f"{flags} {newlib('-idirafter')}")
    assert files_under(prefix / "lib/pkgconfig") == [f"rvcalc-{name}.pc" for name in libraries]
