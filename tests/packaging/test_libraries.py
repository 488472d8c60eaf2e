"""The libraries build in other people's projects, with other compilers, for other chips."""

import re
import shutil

import pytest
from harness import CROSS_COMPILE, ROOT, run, succeed
from releasing import needs_git, tarball

CONSUMER = ROOT / "tests/packaging/consumer"
STRICT = "-Wall -Wextra -Wconversion -Werror"


def cmake(source, build, *settings, targets=("all",)):
    succeed(["cmake", "-S", source, "-B", build, "-DCMAKE_C_EXTENSIONS=OFF", *settings])
    succeed(["cmake", "--build", build, "--target", *targets])


def cross(compiler, flags):
    return [
        "-DCMAKE_SYSTEM_NAME=Generic", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        f"-DCMAKE_C_COMPILER={compiler}", f"-DCMAKE_C_FLAGS={flags} {STRICT}",
        f"-DCMAKE_ASM_FLAGS={flags}",
    ]


def test_clang_and_cxx_with_two_folders_copied_out(tmp_path):
    for library in ("fxp", "mathex"):
        shutil.copytree(ROOT / "lib" / library, tmp_path / library)
    cmake(CONSUMER, tmp_path / "build", f"-DRVCALC={tmp_path}/mathex", f"-DCMAKE_C_FLAGS={STRICT}",
          "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++")
    assert succeed([tmp_path / "build/bill"]) == "60.97\n"


@needs_git
def test_gcc_and_cxx_with_fetchcontent(tmp_path):
    cmake(CONSUMER, tmp_path, "-DFETCH=ON", f"-DRVCALC={tarball()}", f"-DCMAKE_C_FLAGS={STRICT}")
    assert succeed([tmp_path / "bill"]) == "60.97\n"


def test_cortex_m0_links_with_no_heap_and_no_floating_point(tmp_path):
    chip = "-mcpu=cortex-m0 -mthumb"
    cmake(ROOT, tmp_path, *cross("arm-none-eabi-gcc", chip),
          targets=["rvcalc_mathex", "rvcalc_store"])
    succeed([
        "arm-none-eabi-gcc", *chip.split(), "-nostartfiles", "-Wl,--entry=mathex_evaluate",
        "-Wl,--whole-archive", *tmp_path.glob("lib/*/*.a"), "-Wl,--no-whole-archive",
        "-o", tmp_path / "all.elf",
    ])
    names = succeed(["arm-none-eabi-nm", tmp_path / "all.elf"])
    assert "fxp_sin" in names and "store_save" in names
    assert not re.search(r"malloc|__aeabi_[df]", names)


def test_coro_for_machine_mode(tmp_path):
    chip = "-march=rv32imac -mabi=ilp32 -misa-spec=2.2 -ffreestanding"
    cmake(ROOT, tmp_path, *cross(f"{CROSS_COMPILE}gcc", chip), "-DCORO_MACHINE_MODE=ON",
          targets=["rvcalc_coro"])
    code = succeed([f"{CROSS_COMPILE}objdump", "-d", tmp_path / "lib/coro/librvcalc_coro.a"])
    assert "mret" in code and "sret" not in code


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_cxx_can_include_every_public_header(compiler):
    source = "".join(f'#include "{name}.h"\n' for name in ("fxp", "mathex", "coro", "flash_store"))
    result = run([
        compiler, "-std=c++11", "-Wpedantic", *STRICT.split(), "-fsyntax-only", "-xc++", "-",
        "-Ilib/fxp", "-Ilib/mathex", "-Ilib/coro", "-Ilib/store",
    ], input=source)
    assert result.returncode == 0, result.stderr
